"""The scripts that draw a game in the page, each held against the picture that Python draws."""

import dataclasses
import json
import typing
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from importlib.resources import files
from itertools import cycle
from random import Random
from typing import Any, NamedTuple

from rulespec import Panel, RulespecError, State, System, Tile, View, start
from rulespec._base import errors
from rulespec._display.default import default_picture
from rulespec._display.picture import draw, spec_to_draw
from rulespec._interpreter.view import holders
from rulespec._loading import authors_code
from verify._engines.bots import pick, play_on
from . import easel, stand_ins
from .packing import Packer
from .sources import CannotPack
from .stand_ins import Namespace

_MODULES = ("collections", "enum", "functools", "itertools", "math", "operator", "re", "textwrap")
"""What a picture may use of the standard library."""
_LOADED_BY_THOSE = (
    "_collections", "_collections_abc", "_functools", "_operator", "_py_abc", "_thread", "_weakref",
    "_weakrefset", "abc", "heapq", "keyword", "python_re", "reprlib", "sys", "types",
)  # fmt: skip

_SUBSTITUTES = {
    Tile: easel.PlacedTile,
    View.__init__: None,
    Mapping: stand_ins.Lookup,
    holders: easel.holders,
    errors.unknown: easel.unknown,
    dataclasses.replace: stand_ins.replace,
    typing.cast: stand_ins.cast,
}
_TRIED_MOVES, _TRIED_EVERY = 120, 8


class Scripts(NamedTuple):
    """Each defines `painter`, `picture` and `game`. The page uses the first that works."""

    texts: list[str]
    modules: dict[str, Any]  # of Brython's library, as it stores them
    problem: str = ""  # why the spec's own picture is not among them


def picture_scripts(game: System) -> Scripts:
    default, _ = _script(game, default_picture)
    spec = spec_to_draw(game)
    if spec.picture is None:
        return Scripts([default], {})
    try:
        with authors_code(spec):
            own = _tried(game, spec.picture)
    except RulespecError as error:
        return Scripts([default], {}, f"it fails for some seat. {error}")
    if isinstance(own, CannotPack):
        return Scripts([default], {}, str(own))
    text, imports = own
    return Scripts([text, default], _library() if imports else {})


@cache
def _library() -> dict[str, Any]:
    text = files("brython").joinpath("data/brython_stdlib.js").read_text("utf-8")
    stored, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
    return {name: stored[name] for name in (*_MODULES, *_LOADED_BY_THOSE)}


def _script(game: System, picture: Callable[..., Iterable[Panel]]) -> tuple[str, set[str]]:
    once = cache(lambda thing: thing)  # equal things are packed only once if they are one object

    def named(things: Iterable[Any]) -> tuple[object, ...]:
        return tuple(once(_Named(thing.name, once(thing.domain))) for thing in things)

    known = Namespace(
        **{key: getattr(game, key) for key in _FACTS},
        sights=named(game.sights),
        variables=named(game.variables),
        about=Namespace(components=game.about.components),
        holders=holders(game),
    )
    packer = Packer(_SUBSTITUTES, _MODULES)
    return packer.script(painter=easel.painter, picture=picture, game=known), packer.imports


_FACTS = (
    "name",
    "title",
    "players",
    "sides",
    "team",
    "readings",
    "parameters",
    "ambiguities",
    "notes",
)


class _Named(NamedTuple):
    name: str
    domain: object


def _tried(
    game: System, picture: Callable[..., Iterable[Panel]]
) -> tuple[str, set[str]] | CannotPack:
    """The script, if it draws here what the picture itself draws along a random play."""
    wanted = [(View(state, seats), draw(state, seats)) for state, seats in _samples(game)]
    try:
        text, imports = _script(game, picture)
        scope: dict[str, Any] = {}
        exec(text, scope)  # the spec's own code, and ours
        paint = scope["painter"](scope["picture"], scope["game"])
        for view, drawn in wanted:
            if panels_of(paint(list(view), list(view.values()), [], view._hidden)) != drawn.panels:
                return CannotPack("its copy draws something else")
    except CannotPack as error:
        return error
    except Exception as error:
        return CannotPack(f"its copy fails with {type(error).__name__}: {error}")
    return text, imports


def panels_of(painted: list[Any]) -> tuple[Panel, ...]:
    return tuple(
        Panel(title, [[Tile(*tile[:-1]) for tile in row] for row in rows], slanted=slanted)
        for title, slanted, rows in painted
    )


def _samples(game: System) -> list[tuple[State, Collection[int] | None]]:
    first = start(game)
    played = play_on(first, pick, Random(0), _TRIED_MOVES, until=game.any_fault)
    states = [step.before for step in played][::-_TRIED_EVERY]
    viewers = [None, *([seat] for seat in range(game.players))]
    return [*((first, seats) for seats in viewers), *zip(states, cycle(viewers))]
