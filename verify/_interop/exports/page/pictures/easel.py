"""Runs a picture in the page, and notes which places each tile stands for, to make it clickable."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rulespec import Panel, Tile, View
from rulespec._base.tiles import Colour, Shape
from rulespec._core.system import Value
from rulespec._interpreter.view import Face

_MOST_READ = 4  # after more, a picture has read ahead, and the tile could be of any of them

_read: list[str] = []  # from the view, since the last tile was made


class PlacedTile:
    """For `Tile`. It stands for what was read just before it was made."""

    places: Sequence[str] = ()  # of a tile that was made before the picture ran
    _item = ""

    def __init__(
        self,
        text: object = "",
        shape: Shape = "square",
        colour: Colour = "plain",
        icon: str = "",
        marked: bool = False,
        hidden: bool = False,
    ) -> None:
        self.text, self.shape, self.colour = str(text), shape, colour
        self.icon, self.marked, self.hidden = icon, marked, hidden
        self.places = _read[:] if len(_read) <= _MOST_READ else ()
        _read.clear()

    def __post_init__(self) -> None:
        self.text = str(self.text)

    def looks(self) -> list[object]:
        return [self.text, self.shape, self.colour, self.icon, bool(self.marked), bool(self.hidden)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PlacedTile) and self.looks() == other.looks()

    def __hash__(self) -> int:
        return hash(tuple(self.looks()))


class NotingView(View):
    def __init__(self, game: Any, shown: dict[str, Value], hidden: set[str]) -> None:
        self._game, self._shown, self._hidden = game, shown, hidden

    def __getitem__(self, name: str) -> Value:
        _read.append(name)
        return self._shown[name]

    def tile(self, name: str, face: Face | None = None, *, shape: Shape = "square") -> Tile:
        _read[:] = [name]
        return View.tile(self, name, face, shape=shape)

    @staticmethod
    def _tile(value: Value, hidden: bool, face: Face | None, shape: Shape) -> Tile:
        last = _read[-1:]
        made: Any = View._tile(value, hidden, face, shape)
        _read[:] = last
        return Tile(*made.looks())  # a copy, since `face` may give one tile for many places


def holders(game: Any) -> Any:
    return game.holders


def unknown(kind: str, name: object, known: object) -> str:
    return f"There is no {kind} {name!r}."


def painter(picture: Callable[..., Iterable[Panel]], game: Any) -> Callable[..., list[Any]]:
    """Takes and gives only lists, texts, numbers and truths, which both languages share."""

    def paint(names: list[str], values: list[Value], empty: list[str], hidden: list[str]) -> Any:
        shown = dict(zip(names, values, strict=True)) | dict.fromkeys(empty)
        _read.clear()
        return [
            [panel.title, bool(panel.slanted), [list(map(_plain, row)) for row in panel.rows]]
            for panel in list(picture(game, NotingView(game, shown, set(hidden))))
        ]

    return paint


def _plain(tile: Any) -> list[object]:
    return [*tile.looks(), list(tile.places), tile._item]
