"""Whether pieces on a board join two sets of places."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rulespec._core.nodes import FALSE, Node, and_, const, eq, ite, or_, pick, substitute, support
from rulespec._core.system import Domain, Place
from rulespec._language.draft import Draft, Made
from rulespec._language.effects import Cell
from rulespec._language.expr import Expr, varies
from rulespec._language.types import BOOL

_WORTH_GROUPS = 25  # places; below this a flood is small, and adds nothing to the state
_NOBODY = const(-1)


class Graph(NamedTuple):
    """A board's places by number."""

    cells: Sequence[Cell]
    near: Sequence[Sequence[int]]


def connected(draft: Draft, board: Graph, piece: object, ends: Sequence[Collection[int]]) -> Expr:
    holds = [cell == piece for cell in board.cells]
    if draft.keeps_groups and len(holds) > _WORTH_GROUPS and not varies(piece):
        return Expr(_Groups(draft, board, [test._node for test in holds], ends).joined, BOOL)
    own = [test._node for test in holds]
    reached = [own[place] if place in ends[0] else FALSE for place in range(len(own))]
    for _ in range(len(own) - 1):
        reached = [
            or_(reached[p], and_(own[p], or_(*(reached[q] for q in near))))
            for p, near in enumerate(board.near)
        ]
    return Expr(
        or_(*(reached[place] for place in ends[1])), BOOL, *(test._hazards for test in holds)
    )


class _Groups:
    """Each group has a number, kept as state. That needs pieces that come singly and stay.

    The state lags by one piece: a move notes where its piece went, and the next one merges the
    groups round it. So all moves share one expression for the merging.
    """

    def __init__(
        self, draft: Draft, board: Graph, own: Sequence[Node], ends: Sequence[Collection[int]]
    ) -> None:
        self._draft, self._own, size = draft, own, len(own)
        self._number = {cell._node: place for place, cell in enumerate(board.cells)}
        name = f"{board.cells[0]._name.component}.groups{len(draft.recorders)}"
        numbers = Domain("int", 0, size + 1)
        groups = [draft.record(Place(name, (str(n),)), numbers, n) for n in range(size + 2)]
        last = self._last = draft.record(Place(f"{name}.last"), Domain("int", -1, size - 1), -1)
        pieces = [ite(is_own, group, _NOBODY) for is_own, group in zip(own, groups, strict=False)]
        # The two ends are groups of their own, beside the places that belong to them.
        beside = [
            [pieces[near[k]] if k < len(near) else _NOBODY for near in board.near]
            for k in range(max(map(len, board.near)))
        ]
        touched = [pick(last, *options, _NOBODY) for options in beside]
        for end, group in zip(ends, groups[size:], strict=True):
            touched.append(
                ite(pick(last, *(const(p in end) for p in range(size)), FALSE), group, _NOBODY)
            )
        fresh = ite(eq(last, _NOBODY), FALSE, last)
        self._merged = {
            group: ite(or_(*(eq(group, other) for other in touched)), fresh, group)
            for group in groups
        }
        self.joined = eq(*(self._merged[group] for group in groups[size:]))
        draft.recorders.append(self._note)
        draft.finishers.append(lambda: draft.finishers.append(self._check))  # after all others

    def _note(self, move: Made) -> dict[Node, Node]:
        for variable in move.updates.keys() & self._number.keys():
            place = self._number[variable]
            [arrives] = substitute([self._own[place]], {variable: move.updates[variable]})
            is_new = and_(move.written[variable], arrives)
            return self._merged | {self._last: ite(is_new, const(place), _NOBODY)}
        return {}

    def _check(self) -> None:
        """Ask for a flood instead, unless each move fills at most one empty place."""
        draft = self._draft
        starts = {variable: draft.variables[variable].start for variable in self._number}
        rules = [rule for declared in draft.rules for _, rule in declared.moves.values()]
        read = (node for rule in rules for w in rule._body._writes for node in (w.reached, w.value))
        if or_(*substitute(self._own, starts)) is not FALSE or self._last in support(read):
            draft.keeps_groups = False
        for rule in rules:
            written = {write.variable for write in rule._body._writes} & self._number.keys()
            was_own = or_(*(self._own[self._number[variable]] for variable in written))
            if len(written) > 1 or and_(rule._head._guard._node, was_own) is not FALSE:
                draft.keeps_groups = False
