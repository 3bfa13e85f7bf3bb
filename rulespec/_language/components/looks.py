"""A private look at a hidden place, which the seat then knows until the place is next changed."""

from dataclasses import replace

from rulespec._core.nodes import FALSE, Node, and_, not_, or_
from rulespec._core.system import Place
from rulespec._language.draft import Draft, Made
from rulespec._language.effects import Cell, Effect, together, when
from rulespec._language.expr import Expr
from .holders import Alternative, alternatives


class Looks:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._flags: dict[Place, Cell] = {}
        self._watched: dict[Node, list[Node]] = {}  # for each flag, the variables that it shows

    def look(self, what: object, by: Expr) -> Effect:
        if not self._flags:
            self._draft.recorders.append(self._forget)
        viewers = [(seat, by == seat) for seat in range(self._draft.players)]
        return together(
            when(found.is_it, is_viewer).then(self._seeing(self._flag(found, seat)))
            for found in alternatives(self._draft, what)
            for seat, is_viewer in viewers
            if is_viewer._node is not FALSE
        )

    def _seeing(self, flag: Cell) -> Effect:
        return Effect(replace(write, may_repeat=True) for write in flag.set(True)._writes)

    def _flag(self, found: Alternative, seat: int) -> Cell:
        place = Place(f"{found.place.component}.seen-by", (*found.place.keys, str(seat)))
        if place not in self._flags:
            flag = self._flags[place] = self._draft.internal(place, bool)
            self._watched[flag._node] = [cell._node for cell in found.holder._cells()]
            for variable in self._watched[flag._node]:
                seen = self._draft.seen[variable]
                seen[seat] = or_(seen[seat], flag._node)
        return self._flags[place]

    def _forget(self, move: Made) -> dict[Node, Node]:
        """A write counts even if the value stays the same, or the seat would learn that it did."""
        return {
            flag: or_(
                move.written.get(flag, FALSE),
                and_(flag, not_(or_(*(move.written.get(v, FALSE) for v in shown)))),
            )
            for flag, shown in self._watched.items()
        }
