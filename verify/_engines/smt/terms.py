"""z3's terms, made through its C interface: its Python classes take ten times as long."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import z3

Term = Any
"""A bare pointer, valid for as long as the `Terms` that made it."""


class Terms:
    """A fresh z3 context. Connectives fold the constants `true` and `false` away."""

    def __init__(self) -> None:
        self.context = z3.Context()
        self.ref = self.context.ref()
        self.requests = 0
        """How many terms were asked for."""
        self._made: dict[int, Term] = {}
        # A context is very slow to delete terms that nothing has let go of, and a vector does.
        self._kept = z3.AstVector(ctx=self.context)
        self.true = self.make(z3.Z3_mk_true)
        self.false = self.make(z3.Z3_mk_false)
        self._negations = {id(self.true): self.false, id(self.false): self.true}
        self.boolean = z3.BoolSort(self.context)

    def make(self, maker: Callable[..., Term], *operands: object) -> Term:
        """Equal terms are the same object."""
        self.requests += 1
        term = maker(self.ref, *operands)
        known = self._made.setdefault(term.value, term)
        if known is term:
            z3.Z3_ast_vector_push(self.ref, self._kept.vector, term)
        return known

    def join(self, maker: Callable[..., Term], terms: Sequence[Term], *more: object) -> Term:
        return self.make(maker, len(terms), (z3.Ast * len(terms))(*terms), *more)

    def fresh(self, sort: Any = None) -> Term:
        return self.make(z3.Z3_mk_fresh_const, "v", (self.boolean if sort is None else sort).ast)

    def not_(self, term: Term) -> Term:
        if id(term) not in self._negations:
            negation = self.make(z3.Z3_mk_not, term)
            self._negations |= {id(term): negation, id(negation): term}
        return self._negations[id(term)]

    def and_(self, terms: Iterable[Term]) -> Term:
        return self._connect(z3.Z3_mk_and, terms, self.true, self.false)

    def or_(self, terms: Iterable[Term]) -> Term:
        return self._connect(z3.Z3_mk_or, terms, self.false, self.true)

    def equal(self, a: Term, b: Term) -> Term:
        if a is self.true or a is self.false:
            a, b = b, a
        if b is self.true or b is self.false:
            return a if b is self.true else self.not_(a)
        return self.true if a is b else self.make(z3.Z3_mk_eq, a, b)

    def ite(self, condition: Term, then: Term, otherwise: Term) -> Term:
        if condition is self.true or then is otherwise:
            return then
        if condition is self.false:
            return otherwise
        if otherwise is self.false:
            return self.and_([condition, then])
        if then is self.false:
            return self.and_([self.not_(condition), otherwise])
        return self.make(z3.Z3_mk_ite, condition, then, otherwise)

    def _connect(
        self, maker: Callable[..., Term], terms: Iterable[Term], neutral: Term, decisive: Term
    ) -> Term:
        parts = []
        for term in terms:
            if term is decisive:
                return decisive
            if term is not neutral:
                parts.append(term)
        if len(parts) < 2:
            return parts[0] if parts else neutral
        return self.join(maker, parts)
