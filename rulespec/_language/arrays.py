"""Arrays of cells, piles or hands, indexed by plain values or by expressions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, Protocol, Self, TypeVar

from rulespec._base.errors import unknown
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, const
from rulespec._core.system import Place
from .effects import Cell, Effect, together
from .expr import Expr, hazard, lift, overlap, recode, total, varies
from .mistakes import mistake
from .types import Finite, Type, label, values_of


class Stored(Protocol):
    """Anything made of cells."""

    def count(self, value: object) -> Expr: ...

    def _cells(self) -> Sequence[Cell]: ...

    def _kinds(self) -> list[Any]: ...

    def _with(self, cells: Sequence[Any]) -> Self: ...


T = TypeVar("T", bound=Stored)


class Array(Generic[T]):
    """One item for each key. `array[key]` takes a plain key or an expression."""

    def __init__(self, name: Place, items: Mapping[Any, T]) -> None:
        self._name = name
        self._items: dict[Any, T] = dict(items)

    def __getitem__(self, key: object) -> T:
        if varies(key):
            return self._select(lift(key))
        if isinstance(key, slice | list) or key not in self._items:
            raise mistake(
                unknown(f"key of `{self._name}`", label(key), map(str, map(label, self._items)))
            )
        return self._items[key]

    def __iter__(self) -> Iterator[T]:
        return iter(self._items.values())

    def __len__(self) -> int:
        return len(self._items)

    def __contains__(self, value: object) -> bool:
        raise mistake(
            "`in` cannot look into an array until the game is played.", "Use count(x) > 0."
        )

    def items(self) -> list[tuple[Any, T]]:
        """Each key with its item."""
        return list(self._items.items())

    def count(self, value: object) -> Expr:
        """How many times the value occurs in all the items."""
        return total(item.count(value) for item in self)

    def give_all(self, *, to: Any) -> Effect:
        """Move everything in all the items to a hand, a deck or discards."""
        return give_all(self, to)

    def _kinds(self) -> list[Any]:
        return next(iter(self))._kinds()

    def _cells(self) -> Sequence[Cell]:
        return [cell for item in self for cell in item._cells()]

    def _with(self, cells: Sequence[Cell]) -> Any:
        size = len(cells) // len(self)
        parts = (cells[at : at + size] for at in range(0, len(cells), size))
        return Array(self._name, {key: item._with(next(parts)) for key, item in self.items()})

    def _select(self, key: Expr) -> T:
        keys = Type("enum", tuple(self._items))
        if not overlap(key, keys):
            raise mistake(
                f"`{self._name}` is indexed by {keys}, not by {key._type}.", "Use x.map(...)."
            )
        index, misfit = recode(key, keys)
        bad = nodes.or_(misfit, nodes.outside(index, 0, len(self) - 1))
        hazards = key._hazards, hazard(bad, f"`{self._name}` has no such index")
        hits = [nodes.eq(index, const(place)) for place in range(len(self))]
        merged = []
        for cells in zip(*(item._cells() for item in self), strict=True):
            value = nodes.pick(index, *(cell._node for cell in cells))
            targets = [
                (nodes.and_(hit, reached), variable)
                for hit, cell in zip(hits, cells, strict=True)
                for reached, variable in cell._targets
            ]
            expr = Expr(value, cells[0]._type, cells[0]._hazards, *hazards)
            merged.append(
                Cell(expr, self._name, [t for t in targets if t[0] is not FALSE] or targets)
            )
        return next(iter(self))._with(merged)


def one_per(name: Place, per: Finite, make: Callable[[Place, Any], T]) -> Array[T]:
    keys = values_of(per)
    if not keys or None in keys or len({str(label(key)) for key in keys}) < len(keys):
        raise mistake(f"The keys of `{name}` must be different, and not None.", "Check `per`.")
    return Array(name, {key: make(name.at(label(key)), key) for key in keys})


def give_all(source: Stored, to: Any) -> Effect:
    if not (hasattr(to, "_gain") and source._kinds()):
        raise mistake(
            "Only items can be given, and only to what holds many.",
            "Give them to a hand, a pile, a deck or discards.",
        )
    return together(to._gain(source), emptied(source))


def emptied(stored: Stored) -> Effect:
    return together(cell.set(None if cell._type.kind == "enum" else 0) for cell in stored._cells())
