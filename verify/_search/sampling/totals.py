"""Totals over games."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, fields, replace
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from rulespec import System
from rulespec._core.sides import sides_among
from verify._engines.native.playouts import Batch
from verify._engines.native.status import Status
from verify._results.figures import Figure, Figures, Moments, Outcomes, mean, mean_of, share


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
    scores: tuple[Moments, ...] = ()
    """By seat, over the finished games."""

    @classmethod
    def of(cls, batch: Batch) -> Totals:
        finished = batch.status == Status.FINISHED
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
            tuple(_moments(row[finished]) for row in batch.scores),
        )

    def __add__(self, other: Totals) -> Totals:
        counts = [f.name for f in fields(self) if f.name != "scores"]
        scores = zip_longest(self.scores, other.scores, fillvalue=Moments())
        return Totals(
            **{name: getattr(self, name) + getattr(other, name) for name in counts},
            scores=tuple(ours + theirs for ours, theirs in scores),
        )

    @property
    def mean_scores(self) -> tuple[Figure, ...] | None:
        return None if self.scores and not self.winners else tuple(map(mean_of, self.scores))

    def outcomes(self, system: System) -> Outcomes[int]:
        wins, undecided = [0] * len(system.sides), 0
        for mask, games in self.winners.items():
            seats = [seat for seat in range(system.players) if mask >> seat & 1]
            match sides_among(system.sides, seats):
                case [side]:
                    wins[side] += games
                case _:
                    undecided += games
        drawn = sum(self.endings[i] for i, ending in enumerate(system.endings) if ending.draw)
        ties = drawn if system.team else undecided
        return Outcomes(
            wins=tuple(wins),
            ties=ties,
            losses=undecided - ties,
            stuck=self.statuses[Status.STUCK],
            faulty=self.statuses[Status.FAULT],
            unfinished=self.statuses[Status.CAPPED],
            endings={ending.name: self.endings[i] for i, ending in enumerate(system.endings)},
            mean_turns=mean(self.lengths),
            lengths={turns: n / self.games for turns, n in sorted(self.lengths.items())},
        )

    def figures(self, system: System, policy: str, cap: int) -> Figures:
        figures = self.outcomes(system).figures(self.share, system, policy)
        capped = self.statuses[Status.CAPPED]
        return replace(figures, cut_off=self.share(capped) if capped else None, max_moves=cap)

    def share(self, games: int) -> Figure:
        return share(games, self.games)


def _moments(values: NDArray[np.int64]) -> Moments:
    may_overflow = int(abs(values).max(initial=0)) ** 2 * len(values) >= 2**63
    numbers = values.astype(object) if may_overflow else values
    return Moments(len(values), int(numbers.sum()), int(numbers @ numbers))


def _histogram(values: NDArray[np.int64]) -> Counter[int]:

    counts = np.bincount(values)
    [seen] = counts.nonzero()
    return Counter(dict(zip(seen.tolist(), counts[seen].tolist(), strict=True)))
