"""Which part of the position a cell, an array, a pile or a hand is."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from rulespec._core.nodes import TRUE, Node
from rulespec._language.arrays import Array
from rulespec._language.components.boards import Grid
from rulespec._language.components.piles import Hand, Pile
from rulespec._language.components.shuffling import _as_named
from rulespec._language.effects import Cell
from rulespec._language.expr import varies
from .layout import Layout
from .recording import Recording, code_of

WATCHED = {
    code_of(Array._select): ("self", "key"),
    code_of(Pile.__getitem__): ("self", "depth"),
    code_of(Grid.__getitem__): ("self", "key"),
    code_of(_as_named): ("cell", "keys"),
}


class UnrecordedError(Exception):
    """The recording does not say how this was made, so the core has to."""


class Entry(NamedTuple):
    """What something is taken from, and by which key."""

    holder: Any
    key: Any


class Places:
    def __init__(self, recording: Recording, layout: Layout) -> None:
        self._layout = layout
        self._entries: dict[int, Entry] = {}
        self._originals: dict[int, tuple[Cell, Mapping[Node, Node]]] = {}
        select, by_depth, by_field, shuffled = (recording.calls[code] for code in WATCHED)
        for _, (holder, key), found in (*select, *by_depth, *by_field):
            if varies(key):
                self._entries |= {id(found): Entry(holder, key), **dict(_inside(found))}
        for _, (cell, keys), found in shuffled:
            self._originals[id(found)] = cell, keys

    def original(self, stored: Any) -> tuple[Any, Mapping[Node, Node]]:
        """A shuffle works on copies of its cells, whose keys are read from copies too."""
        return self._originals.get(id(stored), (stored, {}))

    def entry(self, stored: Any) -> Entry | None:
        """None unless which place it is depends on the position."""
        return self._entries.get(id(stored))

    def fixed(self, stored: Any) -> tuple[Node, int]:
        """Its first variable, and how many of that one's keys lie within it."""
        cells = list(stored._counts) if isinstance(stored, Hand) else stored._cells()
        nodes = [cell._node for cell in cells]
        is_fixed = all(cell._targets == ((TRUE, cell._node),) for cell in cells)
        if not (is_fixed and nodes[0] in self._layout.paths):
            raise UnrecordedError
        if isinstance(stored, Cell):
            return nodes[0], 0
        part, keys = self._layout.paths[nodes[0]]
        within = len(keys) if isinstance(stored, Array) and not is_counts(stored, part.kind) else 1
        outer = keys[: len(keys) - within]
        if nodes != [v.node for k, v in part.cells.items() if k[: len(outer)] == outer]:
            raise UnrecordedError
        return nodes[0], within


def is_counts(array: Array[Any], kind: str) -> bool:
    """Whether this is the array within a hand."""
    return kind == "hand" and isinstance(next(iter(array)), Cell)


def _inside(stored: Any) -> Iterator[tuple[int, Entry]]:
    if isinstance(stored, Hand):
        yield id(stored._counts), Entry(stored, None)
        yield from _inside(stored._counts)
    elif isinstance(stored, Pile | Array):
        for key, item in stored.items() if isinstance(stored, Array) else enumerate(stored):
            yield id(item), Entry(stored, key)
            yield from _inside(item)
