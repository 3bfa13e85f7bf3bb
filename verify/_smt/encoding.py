"""Nodes as z3 terms: what the two encodings share, and the one in integer arithmetic."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import z3

from rulespec import System
from rulespec._core.nodes import Node
from verify._smt.terms import Term, Terms


class Encoding(ABC):
    """Translates each node once."""

    def __init__(self) -> None:
        self.terms = Terms()
        self.variables: dict[Node, None] = {}
        self.axioms: list[Term] = []
        """That the variables met so far lie in their ranges."""
        self._forms: dict[Node, Any] = {}

    @abstractmethod
    def truth(self, node: Node) -> Term:
        """That a condition holds."""

    @abstractmethod
    def read(self, model: Any, node: Node) -> int:
        """A translated node's value in a model."""

    @abstractmethod
    def _translate(self, node: Node) -> Any:
        """A node's form, given that its operands have theirs."""

    def form(self, node: Node) -> Any:
        if node not in self._forms:
            for new in self._untranslated(node):
                self._forms[new] = self._translate(new)
                if new.op == "var":
                    self.variables[new] = None
        return self._forms[node]

    def _untranslated(self, root: Node) -> Iterator[Node]:
        stack = [(root, iter(root.args))]
        while stack:
            for arg in stack[-1][1]:
                if arg not in self._forms:
                    stack.append((arg, iter(arg.args)))
                    break
            else:
                yield stack.pop()[0]

    def _evaluated(self, model: Any, term: Term) -> Term:
        result = (z3.Ast * 1)()
        z3.Z3_model_eval(self.terms.ref, model.model, term, True, result)
        return self.terms.make(lambda _: result[0])

    def _numeral(self, model: Any, term: Term) -> int:
        return int(z3.Z3_get_numeral_string(self.terms.ref, self._evaluated(model, term)))


class Integers(Encoding):
    """Good at arguments that count, such as adding up what is conserved of each kind."""

    def __init__(self) -> None:
        super().__init__()
        self._sort = z3.IntSort(self.terms.context)

    def truth(self, node: Node) -> Term:
        form = self.form(node)
        return form if _is_boolean(node) else self.terms.equal(form, self._constant(1))

    def number(self, node: Node) -> Term:
        form = self.form(node)
        if node.op == "const":
            return self._constant(node.low)
        if _is_boolean(node):
            return self.terms.ite(form, self._constant(1), self._constant(0))
        return form

    def read(self, model: Any, node: Node) -> int:
        return self._numeral(model, self.number(node))

    def _declare(self, variable: Node, sort: Any) -> Term:
        return self.terms.fresh(sort)

    def _constant(self, value: int) -> Term:
        return self.terms.make(z3.Z3_mk_numeral, str(value), self._sort.ast)

    def _translate(self, node: Node) -> Term:
        terms, args = self.terms, node.args
        match node.op:
            case "const":
                return terms.true if node.low else terms.false
            case "var" if _is_boolean(node):
                return self._declare(node, terms.boolean)
            case "var":
                number = self._declare(node, self._sort)
                self.axioms.append(terms.make(z3.Z3_mk_le, self._constant(node.low), number))
                self.axioms.append(terms.make(z3.Z3_mk_le, number, self._constant(node.high)))
                return number
            case "not":
                return terms.not_(self.truth(args[0]))
            case "and":
                return terms.and_(map(self.truth, args))
            case "or":
                return terms.or_(map(self.truth, args))
            case "eq":
                return terms.equal(*map(self.number, args))
            case "lt":
                return terms.make(z3.Z3_mk_lt, *map(self.number, args))
            case "add":
                return terms.join(z3.Z3_mk_add, [*map(self.number, args)])
            case "mul":
                return terms.join(z3.Z3_mk_mul, [*map(self.number, args)])
            case "ite":
                return terms.ite(self.truth(args[0]), self.number(args[1]), self.number(args[2]))
            case "pick":
                index, picked = self.number(args[0]), self.number(args[-1])
                for place, option in reversed(list(enumerate(args[1:-1]))):
                    hit = terms.equal(index, self._constant(place))
                    picked = terms.ite(hit, self.number(option), picked)
                return picked
            case "div" | "mod":
                return self._division(node)

    def _division(self, node: Node) -> Term:
        """z3's division is Python's only for a positive divisor."""
        terms, zero = self.terms, self._constant(0)
        a, b = map(self.number, node.args)
        divide = z3.Z3_mk_div if node.op == "div" else z3.Z3_mk_mod
        plain = terms.make(divide, a, b)
        if node.args[1].low > 0:
            return plain
        mirrored = terms.make(divide, *(terms.make(z3.Z3_mk_unary_minus, x) for x in (a, b)))
        if node.op == "mod":
            mirrored = terms.make(z3.Z3_mk_unary_minus, mirrored)
        by_sign = terms.ite(terms.make(z3.Z3_mk_lt, zero, b), plain, mirrored)
        return terms.ite(terms.equal(b, zero), zero, by_sign)


def _is_boolean(node: Node) -> bool:
    if node.op in ("const", "var"):
        return node.op == "const" or (node.low, node.high) == (0, 1)
    return node.op in ("not", "and", "or", "eq", "lt")


def evaluate(system: System, nodes: Sequence[Node], values: Sequence[int]) -> list[int]:
    """The nodes' values in a state, as z3 finds them. The two encodings must agree."""
    from rulespec._core.nodes import const, eq
    from verify._budget import Budget
    from verify._smt.booleans import Booleans
    from verify._smt.solver import Solver

    answers = []
    for encoding in (Booleans(), Integers()):
        solver = Solver(encoding, Budget.of())
        for node in nodes:
            encoding.form(node)
        solver.add(*(eq(v, const(code)) for v, code in zip(system.nodes, values, strict=True)))
        if not solver.check(limit=0):
            raise AssertionError(f"{values} is not a state of {system!r}.")
        answers.append(solver.values(nodes))
    if answers[0] != answers[1]:
        raise AssertionError(f"The encodings disagree: {answers[0]} and {answers[1]}.")
    return answers[0]
