"""What a picture is made of."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, get_args
from unicodedata import combining, east_asian_width

from .errors import unknown

Shape = Literal["square", "card", "chip", "pyramid", "label"]
Colour = Literal["plain", "red", "orange", "yellow", "green", "blue", "purple", "grey"]

COLOURS: tuple[Colour, ...] = get_args(Colour)


@dataclass(frozen=True)
class Tile:
    """One thing on the table. Without text it is an empty place."""

    text: str = ""
    """It may have several lines."""
    shape: Shape = "square"
    colour: Colour = "plain"
    icon: str = ""
    """An emoji or two, above the text. A terminal leaves it out."""
    marked: bool = False
    """Singled out, like the card just played."""
    hidden: bool = False
    """Some player cannot see it. :class:`View` sets this."""
    _item: str = field(default="", compare=False, repr=False)  # which of a hand's, if it is one

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", str(self.text))
        if self.shape not in get_args(Shape):
            raise ValueError(unknown("shape", self.shape, get_args(Shape)))
        if self.colour not in COLOURS:
            raise ValueError(unknown("colour", self.colour, COLOURS))


GAP = Tile(shape="label")


@dataclass(frozen=True, init=False)
class Panel:
    """Rows of tiles under a title, lined up in columns. A text is a label, and None a gap.

    If it is `slanted`, each row lies half a tile right of the one above, as on a hexagonal grid.
    """

    title: str
    rows: tuple[tuple[Tile, ...], ...]
    slanted: bool

    def __init__(
        self, title: str, rows: Iterable[Iterable[Tile | str | None]], *, slanted: bool = False
    ) -> None:
        object.__setattr__(self, "title", str(title))
        object.__setattr__(self, "rows", tuple(tuple(map(_as_tile, row)) for row in rows))
        object.__setattr__(self, "slanted", slanted)


def _as_tile(item: Tile | str | None) -> Tile:
    return item if isinstance(item, Tile) else GAP if item is None else Tile(item, "label")


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else "?" for c in text)


def width(text: str) -> int:
    """In a terminal's columns."""
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 1 + (east_asian_width(c) in "WF") for c in text)
