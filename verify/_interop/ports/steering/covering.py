"""Picking, from thousands of native games, a few that meet many goals."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rulespec import System, Trace
from rulespec._core.nodes import FALSE, Node, own, walk
from rulespec._core.system import Domain, Variable
from verify._engines.native.playouts import Playouts
from verify._runtime.budget import Budget
from .cases import NAMED, Goal

AFTERMATH = 300
"""A game is played out if that takes no more moves than this, since a slip may show only then."""
TAIL = 20
"""Or else it goes on for so many moves after its goal."""

_GAMES = 1024  # in a batch
_LONGEST_GAME = 2000
_COST_OF_A_MOVE = 1500  # in operations, beside those of the rules and the goals
_FLAG = Domain("bool", 0, 1)


class Covering:
    """The goals that no game has met yet, and the moves that fine goals may still cost."""

    def __init__(self, game: System, goals: Sequence[Goal], moves: int, budget: Budget) -> None:
        self._game, self._budget = game, budget
        self.unmet, self._moves_left = list(goals), moves
        self._played = 0

    def games(self, chain: System, seed: int, work: float) -> Iterator[tuple[str, Trace]]:
        """Games of a policy's chain, each with its purpose. `work` is in operations."""
        goals = self.unmet = [g for g in self.unmet if self._moves_left > 0 or g.weight == NAMED]
        if not goals:
            return
        system, watches = _noting(chain, goals)
        playouts = Playouts(system, watches, quick=True)
        cost = _COST_OF_A_MOVE + system.size + len(walk(watches))
        weights = np.array([goal.weight for goal in goals])
        while weights.any():
            first, self._played = self._played, self._played + _GAMES
            batch = playouts.run(
                seed, first, _GAMES, cap=_LONGEST_GAME, cancelled=lambda: self._budget.expired
            )
            for number, goal, moves in self._picks(batch.hit_move, batch.moves, weights):
                found = playouts.trace(seed, first + number, cap=max(moves, 1))
                deal = {deal.name: found.deal[deal.name] for deal in self._game.deals}
                yield goals[goal].purpose, Trace(self._game, found.moves[:moves], deal)
            work -= cost * (int(batch.moves.sum()) + _GAMES * len(goals) / 100)
            if work <= 0:
                break
        self.unmet = [goal for goal, weight in zip(goals, weights, strict=True) if weight]

    def _picks(
        self, hits: NDArray[np.int64], lengths: NDArray[np.int64], weights: NDArray[np.float64]
    ) -> Iterator[tuple[int, int, int]]:
        """A game, a goal that it meets and its moves, with the most weight for each move first.

        This strikes what they meet from `weights`.
        """
        while True:
            if self._moves_left <= 0:
                weights[weights < NAMED] = 0
            wanted = np.flatnonzero(weights)
            met = hits[wanted] >= 0
            if not met.any():
                return
            last = hits[wanted].max(axis=0)
            moves = np.where(lengths - last <= AFTERMATH, lengths, last + TAIL)
            number = int(np.argmax(weights[wanted] @ met / (moves + 1)))
            gained = wanted[met[:, number]]
            yield number, int(gained[np.argmax(hits[gained, number])]), int(moves[number])
            weights[gained] = 0
            self._moves_left -= int(moves[number]) + 1


def _noting(chain: System, goals: Sequence[Goal]) -> tuple[System, list[Node]]:
    """The chain with a flag for each goal that a move meets, and what to watch for each goal."""
    flags: list[Variable] = []
    raised: dict[str | None, list[tuple[Node, Node]]] = {}
    watches = []
    for goal in goals:
        if None in goal.ways:
            watches.append(goal.ways[None])
            continue
        watches.append(flag := own(f"goal {len(flags)}", 0, 1))
        flags.append(Variable(flag, _FLAG, FALSE))
        for move, condition in goal.ways.items():
            raised.setdefault(move, []).append((flag, condition))
    moves = (replace(m, updates=(*m.updates, *raised.get(m.name, ()))) for m in chain.moves)
    return replace(chain, variables=(*chain.variables, *flags), moves=tuple(moves)), watches
