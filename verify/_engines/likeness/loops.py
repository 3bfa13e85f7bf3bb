"""Taking the loops out of each turn, so that a turn can be worked out from its end."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from verify._engines.graph.arrays import Array, components, ranks
from verify._runtime.budget import Budget
from .charts import Sort, Spot, whole

ENDLESS = Spot(Sort.END, -1, "endless")
"""Where chance leads if it can go on for ever within one turn."""


class Ways(NamedTuple):
    after: Sequence[Spot]
    weights: Sequence[int]


class Unlooped:
    """The spots of some charts, where each `forced` choice has only its first move."""

    def __init__(self, starts: Sequence[Spot], forced: Collection[Spot], budget: Budget) -> None:
        self._budget = budget
        self._changed = {spot: Ways(spot.after[:1], (1,)) for spot in forced}
        self.spots = [ENDLESS, *starts]
        self._numbers = {spot: number for number, spot in enumerate(self.spots)}
        for spot in self.spots:
            for target in spot.after:
                if target not in self._numbers:
                    self._numbers[target] = len(self.spots)
                    self.spots.append(target)
        self.circling: set[Spot] = set()
        """The choices from which a seat can come to a choice again and again, within one turn."""
        rank = self._ranks()
        if (rank < 0).any():
            self.circling = self._circling()
            for loop in self._loops():
                self._open(loop)
            rank = self._ranks()
        self.rank = dict(zip(self.spots, rank.tolist(), strict=True))
        """Higher for a spot than for those after it, unless it is a stop."""

    def ways(self, spot: Spot) -> Ways:
        return self._changed.get(spot) or Ways(spot.after, spot.weights)

    def is_choice(self, spot: Spot) -> bool:
        return spot.sort is Sort.CHOICE and spot not in self._changed

    def is_stop(self, spot: Spot) -> bool:
        """Every loop that is left passes one."""
        return spot.sort is Sort.TURN or spot in self.circling

    def _edges(self) -> tuple[Array, Array]:
        rows = [() if self.is_stop(spot) else self.ways(spot).after for spot in self.spots]
        sources = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        return sources, np.array([self._numbers[spot] for row in rows for spot in row], np.intp)

    def _ranks(self) -> Array:
        sources, targets = self._edges()
        return ranks(sources, targets, np.bincount(sources, minlength=len(self.spots)))

    def _loops(self) -> Iterable[list[Spot]]:
        sources, targets = self._edges()
        labels = components(sources, targets, len(self.spots))
        loops: dict[int, list[Spot]] = {}
        for number in np.unique(sources[labels[sources] == labels[targets]]).tolist():
            loops.setdefault(labels[number], []).append(self.spots[number])
        return loops.values()

    def _circling(self) -> set[Spot]:
        needed = np.ones(len(self.spots))
        needed[[self._numbers[s] for loop in self._loops() for s in loop if self.is_choice(s)]] = 0
        leading_there = np.flatnonzero(ranks(*self._edges(), needed) >= 0)
        return set(filter(self.is_choice, (self.spots[number] for number in leading_there)))

    def _open(self, loop: Sequence[Spot]) -> None:
        """Gaussian elimination: each spot of a loop of chance comes to lead only to later ones."""
        rows: dict[Spot, dict[Spot, Fraction]] = {spot: {} for spot in loop}
        users: dict[Spot, set[Spot]] = {spot: set() for spot in loop}

        def add(spot: Spot, target: Spot, chance: Fraction) -> None:
            rows[spot][target] = rows[spot].get(target, 0) + chance
            if target in users:
                users[target].add(spot)

        for spot in loop:
            after, weights = self.ways(spot)
            for target, weight in zip(after, weights, strict=True):
                add(spot, target, Fraction(weight, sum(weights)))
        for spot in reversed(loop):
            self._budget.keep_going(f"working out a loop of {len(loop):,} positions of chance")
            row = rows.pop(spot)
            leaving = 1 - row.pop(spot, 0)
            row = {target: p / leaving for target, p in row.items()} or {ENDLESS: Fraction(1)}
            for user in users.pop(spot) & rows.keys():
                share = rows[user].pop(spot)
                for target, chance in row.items():
                    add(user, target, share * chance)
            self._changed[spot] = Ways(list(row), whole(list(row.values())))
