"""Circles that players can go round by choice."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from rulespec import State, System
from rulespec._core.nodes import FALSE, and_
from rulespec._core.system import only_one
from verify._engines.graph.arrays import Array
from verify._engines.graph.forcing import CHANCE, Contest
from verify._engines.graph.found import Found
from verify._engines.graph.origins import Origin
from verify._engines.graph.searching import search
from verify._results.witness import disagreement
from verify._runtime.budget import Budget

_MOST_STATES = 20_000


class Circle(NamedTuple):
    """Play can be kept from ending, whatever chance does. This is one way that it may go."""

    start: State
    approach: list[str]
    moves: list[str]  # which lead back to where the approach ends
    alone: int | None  # a side that can do it whatever the others do


def circles(found: Found, system: System, inside: Array | None = None) -> Iterator[Circle]:
    """The first of each side by itself, and then of all together. Play stays `inside`."""
    contest = Contest(found, system)
    going = contest.open if inside is None else contest.open & inside
    together = contest.kept(going, contest.chooser != CHANCE)
    sides = range(len(system.sides)) if len(system.sides) > 1 else ()
    for side in (*sides, None) if together.any() else ():
        kept = (
            together if side is None else contest.kept_by_sight(together, contest.chooser == side)
        )
        if kept.any():
            first = int(kept.argmax())
            start, path = found.path(first)
            approach, moves = contest.circle(first, kept)
            circle = Circle(State(system, found.values(start)), [*path, *approach], moves, side)
            state = reduce(State.apply, circle.approach, circle.start)
            if reduce(State.apply, moves, state) != state:
                raise disagreement(state)
            yield circle


def circles_near(system: System, near: Iterable[State], budget: Budget) -> Iterator[Circle]:
    """In a game too large to exhaust. Without luck a search goes deeper, so that comes first."""
    is_step = only_one(move for move in system.moves if move.chance)
    moves = tuple(
        replace(m, guard=and_(m.guard, is_step)) if m.chance else m
        for m in system.moves
        if not m.chance or is_step is not FALSE
    )
    starts = [state._values for state in near]
    luckless = [replace(system, moves=moves)] * any(move.chance for move in system.moves)
    for searched in (*luckless, system) if starts else ():
        origin = Origin.at(searched, starts)
        found = search(origin, (), budget, max_states=_MOST_STATES, keep_edges=True, quick=True)
        yield from circles(found, searched)
