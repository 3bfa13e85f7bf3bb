"""Decks whose order nobody knows. A deck is a count of each card, and chance draws from it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rulespec._core import nodes
from rulespec._core.about import Chore
from rulespec._core.nodes import FALSE
from rulespec._core.system import Domain, Place, Property
from rulespec._language.arrays import Stored, emptied
from rulespec._language.draft import Cites
from rulespec._language.effects import Cell, Effect, Rule, fault_if, plain_cell, together, when
from rulespec._language.expr import Expr, firsts, lift, some, total
from rulespec._language.extremes import largest, smallest
from rulespec._language.mistakes import mistake
from rulespec._language.rules import Rules
from rulespec._language.types import BOOL, INT, label
from .holders import Alternative, alternatives
from .piles import Hand, Pile


class Discards(Hand):
    """A heap of cards, of which only the top one has a known place."""

    def __init__(self, counts: Hand, top: Cell) -> None:
        super().__init__(counts._name, dict(counts._counts.items()))
        self._top = top

    @property
    def top(self) -> Expr:
        """The card that was put there last, or None."""
        return self._top

    def put(self, item: object) -> Effect:
        """Lay a card on top."""
        return together(super().put(item), self._top.set(item))

    def remove(self, item: object) -> Effect:
        """Refused, as the card below the top is not known."""
        raise mistake(
            f"Single cards cannot be taken from `{self._name}`: it keeps no order.",
            "Declare it with game.pile(name, of=deck, holds=...) instead.",
        )

    def _cells(self) -> Sequence[Cell]:
        return [*self._counts, self._top]


class _Taker(NamedTuple):
    rank: int  # places are served in the order declared
    owed: Cell
    takes: Mapping[Any, Effect]  # by card


class Deck(Hand):
    """Shuffled cards, face down. `of=deck` declares a place that its cards can go to."""

    def __init__(self, game: Rules, counts: Hand, cards: Sequence[Any], cites: Cites) -> None:
        super().__init__(counts._name, dict(counts._counts.items()))
        self._game, self._copies, self._cites = game, Counter(cards), cites
        self._places: list[Stored] = []
        self._takers: dict[Place, _Taker] = {}
        self._gathered = self._counted = False
        self._refill: tuple[Expr, Effect, Cites] | None = None  # how many cards, and their moving
        self._refills_at_once = False
        self._short = Expr(nodes.own(f"{self._name}=is short", 0, 1), BOOL)
        self._losing = {card: self.remove(card) for card in self._copies}
        game._draft.claim("property", f"{self._name}-conserved")
        game._draft.finishers.append(self._finish)

    def draw(self, count: Expr | int = 1, *, to: Stored, or_fewer: bool = False) -> Effect:
        """Draw cards to a cell, pile or hand, or as many to each item of an array.

        Chance draws them after the move, before anything else happens. It is a fault if there are
        too few, unless `or_fewer`. A count below 1 draws none.
        """
        owing, short, most = [], [self._short], self._copies.total()
        for found in alternatives(self._game._draft, to):
            owed = self._taker(found).owed
            wanted = owed + largest(count, 0)
            owing.append(when(found.is_it).then(owed.set(smallest(wanted, most))))
            short.append(found.is_it & (wanted > most))
        too_few = fault_if(some(short), f"`{self._name}` has too few cards")
        return together(owing, [] if or_fewer else too_few)

    def refills_from(
        self, heap: Hand | Pile, *, keep_top: bool = False, at_once: bool = False, cites: Cites = ()
    ) -> None:
        """When a card is to be drawn and there is none, these are shuffled to become the deck.

        With `at_once`, that happens as soon as the deck is empty and there are any to shuffle.
        """
        if self._refill or not any(heap is place for place in self._places):
            raise mistake(
                f"`{self._name}` is refilled from one of its own places.",
                f"Say so once, of a place declared with of={self._name}.",
            )
        if self._counted:
            raise mistake(
                f"`{self._name}.available` was read before this refill was declared.",
                "Declare it sooner.",
            )
        if keep_top and not isinstance(heap, Discards | Pile):
            raise mistake("A hand has no top card to keep.", "Use game.discards(...).")
        top = heap.top if keep_top and isinstance(heap, Discards | Pile) else lift(None)
        kept = {card: top == card if keep_top else lift(False) for card in self._copies}
        gains = [self._counts[card].set(heap.count(card) - kept[card]) for card in self._copies]
        if isinstance(heap, Pile):
            losses = [place.set(None) for place in list(heap)[keep_top:]]
        elif keep_top:
            losses = [count.set(0 + kept[card]) for card, count in heap._counts.items()]
        else:
            losses = [emptied(heap)]
        self._refill = heap.size - ~top.is_empty, together(gains, losses), cites
        self._refills_at_once = at_once

    @property
    def available(self) -> Expr:
        """How many cards can be drawn, with those that a refill would bring."""
        self._counted = True
        return self.size + (self._refill[0] if self._refill else 0)

    @property
    def gather(self) -> Effect:
        """All its cards come back, from wherever they are."""
        self._gathered = True
        full = [self._counts[card].set(copies) for card, copies in self._copies.items()]
        return together(full, map(emptied, self._places))

    def _add_place(self, place: Stored) -> None:
        if self._gathered:
            raise mistake(
                f"`{self._name}.gather` was used before this place was declared.",
                "Declare it sooner.",
            )
        self._places.append(place)

    def _check_place(self, holder: Stored, name: object) -> None:
        own = {cell._node for place in self._places for cell in place._cells()}
        if holder._cells()[0]._node not in own:
            raise mistake(
                f"`{name}` is no place for the cards of `{self._name}`.",
                f"Declare it with of={self._name}.",
            )

    def _taker(self, found: Alternative) -> _Taker:
        if found.place not in self._takers:
            self._check_place(found.holder, found.place)
            place = Place(f"{self._name}.owes", (found.place.component, *found.place.keys))
            owed = self._game._draft.record(place, Domain("int", 0, self._copies.total()), 0)
            takes = {card: found.holder.put(card) for card in self._copies}
            rank = list(self._game._draft.variables).index(found.holder._cells()[0]._node)
            self._takers[found.place] = _Taker(rank, plain_cell(owed, INT, place), takes)
        return self._takers[found.place]

    def _finish(self) -> None:
        draft = self._game._draft
        everywhere: list[Stored] = [self, *self._places]
        clauses = [
            (
                f"the card {label(card)} is neither lost nor copied",
                (total(place.count(card) for place in everywhere) == copies)._node,
            )
            for card, copies in self._copies.items()
        ]
        draft.properties.append(Property(f"{self._name}-conserved", "always", tuple(clauses)))
        if self._takers:
            self._declare_draws(sorted(self._takers.values(), key=lambda taker: taker.rank))

    def _declare_draws(self, takers: Sequence[_Taker]) -> None:
        game, draft = self._game, self._game._draft
        owed = [taker.owed for taker in takers]
        drawing = some(count > 0 for count in owed)
        is_next = firsts([count > 0 for count in owed])
        one_less = together(
            when(turn).then(count.add(-1)) for turn, count in zip(is_next, owed, strict=True)
        )
        spare, refill, refill_cites = self._refill or (lift(0), Effect(), ())
        busy = drawing | (self.is_empty & (spare > 0)) if self._refills_at_once else drawing

        def gives(card: object) -> Rule:
            """This card is drawn."""
            taking = [
                when(turn).then(taker.takes[card])
                for turn, taker in zip(is_next, takers, strict=True)
            ]
            drawn = when(drawing, self.has(card)).then(self._losing[card], taking, one_less)
            return drawn.weighted(self.count(card)) if self._copies[card] > 1 else drawn

        def runs_out() -> Rule:
            """It is refilled if it can be. Otherwise no more cards are drawn."""
            nothing_more = when(spare <= 0).then(count.set(0) for count in owed)
            return when(busy, self.is_empty).then(refill, nothing_more)

        names = f"{self._name}_gives", f"{self._name}_runs_out"
        game._declare_moves(
            gives, names[0], self._cites, [(card,) for card in self._copies], kind="under way"
        )
        game._declare_moves(
            runs_out, names[1], refill_cites, [()], kind="under way", optional=not self._refill
        )
        draft.chores[names[0]] = Chore("draw", str(self._name))
        draft.chores[names[1]] = Chore("refill" if self._refill else "run out", str(self._name))
        draft.under_way[names] = busy._node
        draft.countdowns += [total(owed)._node, self.is_empty._node]
        for count in owed:
            draft.at_rest[count._node] = FALSE
            draft.afterwards[count._node] = {
                self._short._node: (total(owed) > self.available)._node
            }
