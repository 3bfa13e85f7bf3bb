"""Panels as lines for a terminal."""

from collections.abc import Sequence
from itertools import zip_longest

from rulespec._base.tiles import Panel, Tile, printable, width

Line = list[tuple[str, str]]
"""Texts, each with a style in Rich's words."""

_BRACKETS = {"card": "[]", "chip": "()", "pyramid": ("▲", "")}
_STYLES = {"plain": "", "orange": "dark_orange", "purple": "magenta", "grey": "bright_black"}
_BETWEEN_PANELS = 4


def lines(panels: Sequence[Panel], columns: int = 80) -> list[Line]:
    """The panels side by side, as far as they fit."""
    shelves: list[list[list[Line]]] = []
    room = 0
    for block in filter(None, map(_block, panels)):
        if _width(block) > room:
            shelves.append([])
            room = columns
        shelves[-1].append(block)
        room -= _width(block) + _BETWEEN_PANELS
    drawn: list[Line] = []
    for shelf in shelves:
        widths = [_width(block) + _BETWEEN_PANELS for block in shelf]
        drawn += [_join(parts, widths) for parts in zip_longest(*shelf, fillvalue=[])]
    return drawn


def _block(panel: Panel) -> list[Line]:
    rows = [[[_spell(tile)] for tile in row] for row in panel.rows]
    widths = [_width(column) + 1 for column in zip_longest(*rows, fillvalue=[])]
    title: list[Line] = [[(printable(panel.title), "bold")]] if panel.title else []
    if panel.slanted:  # half a column must be a whole number of characters
        half = (max(widths[1:], default=0) + 1) // 2
        widths = [0, *widths[:1], *[2 * half] * len(widths[1:])]
        rows = [[[(" " * half * number, "")], *row] for number, row in enumerate(rows)]
    return title + [_join(row, widths) for row in rows]


def _spell(tile: Tile) -> tuple[str, str]:
    text = printable(" ".join(tile.text.split("\n")))
    if tile.shape == "label":
        return text, "dim"
    if not text:
        return "·", "dim"
    left, right = "{}" if tile.hidden else _BRACKETS.get(tile.shape, ("", ""))
    style = [_STYLES.get(tile.colour, tile.colour), "dim" * tile.hidden, "reverse" * tile.marked]
    return f"{left}{text}{right}{'*' * tile.marked}", " ".join(filter(None, style))


def _join(parts: Sequence[Line], widths: Sequence[int]) -> Line:
    line: Line = []
    for part, room in zip(parts, widths, strict=False):
        line += [*part, (" " * (room - _width([part])), "")]
    while line and not line[-1][0].strip():
        line.pop()
    return line


def _width(block: Sequence[Line]) -> int:
    return max((sum(width(text) for text, _ in line) for line in block), default=0)
