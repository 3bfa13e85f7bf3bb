"""Guided search for the goals that blind play misses, and for numbers as far out as they go."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from rulespec import FaultError, System, Trace
from rulespec._core import nodes
from rulespec._core.nodes import Node, add, and_, const, ite, le, lt, mul, not_, sub
from verify._engines.native.playouts import Playouts
from verify._engines.native.status import Status
from verify._interop.ports import goals
from verify._interop.ports.coverage import Reach
from verify._runtime.budget import Budget
from verify._search.sampling.guiding import WORK_PER_EFFORT, Guide
from .cases import NAMED, Goal
from .covering import AFTERMATH, TAIL

# Of the work that guided search would give to one goal.
_FOR_NAMED_GOALS = 1.0
_FOR_FINE_GOALS = 0.5
_FOR_EXTREMES = 0.5

_LEAST_WORK = 1000  # which is one try
_PEAKS_AT_LEAST = 6
_MOVES_FORESEEN = 32
_ENDINGS_TRIED = 256
_EVEN_DIGITS = 22  # beyond so many, a number gets nearer only by doubling


class _Peak(NamedTuple):
    name: str
    height: Node  # the number, negated if it is to be low
    is_score: bool


class Guided:
    """`reach` must note each play that this gives before it is asked for the next."""

    def __init__(self, game: System, reach: Reach, seed: int, effort: float, budget: Budget):
        self._game, self._reach, self._seed, self._budget = game, reach, seed, budget
        self._effort = effort
        self._guide = Guide(game, seed, max(int(effort), 1), budget)

    def to_goals(self, unmet: Sequence[Goal], moves: int) -> Iterator[tuple[str, Trace]]:
        """Each play ends where its goal is met. Those to fine goals have about so many moves."""
        named = [goal for goal in unmet if goal.weight == NAMED]
        fine = sorted((goal for goal in unmet if goal.weight < NAMED), key=lambda g: -g.weight)
        for wanted, share in ((named, _FOR_NAMED_GOALS), (fine, _FOR_FINE_GOALS)):
            until = self._allowing(share)
            for tried, goal in enumerate(wanted):
                if goal.weight < NAMED and (self._guide.spent >= until or moves <= 0):
                    return
                part = self._part(until, len(wanted) - tried)
                if found := self._guide.play_to(goal.condition(self._game), part):
                    moves -= len(found.moves) + TAIL
                    yield goal.purpose, _completed(found, goal)

    def to_extremes(self, longest: int) -> Iterator[tuple[str, Trace]]:
        """Plays that take a variable or a score farther than any before."""
        until = self._allowing(_FOR_EXTREMES)
        peaks = self._peaks()
        for tried, (name, height, is_score) in enumerate(peaks):
            if self._guide.spent >= until or self._budget.expired:
                return
            record = self._record(height, is_score)
            if record < height.high:
                prospect = _in_prospect(self._game, height)
                distance = add(_below(height, height), _below(prospect, height))
                part = self._part(until, min(len(peaks) - tried, _PEAKS_AT_LEAST))
                found = self._guide.play_towards(distance, part, longest)
                if found and found.moves and _height(found, height) > record:
                    yield name, found

    def played_out(self, trace: Trace) -> Trace:
        """On to an end, with scores as far from 0 as a few tries make them, or else soon."""
        try:
            start = trace.final._values
        except FaultError:
            return trace
        batch = self._playouts.run(self._seed, 0, _ENDINGS_TRIED, cap=AFTERMATH, start=start)
        ended = batch.status == Status.FINISHED
        size = np.abs(batch.scores.astype(float)).max(axis=0, initial=0)
        best = int(np.lexsort((batch.moves, -size, ~ended))[0])
        cap = AFTERMATH if ended[best] else TAIL
        rest = self._playouts.trace(self._seed, best, cap=cap, start=start)
        return Trace(self._game, (*trace.moves, *rest.moves), trace.deal)

    @cached_property
    def _playouts(self) -> Playouts:
        return Playouts(self._game, quick=True, scores=True)

    def _allowing(self, share: float) -> float:
        return self._guide.spent + share * self._effort * WORK_PER_EFFORT

    def _part(self, until: float, parts: int) -> float:
        """One of so many parts of the work that is left, as a share of the guide's effort."""
        left = max((until - self._guide.spent) / parts, _LEAST_WORK)
        return left / WORK_PER_EFFORT / self._guide.effort

    def _peaks(self) -> list[_Peak]:
        """Scores and components take turns, so that a large board does not use up the work."""
        game, spans = self._game, self._reach.spans()
        groups: dict[tuple[str, int], list[_Peak]] = {}
        for sign, word in ((1, "highest"), (-1, "lowest")):
            for ending in game.endings:
                groups[f"={ending.name}", sign] = [
                    _Peak(f"the {word} score", mul(score, const(sign)), True)
                    for score in dict.fromkeys(ending.scores)
                ]
            for variable in goals.numbers(game):
                node = variable.node
                if node in spans and (node.high if sign > 0 else node.low) not in spans[node]:
                    peak = _Peak(f"the {word} {node.name}", mul(node, const(sign)), False)
                    groups.setdefault((variable.place.component, sign), []).append(peak)
        return list(filter(None, chain.from_iterable(zip_longest(*groups.values()))))

    def _record(self, height: Node, is_score: bool) -> int:
        states = self._reach.ends if is_score else self._reach.made
        return max((state._evaluate(height)[0] for state in states), default=height.low - 1)


def _in_prospect(game: System, height: Node) -> Node:
    """The most that it could be a move from now, so that a good throw counts before it is used."""
    read = set(nodes.support([height]))
    moves = [m for m in game.moves if not m.chance and any(old in read for old, _ in m.updates)]
    best = height
    for move in moves if len(moves) <= _MOVES_FORESEEN else ():
        [then] = nodes.substitute([height], dict(move.updates))
        allowed = and_(not_(game.over), *(condition.node for condition in move.conditions))
        best = ite(and_(allowed, lt(best, then), le(then, const(height.high))), then, best)
    return best


def _below(value: Node, height: Node) -> Node:
    """How far a value is from the greatest height, in a number small enough to steer by."""
    risen, span = sub(value, const(height.low)), height.high - height.low
    even = const(min(span, 2**_EVEN_DIGITS))
    doublings = (lt(risen, const(2**n)) for n in range(_EVEN_DIGITS + 1, span.bit_length()))
    return add(ite(lt(risen, even), sub(even, risen), const(0)), *doublings)


def _height(trace: Trace, height: Node) -> int:
    return trace._played[0]._evaluate(height)[0]


def _completed(trace: Trace, goal: Goal) -> Trace:
    """With the move that the goal is about."""
    game = trace.game
    for move, condition in goal.ways.items():
        if move and trace.final._holds(and_(game.named[move].succeeds, condition)):
            return Trace(game, (*trace.moves, move), trace.deal)
    return trace
