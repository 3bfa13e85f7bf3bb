"""Making a failing play short."""

from dataclasses import replace
from random import Random

from rulespec import System, random_deal, start
from verify._runtime.budget import Budget
from verify._search.shortening import runs_to_cut
from .plays import Play, after, wander
from .replies import Failure
from .session import Session

_ALLOWANCE = 10_000  # requests; counted, not timed, so that the result repeats
_COST_OF_A_RESTART = 1000
_FRESH_TRIES = 150


class Shrinker:
    """Keeps the shortest failure so far, which is still of use if time runs out."""

    def __init__(self, game: System, session: Session, failure: Failure, budget: Budget) -> None:
        self._game, self._session, self._budget = game, session, budget
        self.best = failure
        self._left = 0 if failure.kind == "hang" else _ALLOWANCE

    def shrink(self, seed: int) -> None:
        if not self.best.play or self._left <= 0:
            return
        self._drop_refusals()
        self._cut(until=self._left * 2 // 3)
        self._start_afresh(Random(seed), until=self._left // 2)
        self._cut(until=0)

    def offer(self, play: Play) -> bool:
        """Take this play instead, if the port fails it sooner and in a like way."""
        failure = self._session.check(self._game, play)
        self._left -= len(play.attempts) + 1
        if not (failure and failure.play):
            return False
        self._left -= _COST_OF_A_RESTART * failure.is_breakdown
        if failure.kind == "hang":
            self._left = 0
        alike = failure.is_breakdown == self.best.is_breakdown
        if not alike or len(failure.play.attempts) >= len(self._play.attempts):
            return False
        self.best = failure
        self._budget.report(f"Shrinking the failure: {len(failure.play.attempts)} moves")
        return True

    @property
    def _play(self) -> Play:
        assert self.best.play
        return self.best.play

    def _drop_refusals(self) -> None:
        """Illegal attempts matter only if they come last, or if the port let them change things."""
        *steps, (last, _, _) = self._play.steps(self._game)
        moves = [move for move, legal, _ in steps if move and legal]
        if last and not self.offer(replace(self._play, attempts=(*moves, last))):
            for place in reversed(range(len(steps))):
                move, legal, _ = steps[place]
                if move and not legal and self._left > 0:
                    made = sum(was_legal for _, was_legal, _ in steps[1:place])
                    attempts = (*moves[:made], move, *moves[made:], last)
                    if self.offer(replace(self._play, attempts=attempts)):
                        return

    def _cut(self, until: int) -> None:
        """Leave out runs of the attempts before the last, for as long as that helps."""
        before = None
        while before is not self.best:
            before = self.best
            for run in runs_to_cut(
                lambda: len(self._play.attempts) - 1, len(self._play.attempts) - 1
            ):
                if self._left <= until:
                    return
                self.offer(self._without(*run))

    def _without(self, place: int, size: int) -> Play:
        """The play without some attempts, and without the moves that this makes illegal."""
        (_, _, state), *steps = self._play.steps(self._game)
        attempts = []
        for move, was_legal, _ in steps[:place] + steps[place + size :]:
            assert move
            if move in state.legal_moves:
                state = after(state, move) or state
            elif was_legal:
                continue
            attempts.append(move)
        self._left -= len(steps) // 4
        return replace(self._play, attempts=tuple(attempts))

    def _start_afresh(self, random: Random, until: int) -> None:
        """Other deals and moves may get there sooner. Each success shortens the next try."""
        for _ in range(_FRESH_TRIES):
            attempts = self._play.attempts
            if self._left <= until or len(attempts) < 2:
                return
            deal = random_deal(self._game, random.getrandbits(64))
            moves = wander(start(self._game, deal=deal), random, len(attempts) - 2)
            self.offer(Play(deal, (*moves, attempts[-1])))
