"""The cases that tell a right port from a nearly right one, read off the spec's expressions.

A slip in a condition shows only where that condition decides something. So each comparison is
wanted just true and just false, while all else lets its value through to a guard, an effect, an
ending or a view. Many such cases cannot arise, which is why they are not reported one by one.
"""

from collections import deque
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, groupby

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, TRUE, Node, add, and_, const, eq, ne, not_, or_
from rulespec._core.system import Move
from verify._interop.ports import goals

NAMED = 1000.0
"""The weight of a goal that is met whatever that costs in moves, as those in the report are."""

_NODES_OF_A_PART = 500  # of a rule's guards, of an ending or of the views
_NODES_OF_A_RULE = 1200  # of the effects of all its moves
_MOVES_OF_A_RULE = 64  # whose effects are looked into
_SEPARATE_MOVES = 150  # of one rule
_OPTIONS = 8  # of a choice by a key; with more, the key is looked into and the options are not

Way = tuple[str | None, Node]


@dataclass(frozen=True, eq=False)
class Goal:
    """To make one of these moves while its condition holds. None stands for just being there."""

    purpose: str
    ways: Mapping[str | None, Node]
    weight: float = NAMED

    def condition(self, game: System) -> Node:
        """That one of the ways is open."""
        ways = self.ways.items()
        return or_(*(and_(game.named[move].succeeds, c) if move else c for move, c in ways))


def named_goals(game: System) -> list[Goal]:
    """The most telling come first."""
    places = [
        *((ending.name, ending.condition) for ending in game.endings),
        *goals.overlaps(game).items(),
        *goals.results(game).items(),
        *_narrow_wins(game),
        *game.goals.items(),
    ]
    rules = [Goal(rule, {move.name: TRUE for move in moves}) for rule, moves in _rules(game)]
    return rules + [Goal(name, {None: holds}) for name, holds in places if holds is not FALSE]


def _narrow_wins(game: System) -> Iterator[tuple[str, Node]]:
    """A win by one point may be far rarer than a tie, and is where a slip decides the game."""
    for ending in game.endings:
        for wins in dict.fromkeys(ending.winners):
            test = wins.args[0] if wins.op == "not" else wins
            if test.op == "lt":
                less, more = test.args
                yield ending.name, and_(ending.condition, eq(add(less, TRUE), more))


def fine_goals(game: System, most: int) -> list[Goal]:
    """Cases of one kind, such as the lines of a board, share goals if there are too many."""
    kinds: dict[tuple[str, object], dict[Node, list[str | None]]] = {}
    for purpose, kind, (move, case) in _Cases(game).all():
        if case is not FALSE:
            kinds.setdefault((purpose, kind), {}).setdefault(case, []).append(move)
    sizes = list(map(len, kinds.values()))
    shares = 1
    while shares < max(sizes, default=0) and sum(min(n, shares + 1) for n in sizes) <= most:
        shares += 1
    found = [
        goal
        for (purpose, _), cases in kinds.items()
        for goal in _shared(purpose, [[(m, c) for m in by] for c, by in cases.items()], shares)
    ]
    for rule, moves in _rules(game):
        found += _shared(rule, [[(move.name, TRUE)] for move in moves], _SEPARATE_MOVES)
    return list({tuple(goal.ways.items()): goal for goal in found}.values())


def _shared(purpose: str, cases: Sequence[Sequence[Way]], shares: int) -> Iterator[Goal]:
    """Up to so many goals, which together weigh the same whatever their number."""
    shares = min(shares, len(cases))
    for first in range(shares):
        ways: dict[str | None, list[Node]] = {}
        for move, condition in (way for case in cases[first::shares] for way in case):
            ways.setdefault(move, []).append(condition)
        yield Goal(purpose, {move: or_(*each) for move, each in ways.items()}, 1 / shares)


def _rules(game: System) -> list[tuple[str, list[Move]]]:
    return [(rule, list(moves)) for rule, moves in groupby(game.moves, lambda move: move.rule)]


class _Cases:
    def __init__(self, game: System) -> None:
        self._game = game
        self._components = {v.node: v.place.component for v in game.variables}
        self._names = {v.node for v in game.variables if v.domain.kind != "int"} | {game.mover}
        self._shapes: dict[object, int] = {}
        self._shape: dict[Node, int] = {}
        self._of_effect = cache(self._of_effect_anew)

    def all(self) -> Iterator[tuple[str, object, Way]]:
        """Each case, with its purpose and a key that is the same for cases of one kind."""
        game = self._game
        yield "stuck", None, (None, game.stuck)
        for variable in goals.numbers(game):
            for side, bound in enumerate((variable.node.low, variable.node.high)):
                yield variable.place.component, side, (None, eq(variable.node, const(bound)))
        for purpose, roots, stops in self._parts():
            for kind, case in self._deciding(roots, _NODES_OF_A_PART, stops):
                yield purpose, kind, (None, case)
        for rule, moves in _rules(game):
            some = moves[:: -(-len(moves) // _MOVES_OF_A_RULE)]
            for move in some:
                for seat in () if move.chance else range(game.players):
                    yield rule, seat, (move.name, eq(game.mover, const(seat)))
                for kind, case in self._of_effect(move.updates, _NODES_OF_A_RULE // len(some)):
                    yield rule, kind, (move.name, case)

    def _parts(self) -> Iterator[tuple[str, dict[Node, Node], Container[Node]]]:
        """Expressions of a position, each with when it matters, and what to leave to others."""
        game = self._game
        for rule, moves in _rules(game):
            weights = {move.weight: move.guard for move in moves}
            yield rule, weights | {move.guard: TRUE for move in moves}, self._in_every_guard
        for ending in game.endings:
            yield ending.name, {ending.condition: TRUE}, {game.faulty}
            outcome = dict.fromkeys([*ending.winners, *ending.scores], ending.condition)
            yield ending.name, outcome, ()
        shown = {sight.value: or_(*sight.seen) for sight in game.sights if sight.value.args}
        yield "view", shown | {seen: TRUE for sight in game.sights for seen in sight.seen}, ()

    @cached_property
    def _in_every_guard(self) -> set[Node]:
        game = self._game
        tests = (ending.test for ending in game.about.endings)
        return {game.over, game.faulty, *tests, *(fault.condition for fault in game.faults)}

    def _of_effect_anew(
        self, updates: tuple[tuple[Node, Node], ...], most: int
    ) -> list[tuple[object, Node]]:
        found = list(self._deciding({new: TRUE for _, new in updates}, max(most, 40), ()))
        for old, new in updates:
            component, changes = self._components[old], ne(old, new)
            found += [((component, "changes"), changes), ((component, "stays"), not_(changes))]
            found.append(((component, "least"), and_(changes, eq(new, const(old.low)))))
        return found

    def _deciding(
        self, roots: Mapping[Node, Node], most: int, stops: Container[Node]
    ) -> Iterator[tuple[object, Node]]:
        """The cases of the nodes nearest to the roots, each while it bears on a root."""
        near = _nearest(roots, most, stops)
        bears: dict[Node, list[Node]] = {root: [when] for root, when in roots.items()}
        for node in sorted(near, key=lambda node: -node.depth):
            when = or_(*bears.pop(node, ()))
            if when is FALSE:
                continue
            for number, case in enumerate([*self._edges(node), *self._slips_in_a_loop(node)]):
                yield (self._shape_of(node), number), and_(when, case)
            for arg, through in self._passages(node):
                if arg in near:
                    bears.setdefault(arg, []).append(and_(when, through))

    def _edges(self, node: Node) -> list[Node]:
        """The values to try: true and false, and for numbers as narrowly so as can be."""
        if node.op == "lt":
            a, b = node.args
            return [eq(add(a, TRUE), b), eq(a, b), node, not_(node)]
        if node.op == "eq" and not any(map(self._is_name, node.args)):
            gap = nodes.sub(*node.args)
            return [node, eq(gap, TRUE), eq(gap, const(-1)), not_(node)]
        is_test = node.op in ("eq", "and", "or", "var", "pick") and (node.low, node.high) == (0, 1)
        return [node, not_(node)] if is_test else []

    def _slips_in_a_loop(self, node: Node) -> Iterator[Node]:
        """That it would differ if all its like comparisons, which a port writes once, were off."""
        alike: dict[int, set[Node]] = {}
        for arg in node.args if node.op in ("and", "or", "add") else ():
            test = arg.args[0] if arg.op == "not" else arg
            if test.op in ("eq", "lt") and not any(map(self._is_name, test.args)):
                alike.setdefault(self._shape_of(arg), set()).add(arg)
        for group in (group for group in alike.values() if len(group) > 1):
            for by in (TRUE, const(-1)):
                slipped = [_shifted(arg, by) if arg in group else arg for arg in node.args]
                yield ne(node, nodes.rebuild(node, slipped))

    def _passages(self, node: Node) -> Iterator[tuple[Node, Node]]:
        """Each operand, and when a small change in it would change the node."""
        args = node.args
        if node.op in ("and", "or"):
            neutral = args if node.op == "and" else tuple(map(not_, args))
            before = list(accumulate(neutral[:-1], and_, initial=TRUE))
            behind = list(accumulate(neutral[:0:-1], and_, initial=TRUE))
            yield from zip(args, map(and_, before, reversed(behind)), strict=True)
        elif node.op == "ite":
            yield from zip(args, (ne(*args[1:]), args[0], not_(args[0])), strict=True)
        elif node.op == "pick":
            yield args[0], TRUE
            for key, option in enumerate(args[1:] if len(args) <= _OPTIONS + 1 else ()):
                yield option, eq(args[0], const(key))
        elif node.op == "mul":
            yield from zip(args, (ne(other, FALSE) for other in reversed(args)), strict=True)
        elif node.op in ("lt", "eq"):
            narrowly = or_(*self._edges(node)[:-2]) if node.op == "lt" else TRUE
            yield from ((arg, narrowly) for arg in args)
        else:
            yield from ((arg, TRUE) for arg in args)

    def _is_name(self, node: Node) -> bool:
        while node.op in ("ite", "pick"):
            node = max(node.args[1:], key=lambda option: option.depth + (option.op == "var"))
        return node in self._names

    def _shape_of(self, root: Node) -> int:
        """Expressions that differ only in a seat, a place or a number have one shape."""
        for node in nodes.walk([root], self._shape):
            parts = frozenset(self._shape[arg] for arg in node.args)
            key = node.op, self._components.get(node), parts
            self._shape[node] = self._shapes.setdefault(key, len(self._shapes))
        return self._shape[root]


def _shifted(test: Node, by: Node) -> Node:
    if test.op == "not":
        return not_(_shifted(test.args[0], by))
    return nodes.rebuild(test, [test.args[0], add(test.args[1], by)])


def _nearest(roots: Mapping[Node, Node], most: int, stops: Container[Node]) -> dict[Node, None]:
    near: dict[Node, None] = {}
    queue = deque(roots)
    while queue and len(near) < most:
        node = queue.popleft()
        if node.op != "const" and node not in near and node not in stops:
            near[node] = None
            queue += node.args
    return near
