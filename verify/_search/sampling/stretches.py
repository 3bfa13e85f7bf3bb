"""Sharing out a series of games among workers."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from rulespec import LimitError
from verify._engines.native.status import Status
from verify._runtime.budget import Budget
from verify._runtime.workers import Workers, is_lost
from .series import Series
from .totals import Totals

_MOST_GAMES = 2**18
_SECONDS = 0.2
_MOST_GROWTH = 32


class Stretch(NamedTuple):
    """What came of some games with consecutive numbers."""

    totals: Totals
    firsts: dict[Status, int]
    """The number of the first game with each status."""
    seconds: float


def play_stretch(series: Series, first: int, games: int) -> Stretch:
    began = time.perf_counter()
    batch = series.batch(first, games)
    totals = Totals.of(batch)
    firsts = {Status(s): first + int((batch.status == s).argmax()) for s in totals.statuses}
    return Stretch(totals, firsts, time.perf_counter() - began)


def play_series(
    series: Series, games: int, pool: Workers, budget: Budget, meanwhile: Callable[[Stretch], None]
) -> Stretch:
    """Stretches count in order, so that a time limit does not favour those with short games.

    A stretch whose worker has died ends the series. `meanwhile` hears whenever the games double.
    """
    began = time.perf_counter()
    sizes = _Sizes(series, pool.count, budget.memory)
    totals, submitted = Totals(), 0
    firsts: dict[Status, int] = {}
    running: dict[Future[Stretch], int] = {}
    early: dict[int, Stretch] = {}  # by their first games, like those running
    told = 0
    while totals.games < games and not budget.expired:
        while submitted < games and len(running) < 2 * pool.count - 1:
            size = sizes.next(games - submitted)
            running[pool.submit(play_stretch, series, submitted, size)] = submitted
            submitted += size
        for future in pool.wait(running, min(budget.seconds_left, 0.5)):
            first = running.pop(future)
            if is_lost(future):
                games = min(games, first)
            # If a task ran out of time, so will this loop, though a worker's clock may be ahead.
            elif not (isinstance(future.exception(), LimitError) and budget.seconds_left < 1):
                early[first] = future.result()
                sizes.learn(early[first])
        while done := early.pop(totals.games, None):
            totals, firsts = totals + done.totals, done.firsts | firsts
        if totals.games > 2 * told:
            told = totals.games
            meanwhile(Stretch(totals, firsts, time.perf_counter() - began))
        budget.report(f"{totals.games:,} of {games:,} games")
    return Stretch(totals, firsts, time.perf_counter() - began)


class _Sizes:
    """How many games to put in a stretch, judging by how long the earlier ones took."""

    def __init__(self, series: Series, workers: int, memory: int) -> None:
        bytes_a_game = 8 * (10 + len(series.rules))
        self._workers = workers
        self._least = self._size = series.lanes
        self._most = min(_MOST_GAMES, memory // workers // bytes_a_game)
        self._seconds = _SECONDS

    def next(self, left: int) -> int:
        """Smaller towards the end, so that the workers finish together."""
        share = left // (2 * self._workers - 1)
        return min(self._size, max(share, self._size // 16, self._least), left)

    def learn(self, done: Stretch) -> None:
        if done.totals.games == self._least:
            # Any stretch takes as long as its longest game, so give it more to do than that.
            self._seconds = max(self._seconds, 6 * done.seconds)
        growth = min(self._seconds / max(done.seconds, 1e-6), _MOST_GROWTH)
        self._size = max(self._size, min(int(done.totals.games * growth), self._most))
