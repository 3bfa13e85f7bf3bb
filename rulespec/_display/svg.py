"""Panels as SVG. It needs no style sheet, and suits a light or a dark page."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from itertools import accumulate, zip_longest
from typing import NamedTuple

from rulespec._base.tiles import GAP, Panel, Tile, printable, width

ROOT = (
    'xmlns="http://www.w3.org/2000/svg" font-family="system-ui,sans-serif" font-size="11" '
    'text-anchor="middle"'
)

_FILL_AND_EDGE = {
    "plain": ("#fdf8ec", "#a89b7c"),
    "red": ("#f8bdb6", "#bf4438"),
    "orange": ("#fbd2a0", "#c2701a"),
    "yellow": ("#f9e58b", "#ad8c0c"),
    "green": ("#bfe3b6", "#42883c"),
    "blue": ("#bad8f5", "#3573b5"),
    "purple": ("#dac7f0", "#7c52b3"),
    "grey": ("#d9d9d9", "#777"),
}
_INK, _MARK = "#26211a", "#e0397f"
_LETTER, _LINE, _ICON, _SPACE, _TITLE = 6.4, 13, 21, 5, 20
_LONGEST_LINE = 32
_PAGE, _BETWEEN_PANELS = 720, 22


class Placed(NamedTuple):
    x: int  # of the centre
    y: int
    svg: str
    what: tuple[int, int, Tile] | None = None  # the row, the column and the tile


class Layout(NamedTuple):
    width: int
    height: int
    places: tuple[Placed, ...]


def svg(panels: Sequence[Panel], label: str) -> str:
    """One image, with the panels side by side as far as they fit."""
    parts, left, top, right, bottom = [], 0, 0, 1, 1
    for layout in map(lay_out, panels):
        if left and left + layout.width > _PAGE:
            left, top = 0, bottom + _BETWEEN_PANELS // 2
        parts += [
            f'<g transform="translate({left + x} {top + y})">{piece}</g>'
            for x, y, piece, _ in layout.places
        ]
        right, bottom = max(right, left + layout.width), max(bottom, top + layout.height)
        left += layout.width + _BETWEEN_PANELS
    return (
        f'<svg {ROOT} viewBox="0 0 {right} {bottom}" width="{right}" height="{bottom}" role="img" '
        f'style="max-width:100%;height:auto" aria-label="{escape(printable(label))}">'
        f"{''.join(parts)}</svg>"
    )


@lru_cache(maxsize=4096)
def lay_out(panel: Panel) -> Layout:
    sizes = [[_size(tile) for tile in row] for row in panel.rows]
    widths = [max(w for w, _ in column) for column in zip_longest(*sizes, fillvalue=(0, 0))]
    shapes = {tile.shape for row in panel.rows for tile in row}
    if shapes <= {"square", "label"} and len(panel.rows) > 2:  # a board's fields are all alike
        widths[1:] = [max(widths[1:], default=0)] * len(widths[1:])
    heights = [max((h for _, h in row), default=0) for row in sizes]
    lefts = list(accumulate((w + _SPACE for w in widths), initial=_SPACE))
    tops = list(accumulate((h + _SPACE for h in heights), initial=_TITLE))
    slant = (max(widths, default=0) + _SPACE) * panel.slanted
    title = (
        '<text text-anchor="start" font-size="12" font-weight="600" fill="currentColor">'
        f"{escape(printable(panel.title))}</text>"
    )
    places = [
        Placed(left + w // 2 + r * slant // 2, top + h // 2, _draw(tile, w, h), (r, c, tile))
        for r, (row, top, h) in enumerate(zip(panel.rows, tops, heights, strict=False))
        for c, (tile, left, w) in enumerate(zip(row, lefts, widths, strict=False))
        if tile != GAP
    ]
    right = lefts[-1] + (len(heights) - 1) * slant // 2
    wide = max(right, round(width(panel.title) * _LETTER * 1.2) + 2 * _SPACE)
    return Layout(wide, tops[-1], (Placed(_SPACE, 13, title), *places))


def _lines(tile: Tile) -> list[str]:
    lines = [printable(line) for line in tile.text.split("\n") if line]
    return [s if len(s) <= _LONGEST_LINE else s[: _LONGEST_LINE - 1] + "…" for s in lines]


def _length(line: str) -> int:
    return round((width(line) + sum(map(line.count, "mwMW")) / 2) * _LETTER)


def _is_large(tile: Tile) -> bool:
    """A number or a letter on its own is written larger."""
    return len(tile.text) <= 2 and not tile.icon and tile.shape != "label"


@lru_cache(maxsize=4096)
def _size(tile: Tile) -> tuple[int, int]:
    lines = _lines(tile)
    wide = max(max(map(_length, lines), default=0), _ICON * width(tile.icon) // 2)
    high = len(lines) * _LINE + bool(tile.icon) * _ICON
    if tile.shape == "label":
        return wide, high
    least = {"square": (36, 36), "card": (36, 48), "chip": (40, 40), "pyramid": (48, 44)}
    return max(least[tile.shape][0], wide + 10), max(least[tile.shape][1], high + 10)


@lru_cache(maxsize=4096)
def _draw(tile: Tile, room: int, headroom: int) -> str:
    """A tile around the origin. Squares and cards fill their room, so that they line up."""
    if tile.shape == "label":
        return f'<g fill="currentColor" opacity=".75">{_writing(tile)}</g>'
    w, h = (room, headroom) if tile.shape in ("square", "card") else _size(tile)
    fill, edge = _FILL_AND_EDGE[tile.colour]
    if not tile.text and not tile.icon:
        paint = 'fill="#888" fill-opacity=".1" stroke="#888" stroke-opacity=".3"'
    elif tile.hidden:
        paint = f'fill="{edge}" fill-opacity=".14" stroke="#888" stroke-dasharray="4 3"'
    else:
        paint = f'fill="{fill}" stroke="{edge}"'
    corner = {"chip": min(w, h) // 2, "card": 5}.get(tile.shape, 3)
    outline = f'rect x="{-w / 2:g}" y="{-h / 2:g}" width="{w}" height="{h}" rx="{corner}"'
    shade, drop = "", 0
    if tile.shape == "pyramid":
        outline = f'path d="M0 {-h / 2:g}L{w / 2:g} {h / 2:g}H{-w / 2:g}Z" stroke-linejoin="round"'
        shade = f'<path d="M0 {-h / 2:g}L{w / 2:g} {h / 2:g}H{w / 4:g}Z" opacity=".14"/>'
        shade *= bool(tile.text)
        drop = h // 6
    mark = f'<{outline} fill="none" stroke="{_MARK}" stroke-width="3"/>' * tile.marked
    ink = 'fill="currentColor" opacity=".8"' if tile.hidden else f'fill="{_INK}"'
    return f"<{outline} {paint}/>{shade}{mark}<g {ink}>{_writing(tile, drop)}</g>"


def _writing(tile: Tile, drop: int = 0) -> str:
    lines = [escape(line) for line in _lines(tile)]
    if _is_large(tile):
        return f'<text y="{drop + 5}" font-size="15" font-weight="600">{"".join(lines)}</text>'
    top = drop - (len(lines) * _LINE + bool(tile.icon) * _ICON) // 2
    icon = ""
    if tile.icon:
        glyphs = escape("".join(c for c in tile.icon if c.isprintable() or c == "\u200d"))
        icon, top = f'<text y="{top + 16}" font-size="17">{glyphs}</text>', top + _ICON
    return icon + "".join(
        f'<text y="{top + 10 + i * _LINE}">{line}</text>' for i, line in enumerate(lines)
    )
