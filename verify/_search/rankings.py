"""Showing that no play goes on for ever, with no help from the author."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from rulespec._core import deals
from rulespec._core.evaluate import after
from verify._search.sampling.hunting import Sample
from .inquiry import Inquiry

if TYPE_CHECKING:
    from verify._engines.smt.measures import Made, Ranking

_ENOUGH_MOVES = 600
_MOST_GAMES = 24


def inferred_ranking(inquiry: Inquiry) -> Ranking | None:
    """A ranking that is guessed from sampled games, and then proved. Exhaustion needs none."""
    if inquiry.graph and (inquiry.graph.complete or inquiry.effort.engine != "auto"):
        return None
    from verify._engines.smt.measures import guess_ranking

    system, sample = inquiry.system, next(inquiry.samples(), None)
    if not sample or sample.capped or inquiry.effort.budget.expired:
        return None
    # The longest game is the likeliest to show that nothing runs out.
    longest = int(np.argmax(sample.batch.moves))
    made = list(moves_made(sample, longest))
    if not guess_ranking(system, made):
        return None
    for game in range(min(_MOST_GAMES, sample.games)):
        if len(made) < _ENOUGH_MOVES:
            made += moves_made(sample, game)
    if not (guess := guess_ranking(system, made)):
        return None
    # Lemmas are dear, and are worth it only if the ranking is all that is missing.
    others = inquiry.answer("never-stuck"), inquiry.answer("in-range", polish=False)
    is_sound = all(answer.verdict == "proved" for answer in others)
    inquiry.lemmas()
    return inquiry.prover.prove_ranking(guess, made, with_lemmas=is_sound)


def moves_made(sample: Sample, game: int) -> Iterator[Made]:
    from verify._engines.smt.measures import Made

    system = sample.system
    play = sample.play(game, min(int(sample.batch.moves[game]), _ENOUGH_MOVES))
    state = deals.set_up(system, deals.encode(system, play.deal))
    for move in map(system.named.__getitem__, play.moves):
        before, state = state, after(system, move, state)
        yield Made(before, move, state)
