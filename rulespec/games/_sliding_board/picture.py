"""How the game is drawn."""

from collections.abc import Iterator
from typing import Any

from rulespec import Panel, System, View
from rulespec.games._shared.pictures import board


def picture(game: System, view: View) -> Iterator[Panel]:
    size: Any = game.parameters
    yield board(view, size["rows"], size["cols"])
