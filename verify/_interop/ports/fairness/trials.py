"""What there is to sample in a game, and which samples are legal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rulespec import System, start
from rulespec._core.evaluate import Program
from rulespec._core.nodes import TRUE
from rulespec._core.system import Deal
from verify._interop.ports.outcomes import Source, decks, items_of, sources
from verify._interop.ports.spelling import word

Row = Sequence[int]
"""A sample: for each of its places, the number of the kind of item there."""

_SINGLE_OUTCOMES = 60_000
_ITEMS_SHUFFLED = 200_000
_FEWEST_ORDERS, _MOST_ORDERS = 2_000, 20_000
_CONDITIONED_DEALS = 4_000


@dataclass(frozen=True)
class Trial:
    source: Source
    items: Sequence[Any]  # with none, it cannot be tested
    weights: Sequence[int] = ()  # of the items, unless all weigh the same
    deal: Deal | None = None

    @property
    def is_order(self) -> bool:
        return self.source.kind in ("deal", "shuffle")

    @cached_property
    def places(self) -> int:
        return len(self.deal.slots) if self.deal else len(self.items) if self.is_order else 1

    @property
    def times(self) -> int:
        if self.condition:
            return _CONDITIONED_DEALS
        orders = min(max(_ITEMS_SHUFFLED // len(self.items), _FEWEST_ORDERS), _MOST_ORDERS)
        return orders if self.is_order else _SINGLE_OUTCOMES

    @cached_property
    def stock(self) -> Counter[str]:
        """How many there are of each kind of item."""
        return Counter(map(word, self.items))

    @cached_property
    def condition(self) -> Program | None:
        deal = self.deal
        return (
            Program([deal.condition], deal.slots) if deal and deal.condition is not TRUE else None
        )

    def allows(self, row: Row) -> bool:
        if self.condition is None:
            return True
        return bool(self.condition([self._codes[kind] for kind in row[: self.places]])[0])

    def read(self, sample: object) -> Row | str:
        """The sample as a row, or else what is wrong with it."""
        given = sample if self.is_order and isinstance(sample, list | tuple) else [sample]
        if len(given) not in (self.places, len(self.items) if self.deal else self.places):
            return f"is not a list of {self.places}"
        names = [str(item) if type(item) in (str, int) else word(item) for item in given]
        if len(distinct := set(names)) < len(names) or not distinct <= self.stock.keys():
            for name, count in Counter(names).items():
                if count > self.stock[name]:
                    return f"has too many of {name[:80]}" if self.is_order else "is not possible"
        row = [self._kinds[name] for name in names[: self.places]]
        return row if self.allows(row) else "does not meet the deal's `such_that`"

    @cached_property
    def _kinds(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.stock)}

    @cached_property
    def _codes(self) -> list[int]:
        return list(dict.fromkeys(self.deal.cards if self.deal else ()))

    def __str__(self) -> str:
        return f"{self.source.kind} of {self.source.of}"


def trials(game: System) -> Iterator[Trial]:
    """An app shuffles to deal and to draw, so each deal and each deck is a shuffle too."""
    shuffled = {deal.name: len(deal.cards) for deal in game.deals}
    yield from (Trial(Source("deal", d.name), items_of(d), deal=d) for d in game.deals)
    for rule, source in sources(game).items():
        if source.kind == "shuffle":
            shuffled.setdefault(source.of, len(game.about.shuffled[rule]))
        elif source.kind == "draw":
            deck = decks(game)[source.of]
            cards = items_of(deck.deal) if deck.deal else [*deck.cards(start(game)).elements()]
            shuffled.setdefault(deck.deal.name if deck.deal else source.of, len(cards))
            yield Trial(source, cards)
        else:
            yield _choice(game, rule, source)
    yield from (Trial(Source("shuffle", of), range(size)) for of, size in shuffled.items())


def _choice(game: System, rule: str, source: Source) -> Trial:
    """A die or a rule of chance can be tested if its chances are the same in every position."""
    moves = [move for move in game.moves if move.rule == rule]
    if len({move.guard for move in moves}) != 1 or any(m.weight.op != "const" for m in moves):
        return Trial(source, ())
    items = [m.arguments[0] if source.kind == "roll" else list(m.arguments) for m in moves]
    return Trial(source, items, [move.weight.low for move in moves])
