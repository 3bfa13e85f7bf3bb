"""The whole graph, as networkx holds it, and its structure."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from rulespec import LimitError, State, System, Trace
from rulespec._base.files import StrPath
from rulespec._loading import GameRef
from verify._analyses.opening import game_and_opening, origin_of
from verify._engines.graph.found import Found, edges_of, graph_bytes
from verify._engines.graph.origins import Origin
from verify._engines.graph.searching import Engine, search
from verify._results.wording import the_limit
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import limited

if TYPE_CHECKING:
    import networkx as nx

MOST_STATES = 1_000_000

_ADVICE = (
    "Make the game smaller with --set, begin later with --from, or raise the limit. "
    "`explore` and `path` need far less memory."
)
_EDGES_BETWEEN_CHECKS = 2**15


@dataclass(frozen=True)
class Structure:
    """The shape of a whole state graph."""

    components: int
    """The strongly connected ones: within each, every position can be reached from every other."""
    largest_component: int
    dead_ends: int
    """Positions that no move leads out of, finished or not."""
    finished: int
    """Positions in which the game is over."""
    hopeless: int | None
    """Positions from which no play ends the game. None if the game has no ending."""


@limited
def state_graph(
    game: GameRef,
    *,
    start: Trace | StrPath | None = None,
    seed: int | None = None,
    engine: Engine = "auto",
    max_states: int = MOST_STATES,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> nx.MultiDiGraph[State]:
    """Every reachable :class:`~rulespec.State` as a node, and every move as an edge.

    An edge's key and its attribute `move` are the move's name. A node has its `depth`, and
    `graph.graph["starts"]` lists the first ones. Raises :class:`~rulespec.LimitError` rather than
    give part of a graph. `start` and `seed` are as for :func:`explore`.
    """
    import networkx as nx

    budget = Budget.of(time_limit, memory_limit, progress)
    origin = origin_of(*game_and_opening(game, start), seed)
    system, found = origin.system, whole_graph(origin, budget, engine, max_states)
    states = [State(system, found.values(number)) for number in range(found.states)]
    graph: nx.MultiDiGraph[State] = nx.MultiDiGraph()
    for state, depth in zip(states, depths(found), strict=True):
        graph.add_node(state, depth=depth)
    for source, target, move in watched_edges(system, found, budget):
        graph.add_edge(states[source], states[target], move, move=move)
    graph.graph.update(name=system.name, notes=system.notes, starts=states[: len(origin.deals)])
    return graph


def whole_graph(origin: Origin, budget: Budget, engine: str, max_states: int) -> Found:
    """A complete search, with its edges, that leaves room for a copy as Python objects."""
    half = replace(budget, memory=budget.memory // 2)
    found = search(origin, (), half, engine=engine, max_states=max_states, keep_edges=True)
    if not found.complete:
        raise LimitError(
            f"The graph of {origin.system.name} is past {the_limit(found.limit)}: "
            f"{found.states:,} positions were found, and there are more to visit. {_ADVICE}"
        )
    _check_room(origin.system, found, half)
    return found


def depths(found: Found) -> Iterator[int]:
    return (depth for depth, size in enumerate(found.layers) for _ in range(size))


def structure_of(system: System, found: Found, budget: Budget) -> Structure:
    from verify._engines.graph.structure import component_sizes, hopeless

    _check_room(system, found, replace(budget, memory=budget.memory // 2))
    budget.keep_going("finding the components")
    sizes, offsets = component_sizes(found), found.edges[0]
    dead_ends, finished = (offsets[1:] == offsets[:-1]).sum(), found.evaluate([system.over]).sum()
    lost = int(hopeless(found, system.over).sum()) if system.endings else None
    return Structure(len(sizes), int(sizes.max()), int(dead_ends), int(finished), lost)


def watched_edges(system: System, found: Found, budget: Budget) -> Iterator[tuple[int, int, str]]:
    """The edges, with progress and the time limit."""
    for number, edge in enumerate(edges_of(system, found)):
        if number % _EDGES_BETWEEN_CHECKS == 0:
            budget.keep_going(f"at {number:,} of {found.transitions:,} edges")
        yield edge


def _check_room(system: System, found: Found, budget: Budget) -> None:
    if graph_bytes(system, found.states, found.transitions) > budget.memory:
        raise LimitError(
            f"The graph of {system.name} is past the memory limit: it has {found.states:,} "
            f"positions and {found.transitions:,} moves. {_ADVICE}"
        )
