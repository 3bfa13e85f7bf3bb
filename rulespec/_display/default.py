"""The picture of a spec that declares none, made from its components."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulespec._base.tiles import Colour, Panel, Tile
from rulespec._core.about import Component
from rulespec._core.system import System, Value
from rulespec._interpreter.view import Face, View, plain

_MOST_PER_LINE, _FEWEST_PER_LINE = 10, 3
_LETTERS_PER_LINE = 76  # what a terminal holds, and a phone can show legibly
_MOST_LOOSE_ITEMS = 3  # a hand that holds more of a kind shows counts
_PIECES: tuple[Colour, ...] = ("blue", "orange", "green", "purple", "red", "yellow")

Row = list[Tile | str | None]


def default_picture(game: System, view: View) -> Iterator[Panel]:
    singles = []
    drawn: set[str] = set()  # the sizes that the hands themselves show
    for component in game.about.components:
        if component.kind in ("variable", "phases"):
            singles.append(component.name)
        elif component.kind == "grid":
            face = _coloured(game, component.rows[0][1][0])
            yield Panel(component.name, _table(component, view, face), slanted=component.hexagonal)
        elif component.kind == "array":
            yield Panel(component.name, _array(component, view, _per_line(game, component)))
        elif component.kind == "pile" or (component.kind == "hand" and _few(game, component)):
            yield Panel(component.name, _items(component, view, _per_line(game, component)))
            drawn.update(_size(component, key) for key, _ in component.rows)
        elif component.kind == "hand":
            yield Panel(component.name, _table(component, view))
    declared = drawn | {variable.name for variable in game.variables}
    singles += [sight.name for sight in game.sights if sight.name not in declared]
    for part in _lines(range(len(singles)), 6):
        yield Panel("", [[singles[i] for i in part], [view.tile(singles[i]) for i in part]])


def _table(component: Component, view: View, face: Face | None = None) -> Iterator[Row]:
    yield [None, *component.columns]
    for key, names in component.rows:
        yield [key, *(view.tile(name, face) for name in names)]


def _array(component: Component, view: View, per_line: int) -> Iterator[Row]:
    names = component.rows[0][1]
    for part in _lines(range(len(names)), per_line):
        yield [component.columns[i] for i in part]
        yield [view.tile(names[i]) for i in part]


def _items(component: Component, view: View, per_line: int) -> Iterator[Row]:
    for key, _ in component.rows:
        tiles = view.tiles(f"{component.name}[{key}]" if key else component.name)
        size = view.get(_size(component, key))
        seen = [tile for tile in tiles if tile.text != "?"]
        if isinstance(size, int) and len(seen) < len(tiles):
            unseen = size - len(seen)
            tiles = seen + [Tile(f"? \u00d7{unseen}", "card", hidden=True)] * (unseen > 0)
        tiles = tiles or [Tile(shape="card")]
        for part in _lines(range(len(tiles)), per_line):
            label: Row = [None if part[0] else key] if key else []
            yield [*label, *(tiles[i] for i in part)]


def _size(component: Component, key: str) -> str:
    """The name under which a deck or a private hand shows its size."""
    if component.kind != "hand":
        return ""
    return f"{component.name}.size[{key}]" if key else f"{component.name}.size"


def _per_line(game: System, component: Component) -> int:
    """It goes by all that the component may hold, so that it stays the same during a play."""
    names = [*component.columns, *_kinds(game, component.rows[0][1][0])]
    fitting = _LETTERS_PER_LINE // (max([len(str(name)) for name in names], default=0) + len("[] "))
    return max(_FEWEST_PER_LINE, min(_MOST_PER_LINE, fitting))


def _kinds(game: System, name: str) -> Sequence[Value]:
    return next((v.domain.labels for v in game.variables if v.name == name), ())


def _few(game: System, hand: Component) -> bool:
    first = hand.rows[0][1][0]
    return all(v.domain.high <= _MOST_LOOSE_ITEMS for v in game.variables if v.name == first)


def _coloured(game: System, name: str) -> Face:
    """Tells a few kinds of piece apart by colour, unless their names are colours already."""
    kinds = _kinds(game, name)
    colours: dict[Value, Colour] = {}
    if len(kinds) <= len(_PIECES) and all(plain(k, "square").colour == "plain" for k in kinds):
        colours = dict(zip(kinds, _PIECES, strict=False))

    def face(value: Value) -> Tile:
        tile = plain(value, "square")
        return replace(tile, colour=colours.get(value, tile.colour))

    return face


def _lines(places: range, length: int) -> list[Sequence[int]]:
    return [places[start : start + length] for start in places[::length]]
