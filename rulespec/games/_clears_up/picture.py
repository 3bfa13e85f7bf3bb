"""How the game is drawn."""

from collections.abc import Iterator

from rulespec import Panel, System, View
from rulespec.games._shared.pictures import board, chips_by_seat, under_pyramids


def picture(game: System, view: View) -> Iterator[Panel]:
    yield board(view, lifted=view["lifted"])
    yield chips_by_seat("Still to hide, from the left", "row", game, view)
    yield from under_pyramids(view)
