"""The positions in which a game can start."""

from collections import Counter
from fractions import Fraction
from itertools import cycle, islice, permutations, product
from math import prod

from .values import places, value


class _Parts(dict):
    """The declarations, which a position carries with it unchanged."""

    __hash__ = object.__hash__

    def __init__(self, recipe):
        super().__init__(recipe.parts)
        self.recipe = recipe


def set_ups(recipe):
    """What is dealt, by place; the position; and its chance. There may be none."""
    blank = _blank(recipe)
    for ways in product(*(_ways(recipe, deal, blank).items() for deal in recipe.deals.values())):
        dealt = {where: held for way, _ in ways for where, held in way}
        yield frozenset(dealt.items()), blank | dealt, prod(chance for _, chance in ways)


def _blank(recipe):
    at = {("parts",): _Parts(recipe), ("players",): recipe.players, ("mover",): 0}
    for name, part in recipe.parts.items():
        keys = range(recipe.players) if part.keys == "seats" else part.keys
        start = tuple(part.start or ()) if part.kind in ("pile", "hand") else part.start
        if part.kind == "pool":
            start = None if part.start else part.of[0]
        at |= dict.fromkeys([(name, key) for key in keys] if keys else [(name,)], start)
    at |= {("owed", where): 0 for where in at if where[0] in ("drawn", "heap")}
    at |= {("looked", seat): False for seat in range(recipe.players)}
    at |= {("reversed",): False, ("past",): (), ("fresh",): True, ("settled",): True}
    return at | {("shuffling", name): None for name in recipe.shuffles}


def _ways(recipe, deal, blank):
    targets = [where for target in deal.into for where in places(target, blank)]
    kinds = {where: recipe.parts[where[0]].kind for where in targets}
    piles = [where for where in targets if kinds[where] == "pile"]
    shares = {"pile": 0, "hand": deal.each}
    if deal.each == "all":
        takers = list(islice(cycle(targets), len(deal.cards)))
    else:
        takers = [where for where in targets for _ in range(shares.get(kinds[where], 1))]
    takers += islice(cycle(piles), sum(recipe.parts[where[0]].size for where in piles))
    ways = Counter()
    for cards in permutations(deal.cards):
        dealt = {}
        for where, card in zip(takers, cards, strict=False):
            if kinds[where] == "pile":
                dealt[where] = (*dealt.get(where, ()), card)
            elif kinds[where] == "hand":
                dealt[where] = tuple(sorted((*dealt.get(where, ()), card)))
            else:
                dealt[where] = card
        if targets[0][0] == "drawn":
            dealt["deck",] = tuple(sorted(cards[len(takers) :]))
        ways[tuple(dealt.items())] += 1
    kept = {way: n for way, n in ways.items() if value(deal.such_that, blank | dict(way))}
    return {way: Fraction(n, sum(kept.values())) for way, n in kept.items()}
