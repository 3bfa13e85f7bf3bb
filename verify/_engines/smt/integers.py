"""Nodes in integer arithmetic."""

from collections.abc import Callable, Iterable
from typing import Any

import z3

from rulespec._core.nodes import Node, const, eq, walk
from .forms import Encoding
from .terms import Term


class Integers(Encoding):
    """Good at arguments that count, such as adding up what is conserved of each kind."""

    def __init__(self, named: Callable[[Node], str] | None = None) -> None:
        """`named` gives each variable a name of its own, for a script that people read."""
        super().__init__()
        self._named = named
        self._indicators: dict[Node, Term] = {}
        self._sort = z3.IntSort(self.terms.context)

    def truth(self, node: Node) -> Term:
        form = self.form(node)
        return form if _is_boolean(node) else self.terms.equal(form, self._constant(1))

    def number(self, node: Node) -> Term:
        form = self.form(node)
        if node.op == "const":
            return self._constant(node.low)
        if not _is_boolean(node):
            return form
        if node not in self._indicators:
            self._indicators[node] = self._indicator(form)
            self._bound(self._indicators[node], node)  # or z3 finds it out case by case
        return self._indicators[node]

    def read(self, model: Any, node: Node) -> int:
        return self._numeral(model, self.number(node))

    def _declare(self, variable: Node, sort: Any) -> Term:
        if not self._named:
            return self.terms.fresh(sort)
        symbol = z3.to_symbol(self._named(variable), self.terms.context)
        return self.terms.make(z3.Z3_mk_const, symbol, sort.ast)

    def _indicator(self, condition: Term) -> Term:
        return self.terms.ite(condition, self._constant(1), self._constant(0))

    def _bound(self, number: Term, node: Node) -> None:
        self.axioms.append(self.terms.make(z3.Z3_mk_le, self._constant(node.low), number))
        self.axioms.append(self.terms.make(z3.Z3_mk_le, number, self._constant(node.high)))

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
                self._bound(number, node)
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
            case "mul" if args[1].op != "const" and any(map(_is_boolean, args)):
                test, factor = args if _is_boolean(args[0]) else args[::-1]
                return terms.ite(self.truth(test), self.number(factor), self._constant(0))
            case "mul":
                return terms.join(z3.Z3_mk_mul, [*map(self.number, args)])
            case "ite":
                return terms.ite(self.truth(args[0]), self.number(args[1]), self.number(args[2]))
            case "pick" if all(option.op == "const" for option in args[1:]):
                return self._table(*args)
            case "pick":
                index, picked = self.number(args[0]), self.number(args[-1])
                for place, option in reversed(list(enumerate(args[1:-1]))):
                    hit = terms.equal(index, self._constant(place))
                    picked = terms.ite(hit, self.number(option), picked)
                return picked
            case "div" | "mod":
                return self._division(node)

    def _table(self, index: Node, *options: Node) -> Term:
        """A sum over the entries, so that what is known of each kind of item adds up."""
        last = options[-1].low
        parts = [self._constant(last)]
        for place, option in enumerate(options[:-1]):
            if option.low != last:
                factors = [self._constant(option.low - last), self.number(eq(index, const(place)))]
                parts.append(self.terms.join(z3.Z3_mk_mul, factors))
        return self.terms.join(z3.Z3_mk_add, parts)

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


class Tallies(Integers):
    """A condition that is counted is any number from 0 to 1, whether it holds or not.

    What is left is a linear program, in which z3 adds equations up and tries no cases. It can rule
    a question out, but its models mean nothing.
    """

    def _indicator(self, condition: Term) -> Term:
        return self.terms.fresh(self._sort)


def _is_boolean(node: Node) -> bool:
    if node.op in ("const", "var"):
        return node.op == "const" or (node.low, node.high) == (0, 1)
    return node.op in ("not", "and", "or", "eq", "lt")


def is_linear(conditions: Iterable[Node]) -> bool:
    """On anything else z3's arithmetic may run on, whatever its limit."""
    products = (node for node in walk(conditions) if node.op in ("mul", "div", "mod"))
    return all(
        node.args[1].op == "const" or (node.op == "mul" and any(map(_is_boolean, node.args)))
        for node in products
    )
