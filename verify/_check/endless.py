"""In a graph of positions: those with no way to an end, and circles played by choice."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

import numpy as np

from rulespec import FaultError, State, System
from rulespec._core.nodes import or_
from verify._exhaustion import Graph

_LOOP_SEARCH_STATES = 1500


def first_hopeless(graph: Graph, system: System) -> int | None:
    """In a whole state graph, the first state from which play can neither end nor halt."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order

    offsets, targets, _ = graph.edges
    ends = np.flatnonzero(graph.evaluate([or_(system.over, system.stuck, system.any_fault)])[0])
    size = graph.states + 1  # the extra state leads back to every end
    forward = csr_array(
        (np.ones(len(targets), bool), targets, np.append(offsets, len(targets))), shape=(size, size)
    )
    to_extra = csr_array(
        (np.ones(len(ends), bool), (ends, np.full(len(ends), size - 1))), shape=(size, size)
    )
    hopeless = np.ones(size, bool)
    hopeless[
        breadth_first_order((forward + to_extra).T.tocsr(), size - 1, return_predecessors=False)
    ] = False
    return int(hopeless.argmax()) if hopeless.any() else None


def can_circle(graph: Graph, system: System) -> bool:
    """Whether a whole state graph has a cycle with no chance move in it."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    offsets, targets, moves = graph.edges
    chosen = ~np.array([move.chance for move in system.moves], bool)[moves]
    sources = np.repeat(np.arange(graph.states), np.diff(offsets))[chosen]
    edges = csr_array(
        (np.ones(len(sources), bool), (sources, targets[chosen])), shape=(graph.states,) * 2
    )
    components, _ = connected_components(edges, connection="strong")
    return bool(components < graph.states or edges.diagonal().any())


def find_circle(near: Iterable[State]) -> list[str] | None:
    """Players' moves that lead from some position near these back to that position."""
    import networkx as nx

    graph: nx.DiGraph[State] = nx.DiGraph()
    queue: list[State] = []
    with suppress(FaultError):
        queue.extend(near)
    seen = set(queue)
    for state in islice(queue, _LOOP_SEARCH_STATES):
        try:
            moves = () if state.chances else state.legal_moves
            graph.add_edges_from((state, state.apply(move), {"move": move}) for move in moves)
        except FaultError:
            continue
        fresh = [after for after in graph.succ.get(state, ()) if after not in seen]
        queue += fresh
        seen.update(fresh)
    for component in nx.strongly_connected_components(graph):
        first = next(state for state in queue if state in component) if len(component) > 1 else None
        if first:
            ways = nx.single_source_shortest_path(graph, first)
            loop = min((ways[s] for s in graph.pred[first] if s in ways), key=len)
            return [graph.edges[edge]["move"] for edge in nx.utils.pairwise(loop, cyclic=True)]
    return next(([graph.edges[s, s]["move"]] for s in nx.nodes_with_selfloops(graph)), None)
