"""What it takes for two games to be the same to a player who cannot see everything.

Face up, a guess at a card is a choice between winning and losing, whatever the card's chances. A
player who cannot see it picks a move by its name, so one matching must do for all positions.
"""

from collections.abc import Iterator, Mapping, Sequence

from rulespec import System
from rulespec._core.system import Move
from verify._engines.likeness.charts import Spot
from verify._engines.likeness.futures import NEVER, Futures, futures_of
from verify._runtime.budget import Budget


def under_one_matching(
    games: Sequence[System], starts: Sequence[Spot], found: Mapping[Move, Move], budget: Budget
) -> Futures | None:
    """Futures in which it matters which move leads where, if the starts still have the same."""
    tried = []
    for labels in _guesses(games, found):
        if labels not in tried:
            tried.append(labels)
            futures = futures_of(starts, budget, labels)
            if futures.parting(*starts) == NEVER and _is_unambiguous(futures):
                return futures
    return None


def _guesses(games: Sequence[System], found: Mapping[Move, Move]) -> Iterator[dict[Move, Move]]:
    """Each gives, for the players' moves of both games, the second's that stands for them."""
    ours, theirs = ([move for move in game.moves if not move.chance] for game in games)
    by_name = {move: games[1].named.get(move.name, move) for move in ours}
    for guess in found, by_name, dict(zip(ours, theirs, strict=False)):
        yield {move: guess.get(move, move) for move in (*ours, *theirs)}


def _is_unambiguous(futures: Futures) -> bool:
    """Whether moves that share a label always come to the same."""
    choices = map(futures.offers, filter(futures.graph.is_choice, futures.graph.spots))
    return all(len(dict(offers)) == len(offers) for offers in choices)
