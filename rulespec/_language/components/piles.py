"""Piles, which keep their order, and hands, which do not."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NoReturn

from rulespec._core.system import Place
from rulespec._language.arrays import Array, Stored, give_all
from rulespec._language.effects import Cell, Effect, Holder, convert, fault_if, together, when
from rulespec._language.expr import Expr, every, lift, some, total, varies
from rulespec._language.mistakes import mistake


class Pile:
    """A stack of items. `pile[0]` is the top, and places below the last item hold None."""

    def __init__(self, name: Place, places: Sequence[Cell]) -> None:
        self._name = name
        self._places = list(places)

    def __getitem__(self, depth: Expr | int) -> Cell:
        return Array(self._name, dict(enumerate(self._places)))[depth]

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._places)

    def __contains__(self, item: object) -> NoReturn:
        raise mistake("`in` cannot look into a pile until the game is played.", "Use has(x).")

    def __bool__(self) -> NoReturn:
        raise mistake("A pile is neither true nor false.", "Put pile.is_empty in when(...).")

    @property
    def top(self) -> Cell:
        """The top item, or None."""
        return self._places[0]

    @property
    def is_empty(self) -> Expr:
        """Whether there is no item."""
        return self.top.is_empty

    @cached_property
    def size(self) -> Expr:
        """How many items there are."""
        return total(~place.is_empty for place in self._places)

    def count(self, value: object) -> Expr:
        """How many of this item there are."""
        return total(place == value for place in self._places)

    def has(self, item: object) -> Expr:
        """Whether the item is anywhere in the pile."""
        return some(place == item for place in self._places)

    def put(self, item: object) -> Effect:
        """Lay an item on top. It is a fault if the pile is full, or the item is None."""
        return together(
            self.top.set(item),
            [lower.set(upper) for upper, lower in pairwise(self._places)],
            fault_if(~self._places[-1].is_empty, f"`{self._name}` is full"),
            fault_if(
                convert(item, self.top._type)[0].is_empty, f"nothing is put on `{self._name}`"
            ),
        )

    def remove(self, depth: Expr | int = 0) -> Effect:
        """Take away the item at this depth, by default the top. It is a fault if there is none."""
        below = [*self._places[1:], None]
        return together(
            [when(depth <= i).then(place.set(below[i])) for i, place in enumerate(self._places)],
            fault_if(self[depth].is_empty, f"`{self._name}` has nothing to take"),
        )

    def give_top(self, *, to: Holder) -> Effect:
        """Move the top item to a cell, pile or hand."""
        return together(self.remove(), to.put(self.top))

    def give_all(self, *, to: "Pile | Hand") -> Effect:
        """Move every item to a hand, or in the same order onto a pile."""
        return give_all(self, to)

    def _gain(self, source: Stored) -> Effect:
        if not isinstance(source, Pile):
            raise mistake(
                f"Items in no order cannot go on `{self._name}`.",
                "Give them to a hand, a deck or discards.",
            )
        size, room = source.size, len(self._places)

        def new(depth: int) -> Expr:
            below = self._places[: depth + 1][::-1]
            moved = [source._places[depth] if depth < len(source._places) else None] * (
                len(source._places) + 1
            )
            return size.map([*below, *moved])

        placed = [place.set(new(depth)) for depth, place in enumerate(self._places)]
        return together(placed, fault_if(size + self.size > room, f"`{self._name}` is full"))

    def _cells(self) -> Sequence[Cell]:
        return self._places

    def _kinds(self) -> list[Any]:
        return self.top._kinds()

    def _with(self, cells: Sequence[Cell]) -> "Pile":
        return Pile(Place(self._name.component), cells)

    def _has_no_holes(self) -> list[Expr]:
        return [upper.is_empty.implies(lower.is_empty) for upper, lower in pairwise(self._places)]


class Hand:
    """Items in no order: a count for each kind."""

    def __init__(self, name: Place, counts: Mapping[Any, Cell]) -> None:
        self._name = name
        self._counts = Array(name, counts)

    def __contains__(self, item: object) -> NoReturn:
        raise mistake("`in` cannot look into a hand until the game is played.", "Use has(x).")

    def __bool__(self) -> NoReturn:
        raise mistake("A hand is neither true nor false.", "Put hand.is_empty in when(...).")

    @property
    def is_empty(self) -> Expr:
        """Whether there is no item."""
        return every(count == 0 for count in self._counts)

    @property
    def size(self) -> Expr:
        """How many items there are."""
        return total(self._counts)

    def count(self, value: object) -> Expr:
        """How many of this kind there are."""
        return self._counts[value]

    def has(self, item: object) -> Expr:
        """Whether there is one of this kind. Never true of None."""
        if varies(item):
            return lift(item).map(
                lambda kind: kind in self._counts._items and self.has(kind), none=False
            )
        return self.count(item) > 0

    def put(self, item: object) -> Effect:
        """Gain an item. It is a fault if the hand holds its most of that kind."""
        return self._change(item, 1)

    def remove(self, item: object) -> Effect:
        """Lose an item. It is a fault if there is none."""
        return self._change(item, -1)

    def give(self, item: object, *, to: Holder) -> Effect:
        """Move an item to a cell, pile or hand."""
        return together(self.remove(item), to.put(item))

    def give_all(self, *, to: "Hand") -> Effect:
        """Move every item to another hand, a deck or discards."""
        return give_all(self, to)

    def swap(self, other: "Hand") -> Effect:
        """Exchange all the items with another hand of the same kinds."""
        if type(self) is not Hand or type(other) is not Hand or self._kinds() != other._kinds():
            raise mistake(
                "Only two hands of the same kinds can be swapped.", "Use give_all(to=...)."
            )
        return together(
            ours.swap(theirs) for ours, theirs in zip(self._counts, other._counts, strict=True)
        )

    def _gain(self, source: Stored) -> Effect:
        kinds = source._kinds()
        gains = [
            count.add(source.count(kind)) for kind, count in self._counts.items() if kind in kinds
        ]
        strangers = some(source.count(k) > 0 for k in kinds if k not in self._counts._items)
        return together(gains, fault_if(strangers, f"`{self._name}` cannot hold that"))

    def _kinds(self) -> list[Any]:
        return list(self._counts._items)

    def _change(self, item: object, amount: int) -> Effect:
        if not varies(item):
            return self._counts[item].add(amount)
        item = lift(item)
        # Kind by kind, so that each count's update reads that count alone.
        possible = [(k, n) for k, n in self._counts.items() if item._may_be(k)]
        changes = [when(item == kind).then(count.add(amount)) for kind, count in possible]
        stranger = ~item.map(self._counts._items.__contains__, none=False)
        return together(changes, fault_if(stranger, f"`{self._name}` cannot hold that"))

    def _cells(self) -> Sequence[Cell]:
        return list(self._counts)

    def _with(self, cells: Sequence[Cell]) -> Any:
        return Hand(Place(self._name.component), dict(zip(self._counts._items, cells, strict=True)))
