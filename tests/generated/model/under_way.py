"""What chance must finish before anything else: shuffles, then a pool's dice, then draws."""

from fractions import Fraction

from . import shuffles
from .values import places, refill
from .views import label


def outcomes(recipe, at):
    """For each move, its chance and the position that it gives."""
    if swaps := shuffles.steps(recipe, at):
        return {name: (Fraction(1, len(swaps)), to) for name, to in swaps.items()}
    for die in places(("all", "pool"), at):
        if at[die] is None:
            faces = recipe.parts["pool"].of
            return {f"pool_show({f})": (_share(f, faces), at | {die: f}) for f in faces}
    owed = [where for where, count in at.items() if where[0] == "owed" and count]
    if owed and not at["deck",]:
        return {"deck_runs_out": (Fraction(1), _refilled(at, owed))}
    return {
        f"deck_gives({label(card)})": (_share(card, at["deck",]), _drawn(at, card, owed[0]))
        for card in (at["deck",] if owed else ())
    }


def _share(item, items):
    return Fraction(items.count(item), len(items))


def _without(cards, taken):
    rest = list(cards)
    for card in taken:
        rest.remove(card)
    return tuple(rest)


def _drawn(at, card, owed):
    taker = owed[1]
    after = at | {("deck",): _without(at["deck",], [card]), owed: at[owed] - 1}
    after[taker] = tuple(sorted((*at[taker], card)))
    return after | ({("heap.top",): card} if taker == ("heap",) else {})


def _refilled(at, owed):
    cards = refill(at)
    after = at | {("deck",): cards, ("heap",): _without(at["heap",], cards)}
    if at["parts",].recipe.refill == "all":
        after["heap.top",] = None
    return after if cards else after | dict.fromkeys(owed, 0)
