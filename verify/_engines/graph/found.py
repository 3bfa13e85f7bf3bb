"""A state graph, or as much of one as a search found, and how large it may get."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import TYPE_CHECKING, Protocol

from rulespec import System
from rulespec._core.nodes import Node
from rulespec._core.system import Values
from verify._runtime.budget import Limit

if TYPE_CHECKING:
    from .arrays import Array


# Measured on CPython's dictionaries inside a networkx MultiDiGraph, and rounded up.
_BYTES_A_STATE = 1000
_BYTES_AN_EDGE = 450


class Found(Protocol):
    """What either engine found. States are numbered in the order found, the starts first."""

    @property
    def states(self) -> int: ...
    @property
    def transitions(self) -> int: ...
    @property
    def layers(self) -> tuple[int, ...]: ...
    @property
    def complete(self) -> bool: ...
    @property
    def limit(self) -> Limit | None: ...
    @property
    def hits(self) -> tuple[int | None, ...]: ...
    @property
    def edges(self) -> tuple[Array, Array, Array]:
        """Offsets, targets and moves. State `i` has those at `offsets[i]:offsets[i + 1]`."""

    def values(self, index: int) -> Values: ...
    def path(self, index: int) -> tuple[int, list[str]]: ...
    def evaluate(self, nodes: Sequence[Node]) -> Array: ...


def edges_of(system: System, found: Found) -> Iterator[tuple[int, int, str]]:
    """Each edge's source, target and move, in the order of the sources and then of the moves."""
    names = [move.name for move in system.moves]
    offsets, targets, moves = (column.data for column in found.edges)
    for source in range(found.states):
        for edge in range(offsets[source], offsets[source + 1]):
            yield source, targets[edge], names[moves[edge]]


def graph_bytes(system: System, states: int, transitions: int) -> int:
    return states * (_BYTES_A_STATE + 8 * len(system.variables)) + transitions * _BYTES_AN_EDGE


def most_states(system: System) -> int:
    """How many states the variables' ranges allow. Far fewer may be reachable."""
    return prod(node.high - node.low + 1 for node in system.nodes)
