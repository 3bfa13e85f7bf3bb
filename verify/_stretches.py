"""Sharing out a series of games among workers."""

import time
from collections import deque
from concurrent.futures import Future
from typing import NamedTuple

from rulespec import LimitError
from verify._budget import Budget
from verify._native.playouts import Status
from verify._series import Series
from verify._statistics import Totals
from verify._workers import Workers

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


def play_series(series: Series, games: int, pool: Workers, budget: Budget) -> Stretch:
    """Stretches count in order, so that a time limit does not favour those with short games."""
    began = time.perf_counter()
    bytes_a_game = 8 * (10 + len(series.rules))
    largest = min(_MOST_GAMES, budget.memory // pool.count // bytes_a_game)
    size, aim = series.lanes, _SECONDS
    totals, submitted = Totals(), 0
    firsts: dict[Status, int] = {}
    queue: deque[Future[Stretch]] = deque()
    while totals.games < games and not budget.expired:
        while submitted < games and len(queue) < 2 * pool.count - 1:
            left = games - submitted
            # Smaller towards the end, so that the workers finish together.
            stretch = min(size, max(left // pool.count, size // 8, series.lanes), left)
            queue.append(pool.submit(play_stretch, series, submitted, stretch))
            submitted += stretch
        if pool.wait([queue[0]], min(budget.seconds_left, 0.5)):
            try:
                done = queue.popleft().result()
            except LimitError:
                if budget.seconds_left > 1:  # a worker's clock may be a little ahead
                    raise
                break
            totals, firsts = totals + done.totals, done.firsts | firsts
            if done.totals.games == series.lanes:
                # Any stretch takes as long as its longest game, so give it more to do than that.
                aim = max(aim, 6 * done.seconds)
            growth = min(aim / max(done.seconds, 1e-6), _MOST_GROWTH)
            size = max(size, min(int(done.totals.games * growth), largest))
        budget.report(f"{totals.games:,} of {games:,} games")
    return Stretch(totals, firsts, time.perf_counter() - began)
