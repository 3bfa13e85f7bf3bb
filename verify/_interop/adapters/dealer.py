"""The set-up as a series of chance events, for frameworks that have no other kind of chance."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random

from rulespec import System
from rulespec._core import deals
from rulespec._core.nodes import TRUE
from rulespec._core.system import Deal, Values, spell

_MOST_LISTED_DEALS = 20_000
_SEED_DIGITS = 8
_SEED_BASE = 64


class Dealer:
    """Each event gives one slot its card, with the exact odds.

    The odds under a `such_that` need every deal listed. If there are too many, the events are
    instead the digits of a seed, from which the deal is drawn.
    """

    def __init__(self, game: System) -> None:
        self._parts = [_part(replace(game, deals=(deal,))) for deal in game.deals]
        self.events = sum(part.events for part in self._parts)
        self.most_outcomes = max([part.outcomes for part in self._parts], default=0)

    def chances(self, so_far: Sequence[int]) -> dict[int, Fraction]:
        part, own = self._current(so_far)
        weights = part.weights(own)
        total = sum(weights.values())
        return {outcome: Fraction(weights[outcome]) / total for outcome in sorted(weights)}

    def name(self, so_far: Sequence[int], outcome: int) -> str:
        part, own = self._current(so_far)
        return part.name(own, outcome)

    def dealt(self, outcomes: Sequence[int]) -> deals.Dealt:
        dealt, place = {}, 0
        for part in self._parts:
            codes = part.codes(tuple(outcomes[place : place + part.events]))
            dealt[part.deal.name] = [part.deal.domain.decode(code) for code in codes]
            place += part.events
        return dealt

    def _current(self, so_far: Sequence[int]) -> tuple["_Cards", Values]:
        for part in self._parts:
            if len(so_far) < part.events:
                break
            so_far = so_far[part.events :]
        return part, tuple(so_far)


class _Cards:
    def __init__(self, deal: Deal) -> None:
        self.deal = deal
        self.events = len(deal.slots)
        self._kinds = list(dict.fromkeys(deal.cards))
        self.outcomes = len(self._kinds)

    def weights(self, so_far: Values) -> Mapping[int, int | Fraction]:
        return Counter(map(self._kinds.index, self.deal.cards)) - Counter(so_far)

    def name(self, so_far: Values, outcome: int) -> str:
        card = spell(self.deal.domain.decode(self._kinds[outcome]))
        return f"deal {self.deal.name}[{len(so_far)}]: {card}"

    def codes(self, outcomes: Values) -> Sequence[int]:
        return [self._kinds[outcome] for outcome in outcomes]


class _ListedCards(_Cards):
    def __init__(self, deal: Deal, ways: Sequence[tuple[Values, Fraction]]) -> None:
        super().__init__(deal)
        self._weights: dict[Values, dict[int, Fraction]] = {}
        for codes, chance in ways:
            outcomes = tuple(map(self._kinds.index, codes))
            for place, outcome in enumerate(outcomes):
                weights = self._weights.setdefault(outcomes[:place], {})
                weights[outcome] = weights.get(outcome, 0) + chance

    def weights(self, so_far: Values) -> Mapping[int, int | Fraction]:
        return self._weights[so_far]


class _SeededCards(_Cards):
    def __init__(self, game: System) -> None:
        super().__init__(game.deals[0])
        self._game = game
        self.events, self.outcomes = _SEED_DIGITS, _SEED_BASE

    def weights(self, so_far: Values) -> Mapping[int, int | Fraction]:
        return dict.fromkeys(range(_SEED_BASE), 1)

    def name(self, so_far: Values, outcome: int) -> str:
        return f"shuffle {self.deal.name}: {outcome}"

    def codes(self, outcomes: Values) -> Sequence[int]:
        return deals.draw(self._game, Random(bytes(outcomes)))


def _part(game: System) -> _Cards:
    (deal,) = game.deals
    if deal.condition is TRUE:
        return _Cards(deal)
    ways = deals.every_deal(game, _MOST_LISTED_DEALS)
    return _ListedCards(deal, ways) if ways else _SeededCards(game)
