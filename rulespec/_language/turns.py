"""Who moves next."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from rulespec._base.errors import unknown
from rulespec._core.system import Place
from .effects import Cell, Effect
from .expr import Expr, choose, lift
from .mistakes import mistake

if TYPE_CHECKING:
    from .rules import Rules


class TurnOrder:
    """What :meth:`Game.turn_order` returns."""

    def __init__(self, game: Rules, to_the: str, reversible: bool, out: Sequence[Expr]) -> None:
        if to_the not in ("left", "right"):
            raise mistake(unknown("direction", to_the, ["left", "right"]))
        if len(out) not in (0, game.players):
            raise mistake("`out` needs one condition for each seat.", "Loop over game.seats.")
        self._game, self._out, self._step = game, out, 1 if to_the == "left" else -1
        self._reversed = game._draft.internal(Place("turn.reversed"), bool) if reversible else None
        game._draft.direction = None if self._reversed is None else self._reversed._node

    def after(self, seat: Expr | int) -> Expr:
        """The next seat after this one that is not out. If all others are, it is the same seat."""
        return self._beside(seat, self._step)

    def before(self, seat: Expr | int) -> Expr:
        """Like :meth:`after`, but against the direction of play."""
        return self._beside(seat, -self._step)

    @property
    def skip(self) -> Effect:
        """The turn ends, and the next seat misses theirs."""
        return self._game.turn_to(self.after(self.after(self._game.mover)))

    @property
    def reverse(self) -> Effect:
        """Play goes the other way round from now on. It does not end the turn."""
        return self._direction.set(~self._direction)

    @property
    def is_reversed(self) -> Expr:
        """Whether play goes the other way round than at first."""
        return self._direction

    @property
    def _direction(self) -> Cell:
        if self._reversed is None:
            raise mistake("This turn order cannot be reversed.", "Declare it with reversible=True.")
        return self._reversed

    def _beside(self, seat: Expr | int, step: int) -> Expr:
        ahead = lift(seat).map(partial(self._next, step))
        if self._reversed is None:
            return ahead
        return choose(self._reversed, lift(seat).map(partial(self._next, -step)), ahead)

    def _is_out(self, seat: int) -> Expr | bool:
        return self._out[seat] if self._out else False

    def _next(self, step: int, seat: int) -> Expr | int:
        players = self._game.players
        if not self._out:
            return (seat + step) % players
        found: Expr | int = seat
        for distance in reversed(range(1, players)):
            other = (seat + step * distance) % players
            found = choose(self._out[other], found, other)
        return found
