"""The shipped games, as `rulespec list` gives them."""

from dataclasses import dataclass
from typing import Any

from rulespec import System, load
from rulespec._base.shipped import SHIPPED
from verify._results.encoding import Displayed


@dataclass(frozen=True)
class Catalogue(Displayed):
    """The result of :func:`list_games`."""

    games: tuple[System, ...]

    def _added(self) -> dict[str, Any]:
        return {"games": [_entry(game) for game in self.games]}


def list_games() -> Catalogue:
    """Every shipped game, with its defaults."""
    return Catalogue(tuple(load(name) for name in SHIPPED))


def _entry(game: System) -> dict[str, Any]:
    return {
        "name": game.name,
        "title": game.title,
        "players": list(game.about.spec.players),
        "parameters": {parameter.name: parameter.default for parameter in game.about.parameters},
        "policies": list(game.about.policies),
        "ambiguities": [
            {"name": a.name, "default": a.default, "readings": list(a.readings), "gap": a.is_gap}
            for a in game.ambiguities
        ],
    }
