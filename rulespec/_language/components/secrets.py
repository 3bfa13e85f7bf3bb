"""Simultaneous moves, as commitments that stay hidden until the last is made."""

from collections.abc import Iterator

from rulespec._language.arrays import Array
from rulespec._language.effects import Cell, Effect, together
from rulespec._language.expr import Expr, every
from rulespec._language.rules import Rules


class SecretChoices:
    """One choice for each seat. `choices[seat]` is None until that seat has committed."""

    def __init__(self, game: Rules, choices: Array[Cell]) -> None:
        self._game = game
        self._choices = choices

    def __getitem__(self, seat: Expr | int) -> Expr:
        return self._choices[seat]

    def __iter__(self) -> Iterator[Expr]:
        return iter(self._choices)

    def count(self, choice: object) -> Expr:
        """How many seats have made this choice."""
        return self._choices.count(choice)

    @property
    def is_pending(self) -> Expr:
        """Whether the mover has yet to commit."""
        return self[self._game.mover].is_empty

    @property
    def all_made(self) -> Expr:
        """Whether everyone who is not out has committed, so that all see the choices."""
        order = self._game._seating()
        return every(
            ~choice.is_empty | order._is_out(seat) for seat, choice in self._choices.items()
        )

    def commit(self, choice: object) -> Effect:
        """The mover commits, and the next seat moves within the same turn."""
        game = self._game
        return together(self._choices[game.mover].put(choice), game.mover.set(game.next_seat))

    @property
    def clear(self) -> Effect:
        """Take back all the choices, ready for the next round."""
        return together(choice.set(None) for choice in self._choices)
