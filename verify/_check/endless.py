"""Positions from which no end can be reached, and play that goes round in circles by choice."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from rulespec import FaultError, State, System, Trace
from rulespec._core.nodes import or_
from rulespec._core.system import Values
from verify._budget import Budget
from verify._exhaustion import Graph
from verify._hunting import Sample
from verify._native.explorer import Explorer
from verify._native.playouts import Status
from verify._slicing import sliced

_GAMES_PER_PROBE = 64
_SUSPECTS_PER_EFFORT = 250
_REPLAYED_MOVES_PER_EFFORT = 15_000
_STATES_PER_EFFORT = 16_000_000
_LOOP_SEARCH_STATES = 1500


@dataclass(frozen=True)
class Trap:
    trace: Trace  # up to the first position from which no end can be reached
    positions: int  # all that can be reached from there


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


class TrapFinder:
    """Finds a trap in a game too large to exhaust, knowing nothing of what traps look like.

    Playouts from a position show cheaply that it can finish. Only exploring everything that
    follows from it shows that it cannot, so that is kept for the earliest suspect.
    """

    def __init__(self, uniform: Sample, effort: int, budget: Budget) -> None:
        self._uniform, self._effort, self._budget = uniform, effort, budget
        self._system = uniform.system

    def find(self, samples: Sequence[Sample]) -> Trap | Literal["too large"] | None:
        """None means that every game that went on too long could still have finished."""
        suspect = self._earliest_suspect(samples)
        if suspect is None:
            return None
        sample, game, first = suspect
        play = sample.play(game, first)
        positions = self._hopeless(play.final._values)
        if isinstance(positions, int) and positions:
            return Trap(play, positions)
        if not positions:  # the playouts missed a way out, so the trap can only come later
            play = sample.play(game, sample.cap)
            states = self._states(play)
            positions = self._hopeless(states[-1])
            if isinstance(positions, int) and positions:
                return self._walk_back(play, states, first, positions)
        return "too large" if positions else None

    def _earliest_suspect(self, samples: Sequence[Sample]) -> tuple[Sample, int, int] | None:
        """A game that hit the move cap, and the first of its states from which no playout ends."""
        suspects = sorted(
            (rank, place, int(game))
            for place, sample in enumerate(samples)
            for rank, game in enumerate(np.flatnonzero(sample.batch.status == Status.CAPPED))
        )
        best: tuple[Sample, int, int] | None = None
        steps = self._effort * _REPLAYED_MOVES_PER_EFFORT
        for _, place, game in suspects[: self._effort * _SUSPECTS_PER_EFFORT]:
            if self._budget.expired or steps < 0 or (best and not best[2]):
                break
            sample = samples[place]
            # Once there is a best, only a game that is hopeless sooner is of interest.
            for length in [best[2] - 1] if best else [sample.cap // 16, sample.cap]:
                states = self._states(sample.play(game, length))
                steps -= length
                if not self._finishes(states[-1]):
                    first = bisect_left(states, True, key=lambda state: not self._finishes(state))
                    best = sample, game, first
                    break
        return best

    def _walk_back(self, play: Trace, states: list[Values], hopeful: int, positions: int) -> Trap:
        """Once a play is hopeless it stays so, so halve the stretch in which that begins."""
        hopeless = len(states) - 1
        while hopeless - hopeful > 1:
            middle = (hopeful + hopeless) // 2
            answer = self._hopeless(states[middle])
            if isinstance(answer, int) and answer:
                hopeless, positions = middle, answer
            else:
                hopeful = middle
        return Trap(Trace(self._system, play.moves[:hopeless], play.deal), positions)

    def _finishes(self, values: Values) -> bool:
        sample = self._uniform
        for first, games in ((0, 1), (1, _GAMES_PER_PROBE)):
            batch = sample.playouts.run(
                sample.seed, first, games, cap=sample.cap // 4, start=values
            )
            if (batch.status != Status.CAPPED).any():
                return True
        return False

    def _hopeless(self, values: Values) -> int | Literal["too large"]:
        """How many positions follow, if none of them ends the play; else 0."""
        self._budget.report(f"{self._system.name}: exploring a position that may never end")
        explorer, kept = self._explorer
        found = explorer.run(
            self._budget,
            starts=[tuple(values[place] for place in kept)],
            max_states=self._effort * _STATES_PER_EFFORT,
            stop="any",
        )
        return 0 if found.hits[0] is not None else found.states if found.complete else "too large"

    @cached_property
    def _explorer(self) -> tuple[Explorer, list[int]]:
        small = sliced(self._system)
        place = {node: i for i, node in enumerate(self._system.nodes)}
        return Explorer(small, [small.over]), [place[node] for node in small.nodes]

    @staticmethod
    def _states(play: Trace) -> list[Values]:
        return [state._values for state in play.states()]
