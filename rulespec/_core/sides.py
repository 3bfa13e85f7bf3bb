"""Sides: the seats that win or lose together. A team is one side, and so is each lone seat."""

from collections.abc import Collection, Sequence

from rulespec._base.errors import listing

Side = tuple[int, ...]
Sides = tuple[Side, ...]


def side_of(sides: Sides, seat: int) -> int:
    return next(number for number, side in enumerate(sides) if seat in side)


def sides_among(sides: Sides, seats: Collection[int]) -> list[int]:
    """The numbers of the sides that any of these seats is on."""
    return sorted({side_of(sides, seat) for seat in seats})


def seats_in_words(seats: Sequence[int]) -> str:
    *others, last = seats
    return f"seats {listing(others)} and {last}" if others else f"seat {last}"


def win_in_words(side: Side) -> str:
    return f"{seats_in_words(side)} {'win' if side[1:] else 'wins'}"


def win_labels(sides: Sides) -> list[str]:
    """What to call each entry of `wins`."""
    return list(map(win_in_words, sides)) if sides[1:] else ["wins"]
