"""`Game`, which a spec's function is given. This part declares the state and who sees it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rulespec._core import nodes
from rulespec._core.about import Component
from rulespec._core.nodes import Node
from rulespec._core.system import Place, Sight
from rulespec._language.components.dice import Die
from rulespec._language.components.grid import MOST_COLUMNS, Field, Grid
from rulespec._language.components.piles import Hand, Pile
from rulespec._language.components.secrets import SecretChoices
from .arrays import Array, Stored, one_per
from .components import dealing, shuffling
from .draft import Cites
from .effects import Cell, Effect
from .expr import Expr, condition, flatten, lift, only_if
from .mistakes import mistake
from .rules import Rules
from .types import Finite, label, values_of

Start = Callable[[Any], object] | Mapping[Any, object] | object


class Game(Rules):
    """Everything that a spec can declare.

    `of` and `per` are finite sets: `bool`, a range, an Enum class or a list of plain values.
    `of` may include None, as in `Treasure | None`. A cell starts as None if it can, else as 0,
    False or its first value. What is `hidden` is seen only where :meth:`reveal` says so.
    """

    def variable(
        self, name: str, *, of: Finite, start: object = None, hidden: bool = False
    ) -> Cell:
        """One value."""
        cell = self._draft.cell(Place.called(name), of, start, hidden)
        self._lay_out(name, "variable", {"": cell})
        return cell

    def phases(self, *names: str) -> Cell:
        """The variable `phase`, which holds one of these names and starts with the first."""
        cell = self._draft.cell(Place("phase"), list(names))
        self._lay_out("phase", "phases", {"": cell})
        return cell

    def array(
        self, name: str, *, per: Finite, of: Finite, start: Start = None, hidden: bool = False
    ) -> Array[Cell]:
        """One value for each key. `start` is one value, a dict, or a function of the key."""
        array = one_per(Place.called(name), per, self._cell_maker(of, start, hidden))
        self._lay_out(name, "array", {"": array}, per=array)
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
    ) -> Grid:
        """A rectangular board. `start` is one value, a dict, or a function of the field."""
        if not (rows >= 1 and 1 <= cols <= MOST_COLUMNS):
            raise mistake(
                f"A grid has 1 to {MOST_COLUMNS} columns and a row or more.", "Use an array."
            )
        fields = (Field(row, col) for row in range(rows) for col in range(cols))
        place = Place.called(name)
        grid = Grid(
            place, dict(one_per(place, fields, self._cell_maker(of, start, hidden)).items())
        )
        lines = {
            str(row + 1): Array(place, {str(Field(row, c))[0]: grid[row, c] for c in range(cols)})
            for row in range(rows)
        }
        self._lay_out(name, "grid", lines, per=lines["1"])
        return grid

    def pile(
        self,
        name: str,
        *,
        of: Finite,
        holds: int,
        start: Iterable[object] = (),
        hidden: bool = False,
    ) -> Pile:
        """A stack of up to `holds` items. `start` lists them from the top."""
        pile = self._pile(Place.called(name), of, holds, list(start), hidden)
        self._lay_out(name, "pile", {"": pile})
        return pile

    def piles(
        self, name: str, *, of: Finite, holds: int, per: Finite = None, hidden: bool = False
    ) -> Array[Pile]:
        """An empty pile for each key of `per`, by default each seat."""
        keys = self.seats if per is None else per
        piles = one_per(
            Place.called(name), keys, lambda entry, _: self._pile(entry, of, holds, [], hidden)
        )
        self._lay_out(name, "pile", dict(piles.items()))
        return piles

    def hand(
        self,
        name: str,
        *,
        of: Finite,
        most: int = 1,
        start: Iterable[object] = (),
        hidden: bool = False,
    ) -> Hand:
        """Items in no order, with up to `most` of each kind: a bag, a box or a pool."""
        hand = self._hand(Place.called(name), of, most, list(start), hidden)
        self._lay_out(name, "hand", {"": hand}, per=hand._counts)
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
    ) -> Array[Hand]:
        """A hand for each key of `per`, by default each seat. Each holds `start` at first."""
        keys, items = self.seats if per is None else per, list(start)
        hands = one_per(
            Place.called(name), keys, lambda entry, _: self._hand(entry, of, most, items, hidden)
        )
        self._lay_out(name, "hand", dict(hands.items()), per=next(iter(hands))._counts)
        return hands

    def secret_choices(self, name: str, *, of: Finite) -> SecretChoices:
        """A simultaneous choice. Seats commit one by one, and see no other's until all have."""
        cells = self.array(name, per=self.seats, of=[None, *values_of(of)], hidden=True)
        choices = SecretChoices(self, cells)
        self.reveal(cells, when=choices.all_made)
        for seat in self.seats:
            self.reveal(cells[seat], to=seat)
        return choices

    def die(self, name: str, *, faces: Finite = range(1, 7), rolling: bool = False) -> Die:
        """A die. With `rolling`, the game begins with its throw."""
        return Die(self, self._internal(f"{name}.rolling", bool, rolling), values_of(faces))

    def deal(
        self,
        items: Iterable[object],
        *,
        into: Stored | Sequence[Stored],
        each: int | None = None,
        such_that: Expr | bool = True,
        cites: Cites = (),
    ) -> None:
        """Shuffle the items and deal them in the set-up. Every deal `such_that` is as likely.

        A cell gets one item and a hand gets `each`. Piles share the rest evenly, as far as they
        have room. Any items left stay out of play, unseen.
        """
        self._draft.cite(cites, "set-up", "deal")
        dealing.deal(self._draft, items, into, each, such_that)

    def shuffle(self, name: str, items: Pile | Iterable[Cell], *, cites: Cites = ()) -> Effect:
        """An effect that shuffles a pile or some cells in play, by chance moves of this name.

        They follow the move that has the effect, so they include whatever that move puts there.
        Nothing else happens until the shuffle is done.
        """
        cells = items if isinstance(items, Pile) else list(items)
        left = self._internal(f"{name}.left", range(max(len(list(cells)), 1)), 0)
        return shuffling.shuffle(self, name, left, cells, cites)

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
        return lambda entry, key: self._draft.cell(entry, of, first(key), hidden)

    def _pile(self, name: Place, of: Finite, holds: int, start: list[object], hidden: bool) -> Pile:
        if not len(start) <= holds >= 1:
            raise mistake(f"`{name}` has too little room.", "Raise `holds`.")
        kinds = [None, *values_of(of)]
        place = self._cell_maker(kinds, dict(enumerate(start)), hidden)
        pile = Pile(name, list(one_per(name, range(holds), place)))
        self._draft.hints += [hint._node for hint in pile._has_no_holes()]
        return pile

    def _hand(self, name: Place, of: Finite, most: int, start: list[object], hidden: bool) -> Hand:
        counts = one_per(name, of, self._cell_maker(range(most + 1), start.count, hidden))
        for item in start:
            counts[item]  # refuses an item of no listed kind
        return Hand(name, dict(counts.items()))

    def _internal(self, name: str, of: Finite, start: object) -> Cell:
        cell = self._draft.cell(Place.called(name), of, start)
        self._lay_out(name, "internal", {"": cell})
        return cell

    def _lay_out(
        self, name: str, kind: Any, rows: Mapping[Any, Stored], per: Array[Any] | None = None
    ) -> None:
        self._draft.claim("component", name)
        lines = (
            (str(label(k)), tuple(c._node.name for c in row._cells())) for k, row in rows.items()
        )
        columns = tuple(str(label(key)) for key, _ in per.items()) if per else ()
        self._draft.components.append(Component(name, kind, tuple(lines), columns))
