"""Totals over games, and figures with 95% intervals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from math import hypot, sqrt
from typing import TYPE_CHECKING

from rulespec import System
from verify._findings import Figure, Figures

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from verify._native.playouts import Batch

_Z = 1.959963984540054  # 95% of a normal distribution is within this many deviations


def share(count: int, games: int) -> Figure:
    """Wilson's interval, which holds up for rare events."""
    if not games:
        return Figure(0.0, 0.0, 1.0, "sampled", 0)
    count, games = int(count), int(games)
    middle = (count + _Z**2 / 2) / (games + _Z**2)
    half = _Z * sqrt(count * (games - count) / games + _Z**2 / 4) / (games + _Z**2)
    low, high = middle - half if count else 0.0, middle + half if count < games else 1.0
    return Figure(count / games, low, high, "sampled", games)


def mean(histogram: Mapping[int, int]) -> Figure | None:
    """The mean of values that each came up so many times, by Student's interval.

    One value says nothing of the spread, so it is given as it is.
    """
    games = sum(histogram.values())
    if not games:
        return None
    total = sum(value * count for value, count in histogram.items())
    squares = sum(value * value * count for value, count in histogram.items())
    half = 0.0
    if games > 1:
        half = _student(games - 1) * sqrt((squares * games - total**2) / (games - 1)) / games
    return Figure(total / games, total / games - half, total / games + half, "sampled", games)


def _student(freedom: int) -> float:
    if freedom > 1000:  # scipy is slow to import, and this is right to five places
        return _Z + (_Z**3 + _Z) / (4 * freedom)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


def difference(first: Figure, second: Figure) -> Figure:
    """The second less the first. Samples must be independent; this is Newcombe's interval."""
    value = second.value - first.value
    below = (second.value - second.low, first.high - first.value)
    above = (second.high - second.value, first.value - first.low)
    if first.kind == second.kind == "computed":
        return Figure(value, value - sum(below), value + sum(above), "computed")
    games = min(figure.games for figure in (first, second) if figure.kind == "sampled")
    return Figure(value, value - hypot(*below), value + hypot(*above), "sampled", games)


@dataclass(frozen=True)
class Totals:
    """Counts of games. They are whole numbers, so sums do not depend on how work was split."""

    games: int = 0
    moves: int = 0
    statuses: Counter[int] = field(default_factory=Counter)
    winners: Counter[int] = field(default_factory=Counter)
    """Finished games by the bit mask of their winners."""
    endings: Counter[int] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    """Finished games by their turns."""
    tallies: Counter[tuple[int, int]] = field(default_factory=Counter)
    """Games by a group of moves and how often it was played."""

    @classmethod
    def of(cls, batch: Batch) -> Totals:
        finished = batch.status == 0
        return cls(
            len(batch.status),
            int(batch.moves.sum()),
            _histogram(batch.status),
            _histogram(batch.winners[finished]),
            _histogram(batch.ending[finished]),
            _histogram(batch.turns[finished]),
            Counter(
                {
                    (group, times): games
                    for group, row in enumerate(batch.tallies)
                    for times, games in _histogram(row).items()
                }
            ),
        )

    def __add__(self, other: Totals) -> Totals:
        return Totals(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))

    @property
    def finished(self) -> int:
        return self.winners.total()


def _histogram(values: NDArray[np.int64]) -> Counter[int]:
    import numpy as np

    counts = np.bincount(values)
    [seen] = counts.nonzero()
    return Counter(dict(zip(seen.tolist(), counts[seen].tolist(), strict=True)))


def outcomes(totals: Totals, system: System) -> tuple[tuple[int, ...], int, int]:
    """Sole wins by seat (or a team's wins), ties, and a team's losses."""
    if system.team:
        return (totals.finished - totals.winners[0],), 0, totals.winners[0]
    wins = tuple(totals.winners[1 << seat] for seat in range(system.players))
    return wins, totals.finished - sum(wins), 0


def figures(played: Batch | Totals, system: System, policy: str) -> Figures:
    totals = played if isinstance(played, Totals) else Totals.of(played)
    wins, ties, _ = outcomes(totals, system)
    return Figures(
        players=system.players,
        policy=policy,
        wins=tuple(share(count, totals.games) for count in wins),
        ties=share(ties, totals.games),
        unfinished=share(totals.games - totals.finished, totals.games),
        mean_turns=mean(totals.lengths),
        lengths={turns: n / totals.games for turns, n in sorted(totals.lengths.items())},
    )
