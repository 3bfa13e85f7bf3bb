"""The part of `Game` that declares the state, and who sees it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from rulespec._core import nodes
from rulespec._core.about import Component, Keys
from rulespec._core.nodes import Node
from rulespec._core.system import Place, Sight
from rulespec._language.components.boards import MOST_COLUMNS, Field, Grid
from rulespec._language.components.decks import Deck
from rulespec._language.components.piles import Hand, Pile
from .arrays import Array, Stored, one_per
from .draft import Cites
from .effects import Cell
from .expr import Expr, condition, flatten, lift, only_if
from .mistakes import mistake
from .restrictions import Restrictions
from .types import Finite, label, values_of

Start = Callable[[Any], object] | Mapping[Any, object] | object


class Places(Restrictions):
    def variable(
        self,
        name: str,
        *,
        of: Finite,
        start: object = None,
        hidden: bool = False,
        cites: Cites = (),
    ) -> Cell:
        """One value."""
        self._draft.cite(cites, "set-up", name)
        cell = self._draft.cell(Place.called(name), _or_empty(of), start, hidden)
        self._lay_out(name, "variable", {"": cell}, of=of)
        return cell

    def phases(self, *names: str) -> Cell:
        """The variable `phase`, which holds one of these names and starts with the first."""
        cell = self._draft.cell(Place("phase"), list(names))
        self._lay_out("phase", "phases", {"": cell})
        return cell

    def array(
        self,
        name: str,
        *,
        per: Finite,
        of: Finite,
        start: Start = None,
        hidden: bool = False,
        cites: Cites = (),
    ) -> Array[Cell]:
        """One value for each key. `start` is one value, a dict, or a function of the key."""
        self._draft.cite(cites, "set-up", name)
        array = one_per(Place.called(name), per, self._cell_maker(of, start, hidden))
        self._note_keys(name, per, array)
        self._lay_out(name, "array", {"": array}, per=array, of=of)
        return array

    def grid(
        self,
        name: str,
        *,
        rows: int,
        cols: int,
        of: Finite,
        start: Start = None,
        hidden: bool = False,
        hexagonal: bool = False,
        cites: Cites = (),
    ) -> Grid:
        """A rectangular board. `start` is one value, a dict, or a function of the field."""
        self._draft.cite(cites, "set-up", name)
        if not (rows >= 1 and 1 <= cols <= MOST_COLUMNS):
            raise mistake(
                f"A grid has 1 to {MOST_COLUMNS} columns and a row or more.", "Use an array."
            )
        fields = (Field(row, col) for row in range(rows) for col in range(cols))
        place = Place.called(name)
        grid = Grid(one_per(place, fields, self._cell_maker(of, start, hidden)), hexagonal)
        lines = {
            str(row + 1): Array(place, {str(Field(row, c))[0]: grid[row, c] for c in range(cols)})
            for row in range(rows)
        }
        self._lay_out(name, "grid", lines, per=lines["1"], of=of, hexagonal=hexagonal)
        return grid

    def pile(
        self,
        name: str,
        *,
        of: Finite,
        holds: int,
        start: Iterable[object] = (),
        hidden: bool = False,
        cites: Cites = (),
    ) -> Pile:
        """A stack of up to `holds` items. `start` lists them from the top."""
        self._draft.cite(cites, "set-up", name)
        pile = self._pile(Place.called(name), of, holds, list(start), hidden)
        self._lay_out(name, "pile", {"": pile}, of=of)
        return pile

    def piles(
        self,
        name: str,
        *,
        of: Finite,
        holds: int,
        per: Finite = None,
        hidden: bool = False,
        cites: Cites = (),
    ) -> Array[Pile]:
        """An empty pile for each key of `per`, by default each seat."""
        self._draft.cite(cites, "set-up", name)
        keys = self.seats if per is None else per
        piles = one_per(
            Place.called(name), keys, lambda entry, _: self._pile(entry, of, holds, [], hidden)
        )
        self._note_keys(name, keys, piles)
        self._lay_out(name, "pile", dict(piles.items()), of=of)
        return piles

    def hand(
        self,
        name: str,
        *,
        of: Finite,
        most: int = 1,
        start: Iterable[object] = (),
        hidden: bool = False,
        cites: Cites = (),
    ) -> Hand:
        """Items in no order, with up to `most` of each kind: a bag, a box or a pool."""
        self._draft.cite(cites, "set-up", name)
        hand = self._hand(Place.called(name), of, most, list(start), hidden)
        self._lay_out(name, "hand", {"": hand}, per=hand._counts, of=of)
        return hand

    def hands(
        self,
        name: str,
        *,
        of: Finite,
        most: int = 1,
        per: Finite = None,
        start: Iterable[object] = (),
        hidden: bool = False,
        private: bool = False,
        cites: Cites = (),
    ) -> Array[Hand]:
        """A hand for each key of `per`, by default each seat. Each holds `start` at first.

        A `private` hand is seen by its own seat only, and its size by all.
        """
        self._draft.cite(cites, "set-up", name)
        if private and per is not None:
            raise mistake(
                "Only a seat's hand can be private.", "Use hidden=True and game.reveal(...)."
            )
        keys, items = self.seats if per is None else per, list(start)
        hands = one_per(
            Place.called(name),
            keys,
            lambda entry, _: self._hand(entry, of, most, items, hidden or private),
        )
        self._note_keys(name, keys, hands)
        self._lay_out(name, "hand", dict(hands.items()), per=next(iter(hands))._counts, of=of)
        for seat in self.seats if private else ():
            self.reveal(hands[seat], to=seat)
            self.show(f"{name}.size[{seat}]", hands[seat].size)
        return hands

    def reveal(
        self,
        what: Stored | Iterable[Stored],
        *,
        to: Expr | int | None = None,
        when: Expr | bool = True,
    ) -> None:
        """Let one seat, or by default all, see hidden state while a condition holds."""
        parts = flatten(what if isinstance(what, tuple) else [what])
        if not all(isinstance(part, Cell | Hand) for part in parts):
            raise mistake(
                "Only cells, arrays, piles and hands can be revealed.",
                "For a derived value, use game.show(name, value).",
            )
        for seat, allowed in enumerate(self._audience(to, when)):
            for cell in (cell for part in parts for cell in part._cells()):
                for is_it, variable in cell._targets:
                    seen = self._draft.seen[variable]
                    seen[seat] = nodes.or_(seen[seat], nodes.and_(allowed, is_it))

    def show(
        self, name: str, value: Expr, *, to: Expr | int | None = None, when: Expr | bool = True
    ) -> None:
        """Add a derived value to the view, such as the size of a hidden pile."""
        self._draft.claim("variable", name)
        expr, audience = lift(value), self._audience(to, when)
        self._draft.hazards.append(only_if(nodes.or_(*audience), expr._hazards))
        low, high = (0, 1) if expr._type.kind == "bool" else (expr._node.low, expr._node.high)
        self._draft.shown.append(
            Sight(Place.called(name), expr._node, expr._type.domain(low, high), audience)
        )

    def _note_keys(self, name: str, per: Finite, made: Array[Any]) -> None:
        keys = [key for key, _ in made.items()]
        tuples = keys if all(isinstance(key, tuple) for key in keys) else []
        parts = {str(label(key)): tuple(str(label(part)) for part in key) for key in tuples}
        is_side = per is self._draft.side_numbers
        self._draft.keys[Place.called(name).component] = Keys(
            "seat" if per is self.seats else "side" if is_side else None, parts
        )

    def _note_meaning(self, name: str, meaning: Literal["place", "die"]) -> None:
        component = Place.called(name).component
        self._draft.keys[component] = replace(self._draft.keys[component], meaning=meaning)

    def _audience(self, to: Expr | int | None, when: Expr | bool) -> tuple[Node, ...]:
        if isinstance(to, int) and to not in self.seats:
            raise mistake(f"There is no seat {to}.", "Seats count from 0.")
        tests = [condition(when) & (to is None or lift(to) == seat) for seat in self.seats]
        if to is not None:
            self._draft.hazards.append(only_if(condition(when)._node, self._no_seat(to)))
        self._draft.hazards += [test._hazards for test in tests]
        return tuple(test._node for test in tests)

    def _cell_maker(self, of: Finite, start: Start, hidden: bool) -> Callable[[Place, Any], Cell]:
        if isinstance(start, list):
            raise mistake("`start` cannot be a list here.", "Use a dict, or a function of the key.")
        first = (
            start.get
            if isinstance(start, Mapping)
            else start
            if callable(start)
            else lambda _: start
        )
        return lambda entry, key: self._draft.cell(entry, _or_empty(of), first(key), hidden)

    def _pile(self, name: Place, of: Finite, holds: int, start: list[object], hidden: bool) -> Pile:
        if not len(start) <= holds >= 1:
            raise mistake(f"`{name}` has too little room.", "Raise `holds`.")
        kinds = [None, *values_of(of)]
        place = self._cell_maker(kinds, dict(enumerate(start)), hidden)
        pile = Pile(name, list(one_per(name, range(holds), place)))
        self._draft.hints += [hint._node for hint in pile._has_no_holes()]
        return pile

    def _hand(self, name: Place, of: Finite, most: int, start: list[object], hidden: bool) -> Hand:
        most = max(of._copies.values()) if isinstance(of, Deck) else most
        counts = one_per(name, of, self._cell_maker(range(most + 1), start.count, hidden))
        for item in start:
            counts[item]  # refuses an item of no listed kind
        return Hand(name, dict(counts.items()))

    def _lay_out(
        self,
        name: str,
        kind: Any,
        rows: Mapping[Any, Stored],
        per: Array[Any] | None = None,
        of: Finite = None,
        hexagonal: bool = False,
    ) -> None:
        self._draft.claim("component", name)
        lines = (
            (str(label(k)), tuple(c._node.name for c in row._cells())) for k, row in rows.items()
        )
        columns = tuple(str(label(key)) for key, _ in per.items()) if per else ()
        self._draft.components.append(Component(name, kind, tuple(lines), columns, hexagonal))
        for row in rows.values() if isinstance(of, Deck) else ():
            if any(
                self._draft.variables[c._node].start is not nodes.const(c._node.low)
                for c in row._cells()
            ):
                raise mistake(
                    f"All the cards of `{of._name}` start in it.",
                    "Deal them, and leave out `start`.",
                )
            of._add_place(row)


def _or_empty(of: Finite) -> Finite:
    """A cell for a deck's cards may hold none."""
    return [None, *values_of(of)] if isinstance(of, Deck) else of
