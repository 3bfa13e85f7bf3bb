"""Nodes as input for z3's SAT solver.

A node with few values has one literal for each, which lets the solver follow an item from place
to place. A comparison of sums is a pseudo-Boolean constraint. All else is a signed bit-vector,
just wide enough for the node's interval.
"""

import ctypes
import operator
from collections.abc import Callable
from itertools import combinations
from typing import Any

import z3

from rulespec._core.nodes import Node
from .changes import summands
from .forms import Encoding
from .terms import Term

Cases = dict[int, Term]
"""Each value that a node may have, and when it has it. Exactly one holds."""

MOST_CASES = 72
MOST_PAIRS = 300
HEAVIEST_SUM = 2_000

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "mul": operator.mul,
    "div": lambda a, b: a // b if b else 0,
    "mod": lambda a, b: a % b if b else 0,
}


class Booleans(Encoding):
    """A node's form is its cases, a bit-vector, or None for a sum, whose user decides."""

    def __init__(self) -> None:
        super().__init__()
        self._cases: dict[Node, Cases] = {}
        self._vectors: dict[Node, Term] = {}
        self._sorts: dict[int, Any] = {}

    def truth(self, node: Node) -> Term:
        return self.cases(node).get(1, self.terms.false)

    def read(self, model: Any, node: Node) -> int:
        width = _width(node)
        unsigned = self._numeral(model, self._vector(node, width))
        return unsigned - (unsigned >> (width - 1) << width)

    def cases(self, node: Node) -> Cases:
        form = self.form(node)
        if isinstance(form, dict):
            return form
        if node not in self._cases:
            values = range(node.low, node.high + 1)
            if form is None and self._is_light(node):
                constant, weights = self._linear([(1, node)])
                found = {v: self._weigh(weights, "eq", v - constant) for v in values}
            else:
                width = _width(node)
                vector = self._vector(node, width)
                found = {v: self.terms.equal(vector, self._constant(v, width)) for v in values}
            self._cases[node] = found
        return self._cases[node]

    def _translate(self, node: Node) -> Any:
        terms, args = self.terms, node.args
        match node.op:
            case "const":
                return {node.low: terms.true}
            case "var":
                return self._variable(node)
            case "not":
                return self._condition(terms.not_(self.truth(args[0])))
            case "and":
                return self._condition(terms.and_(map(self.truth, args)))
            case "or":
                return self._condition(terms.or_(map(self.truth, args)))
            case "eq" | "lt":
                return self._condition(self._compare(node.op, *args))
            case "ite" | "pick":
                return self._choice(node)
        if len(args) == 2 and self._have_cases(*args):
            a, b = map(self.cases, args)
            if len(a) * len(b) <= MOST_PAIRS:
                ways: dict[int, list[Term]] = {}
                for x, is_x in a.items():
                    for y, is_y in b.items():
                        value = ARITHMETIC[node.op](x, y)
                        ways.setdefault(value, []).append(terms.and_([is_x, is_y]))
                return {value: terms.or_(way) for value, way in ways.items()}
        return None if node.op == "add" else self._arithmetic(node)

    def _have_cases(self, *nodes: Node) -> bool:
        return all(isinstance(self._forms[node], dict) for node in nodes)

    def _condition(self, term: Term) -> Cases:
        return {0: self.terms.not_(term), 1: term}

    def _variable(self, node: Node) -> Any:
        terms = self.terms
        if not _is_narrow(node):
            width = _width(node)
            vector = terms.fresh(self._sort(width))
            self.axioms.append(terms.make(z3.Z3_mk_bvsle, self._constant(node.low, width), vector))
            self.axioms.append(terms.make(z3.Z3_mk_bvsle, vector, self._constant(node.high, width)))
            return vector
        if node.high - node.low == 1:
            is_high = terms.fresh()
            return {node.low: terms.not_(is_high), node.high: is_high}
        cases = {value: terms.fresh() for value in range(node.low, node.high + 1)}
        literals = list(cases.values())
        self.axioms.append(terms.or_(literals))
        if len(literals) > 4:
            self.axioms.append(terms.join(z3.Z3_mk_atmost, literals, 1))
        else:
            self.axioms += [terms.or_(map(terms.not_, two)) for two in combinations(literals, 2)]
        return cases

    def _choice(self, node: Node) -> Any:
        terms, (index, *options) = self.terms, node.args
        if node.op == "ite":
            branches = [(self.truth(index), options[0])]
        else:
            places = range(max(index.low, 0), min(index.high + 1, len(options) - 1))
            branches = [(self._is(index, place), options[place]) for place in places]
        if node.op == "ite" or index.low < 0 or index.high >= len(options) - 1:
            branches.append((terms.not_(terms.or_(hit for hit, _ in branches)), options[-1]))
        if not _is_narrow(node):
            width = _width(node)
            chosen = self._vector(branches.pop()[1], width)
            for hit, option in branches:
                chosen = terms.ite(hit, self._vector(option, width), chosen)
            return chosen
        # An option may be wider than the node, if it is chosen only where it is small.
        values = range(node.low, node.high + 1)
        if len(branches) == 2:
            (hit, a), (_, b) = branches
            found = {v: terms.ite(hit, self._is(a, v), self._is(b, v)) for v in values}
        else:
            found = {
                v: terms.or_(terms.and_([hit, self._is(option, v)]) for hit, option in branches)
                for v in values
            }
        return {value: term for value, term in found.items() if term is not terms.false}

    def _is(self, node: Node, value: int) -> Term:
        if not node.low <= value <= node.high:
            return self.terms.false
        if _is_narrow(node):
            return self.cases(node).get(value, self.terms.false)
        width = _width(node)
        return self.terms.equal(self._vector(node, width), self._constant(value, width))

    def _compare(self, op: str, a: Node, b: Node) -> Term:
        terms = self.terms
        if self._have_cases(a, b):
            left, right = self.cases(a), self.cases(b)
            if op == "lt":
                return terms.or_(
                    terms.and_([is_x, terms.or_(is_y for y, is_y in right.items() if x < y)])
                    for x, is_x in left.items()
                )
            if b.op == "const":
                return left.get(b.low, terms.false)
            return terms.and_(
                terms.equal(left.get(value, terms.false), right.get(value, terms.false))
                for value in left | right
            )
        if self._is_light(a) and self._is_light(b):
            constant, weights = self._linear([(1, a), (-1, b)])
            return self._weigh(weights, op, -constant)
        width = max(_width(a), _width(b))
        compare = z3.Z3_mk_eq if op == "eq" else z3.Z3_mk_bvslt
        return terms.make(compare, self._vector(a, width), self._vector(b, width))

    def _is_light(self, node: Node) -> bool:
        return node.high - node.low <= HEAVIEST_SUM and self._have_cases(*summands(node))

    def _linear(self, sums: list[tuple[int, Node]]) -> tuple[int, list[tuple[int, Term]]]:
        """A constant, and literals with positive weights."""
        constant, weights = 0, []
        for sign, node in sums:
            for summand in summands(node):
                cases = self.cases(summand)
                values = sorted(cases, key=lambda value: sign * value)
                constant += sign * values[0]
                for at in range(1, len(values)):
                    reached = self.terms.or_(cases[value] for value in values[at:])
                    weights.append((sign * (values[at] - values[at - 1]), reached))
        return constant, weights

    def _weigh(self, weights: list[tuple[int, Term]], op: str, bound: int) -> Term:
        terms = self.terms
        bound -= sum(weight for weight, literal in weights if literal is terms.true)
        weights = [w for w in weights if w[1] is not terms.true and w[1] is not terms.false]
        total = sum(weight for weight, _ in weights)
        literals = [literal for _, literal in weights]
        factors = (ctypes.c_int * len(weights))(*(weight for weight, _ in weights))

        def at_most(most: int) -> Term:
            if most < 0 or most >= total:
                return terms.false if most < 0 else terms.true
            return terms.join(z3.Z3_mk_pble, literals, factors, most)

        below = at_most(bound - 1)
        return below if op == "lt" else terms.and_([at_most(bound), terms.not_(below)])

    def _arithmetic(self, node: Node) -> Term:
        terms = self.terms
        if node.op in ("add", "mul"):  # whatever overflows on the way, the result fits
            width = _width(node)
            result, *rest = (self._vector(arg, width) for arg in node.args)
            for vector in rest:
                combine = z3.Z3_mk_bvadd if node.op == "add" else z3.Z3_mk_bvmul
                result = terms.make(combine, result, vector)
            return result
        dividend, divisor = node.args
        if divisor.op == "const" and divisor.low > 1 and divisor.low.bit_count() == 1:
            bits = divisor.low.bit_length() - 1
            if node.op == "mod":
                return terms.make(z3.Z3_mk_zero_ext, 1, self._vector(dividend, bits))
            width = bits + _width(node)
            return terms.make(z3.Z3_mk_extract, width - 1, bits, self._vector(dividend, width))
        width = max(map(_width, node.args)) + 1
        a, b = (self._vector(arg, width) for arg in node.args)
        result = terms.make(z3.Z3_mk_bvsmod, a, b)  # has the divisor's sign, like Python's
        if node.op == "div":
            result = terms.make(z3.Z3_mk_bvsdiv, terms.make(z3.Z3_mk_bvsub, a, result), b)
        zero = self._constant(0, width)
        return self._resize(terms.ite(terms.equal(b, zero), zero, result), width, _width(node))

    def _vector(self, node: Node, width: int) -> Term:
        """The node's value, modulo 2 ** width."""
        form, own = self.form(node), _width(node)
        if node not in self._vectors:
            if isinstance(form, dict):
                first, *others = form
                vector = self._constant(first, own)
                for value in others:
                    vector = self.terms.ite(form[value], self._constant(value, own), vector)
            else:
                vector = self._arithmetic(node) if form is None else form
            self._vectors[node] = vector
        return self._resize(self._vectors[node], own, width)

    def _resize(self, vector: Term, old: int, new: int) -> Term:
        if new < old:
            return self.terms.make(z3.Z3_mk_extract, new - 1, 0, vector)
        return self.terms.make(z3.Z3_mk_sign_ext, new - old, vector) if new > old else vector

    def _constant(self, value: int, width: int) -> Term:
        return self.terms.make(z3.Z3_mk_numeral, str(value % 2**width), self._sort(width).ast)

    def _sort(self, width: int) -> Any:
        if width not in self._sorts:
            self._sorts[width] = z3.BitVecSort(width, self.terms.context)
        return self._sorts[width]


def _is_narrow(node: Node) -> bool:
    return node.high - node.low < MOST_CASES


def _width(node: Node) -> int:
    return max(bound if bound >= 0 else ~bound for bound in (node.low, node.high)).bit_length() + 1
