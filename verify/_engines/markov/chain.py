"""A graph as a much smaller Markov chain, whose steps are mostly whole turns."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from verify._engines.graph.arrays import Array, distinct, ranks, run_starts, spans, totals
from verify._runtime.budget import Budget
from .floats import Matrix, epsilon
from .graph import ENDLESS, GOING, Graph


@dataclass(frozen=True)
class Chain:
    """Its first nodes are the graph's outcomes. From any other, play reaches one for certain."""

    steps: Matrix  # from column to row
    counts_turn: Array  # for each step
    start: Array
    outcomes: int
    possible: list[int]  # the outcomes that a start or a step leads to

    def rounded(self) -> "Chain":
        """The chain in ordinary floats."""
        if self.start.dtype == float:
            return self
        entries = self.steps.entries.astype(float)
        steps = replace(self.steps, entries=entries, slack=self.steps.slack + epsilon(entries))
        return replace(self, steps=steps, start=self.start.astype(float))


def chain_of(graph: Graph, kind: Any, budget: Budget) -> Chain:
    """`kind` is a type of float, or `object` for exact fractions."""
    counts_turn = graph.ends_turn | (graph.outcome != GOING)[graph.targets]
    kept = graph.outcome != GOING
    kept[graph.targets[counts_turn]] = True
    kept[list(graph.starts)] = True
    owner, share, roundings = _regions(graph, kept, kind, budget)

    playing = np.flatnonzero(kept & (graph.outcome == GOING))
    size = graph.outcomes + len(playing)
    node = graph.outcome.astype(np.intp)
    node[playing] = np.arange(graph.outcomes, size)

    edges = np.flatnonzero(kept[graph.targets])
    sources = graph.sources[edges]
    keys = (node[owner][sources] * size + node[graph.targets[edges]]) * 2 + counts_turn[edges]
    order = np.argsort(keys, kind="stable")
    keys, chances = keys[order], graph.weighted(share[sources], edges)[order]
    firsts = run_starts(keys)
    roundings += int(np.diff(firsts, append=len(keys)).max(initial=0))
    keys, chances = keys[firsts], np.add.reduceat(chances, firsts)
    columns, rows = np.divmod(keys >> 1, size)

    # Nodes that can reach no outcome become one: never finishing.
    alive = ranks(columns, rows, np.arange(size) >= graph.outcomes) >= 0
    renamed = np.where(alive, np.cumsum(alive) - 1, ENDLESS)
    start: dict[int, Fraction] = {}
    for place, chance in zip(
        renamed[node[list(graph.starts)]].tolist(), graph.starts.values(), strict=True
    ):
        start[place] = start.get(place, 0) + chance
    size, live = int(alive.sum()), alive[columns]
    slack = 0.0 if kind is object else roundings * epsilon(chances)
    steps = Matrix(size, renamed[rows[live]], renamed[columns[live]], chances[live], slack)
    entered = np.bincount(np.append(steps.rows, list(start)), minlength=size)
    return Chain(
        steps,
        keys[live] & 1 == 1,
        totals(np.array(list(start)), _numbers(list(start.values()), kind), size),
        graph.outcomes,
        np.flatnonzero(entered[: graph.outcomes]).tolist(),
    )


def _regions(graph: Graph, kept: Array, kind: Any, budget: Budget) -> tuple[Array, Array, int]:
    """Fold each state into the one kept state that all plays to it come through, or keep it too.

    Gives each state's owner, its chance from there for each unit of its moves' weight, and the most
    roundings in such a chance. Nothing is subtracted, so each rounding costs a relative error only.
    """
    size, targets = len(kept), graph.targets
    one = _numbers([Fraction(1)], kind)[0]
    weight = np.maximum(graph.total_weights, 1).astype(kind)
    waiting = np.bincount(targets, minlength=size)
    waiting[kept] = 0
    roundings_a_round = 4 + int(waiting.max())
    owner = np.where(kept, np.arange(size), -1)
    share = np.zeros(size, kind)
    share[kept] = one
    mixed = np.zeros(size, bool)
    frontier, rounds = np.flatnonzero(kept), 1
    while len(frontier):
        budget.keep_going("joining moves into turns")
        share[frontier] /= weight[frontier]
        edges, counts = spans(graph.offsets, frontier)
        reached = targets[edges]
        inner = np.flatnonzero(~kept[reached])
        edges, reached, sources = edges[inner], reached[inner], np.repeat(frontier, counts)[inner]
        np.add.at(share, reached, graph.weighted(share[sources], edges))
        earlier, latest = owner[reached], owner[sources]
        owner[reached] = latest
        mixed[reached[(owner[reached] != latest) | ((earlier != latest) & (earlier >= 0))]] = True
        np.subtract.at(waiting, reached, 1)
        frontier, rounds = distinct(reached[waiting[reached] == 0]), rounds + 1
        joins = frontier[mixed[frontier]]
        kept[joins], owner[joins], share[joins] = True, joins, one
    cyclic = np.flatnonzero((waiting > 0) | (owner < 0))
    kept[cyclic], owner[cyclic], share[cyclic] = True, cyclic, one / weight[cyclic]
    return owner, share, rounds * roundings_a_round


def _numbers(fractions: list[Fraction], kind: Any) -> Array:
    if kind is object:
        from gmpy2 import mpq

        return np.array([mpq(number) for number in fractions], object)
    # In two parts, so that a float wider than Python's gets all its digits.
    heads = [float(number) for number in fractions]
    tails = [float(number - Fraction(head)) for number, head in zip(fractions, heads, strict=True)]
    numbers: Array = np.array(heads, kind) + np.array(tails, kind)
    return numbers
