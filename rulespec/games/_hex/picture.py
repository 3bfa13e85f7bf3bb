"""How the game is drawn."""

from collections.abc import Iterator
from typing import cast

from rulespec import Panel, System, Tile, View
from rulespec.games._shared.pictures import lettered, seat_name

STONES = {"red": Tile("R", colour="red"), "blue": Tile("B", colour="blue")}
GOALS = {"red": "top to bottom", "blue": "left to right"}


def picture(game: System, view: View) -> Iterator[Panel]:
    size = cast(int, game.parameters["size"])
    yield Panel("Board", lettered(view, size, STONES.__getitem__), slanted=True)
    exchanged = view["swapped"] and game.readings["swap"] == "colours"
    colours = enumerate(reversed(STONES) if exchanged else STONES)
    yield Panel("Players", [[seat_name(view, seat), STONES[c], GOALS[c]] for seat, c in colours])
