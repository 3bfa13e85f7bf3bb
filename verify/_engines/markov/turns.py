"""Finishing in the fewest expected turns: policy iteration in floats, finished in fractions.

A cycle may cost no turn, so a policy that goes round it for ever would look free. But a policy that
finishes for certain still does after a change to strictly better moves, and so only those are met.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from verify._engines.graph.arrays import Array, ranks, totals
from verify._runtime.budget import Budget
from . import rationals
from .floats import Matrix
from .graph import FINISHED, GOING, Graph

_MOST_FLOAT_ROUNDS = 200
_CLEARLY_BETTER = 1e-9  # of the turns left


@dataclass(frozen=True)
class FewestTurns:
    """The turns are exact, or infinite where no play is certain to finish."""

    left: Array  # by state
    by_move: Array  # the same before a move, by whether it ends a turn and the state it leads to
    best: Array  # by edge, whether it keeps them. Such edges may still go round in circles


def fewest_turns(graph: Graph, choosing: Array, budget: Budget) -> FewestTurns:
    # The states and edges that this adds come last, and are all chance's.
    whole = graph.with_whole_turns(trim=False)
    choosing = np.append(choosing, np.zeros(whole.size - graph.size, bool))
    safe, hopeless = _certain_to_finish(whole, choosing, budget)
    race = _Race(whole.only(safe), choosing)
    left = race.solve(budget)

    best = hopeless[whole.sources]
    best[safe] = ~choosing[race.graph.sources] | (race.regrets(left) == 0)
    left[hopeless] = math.inf
    ahead = _ahead(whole, left)
    by_move, edges = np.full((2, graph.size), math.inf, object), len(graph.targets)
    by_move[graph.ends_turn.astype(int), graph.targets] = ahead[:edges]
    return FewestTurns(left[: graph.size], by_move, best[:edges])


def _costs(graph: Graph) -> Array:
    """As `chain_of` counts: the turn in which the game ends is a turn too."""
    return np.where(graph.ends_turn | (graph.outcome != GOING)[graph.targets], 1, 0)


def _ahead(graph: Graph, left: Array) -> Array:
    """The turns left if each edge is taken."""
    turns: Array = left[graph.targets] + _costs(graph).astype(left.dtype)
    return turns


def _distances(graph: Graph, edges: Array) -> Array:
    """The fewest of these edges from each state to a finished game, or -1."""
    return ranks(graph.sources[edges], graph.targets[edges], graph.outcome < FINISHED)


def _certain_to_finish(graph: Graph, choosing: Array, budget: Budget) -> tuple[Array, Array]:
    """The edges after which the players can still make sure of it, and the states with none."""
    safe = np.ones(len(graph.targets), bool)
    while True:
        budget.keep_going("finding where the game can finish")
        lost = _distances(graph, safe) < 0
        needed = np.where(choosing, np.maximum(graph.degrees, 1), 1) * ~lost
        hopeless = ranks(graph.sources, graph.targets, needed) >= 0
        before, safe = safe, ~(hopeless[graph.sources] | hopeless[graph.targets])
        if np.array_equal(before, safe):
            return safe, hopeless


@dataclass(frozen=True, eq=False)
class _Race:
    """A graph in which every state with an edge can finish for certain."""

    graph: Graph
    choosing: Array

    def solve(self, budget: Budget) -> Array:
        played = self._first(self.nearer(np.ones(len(self.graph.targets), bool)))
        with np.errstate(all="ignore"):  # floats only propose: fractions check
            for _ in range(_MOST_FLOAT_ROUNDS):
                left = self._evaluate(played, budget, exact=False)
                better = self._improved(played, left, _CLEARLY_BETTER * (1 + left))
                if better is None or (_distances(self.graph, better)[self._playing] < 0).any():
                    break
                played = better
        while True:
            left = self._evaluate(played, budget, exact=True)
            better = self._improved(played, left, np.zeros(len(left), int))
            if better is None:
                return left
            played = better

    def regrets(self, left: Array) -> Array:
        ahead, least = _ahead(self.graph, left), left.copy()
        least[self._playing] = np.minimum.reduceat(ahead, self.graph.offsets[self._playing])
        regrets: Array = ahead - least[self.graph.sources]
        return regrets

    def nearer(self, edges: Array) -> Array:
        """Of these edges, chance's and those on a shortest way to the end. They never circle."""
        graph, distance = self.graph, _distances(self.graph, edges)
        is_nearer = distance[graph.targets] < distance[graph.sources]
        kept: Array = edges & (is_nearer | ~self.choosing[graph.sources])
        return kept

    @cached_property
    def _playing(self) -> Array:
        return np.flatnonzero(self.graph.degrees)

    def _first(self, edges: Array) -> Array:
        """Chance's edges, and each choosing state's first among these."""
        numbers = np.flatnonzero(edges)
        first = ~self.choosing[self.graph.sources]
        first[numbers[np.unique(self.graph.sources[numbers], return_index=True)[1]]] = True
        return first

    def _improved(self, played: Array, left: Array, margin: Array) -> Array | None:
        sources, regrets = self.graph.sources, self.regrets(left)
        switching = np.zeros(self.graph.size, bool)
        switching[sources[played & self.choosing[sources] & (regrets > margin[sources])]] = True
        if not switching.any():
            return None
        return np.where(switching[sources], self._first(regrets == 0), played)

    def _evaluate(self, played: Array, budget: Budget, *, exact: bool) -> Array:
        budget.keep_going("finding the fewest turns")
        graph = self.graph.only(played)
        edges = np.arange(len(graph.targets))
        weights = graph.weighted(np.ones_like(edges), edges)
        chances = rationals.rationals(weights) if exact else weights.astype(float)
        chances /= totals(graph.sources, chances, graph.size)[graph.sources]
        steps = Matrix(graph.size, graph.sources, graph.targets, chances)
        costs = totals(graph.sources, chances * _costs(graph).astype(chances.dtype), graph.size)
        if exact:
            return rationals.solve(steps, costs, budget)
        return steps.solve(costs, _CLEARLY_BETTER / 100, replace(budget, progress=None))
