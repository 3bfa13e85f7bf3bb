"""Circles that players can go round by choice."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from rulespec import State, System
from rulespec._core.system import Values
from verify._engines.graph.found import Found, edges_of
from verify._engines.graph.origins import Origin
from verify._engines.graph.searching import search
from verify._engines.graph.structure import on_a_circle
from verify._runtime.budget import Budget

_MOST_STATES = 20_000


def can_circle(graph: Found, system: System) -> bool:
    """Whether a whole state graph has a cycle with no chance move in it."""
    return bool(len(on_a_circle(graph, [not move.chance for move in system.moves])))


def find_circle(system: System, near: Iterable[State], budget: Budget) -> list[str] | None:
    """Players' moves that lead from some position near these back to that position."""
    chosen = replace(system, moves=tuple(move for move in system.moves if not move.chance))

    def around(states: list[Values]) -> Found:
        origin = Origin.at(chosen, states)
        return search(origin, (), budget, max_states=_MOST_STATES, keep_edges=True, quick=True)

    found = around([state._values for state in near])
    for first in on_a_circle(found, [True] * len(chosen.moves))[:1]:
        state = State(system, found.values(first))
        found = around([state._values])
        for source, target, move in edges_of(chosen, found):
            if target == 0:
                loop = [*found.path(source)[1], move]
                assert reduce(State.apply, loop, state) == state, "The engines disagree."
                return loop
    return None
