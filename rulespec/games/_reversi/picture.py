"""How the game is drawn."""

from collections.abc import Iterator
from typing import cast

from rulespec import Panel, System, Tile, View
from rulespec.games._shared.pictures import lettered, seat_name

DISCS = {"black": Tile("x", colour="grey"), "white": Tile("o")}


def picture(game: System, view: View) -> Iterator[Panel]:
    yield Panel("Board", lettered(view, cast(int, game.parameters["size"]), DISCS.__getitem__))
    discs = list(view.values())
    yield Panel(
        "Discs",
        [
            [seat_name(view, seat), disc, f"{colour}: {discs.count(colour)}"]
            for seat, (colour, disc) in enumerate(DISCS.items())
        ],
    )
