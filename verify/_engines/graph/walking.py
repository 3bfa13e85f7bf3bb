"""The networkx engine: breadth-first search in Python, which networkx then answers about."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import networkx as nx

from rulespec import System
from rulespec._core.evaluate import Program
from rulespec._core.nodes import Node
from rulespec._core.system import Values
from verify._runtime.budget import Budget, Limit
from .found import graph_bytes
from .stepping import stepper

_STATES_BETWEEN_CHECKS = 256


@dataclass(frozen=True, eq=False)
class Walk:
    """See `Found`. The graph's nodes are the states' numbers."""

    _system: System
    graph: nx.MultiDiGraph[int]
    _values: Sequence[Values]
    _starts: range
    transitions: int
    complete: bool
    limit: Limit | None
    hits: tuple[int | None, ...]

    @property
    def states(self) -> int:
        return len(self._values)

    @cached_property
    def layers(self) -> tuple[int, ...]:
        return tuple(map(len, nx.bfs_layers(self.graph, list(self._starts))))

    def values(self, index: int) -> Values:
        return self._values[index]

    def evaluate(self, nodes: Sequence[Node]) -> Any:
        import numpy as np

        return np.array(list(map(Program(nodes, self._system.nodes), self._values)), np.int64).T

    @cached_property
    def edges(self) -> Any:
        import numpy as np

        number = {move.name: i for i, move in enumerate(self._system.moves)}
        rows = sorted((a, number[str(move)], b) for a, b, move in self.graph.edges(keys=True))
        sources, moves, targets = np.array(rows, np.int64).reshape(-1, 3).T
        return np.searchsorted(sources, np.arange(self.states + 1)), targets, moves

    def path(self, index: int) -> tuple[int, list[str]]:
        moves = []
        while index not in self._starts:  # its first edge is the one that it was found by
            index, edges = next(iter(self.graph.pred[index].items()))
            moves.append(str(next(iter(edges))))
        return index, moves[::-1]


def walk(
    system: System,
    starts: Sequence[Values],
    watch: Sequence[Node],
    budget: Budget,
    *,
    max_states: int | None,
    stop: bool,
) -> Walk:
    step, names = stepper(system, watch), [move.name for move in system.moves]
    values = list(starts)
    numbers = {state: number for number, state in enumerate(values)}
    graph: nx.MultiDiGraph[int] = nx.MultiDiGraph()
    graph.add_nodes_from(range(len(values)))
    hits: list[int | None] = [None] * len(watch)
    transitions, expanded, limit = 0, 0, None
    for source, state in enumerate(values):
        if max_states is not None and len(values) > max_states:
            limit = Limit("states", max_states)
        elif source % _STATES_BETWEEN_CHECKS == 0:
            budget.report(f"{len(values):,} positions, {len(values) - source:,} to visit")
            if budget.expired:
                limit = Limit("time")
            elif graph_bytes(system, len(values), transitions) > budget.memory:
                limit = Limit("memory")
        if limit:
            break
        holding, successors = step(state)
        if any(holding):
            hits = [
                source if h is None and new else h for h, new in zip(hits, holding, strict=True)
            ]
            if stop:
                break
        for move, after in successors:
            target = numbers.setdefault(after, len(values))
            if target == len(values):
                values.append(after)
            graph.add_edge(source, target, names[move])
        transitions += len(successors)
        expanded += 1
    complete = expanded == len(values)
    return Walk(
        system, graph, values, range(len(starts)), transitions, complete, limit, tuple(hits)
    )
