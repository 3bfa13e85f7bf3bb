"""Circles that players can go round by choice."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from rulespec import State, System
from rulespec._core.nodes import FALSE, and_
from rulespec._core.system import Values, only_one
from verify._engines.graph.found import Found, edges_of
from verify._engines.graph.origins import Origin
from verify._engines.graph.searching import search
from verify._engines.graph.structure import on_a_circle
from verify._runtime.budget import Budget

_MOST_STATES = 20_000


def find_circle(system: System, near: Iterable[State], budget: Budget) -> list[str] | None:
    """Moves with no luck in them that lead from some position near these back to it."""
    is_step = only_one(move for move in system.moves if move.chance)
    moves = (
        replace(m, guard=and_(m.guard, is_step)) if m.chance else m
        for m in system.moves
        if not m.chance or is_step is not FALSE
    )
    chosen = replace(system, moves=tuple(moves))

    def around(states: list[Values]) -> Found:
        origin = Origin.at(chosen, states)
        return search(origin, (), budget, max_states=_MOST_STATES, keep_edges=True, quick=True)

    found = around([state._values for state in near])
    for first in on_a_circle(found)[:1]:
        state = State(system, found.values(first))
        found = around([state._values])
        for source, target, move in edges_of(chosen, found):
            if target == 0:
                loop = [*found.path(source)[1], move]
                assert reduce(State.apply, loop, state) == state, "The engines disagree."
                return loop
    return None
