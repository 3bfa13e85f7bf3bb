"""Seats that win or lose together, against other such sides."""

from collections.abc import Iterable, Sequence
from typing import Any, overload

from rulespec._core.sides import Sides, seats_in_words, side_of
from .expr import Expr, some
from .mistakes import mistake
from .types import is_whole

_EXAMPLE = "game.partnerships([0, 2], [1, 3])"


class Partnerships:
    """The sides of a game, numbered from 0 in the order in which they were declared."""

    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self._seats = range(sum(map(len, sides)))
        self._numbers = range(len(sides))

    def __len__(self) -> int:
        return len(self._sides)

    @property
    def numbers(self) -> range:
        """The sides' numbers, for `per=` and for loops."""
        return self._numbers

    @overload
    def of(self, seat: int) -> int: ...
    @overload
    def of(self, seat: Expr) -> Expr: ...
    def of(self, seat: Expr | int) -> Expr | int:
        """The number of a seat's side. It is plain if the seat is."""
        return self._look_up([side_of(self._sides, each) for each in self._seats], seat)

    @overload
    def partner(self, seat: int) -> int: ...
    @overload
    def partner(self, seat: Expr) -> Expr: ...
    def partner(self, seat: Expr | int) -> Expr | int:
        """The other seat on a side of two. For an expression, every side must have two."""
        for side in self._sides if isinstance(seat, Expr) else [self._sides[self.of(seat)]]:
            if len(side) != 2:
                raise mistake(
                    f"`partner` is for sides of two, unlike that of {seats_in_words(side)}.",
                    "Ask whether two seats are partners: sides.of(a) == sides.of(b).",
                )
        return self._look_up([sum(self._sides[self.of(s)]) - s for s in self._seats], seat)

    def _look_up(self, by_seat: Sequence[int], seat: Expr | int) -> Expr | int:
        if isinstance(seat, Expr):
            return seat.map(by_seat)
        _require_seat(seat, self._seats)
        return by_seat[seat]


def checked_sides(given: Sequence[Any], seats: range) -> Sides:
    if not all(isinstance(side, Iterable) for side in given):
        raise mistake("Each side is a list of seats.", f"Write {_EXAMPLE}.")
    sides = [list(side) for side in given]
    if len(sides) < 2 or not all(sides):
        raise mistake(
            "Partnerships need two sides or more, each with a seat.",
            f"Write {_EXAMPLE}. If all play together, write @spec(team=True).",
        )
    listed = [seat for side in sides for seat in side]
    for seat in listed:
        _require_seat(seat, seats)
    for seat in seats:
        if listed.count(seat) != 1:
            problem = "is listed more than once" if seat in listed else "is on no side"
            raise mistake(f"Seat {seat} {problem}.", "Put every seat on exactly one side.")
    if len(sides) == len(seats) and listed != list(seats):
        raise mistake(
            "With a side for each seat, a list of winners could be by seat or by side.",
            "List the sides in the order of their seats.",
        )
    return tuple(tuple(sorted(map(int, side))) for side in sides)


def scores_by_seat(entries: list[Expr], sides: Sides) -> list[Expr]:
    """A list by side gives each seat its side's entry. Any other is left as it is."""
    if len(entries) != len(sides):
        return entries
    return [entries[side_of(sides, seat)] for seat in range(sum(map(len, sides)))]


def winners_by_seat(entries: list[Expr], sides: Sides) -> list[Expr]:
    """Likewise, and a seat that wins takes its partners with it."""
    if len(entries) == sum(map(len, sides)):
        entries = [some(entries[seat] for seat in side) for side in sides]
    return scores_by_seat(entries, sides)


def _require_seat(seat: object, seats: range) -> None:
    if not (is_whole(seat) and seat in seats):
        raise mistake(f"There is no seat {seat!r}.", "Seats are plain numbers that count from 0.")
