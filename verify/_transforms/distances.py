"""How far a position is from a goal, as an expression that is 0 just where the goal holds."""

from collections.abc import Iterable
from functools import cache, cached_property, reduce

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import (
    FALSE,
    TRUE,
    Node,
    add,
    and_,
    const,
    eq,
    ite,
    lt,
    ne,
    not_,
    or_,
    sub,
)

FAR = 2**24 - 1
"""No distance is greater."""

_DEEPEST = 30  # conditions within conditions; deeper ones count 0 or 1
_MOST_CONDITIONS = 3000  # and so do any more than these
_FEW = 8
_FEW_VALUES = 4
_LOANS = 4  # a flag borrows from a guard, whose own flags borrow, and so on


class Distances:
    def __init__(self, system: System) -> None:
        self.system = system
        self.names = {v.node for v in system.variables if v.domain.kind != "int"}
        """The variables whose values are in no order."""
        self.twins = {
            hint.args[1]: hint.args[0]
            for hint in system.hints
            if hint.op == "eq" and all(arg.op == "var" for arg in hint.args)
        }
        """Variables that are likely to equal others, as a product's copies do."""
        self._causes: dict[Node, Node] = {}

    def ways(self, goal: Node) -> list[Node]:
        """Conditions of which one holds wherever the goal does, and nowhere else.

        The nearest way may be impossible, and would hide the rest, so each is worth a search of
        its own. Those that differ only in a seat, a place or a number stay together.
        """
        ways = _alternatives(goal)
        components = {v.node: v.place.component for v in self.system.variables}
        shapes: dict[object, int] = {}
        shape: dict[Node, int] = {}
        for node in nodes.walk(ways):
            key = node.op, components.get(node), frozenset(shape[arg] for arg in node.args)
            shape[node] = shapes.setdefault(key, len(shapes))
        alike: dict[int, list[Node]] = {}
        for way in ways:
            alike.setdefault(shape[way], []).append(way)
        return [or_(*group) for group in alike.values()]

    def to(self, goal: Node) -> Node:
        """A flag says nothing until it is set. So a few may borrow the distance of their causes."""
        borrowers: set[Node] = set()
        for _ in range(_LOANS + 1):
            measure = _Measure(self, borrowers)
            distance = measure.to(goal)
            if not 0 < len(measure.flags) <= _FEW:
                break
            borrowers |= measure.flags
        return _least([distance, const(FAR)])

    def cause(self, flag: Node) -> Node:
        """That some legal move would make this condition hold, given that it does not."""
        if flag not in self._causes:
            read = nodes.support([flag])
            fails = {flag.args[0]: TRUE} if flag.op == "not" else {flag: FALSE}
            guards: dict[Node, list[Node]] = {}
            for move in self.system.moves:
                if updates := {old: new for old, new in move.updates if old in read}:
                    guards.setdefault(nodes.substitute([flag], updates)[0], []).append(move.guard)
            afters = nodes.substitute(_by_cases(guards), self.twins | fails)
            self._causes[flag] = or_(*map(and_, (or_(*g) for g in guards.values()), afters))
        return self._causes[flag]

    @cached_property
    def parting(self) -> Node:
        """That some legal move would part two twins, given that all are equal."""
        partings = []
        for move in self.system.moves:
            updates = dict(move.updates)
            for copy, twin in self.twins.items():
                if copy in updates:  # a copy follows only a move that succeeds
                    alike = ite(move.succeeds, updates.get(twin, twin), twin)
                    partings.append(and_(move.guard, ne(updates[copy], alike)))
        return nodes.substitute([or_(*partings)], self.twins)[0]


class _Measure:
    """One distance. `flags` gathers the conditions that might have borrowed one, and did not."""

    def __init__(self, distances: Distances, borrowers: set[Node]) -> None:
        self._distances, self._borrowers = distances, borrowers
        self.flags: set[Node] = set()
        system = distances.system
        # Every guard has these, and they are no guide to it.
        self._known = {not_(n): n for n in (system.over, system.faulty, system.chance_to_move)}
        self._depth = 0

    def to(self, goal: Node) -> Node:
        if goal.op == "const":
            return not_(goal)
        if goal not in self._known:
            self._known[goal] = not_(goal)  # which is also what a circle of loans comes to
            if self._depth < _DEEPEST and len(self._known) < _MOST_CONDITIONS:
                self._depth += 1
                self._known[goal] = self._measured(goal)
                self._depth -= 1
        return self._known[goal]

    def _measured(self, goal: Node) -> Node:
        holds = goal.op != "not"
        test = goal if holds else goal.args[0]
        if test.op in ("and", "or"):
            parts = [self.to(arg if holds else not_(arg)) for arg in test.args]
            return add(*parts) if holds == (test.op == "and") else _least(parts)
        if self._is_flag(goal):
            if goal not in self._borrowers:
                self.flags.add(goal)
            elif (cause := self._distances.cause(goal)) is not FALSE:
                return self._by_way_of(cause, goal)
        if test.op == "eq" and not holds and (cause := self._difference(*test.args)) is not goal:
            return self._by_way_of(cause, goal)
        if cases := _cases(test):
            return self.to(or_(*(and_(c, then if holds else not_(then)) for c, then in cases)))
        if test.op not in ("eq", "lt") or any(map(self._is_name, test.args)):
            return not_(goal)
        a, b = test.args
        if test.op == "lt":
            return _excess(add(a, TRUE), b) if holds else _excess(b, a)
        return add(_excess(a, b), _excess(b, a)) if holds else test

    def _by_way_of(self, cause: Node, goal: Node) -> Node:
        return ite(goal, FALSE, add(self.to(cause), TRUE))

    def _is_flag(self, goal: Node) -> bool:
        """Whether it tests one variable of few values, or that a sum has left its value."""
        test = goal.args[0] if goal.op == "not" else goal
        sides = test.args if test.op in ("eq", "lt") else [test]
        subject, *others = (side for side in sides if side.op != "const")
        if subject.op == "add" and (goal.op, test.op) == ("not", "eq"):
            return not others and all(term.op == "var" for term in subject.args)
        is_plain = self._is_name(subject) or subject.high - subject.low < _FEW_VALUES
        return subject.op == "var" and is_plain and not others

    def _is_name(self, node: Node) -> bool:
        while node.op in ("ite", "pick"):
            node = max(node.args[1:], key=lambda option: option.depth + (option.op == "var"))
        return node in self._distances.names

    def _difference(self, a: Node, b: Node) -> Node:
        """What it takes for two expressions to differ: if they are built alike, that parts do."""
        twins = self._distances.twins
        if twins.get(a, a) is twins.get(b, b):
            return self._distances.parting
        if a.op == b.op == "ite" and a.args[0] is b.args[0]:
            test, (then, otherwise) = a.args[0], map(ne, a.args[1:], b.args[1:])
            return or_(and_(test, then), and_(not_(test), otherwise))
        for op, join in (("and", and_), ("or", or_), ("add", add)):
            ours, theirs = (n.args if n.op == op else (n,) for n in (a, b))
            if common := [part for part in ours if part in theirs]:
                x, y = (join(*(p for p in parts if p not in common)) for parts in (ours, theirs))
                needed = {"and": common, "or": [not_(part) for part in common], "add": []}[op]
                return and_(*needed, ne(x, y))
        if a.args and (a.op, len(a.args)) == (b.op, len(b.args)):
            pairs = [(x, y) for x, y in zip(a.args, b.args, strict=True) if x is not y]
            if all(sub(x, y).op != "const" for x, y in pairs):
                return or_(*(ne(x, y) for x, y in pairs))
        if _is_condition(a) and _is_condition(b):
            return or_(and_(a, not_(b)), and_(not_(a), b))
        return ne(a, b)


def _alternatives(goal: Node) -> list[Node]:
    """Each operand of an `or`, with whatever must hold beside it."""
    holds = goal.op != "not"
    test = goal if holds else goal.args[0]
    if test.op not in ("and", "or") or test.depth > 10 * _DEEPEST:
        return [goal]
    parts = [arg if holds else not_(arg) for arg in test.args]
    if holds == (test.op == "or"):
        return [way for part in parts for way in _alternatives(part)]
    choices = [part for part in parts if part.op == "or"]
    if len(choices) != 1:
        return [goal]
    rest = [part for part in parts if part is not choices[0]]
    return [and_(*rest, way) for way in choices[0].args]


def _by_cases(goals: Iterable[Node]) -> list[Node]:
    """The same conditions, with a test of each value that a conditional write may leave."""

    @cache
    def split(goal: Node, depth: int) -> Node:
        if goal.op == "not":
            return not_(split(goal.args[0], depth))
        cases = _cases(goal) if goal.op in ("eq", "lt") and depth < _FEW else []
        return or_(*(and_(c, split(then, depth + 1)) for c, then in cases)) if cases else goal

    return [split(goal, 0) for goal in goals]


def _cases(test: Node) -> list[tuple[Node, Node]]:
    """If the test turns on one choice of values: when each is chosen, and the test of that."""
    if test.op in ("ite", "pick"):
        return _options(test)
    terms = [term for side in test.args for term in (side.args if side.op == "add" else [side])]
    is_alone = sum(term.op != "const" for term in terms) == 1
    choices = [t for t in terms if t.op in ("ite", "pick") or (is_alone and t.op == "mul")]
    if len(choices) != 1:
        return []

    def replaced(side: Node, option: Node) -> Node:
        parts = side.args if side.op == "add" else [side]
        return add(*(option if part is choices[0] else part for part in parts))

    return [
        (case, nodes.rebuild(test, [replaced(side, option) for side in test.args]))
        for case, option in _options(choices[0])
    ]


def _options(choice: Node) -> list[tuple[Node, Node]]:
    first, *rest = choice.args
    if choice.op == "ite":
        return [(first, rest[0]), (not_(first), rest[1])]
    if choice.op == "mul":
        return [(first, rest[0]), (not_(first), FALSE)] if _is_condition(first) else []
    if len(rest) > _FEW or first.low < 0 or first.high >= len(rest):
        return []
    return [(eq(first, const(index)), option) for index, option in enumerate(rest)]


def _is_condition(node: Node) -> bool:
    return node.low >= 0 and node.high <= 1


def _excess(a: Node, b: Node) -> Node:
    more = sub(a, b)
    return ite(lt(FALSE, more), more, FALSE)


def _least(distances: Iterable[Node]) -> Node:
    return reduce(lambda a, b: ite(lt(a, b), a, b), dict.fromkeys(distances))
