"""Probabilistic bisimulation, one more turn at a time.

A spot's *future* at depth `n` is a number for all that can follow it, if play is cut off at the
stop after the next `n`. Spots have the same number just if they have the same future.
"""

import sys
from bisect import bisect_right
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import count, repeat
from math import gcd, lcm
from operator import itemgetter

from rulespec._core.system import Move
from verify._runtime.budget import Budget
from .charts import Sort, Spot
from .loops import Unlooped

NEVER = sys.maxsize

_SPOTS_BETWEEN_CHECKS = 4096


def futures_of(
    starts: Sequence[Spot], budget: Budget, labels: Mapping[Move, int] | None = None
) -> "Futures":
    """With `labels`, choices are alike only if moves with the same label lead to the like.

    A circling choice is seen to be none only afterwards, and then all is done again.
    """
    forced: set[Spot] = set()
    while True:
        futures = Futures(Unlooped(starts, forced, budget), labels or {}, budget)
        idle = {spot for spot in futures.graph.circling if len(futures.options(spot)) == 1}
        if not idle:
            return futures
        forced |= idle


class Futures:
    def __init__(self, graph: Unlooped, labels: Mapping[Move, int], budget: Budget) -> None:
        self.graph, self.labels, self._budget = graph, labels, budget
        self.depth = 0
        """That at which no more spots come apart."""
        self._fresh = count()
        self._numbers: dict[Hashable, int] = {}
        self._mixtures: dict[int, tuple[Mapping[int, int], int]] = {}  # weights, and their sum
        self._now: dict[Spot, int] = {}
        self._history: dict[Spot, list[tuple[int, int]]] = {spot: [] for spot in graph.spots}
        self._before: dict[Spot, list[Spot]] = {spot: [] for spot in graph.spots}
        self._classes: dict[int, set[Spot]] = {}  # of the stops

        stops = set(filter(graph.is_stop, graph.spots))
        for spot in graph.spots:
            for target in graph.ways(spot).after:
                self._before[target].append(spot)
        for stop in stops:
            self._note(stop, self._number((stop.sort, stop.label)))
            self._classes.setdefault(self._now[stop], set()).add(stop)
        self._work_out([spot for spot in graph.spots if spot not in stops])
        while moving := self._splits(stops):
            self.depth += 1
            for part in moving:
                self._move(part)
            inner, stops = self._touched_by([stop for part in moving for stop in part])
            self._work_out(inner)

    def of(self, spot: Spot, depth: int | None = None) -> int:
        """By default, with play never cut off. Below depth 0 all spots are alike."""
        if depth is None:
            return self._now[spot]
        history = self._history[spot]
        return history[bisect_right(history, depth, key=itemgetter(0)) - 1][1] if depth >= 0 else -1

    def options(self, spot: Spot, depth: int | None = None) -> frozenset[int]:
        return frozenset(self.of(target, depth) for target in spot.after)

    def offers(self, spot: Spot) -> frozenset[tuple[int | None, int]]:
        """The future of each way on, with its move's label if it has one."""
        labels = map(self.labels.get, spot.moves) if spot.moves else repeat(None)
        return frozenset(zip(labels, map(self._now.__getitem__, spot.after), strict=False))

    def is_passed(self, spot: Spot, depth: int | None = None) -> bool:
        """Whether play goes on from here with nothing to decide, in the same turn."""
        if self.graph.is_stop(spot) or spot.sort is Sort.END:
            return False
        return not self.graph.is_choice(spot) or len(self.options(spot, depth)) == 1

    def real_choices(self) -> list[Spot]:
        return [s for s in self.graph.spots if s.sort is Sort.CHOICE and not self.is_passed(s)]

    def chances(self, spot: Spot, depth: int | None = None) -> dict[int, Fraction]:
        """Of the future of the next spot that is not passed."""
        weights, total = self._weights(self.of(spot, depth))
        return {future: Fraction(weight, total) for future, weight in weights.items()}

    def parting(self, a: Spot, b: Spot) -> int:
        """The least depth at which their futures differ, or `NEVER`."""
        depths = sorted({depth for spot in (a, b) for depth, _ in self._history[spot]})
        return next((depth for depth in depths if self.of(a, depth) != self.of(b, depth)), NEVER)

    def _splits(self, stops: Iterable[Spot]) -> list[Collection[Spot]]:
        """The parts that leave their classes, now that what follows these stops has changed.

        The largest part of a class keeps its number, so no stop moves more than log n times.
        """
        changed: dict[int, dict[Hashable, list[Spot]]] = {}
        for stop in stops:
            changed.setdefault(self._now[stop], {}).setdefault(self.offers(stop), []).append(stop)
        moving: list[Collection[Spot]] = []
        for number, groups in changed.items():
            members, parts = self._classes[number], sorted(groups.values(), key=len)
            if len(members) - sum(map(len, parts)) < len(parts[-1]):
                unchanged = members.difference(*parts)
                moving += filter(None, [*parts[:-1], unchanged])
            else:
                moving += parts
        return moving

    def _move(self, part: Collection[Spot]) -> None:
        number = next(self._fresh)
        self._classes[number] = set(part)
        for stop in part:
            self._classes[self._now[stop]].remove(stop)
            self._note(stop, number)

    def _touched_by(self, moved: list[Spot]) -> tuple[set[Spot], set[Spot]]:
        """The spots that lead to these with no stop between, and the stops before those."""
        inner: set[Spot] = set()
        stops: set[Spot] = set()
        for spot in moved:
            for earlier in self._before[spot]:
                if self.graph.is_stop(earlier):
                    stops.add(earlier)
                elif earlier not in inner:
                    inner.add(earlier)
                    moved.append(earlier)
        return inner, stops

    def _work_out(self, spots: Iterable[Spot]) -> None:
        for done, spot in enumerate(sorted(spots, key=self.graph.rank.__getitem__)):
            if done % _SPOTS_BETWEEN_CHECKS == 0:
                self._budget.keep_going(f"comparing the games up to turn {self.depth + 1:,}")
            after, weights = self.graph.ways(spot)
            futures = [self._now[target] for target in after]
            if len(set(futures)) == 1:
                self._note(spot, futures[0])
            elif spot.sort is Sort.END or self.graph.is_choice(spot):
                self._note(spot, self._number((spot.sort, spot.label, self.offers(spot))))
            else:
                self._note(spot, self._mixed(futures, weights))

    def _mixed(self, futures: Sequence[int], weights: Sequence[int]) -> int:
        parts = list(map(self._weights, futures))
        scale = lcm(*(total for _, total in parts))
        mixture: dict[int, int] = {}
        for (part, total), weight in zip(parts, weights, strict=True):
            factor = weight * scale // total
            for future, share in part.items():
                mixture[future] = mixture.get(future, 0) + factor * share
        common = gcd(*mixture.values())
        mixture = {future: share // common for future, share in sorted(mixture.items())}
        number = self._number((*mixture, *mixture.values()))
        self._mixtures.setdefault(number, (mixture, sum(mixture.values())))
        return number

    def _weights(self, future: int) -> tuple[Mapping[int, int], int]:
        return self._mixtures.get(future) or ({future: 1}, 1)

    def _number(self, meaning: Hashable) -> int:
        if meaning not in self._numbers:
            self._numbers[meaning] = next(self._fresh)
        return self._numbers[meaning]

    def _note(self, spot: Spot, future: int) -> None:
        self._now[spot] = future
        self._history[spot].append((self.depth, future))
