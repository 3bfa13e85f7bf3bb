"""Strategy iteration on one group of components, whose exits already have values.

One side maximises the value and the other minimises it. Play that never leaves is worth 0, so a
side that is behind gains by staying for ever, though no single move looks better: see `_stall`.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from verify._engines.graph.arrays import Array, components, offsets_of, ranks
from verify._runtime.budget import Budget
from .floats import Matrix, epsilon, sparse_solver

_WARM_UP_SWEEPS = 40
_MOST_FLOAT_ROUNDS = 200
_CLOSE = 1e-8


@dataclass(frozen=True, eq=False)
class Arena:
    """Targets from `size` on are exits. `side` is 1, -1, or 0 where chance moves."""

    offsets: Array
    targets: Array
    weights: Array
    side: Array
    exits: Array  # their values: floats from -1 to 1, or exact fractions
    tolerance: float  # moves whose values differ by no more are equally good
    reward: int = 0  # for each move

    @property
    def size(self) -> int:
        return len(self.side)

    @property
    def exact(self) -> bool:
        return bool(self.exits.dtype == object)

    @cached_property
    def sources(self) -> Array:
        return np.repeat(np.arange(self.size), np.diff(self.offsets))

    @cached_property
    def signs(self) -> Array:
        return self.side[self.sources]

    @cached_property
    def chances(self) -> Array:
        weights = self.weights.astype(self.exits.dtype)
        if self.exact:
            from .rationals import rationals

            weights = rationals(weights)
        chances: Array = weights / np.add.reduceat(weights, self.offsets[:-1])[self.sources]
        return chances

    @cached_property
    def endless(self) -> Array:
        """The edges on which the game can go on for ever. Most games have none."""
        return self._loops(np.ones(len(self.targets), bool))

    def ahead(self, values: Array) -> Array:
        """The value at the end of each edge."""
        return np.concatenate([values, self.exits]).take(self.targets)

    def step(self, values: Array) -> Array:
        """The values after looking one move further."""
        ahead, firsts = self.ahead(values), self.offsets[:-1]
        mean = np.add.reduceat(ahead * self.chances, firsts)
        best = np.maximum.reduceat(ahead * self.signs, firsts) * self.side
        return np.where(self.side == 0, mean, best) + self.reward

    def regrets(self, values: Array) -> Array:
        """How much worse each edge is for its mover than the best one. For chance, 0."""
        gains = self.ahead(values) * self.signs
        regrets: Array = np.maximum.reduceat(gains, self.offsets[:-1])[self.sources] - gains
        return regrets

    def solve(self, budget: Budget) -> Array | None:
        """The values, or None if rounding keeps the strategies from settling."""
        rough = replace(self, exits=self.exits.astype(float))
        values = np.zeros(self.size)
        for _ in range(0 if self.reward else _WARM_UP_SWEEPS):
            values = rough.step(values)
        choice = self._first(rough.regrets(values) == 0)
        for _ in count() if self.exact else range(_MOST_FLOAT_ROUNDS):
            budget.keep_going("improving the strategies")
            values = self._evaluate(choice, budget)
            if not (self.exact or np.isfinite(values).all()):
                return None
            regrets = self.regrets(values)
            # The minimiser finds a best reply before the maximiser changes anything.
            if not any(self._improve(side, choice, values, regrets) for side in (-1, 1)):
                return values
        return None

    def _first(self, edges: Array) -> Array:
        """Each state's first among these edges."""
        numbers = np.where(edges, np.arange(len(edges)), len(edges))
        return np.minimum.reduceat(numbers, self.offsets[:-1])

    def _evaluate(self, choice: Array, budget: Budget) -> Array:
        played = self.signs == 0
        played[choice] = True
        sources, targets = self.sources[played], self.targets[played]
        chances = np.where(self.signs[played] == 0, self.chances[played], 1)
        inner = targets < self.size
        constants = np.full(self.size, self.reward, self.exits.dtype)
        leaving = chances[~inner] * self.exits[targets[~inner] - self.size]
        np.add.at(constants, sources[~inner], leaving)
        if not self.reward and self.endless.any():
            inner &= self._forced_out(played, np.ones(self.size))[sources]
        matrix = Matrix(self.size, sources[inner], targets[inner], chances[inner])
        if self.exact:
            from . import rationals

            return rationals.solve(matrix, constants, budget)
        solver = sparse_solver(matrix, budget)
        values = solver(constants)
        return values + solver(constants + matrix.times(values) - values)

    def _forced_out(self, edges: Array, needed: Array) -> Array:
        """The states with `needed` of these edges leading to an exit or to other such states."""
        targets = np.minimum(self.targets[edges], self.size)
        return ranks(self.sources[edges], targets, np.append(needed, 0))[:-1] >= 0

    def _improve(self, side: int, choice: Array, values: Array, regrets: Array) -> bool:
        mine = self.side == side
        switching = mine & (regrets[choice] > self.tolerance)
        if switching.any():
            choice[switching] = self._first(regrets == 0)[switching]
            return True
        behind = values * side < -self.tolerance
        if not ((mine & behind).any() and self.endless.any()):
            return False
        open_ = regrets <= self.tolerance
        if side == -1:  # against the maximiser's present strategy only
            open_ &= self.signs != 1
            open_[choice] = True
        return self._stall(mine, behind, open_, choice)

    def _stall(self, mine: Array, behind: Array, open_: Array, choice: Array) -> bool:
        """Stay for ever among the states that are `behind`, where the `open_` edges allow it."""
        options = np.bincount(self.sources[open_], minlength=self.size)
        staying = ~self._forced_out(open_, np.where(mine, options, 1) * behind)
        into = np.append(staying, False)[np.minimum(self.targets, self.size)]
        choice[mine & staying] = self._first(open_ & into)[mine & staying]
        return bool((mine & staying).any())

    def step_error(self, values: Array) -> float:
        """How far one move, as good as the best, can be from keeping these float values."""
        regrets = self.regrets(values)
        rounding = (2 * np.diff(self.offsets).max() + 4) * epsilon(values)
        slip = regrets[regrets <= self.tolerance].max()
        return float(abs(self.step(values) - values).max() + slip + rounding)

    def error(self, values: Array, budget: Budget) -> float:
        """A bound on the error of settled values, and on the loss from playing by them.

        Each move may add `step_error`, so this bounds how many moves close to the best can be
        made. Where they can go on for ever the values are level, and those moves add nothing.
        """
        close = self.regrets(values) <= _CLOSE
        loops = self._loops(close & self.endless) if self.endless.any() else self.endless
        group = components(self.sources[loops], self.targets[loops], self.size)
        level = np.zeros(group.max() + 1)
        level[group] = values
        uneven = float(abs(level[group] - values).max())
        moves = self._most_moves(close & ~loops, group, loops, budget)
        error = (self.step_error(values) + 2 * uneven) * moves + uneven + self.tolerance
        return error if 4 * uneven <= self.tolerance and 2 * error < _CLOSE else math.inf

    def _loops(self, edges: Array) -> Array:
        """Those of the edges on which the players together can keep the game for ever."""
        edges = edges.copy()
        while True:
            options = np.bincount(self.sources[edges], minlength=self.size)
            spare = np.where(self.side == 0, options == np.diff(self.offsets), options)
            inside = np.append(~self._forced_out(edges, spare), False)
            edges &= inside[self.sources] & inside[np.minimum(self.targets, self.size)]
            if not edges.any():
                break
            sources, targets = self.sources[edges], self.targets[edges]
            labels = components(sources, targets, self.size)
            crossing = labels[sources] != labels[targets]
            if not crossing.any():
                break
            edges[np.flatnonzero(edges)[crossing]] = False
        return edges

    def _most_moves(self, edges: Array, group: Array, loops: Array, budget: Budget) -> float:
        """At least the expected number of these edges taken, with each group as one state."""
        size = int(group.max()) + 1
        chooses = np.zeros(size, int)
        chooses[group[self.side != 0]] = chooses[group[self.sources[loops]]] = 1
        quitting = np.flatnonzero(chooses)  # so that even a group with no way out has an edge
        sources = np.append(group[self.sources[edges]], quitting)
        targets = np.append(group, size)[np.minimum(self.targets[edges], self.size)]
        parts: list[Any] = [
            np.append(targets, np.full_like(quitting, size)),
            np.append(self.weights[edges], np.ones_like(quitting)),
        ]
        targets, weights = (part[np.argsort(sources, kind="stable")] for part in parts)
        delay = Arena(offsets_of(sources, size), targets, weights, chooses, np.zeros(1), 0.25, 1)
        moves = delay.solve(budget)
        if moves is None or not (delay.step(moves) - moves).max() < 0.4:
            return math.inf
        return 2 * float(abs(moves).max())
