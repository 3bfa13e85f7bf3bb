"""The networkx engine: breadth-first search in Python, which networkx then answers about."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import networkx as nx

from rulespec import System
from rulespec._core.nodes import Node
from rulespec._core.system import Values
from verify._budget import Budget
from verify._graph.sizes import graph_bytes
from verify._graph.stepping import stepper

_STATES_BETWEEN_CHECKS = 256


@dataclass(frozen=True, eq=False)
class Walk:
    """See `searching.Found`. The graph's nodes are the states' numbers."""

    graph: nx.MultiDiGraph[int]
    _values: Sequence[Values]
    _starts: range
    transitions: int
    complete: bool
    limit: str | None
    hits: tuple[int | None, ...]

    @property
    def states(self) -> int:
        return len(self._values)

    @cached_property
    def layers(self) -> tuple[int, ...]:
        return tuple(map(len, nx.bfs_layers(self.graph, list(self._starts))))

    def values(self, index: int) -> Values:
        return self._values[index]

    def path(self, index: int) -> tuple[int, list[str]]:
        back = self.graph.reverse(copy=False)
        way = [index]
        if index not in self._starts:
            nearer = {}
            for towards, state in nx.bfs_edges(back, index):
                nearer[state] = towards
                if state in self._starts:
                    way = [state]
                    break
            while way[-1] != index:
                way.append(nearer[way[-1]])
        return way[0], [str(next(iter(self.graph[a][b]))) for a, b in pairwise(way)]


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
            limit = f"the limit of {max_states:,} states"
        elif source % _STATES_BETWEEN_CHECKS == 0:
            budget.report(f"{len(values):,} states, {len(values) - source:,} to expand")
            if budget.expired:
                limit = "the time limit"
            elif graph_bytes(system, len(values), transitions) > budget.memory:
                limit = "the memory limit"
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
    return Walk(graph, values, range(len(starts)), transitions, complete, limit, tuple(hits))
