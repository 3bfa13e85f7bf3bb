"""The shorter forms that version 2 allows in a position, spelt out as version 1 has them."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count, repeat
from typing import Any

from rulespec import System
from rulespec._core.system import Place, spell
from rulespec._interpreter.view import holders
from .protocol import Message

_DEEPEST = 8


def in_full(game: System, reply: Message) -> Message:
    """Whatever is in no known form is left for the checks to refuse."""
    full = dict(reply)
    if isinstance(moves := reply.get("moves"), list | tuple):
        full["moves"] = list(map(move_name, moves))
    if isinstance(views := reply.get("views"), list | tuple):
        full["views"] = [_flat(game, view) if isinstance(view, dict) else view for view in views]
    return full


def move_name(move: object) -> object:
    """The name of a move that is given as rule and arguments."""
    match move:
        case {"rule": str(rule), "args": [_, *_] as args}:
            return f"{rule}({', '.join(map(word, args))})"
        case {"rule": str(rule), **rest} if not rest.get("args"):
            return rule
    return move


def word(value: object) -> str:
    """A value as a move's name spells it. A list stands for a tuple."""
    return "-".join(map(spell, value)) if isinstance(value, list | tuple) else spell(value)


def _flat(game: System, view: dict[str, Any]) -> dict[str, Any]:
    return dict(entry for name, part in view.items() for entry in _entries(game, str(name), part))


def _entries(game: System, name: str, value: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    if depth == _DEEPEST or not isinstance(value, dict | list | tuple):
        yield name, value
        return
    parts = value if isinstance(value, dict) else _keyed(game, name, list(value))
    for key, part in parts.items():
        yield from _entries(game, f"{name}[{spell(key)}]", part, depth + 1)


def _keyed(game: System, name: str, items: list[Any]) -> dict[str, Any]:
    """A hand counts its cards, and a pile's places below the last item are empty."""
    if holder := holders(game).get(name):
        if holder.kinds:
            return dict.fromkeys(holder.kinds, 0) | Counter(map(word, items))
        items += repeat(None, len(holder.names) - len(items))
    keys = _keys(game).get(name, {})
    too_many = (f"item {number}" for number in count(len(keys) + 1))
    return dict(zip(chain(keys, too_many), items, strict=False))


@lru_cache(maxsize=16)
def _keys(game: System) -> dict[str, dict[str, None]]:
    """The keys that can follow each name, in order."""
    found: dict[str, dict[str, None]] = {}
    for component, keys in (sight.place for sight in game.sights):
        for depth, key in enumerate(keys):
            found.setdefault(str(Place(component, keys[:depth])), {})[key] = None
    return found
