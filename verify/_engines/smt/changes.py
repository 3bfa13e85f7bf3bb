"""By how much a move changes a sum. What cancels out must go, or z3 would time out on it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from rulespec._core import nodes
from rulespec._core.evaluate import Program
from rulespec._core.nodes import FALSE, TRUE, Node, const, not_, substitute
from rulespec._core.system import Move

_WIDE = 8  # values of a summand, beyond which it is an amount and not a count of single items
_MOST_CASES = 160
_LARGEST_TABLE = 128


def conjuncts(condition: Node) -> list[Node]:
    """Conditions that together say the same."""
    found: dict[Node, None] = {}
    seen, stack = set(), [condition]
    while stack:
        node = stack.pop()
        if node in seen:
            continue
        seen.add(node)
        if node.op == "and":
            stack += reversed(node.args)
        elif node.op == "not" and node.args[0].op == "or":
            stack += map(not_, reversed(node.args[0].args))
        elif node is not TRUE:
            found[node] = None
    return list(found)


def summands(total: Node) -> tuple[Node, ...]:
    return total.args if total.op == "add" else (total,)


@lru_cache(maxsize=1 << 14)
def reads(node: Node) -> tuple[Node, ...]:
    return (node,) if node.op == "var" else tuple(nodes.support([node]))


class Change:
    """A move's updates, simplified by the values that its guard fixes."""

    def __init__(self, move: Move, rerolled: Mapping[Node, Node]) -> None:
        self._fixed = dict(_fixed_by(move.guard))
        self._after = dict(move.updates) | {**rerolled}
        self._values: dict[Node, dict[Node, Node]] = {}

    def touches(self, node: Node) -> bool:
        return not self._after.keys().isdisjoint(reads(node))

    def after(self, node: Node, known: Mapping[Node, Node] | None = None) -> Node:
        """Its value after the move. `known` has that of some of its parts."""
        return substitute([node], {**self._later([node], TRUE), **(known or {})})[0]

    def growths(self, total: Node) -> list[Node]:
        """Of each summand that may change."""
        return [self._growth([part], TRUE) for part in summands(total) if self.touches(part)]

    def growth(self, total: Node) -> Node:
        """Of a sum. Summands that change under one condition cancel together."""
        parts = [part for part in summands(total) if self.touches(part)]
        if any(part.high - part.low >= _WIDE for part in parts):
            plain = self._growth(parts, TRUE)
            linear, conditions = zip(*map(_linear, summands(plain)), strict=True)
            growth = _case_by_case(nodes.add(*linear), iter(range(_MOST_CASES)))
            if growth is not None:
                return nodes.ite(nodes.and_(*conditions), growth, plain)
        values = self._later(parts, TRUE)
        groups: dict[Node, list[Node]] = {}
        for part in parts:
            first = next(values[v] for v in reads(part) if v in self._after)
            groups.setdefault(first.args[0] if first.op == "ite" else TRUE, []).append(part)
        return nodes.add(*(self._either_way(group, case) for case, group in groups.items()))

    def _either_way(self, parts: list[Node], case: Node) -> Node:
        growth = self._growth(parts, case)
        return growth if case is TRUE else nodes.ite(case, growth, self._growth(parts, not_(case)))

    def _growth(self, parts: list[Node], case: Node) -> Node:
        old = substitute(parts, self._fixed | dict(_fixed_by(case)))
        return nodes.sub(nodes.add(*substitute(parts, self._later(parts, case))), nodes.add(*old))

    def _later(self, roots: list[Node], case: Node) -> dict[Node, Node]:
        """The values after the move, in this case, of at least the variables that are read."""
        if case not in self._values:
            fixed = self._fixed | dict(_fixed_by(case))
            self._values[case] = {v: value for v, value in fixed.items() if v not in self._after}
        values = self._values[case]
        wanted = (v for root in roots for v in reads(root) if v in self._after and v not in values)
        values |= nodes.replaced({v: self._after[v] for v in wanted}, self._fixed | _given(case))
        return values


def _linear(part: Node) -> tuple[Node, Node]:
    """A count that goes up if any of some tests holds, as a sum of them, and when that is right."""
    if part.op == "mul" and part.args[1].op == "const":
        linear, condition = _linear(part.args[0])
        return nodes.mul(linear, part.args[1]), condition
    branches: dict[Node, Node] = {}
    last = part
    while last.op == "ite" and last.args[0] not in branches:
        test, branches[test], last = last.args
    steps = [nodes.sub(branch, last) for branch in branches.values()]
    if len(steps) < 2 or any(step.op != "const" for step in steps):
        return part, TRUE
    return nodes.add(last, *map(nodes.mul, branches, steps)), nodes.le(nodes.add(*branches), TRUE)


def in_each_case(amount: Node, test: Callable[[Node], Node]) -> Node:
    """The test of an amount, made in each of its cases, where it is small."""
    found: dict[Node, Node] = {}
    cases = [amount]
    for case in cases:
        if case.op == "ite" and len(cases) < _MOST_CASES:
            cases += case.args[1:]
    for case in reversed(cases):
        is_split = case.op == "ite" and all(outcome in found for outcome in case.args[1:])
        outcomes = (found[outcome] for outcome in case.args[1:])
        found[case] = nodes.ite(case.args[0], *outcomes) if is_split else test(case)
    return found[amount]


def _case_by_case(total: Node, cases: Iterator[int]) -> Node | None:
    """The sum, with all that it chooses by decided first. None if the cases run out."""
    if next(cases, None) is None:
        return None
    if not (tests := [test for part in summands(total) for test in _tests(part)]):
        return tabulated(total)
    [(test, _)] = Counter(tests).most_common(1)
    outcomes = []
    for case in (test, not_(test)):
        if (outcome := _case_by_case(substitute([total], _given(case))[0], cases)) is None:
            return None
        outcomes.append(outcome)
    return nodes.ite(test, *outcomes)


def _tests(amount: Node) -> list[Node]:
    """The simple conditions by which a summand first chooses between amounts."""
    while amount.op == "mul" and amount.args[1].op == "const":
        amount = amount.args[0]
    parts = conjuncts(amount.args[0]) if amount.op == "ite" and len(reads(amount)) > 1 else []
    return [part.args[0] if part.op == "not" else part for part in parts]


def tabulated(total: Node) -> Node:
    """Summands that read the same one variable become one table."""
    groups: dict[tuple[Node, ...], list[Node]] = {}
    for part in summands(total):
        groups.setdefault(reads(part), []).append(part)
    merged = []
    for read, parts in groups.items():
        if len(read) == 1 < len(parts) and read[0].high - read[0].low < _LARGEST_TABLE:
            worth, [variable] = Program([nodes.add(*parts)], read), read
            table = [const(worth([code])[0]) for code in range(variable.low, variable.high + 1)]
            merged.append(nodes.pick(nodes.sub(variable, const(variable.low)), *table))
        else:
            merged += parts
    return nodes.add(*merged)


def _given(case: Node) -> dict[Node, Node]:
    """What may be replaced by what where the condition holds."""
    known = {case.args[0]: FALSE} if case.op == "not" else {case: TRUE}
    # A sum dissolves in other sums, so it could be replaced only in some places.
    if case.op == "eq" and case.args[1].op == "const" and case.args[0].op != "add":
        known[case.args[0]] = case.args[1]
    return known | dict(_fixed_by(case))


def _fixed_by(guard: Node) -> Iterator[tuple[Node, Node]]:
    for part in conjuncts(guard):
        if part.op == "var":
            yield part, TRUE
        elif part.op == "not" and part.args[0].op == "var":
            yield part.args[0], FALSE
        elif part.op == "eq" and (part.args[0].op, part.args[1].op) == ("var", "const"):
            yield part.args[0], part.args[1]
