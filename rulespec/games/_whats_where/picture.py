"""How the game is drawn."""

from collections.abc import Iterator
from dataclasses import replace

from rulespec import Panel, System, Tile, View
from rulespec.games._shared.pictures import (
    NO_CHIP,
    Row,
    board,
    chip,
    pyramid,
    seat_name,
    under_pyramids,
)


def picture(game: System, view: View) -> Iterator[Panel]:
    kinds = next(v.domain.labels for v in game.variables if v.name == "under[1][0]")

    def found(seat: int) -> Row:
        """A column for each kind, so that what is lacking shows."""
        own = view.tiles(f"found[{seat}]", chip)
        latest = own[:1] if game.readings["put-back"] == "latest" else []
        chips = (chip(str(kind)) for kind in kinds)
        return [
            seat_name(view, seat),
            *(replace(c, marked=c in latest) if c in own else NO_CHIP for c in chips),
        ]

    moved = [*view.tiles("moved", pyramid)[::-1], *[Tile(shape="pyramid")] * 3]
    yield board(view, lifted=view["moved[2]"] and view["moved[0]"])
    yield Panel("Moved", [[tile] for tile in moved[:3]])
    yield from under_pyramids(view)
    yield Panel("Found", map(found, range(game.players)))
