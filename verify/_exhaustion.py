"""As much of a state graph as is wanted, from either engine, in the native engine's terms."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from rulespec import System, Trace
from rulespec._core.deals import decode
from rulespec._core.evaluate import Program
from rulespec._core.nodes import Node
from verify._budget import Budget
from verify._graph.searching import edges_of, origin_of, search


class Graph(Protocol):
    """See `verify._native.exploration.Exploration`."""

    @property
    def states(self) -> int: ...
    @property
    def complete(self) -> bool: ...
    @property
    def limit(self) -> str | None: ...
    @property
    def hits(self) -> tuple[int | None, ...]: ...
    @property
    def edges(self) -> Sequence[NDArray[Any]]: ...
    def evaluate(self, nodes: Sequence[Node]) -> NDArray[np.int64]: ...
    def trace(self, index: int) -> Trace: ...


class Walked:
    """What the networkx engine found."""

    def __init__(self, system: System, watch: Sequence[Node], budget: Budget) -> None:
        self._origin = origin_of(system, None, None)
        self._found = found = search(
            self._origin, watch, budget, engine="networkx", max_states=None
        )
        self.states, self.complete, self.limit, self.hits = (
            found.states,
            found.complete,
            found.limit,
            found.hits,
        )

    @cached_property
    def edges(self) -> Sequence[NDArray[Any]]:
        system = self._origin.system
        number = {move.name: i for i, move in enumerate(system.moves)}
        rows = [
            (source, target, number[move]) for source, target, move in edges_of(system, self._found)
        ]
        sources, targets, moves = np.array(rows, np.int64).reshape(-1, 3).T
        return np.searchsorted(sources, np.arange(self.states + 1)), targets, moves

    def evaluate(self, nodes: Sequence[Node]) -> NDArray[np.int64]:
        program = Program(nodes, self._origin.system.nodes)
        return np.array([program(self._found.values(i)) for i in range(self.states)], np.int64).T

    def trace(self, index: int) -> Trace:
        start, moves = self._found.path(index)
        system, deals = self._origin.system, self._origin.deals
        return Trace(system, moves, decode(system, deals[self._found.values(start)]))
