"""What it takes for two games to be the same to a player who cannot see everything.

Face up, a guess at a card is a choice between winning and losing, whatever the card's chances. A
player who cannot see it picks a move by its name, so one matching must do for all positions. It is
looked for as an isomorphism of graphs is: moves get labels by what they do, and where that leaves
several alike, one pair is tried out.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence

from rulespec import System
from rulespec._core.system import Move
from verify._engines.likeness.charts import Spot
from verify._engines.likeness.futures import NEVER, Futures, futures_of
from verify._runtime.budget import Budget

_MOST_TRIES = 40

Uses = Mapping[Move, frozenset[tuple[Spot, int]]]
"""For each move, the real choices that offer it, and its future there."""


def under_one_matching(
    games: Sequence[System], starts: Sequence[Spot], face_up: Futures, budget: Budget
) -> Futures | None:
    """Futures in which it matters which move leads where, if the starts still have the same."""
    ways = [_finer(games, face_up)]
    for _ in range(_MOST_TRIES):
        while ways and (labels := next(ways[-1], None)) is None:
            ways.pop()
        if not ways:
            break
        futures = futures_of(starts, budget, labels)
        if futures.parting(*starts) == NEVER:
            if not _ambiguous(futures):
                return futures
            ways.append(_finer(games, futures))
    return None


def _finer(games: Sequence[System], futures: Futures) -> Iterator[Mapping[Move, int]]:
    """The labels to try next."""
    uses, labels = _uses(futures), futures.labels
    deeds = {
        move: (labels.get(move), frozenset((futures.of(spot), to) for spot, to in own))
        for move, own in uses.items()
    }
    if not labels or len(set(deeds.values())) > len(set(map(labels.get, uses))):
        yield _numbered(deeds)
        return
    alike = _ambiguous(futures)
    ours, theirs = (
        [m for m in game.moves if m in uses and labels.get(m) in alike] for game in games
    )
    move = ours[0]
    rivals = [rival for rival in theirs if labels.get(rival) == labels.get(move)]
    for rival in sorted(rivals, key=lambda rival: rival.name != move.name):
        paired = uses[move], uses[rival]  # with any duplicates of either
        yield _numbered({m: None if own in paired else deeds[m] for m, own in uses.items()})


def _uses(futures: Futures) -> Uses:
    uses: dict[Move, list[tuple[Spot, int]]] = {}
    for spot in futures.real_choices():
        for move, target in zip(spot.moves, spot.after, strict=True):
            uses.setdefault(move, []).append((spot, futures.of(target)))
    return {move: frozenset(own) for move, own in uses.items()}


def _ambiguous(futures: Futures) -> set[int | None]:
    """The labels of moves that can be chosen together, and do not come to the same."""
    labels = set()
    for offers in map(futures.offers, futures.real_choices()):
        one_each = dict(offers)
        labels |= {label for label, future in offers if one_each[label] != future}
    return labels


def _numbered(kinds: Mapping[Move, Hashable]) -> dict[Move, int]:
    numbers: dict[Hashable, int] = {}
    return {move: numbers.setdefault(kind, len(numbers)) for move, kind in kinds.items()}
