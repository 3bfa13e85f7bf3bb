"""How the game is drawn."""

from collections.abc import Iterator
from dataclasses import replace

from rulespec import Panel, System, Tile, View
from rulespec.games._shared.pictures import NO_CHIP, Row, chip, chips_by_seat, pyramid
from rulespec.games._shared.pyramids import PYRAMIDS

RING: list[list[int | None]] = [[1, 2, 3], [8, None, 4], [7, 6, 5]]


def picture(game: System, view: View) -> Iterator[Panel]:
    def place(number: int | None) -> Tile:
        if number != view["opened"]:
            return pyramid(number or "M")
        face = view.tile(f"ring[{number}]", chip, shape="chip") if number else chip("mummy")
        return replace(face, colour="green" if number else "yellow", marked=bool(number))

    def stack(number: int) -> Row:
        chips = view.tiles(f"stack[{number}]", chip, shape="chip")
        if f"stack[{number}][1]" in view:
            return [str(number), *(chips or [NO_CHIP])]
        height = view[f"height[{number}]"]
        top = view.tile(f"stack[{number}][0]", chip, shape="chip") if height else NO_CHIP
        back = ", yellow on top" if view[f"yellow-on-top[{number}]"] else ""
        return [str(number), top, f"{height} left{back}"]

    yield Panel("Ring", [map(place, row) for row in RING])
    if all(f"ring[{p}]" in view for p in PYRAMIDS):
        hidden = [[view.tile(f"ring[{p}]", chip) if p else None for p in row] for row in RING]
        yield Panel("Under the ring", hidden)
    yield Panel("Look for", [[view.tile("turned", chip, shape="chip")]])
    yield Panel("Boxed", [view.tiles("box", chip) or [NO_CHIP]])
    yield Panel("Search chips, top first", map(stack, (1, 2, 3)))
    yield chips_by_seat("Kept", "kept", game, view)
