"""How the game is drawn."""

from collections.abc import Iterator
from typing import cast

from rulespec import Panel, System, Tile, View
from rulespec.games._shared.pictures import Row, seat_name


def picture(game: System, view: View) -> Iterator[Panel]:
    """The board from seat 0's side, so seat 1's houses are numbered from the right."""
    near = range(1, cast(int, game.parameters["houses"]) + 1)
    far = near[::-1]

    def pit(name: str, seat: int) -> Tile:
        return Tile(str(view[name]), "chip", "blue" if seat else "orange")

    rows: list[Row] = [
        [None, "store", *map(str, far)],
        [seat_name(view, 1), pit("store[1]", 1), *(pit(f"house[1-{n}]", 1) for n in far)],
        [seat_name(view, 0), None, *(pit(f"house[0-{n}]", 0) for n in near), pit("store[0]", 0)],
        [None, None, *map(str, near), "store"],
    ]
    yield Panel("Board", rows)
