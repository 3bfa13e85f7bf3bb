"""Results as JSON, and as a notebook shows them."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, ClassVar

from rulespec import System
from rulespec._base.notebook import without_maths


class Kind(StrEnum):
    """One of a few kinds. To users it is its text."""

    __repr__ = str.__repr__


class Encoded:
    """A dataclass whose JSON is its public fields. Its `game` gives the keys of a `heading`."""

    _omitted: ClassVar[tuple[str, ...]] = ()

    def to_json(self) -> dict[str, Any]:
        """The result as the command line's `--json` gives it."""
        kept = {name: value for name, value in _fields(self).items() if name not in self._omitted}
        opening = heading(kept.pop("game")) if "game" in kept else {}
        document: dict[str, Any] = encode(opening | kept | self._added())
        return document

    def _added(self) -> dict[str, Any]:
        """More keys, or other values for some."""
        return {}


def encode(value: Any) -> Any:
    if isinstance(value, Encoded):
        return value.to_json()
    if is_dataclass(value):
        return encode(_fields(value))
    if isinstance(value, Mapping):
        return {str(key): encode(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(encode, value))
    return str(value) if isinstance(value, Kind | Path) else value


def _fields(record: Any) -> dict[str, Any]:
    return {f.name: getattr(record, f.name) for f in fields(record) if not f.name.startswith("_")}


def heading(game: System) -> dict[str, Any]:
    """The keys that begin the JSON of every command about one game."""
    return {
        "game": game.name,
        "players": game.players,
        "sides": [list(side) for side in game.sides],
        "readings": dict(game.readings),
        "notes": list(game.notes),
    }


class Displayed(Encoded):
    """A result that a notebook shows as pictures and tables."""

    def _repr_html_(self) -> str:
        from verify._views.pages.results import display  # start-up counts

        return without_maths(display(self))
