"""The pieces that several games are drawn with."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from string import ascii_lowercase
from typing import Any

from rulespec import Field, Panel, System, Tile, View
from .pyramids import PYRAMIDS

Row = Sequence[Tile | str | None]

SHORT_NAMES = {"mobile-phone": "phone", "yellow-mummy": "mummy"}
NO_CHIP, NO_CARD = Tile(shape="chip"), Tile(shape="card")


def pyramid(number: Any) -> Tile:
    return Tile(number, "pyramid", "orange")


def chip(kind: str) -> Tile:
    colour: Any = "yellow" if kind == "yellow-mummy" else "plain"
    return Tile(SHORT_NAMES.get(kind, kind), "chip", colour)


def board(view: View, rows: int = 3, cols: int = 3, lifted: object = None) -> Panel:
    """The pyramids. A lifted one gives way to its top chip."""

    def field(place: Field) -> Tile:
        number = view[f"board[{place}]"]
        if number is not None and number == lifted:
            return replace(view.tile(f"under[{number}][0]", chip, shape="chip"), marked=True)
        return view.tile(f"board[{place}]", pyramid)

    lines: list[Row] = [
        [str(r + 1), *(field(Field(r, c)) for c in range(cols))] for r in range(rows)
    ]
    return Panel("Board", [[None, *(str(Field(0, c))[0] for c in range(cols))], *lines])


def lettered(view: View, size: int, face: Callable[[Any], Tile]) -> Iterator[Row]:
    """A square grid called `board`, with its coordinates on all four sides."""
    letters = ascii_lowercase[:size]
    yield [None, *letters]
    for row in map(str, range(1, size + 1)):
        yield [row, *(view.tile(f"board[{letter}{row}]", face) for letter in letters), row]
    yield [None, *letters]


def under_pyramids(view: View) -> Iterator[Panel]:
    """Left out for a seat, which sees no more than the board shows."""
    if all(f"under[{p}][0]" in view for p in PYRAMIDS):
        stacks = [view.tiles(f"under[{p}]", chip, shape="chip") or [NO_CHIP] for p in PYRAMIDS]
        yield Panel("Under the pyramids, top first", [map(str, PYRAMIDS), *zip_longest(*stacks)])


def seat_name(view: View, seat: int) -> str:
    return f"seat {seat}{' ◂' * (view['mover'] == seat)}"


def chips_by_seat(title: str, name: str, game: System, view: View) -> Panel:
    rows: list[Row] = []
    for seat in range(game.players):
        chips = view.tiles(f"{name}[{seat}]", chip) or [NO_CHIP]
        rows += [
            [None if first else seat_name(view, seat), *chips[first : first + 8]]
            for first in range(0, len(chips), 8)
        ]
    return Panel(title, rows)
