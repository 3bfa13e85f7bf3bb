"""A game's positions and moves as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from rulespec import LimitError, System
from rulespec._core.nodes import FALSE, Node, add, and_, const, ite, mul
from verify._engines.graph.arrays import Array, offsets_of, ranks, spans, totals
from verify._engines.graph.origins import Origin
from verify._engines.graph.searching import search
from verify._results.wording import the_limit
from verify._runtime.budget import Budget, Limit
from verify._transforms.slicing import sliced
from verify._transforms.unfolding import noise_as_moves

# A position's outcome. Those from FINISHED on belong to the endings: each has one for each
# side's sole win, then one for no such win.
GOING, FAULTY, STUCK, ENDLESS, FINISHED = range(-1, 4)

_BYTES_A_STATE = 100
_BYTES_AN_EDGE = 70


@dataclass(frozen=True, eq=False)
class Graph:
    """State `i` has the edges `offsets[i]:offsets[i + 1]`. One with an outcome has none.

    The last state is no position: faulty moves lead there.
    """

    offsets: Array
    targets: Array
    weights: Array | None  # None if all are 1
    ends_turn: Array
    starts: Mapping[int, Fraction]
    outcome: Array
    outcomes: int
    answers: Mapping[Node, Array]  # the value of each expression asked for, by state
    settling: Array | None = None  # by state, unless none is

    @property
    def size(self) -> int:
        return len(self.outcome)

    @cached_property
    def degrees(self) -> Array:
        return np.diff(self.offsets)

    @cached_property
    def sources(self) -> Array:
        return np.repeat(np.arange(self.size, dtype=np.int32), self.degrees)

    @cached_property
    def total_weights(self) -> Array:
        if self.weights is None:
            return self.degrees
        may_overflow = int(self.weights.max(initial=0)) * int(self.degrees.max()) >= 2**63
        return totals(self.sources, self.weights.astype(object if may_overflow else int), self.size)

    def weighted(self, amounts: Array, edges: Array) -> Array:
        return amounts if self.weights is None else amounts * self.weights[edges]

    def only(self, kept: Array) -> "Graph":
        return replace(
            self,
            offsets=offsets_of(self.sources[kept], self.size),
            targets=self.targets[kept],
            weights=None if self.weights is None else self.weights[kept],
            ends_turn=self.ends_turn[kept],
        )

    def trimmed(self) -> "Graph":
        """Without the moves of states that play no longer reaches."""
        later = np.ones(self.size, bool)
        later[list(self.starts)] = False
        reached = ranks(self.targets, self.sources, later) >= 0
        outcome = np.where(reached, self.outcome, STUCK)
        return replace(self.only(reached[self.sources]), outcome=outcome)

    def until(self, condition: Node) -> "Graph":
        """The game that finishes when the condition is met, and is stuck wherever else it stops."""
        met = self.answers[condition] != 0
        outcome = np.where(met, FINISHED, np.where(self.outcome == GOING, GOING, STUCK))
        stopped = replace(self.only(~met[self.sources]), outcome=outcome, outcomes=FINISHED + 1)
        return stopped.trimmed()

    def with_whole_turns(self, *, trim: bool = True) -> "Graph":
        """A turn that ends in a settling state goes on, through copies, until all has settled."""
        if (
            self.settling is None
            or not (late := self.ends_turn & self.settling[self.targets]).any()
        ):
            return self
        copied = np.flatnonzero(self.settling)
        copy_of = np.arange(self.size)
        copy_of[copied] = self.size + np.arange(len(copied))
        edges, counts = spans(self.offsets, copied)
        onward = self.targets[edges]
        whole = Graph(
            np.append(self.offsets, self.offsets[-1] + np.cumsum(counts)),
            np.append(np.where(late, copy_of[self.targets], self.targets), copy_of[onward]),
            None if self.weights is None else np.append(self.weights, self.weights[edges]),
            np.append(self.ends_turn & ~late, ~self.settling[onward]),
            self.starts,
            np.append(self.outcome, self.outcome[copied]),
            self.outcomes,
            {},
        )
        return whole.trimmed() if trim else whole


def needed(system: System, questions: Sequence[Node]) -> System:
    """With only the variables that bear on the outcome, the turns or the questions."""
    return sliced(system, [_outcome(system), *system.turn_counting, *questions])


def explore(
    system: System, questions: Sequence[Node], budget: Budget, max_states: int | None = None
) -> Graph:
    outcome = _outcome(system)
    system = noise_as_moves(needed(system, questions))
    room = budget.memory // (_BYTES_A_STATE + 2 * _BYTES_AN_EDGE)  # solving takes more than finding
    most = room if max_states is None else min(room, max_states)
    origin = Origin.set_up(system)
    found = search(origin, (), budget, max_states=most, keep_edges=True, quick=True)
    if not found.complete:
        limit = the_limit(Limit("memory") if found.states >= room else found.limit)
        raise LimitError(f"The search stopped at {limit}, after {found.states:,} positions.")

    weights, turns = [m.weight for m in system.moves], [m.ends_turn for m in system.moves]
    risky = [move for move in system.moves if move.faulty is not FALSE]
    lost = add(*(mul(and_(move.guard, move.faulty), move.weight) for move in risky))
    settling = [] if system.settling is FALSE else [system.settling]
    varying = [node for node in (*weights, *turns, lost) if node.op != "const"]
    asked = list(dict.fromkeys([outcome, *questions, *varying, *settling]))
    size = found.states * (_BYTES_A_STATE + 16 * len(asked)) + found.transitions * _BYTES_AN_EDGE
    budget.afford(size, f"making room for {found.states:,} positions")
    budget.keep_going(f"reading {found.states:,} positions")
    answers = dict(zip(asked, found.evaluate(asked), strict=True))

    offsets, targets, moves = found.edges
    targets = targets.astype(np.intp)
    ends_turn = _by_edge(turns, answers, offsets, moves, bool)
    losses = np.flatnonzero(answers[lost]) if lost in answers else np.zeros(0, np.intp)
    if lost.op == "const" and lost.low:
        losses = np.arange(found.states)
    weight = None
    if len(losses) or any(node is not const(1) for node in weights):
        if max(node.high for node in weights) >= 2**63:
            raise LimitError("A weight of this game may take more than 64 bits.")
        weight = _by_edge(weights, answers, offsets, moves, np.int64)
    if weight is not None and len(losses):
        places = offsets[losses + 1]
        targets = np.insert(targets, places, found.states)
        ends_turn = np.insert(ends_turn, places, 0)
        weight = np.insert(weight, places, answers[lost][losses] if lost in answers else lost.low)
        offsets = offsets + offsets_of(losses, found.states)
    outcomes = np.append(answers[outcome], FAULTY).astype(np.int32)
    offsets = np.append(offsets, offsets[-1])
    outcomes[(outcomes == GOING) & (offsets[1:] == offsets[:-1])] = STUCK
    return Graph(
        offsets, targets, weight, ends_turn, origin.chances, outcomes,
        FINISHED + len(system.endings) * (len(system.sides) + 1),
        {node: np.append(answers[node], 0) for node in questions},
        np.append(answers[system.settling] != 0, False) if settling else None,
    )  # fmt: skip


def _outcome(system: System) -> Node:
    outcome, count = const(GOING), len(system.sides)
    for number, ending in enumerate(system.endings):
        first = FINISHED + number * (count + 1)
        result = const(first + count)
        for side, won in enumerate(ending.won_by(system.sides)):
            result = ite(won, const(first + side), result)
        outcome = ite(ending.condition, result, outcome)
    return ite(system.faulty, const(FAULTY), outcome)


def _by_edge(
    by_move: Sequence[Node], answers: Mapping[Node, Array], offsets: Array, moves: Array, kind: type
) -> Array:
    values: Array = np.array([node.low for node in by_move], kind).take(moves)
    for node in dict.fromkeys(node for node in by_move if node.op != "const"):
        edges = np.flatnonzero(np.array([other is node for other in by_move]).take(moves))
        values[edges] = answers[node][np.searchsorted(offsets, edges, side="right") - 1]
    return values
