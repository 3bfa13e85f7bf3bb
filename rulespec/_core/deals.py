"""Drawing, checking and listing deals."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb, prod
from random import Random
from typing import TypeGuard

from rulespec._base.errors import RulespecError, require
from .evaluate import Program
from .system import Deal, System, Value, Values

Dealt = Mapping[str, Sequence[Value]]
"""The cards that each deal gave out, in the order of its slots."""

MOST_REDEALS = 200_000


def draw(system: System, random: Random) -> Values:
    """A code for each of `system.slots`."""
    return tuple(code for deal in system.deals for code in draw_one(deal, random))


def draw_one(deal: Deal, random: Random) -> list[int]:
    parts = deal.condition.args if deal.condition.op == "and" else [deal.condition]
    tests = [Program([part], deal.slots) for part in parts]  # most deals fail one of the first
    for _ in range(MOST_REDEALS):
        cards = random.sample(deal.cards, len(deal.slots))
        if all(test(cards)[0] for test in tests):
            return cards
    raise RulespecError(f"None of {MOST_REDEALS:,} deals of {deal.name!r} met its `such_that`.")


def swapped(system: System, dealt: Dealt, random: Random) -> Dealt:
    """With two items of one deal changing places. Either may be one that was left out."""
    deal = random.choice(system.deals)
    given = list(dealt[deal.name])
    left_out = Counter(map(deal.domain.decode, deal.cards)) - Counter(given)
    cards = [*given, *left_out.elements()]
    i, j = random.randrange(len(cards)), random.randrange(len(cards))
    cards[i], cards[j] = cards[j], cards[i]
    return {**dealt, deal.name: cards[: len(given)]}


def set_up(system: System, slots: Values) -> Values:
    """The state that a deal gives."""
    return tuple(_starts(system)(slots))


@lru_cache(maxsize=16)
def _starts(system: System) -> Program:
    return Program([variable.start for variable in system.variables], system.slots)


def decode(system: System, codes: Sequence[int]) -> dict[str, tuple[Value, ...]]:
    rest = iter(codes)
    return {d.name: tuple(d.domain.decode(next(rest)) for _ in d.slots) for d in system.deals}


def is_dealt(value: object) -> TypeGuard[Dealt]:
    return isinstance(value, dict) and all(isinstance(cards, list) for cards in value.values())


def encode(system: System, dealt: Dealt) -> Values:
    """The slots' codes, provided that the set-up could have dealt them."""
    names = [deal.name for deal in system.deals]
    require("deal", dealt, names)
    return tuple(code for deal in system.deals for code in _encode(deal, dealt.get(deal.name, ())))


def _encode(deal: Deal, cards: Sequence[Value]) -> list[int]:
    if len(cards) != len(deal.slots):
        mend = "" if cards else f" Give deal={{{deal.name!r}: [...]}} or deal=random_deal(game)."
        raise RulespecError(
            f"The deal {deal.name!r} gives out {len(deal.slots)} items, not {len(cards)}.{mend}"
        )
    codes = [deal.domain.encode(card) for card in cards]
    for code in Counter(codes) - Counter(deal.cards):
        raise RulespecError(f"The deal {deal.name!r} has too many of {deal.domain.decode(code)}.")
    if not Program([deal.condition], deal.slots)(codes)[0]:
        raise RulespecError(f"The deal {deal.name!r} does not meet its `such_that`.")
    return codes


def count_deals(system: System) -> int:
    """How many ways there are to fill the slots, before any `such_that` rules some out."""
    return prod(_arrangements(deal) for deal in system.deals)


def every_deal(system: System, most: int) -> list[tuple[Values, Fraction]] | None:
    """Each way to fill the slots with its probability, or None if there are more than `most`."""
    if count_deals(system) > most:
        return None
    choices, total = [], 1
    for deal in system.deals:
        acceptable = Program([deal.condition], deal.slots)
        ways = [way for way in _ways(deal) if acceptable(way[0])[0]]
        if not ways:
            raise RulespecError(f"No deal of {deal.name!r} meets its `such_that`.")
        choices.append(ways)
        total *= sum(count for _, count in ways)
    return [
        (sum((codes for codes, _ in parts), ()), Fraction(prod(n for _, n in parts), total))
        for parts in product(*choices)
    ]


def _arrangements(deal: Deal) -> int:
    filled = [1] + [0] * len(deal.slots)  # ways to fill n slots from the kinds so far
    for copies in Counter(deal.cards).values():
        filled = [
            sum(filled[n - k] * comb(n, k) for k in range(min(copies, n) + 1))
            for n in range(len(filled))
        ]
    return filled[-1]


def _ways(deal: Deal) -> list[tuple[Values, int]]:
    """Each way to fill the slots, and by how many orders of the copies it comes about."""
    cards = sorted(Counter(deal.cards).items())
    ways: list[tuple[Values, int]] = [((), 1)]
    for _ in deal.slots:
        ways = [
            ((*codes, code), count * left)
            for codes, count in ways
            for code, copies in cards
            if (left := copies - codes.count(code))
        ]
    return ways
