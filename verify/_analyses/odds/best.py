"""`best_play`: the value and the best moves in any position."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from rulespec import FaultError, RulespecError, State, System, load
from rulespec._base.errors import require
from rulespec._core.nodes import Node, add, const, mul, sub
from rulespec._language.policy import BEST
from rulespec._loading import GameRef
from verify._engines.graph.arrays import Array
from verify._engines.markov.aims import AIMS, PAYOFF, aim_of
from verify._engines.markov.graph import needed
from verify._engines.markov.strategy import Solution, solved
from verify._results.encoding import Displayed
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import limited
from verify._transforms.starting import check_same_game, starting_at

_LARGEST_KEY = 2**62


@dataclass(frozen=True, eq=False, repr=False)
class BestPlay(Displayed):
    """The result of :func:`best_play`. Values are those of the first seat's side.

    A value is the chance to win, in which a tie or rivals' unfinished game counts as a half. For a
    spec with `payoff="score"` it is the expected score. With `exact` values are fractions.
    With `aim="turns"` it is the mean turns left, or infinity if the game may never finish.
    """

    game: System
    value: float | Fraction
    """Before the set-up is dealt, or in the position that it was solved from."""
    error: float
    """No value is further than this from the truth."""
    all_seeing: bool
    """Whether the players were let see what the rules hide."""
    aim: str
    """`payoff` or `turns`."""
    _solution: Solution = field(repr=False)
    _keys: Sequence[Node]
    _sorted_keys: Array
    _states: Array  # in the keys' order

    def value_of(self, state: State) -> float | Fraction:
        """The value of a position."""
        return self._solution.value(self._find(state))

    def move_values(self, state: State) -> dict[str, float | Fraction]:
        """The value after each legal move. Turns are counted from before it."""
        return {move: self._solution.move_value(*edge) for move, edge in self._edges(state).items()}

    def moves(self, state: State) -> tuple[str, ...]:
        """The best moves. There are none if chance is to move or the game is over."""
        graph, here = self._solution.graph, self._find(state)
        if state.mover is None:
            return ()
        kept = slice(graph.offsets[here], graph.offsets[here + 1])
        best = set(zip(graph.targets[kept].tolist(), graph.ends_turn[kept].tolist(), strict=True))
        return tuple(move for move, edge in self._edges(state).items() if edge in best)

    def _added(self) -> dict[str, Any]:
        return {"value": float(self.value)}

    def __repr__(self) -> str:
        return f"<best play in {self.game.name}: {float(self.value):.9g}>"

    def _edges(self, state: State) -> dict[str, tuple[int, bool]]:
        """Where each move leads, and whether it ends the turn."""
        edges = {}
        for move in state.legal_moves:
            ends_turn = state._holds(state.game.named[move].ends_turn)
            try:
                edges[move] = self._find(state.apply(move)), ends_turn
            except FaultError:
                edges[move] = self._solution.graph.size - 1, False
        return edges

    def _find(self, state: State) -> int:
        check_same_game(self.game, state)
        first, last = 0, len(self._states)
        for keys, key in zip(self._sorted_keys, state._evaluate(*self._keys), strict=True):
            first, last = first + np.searchsorted(keys[first:last], [key, key + 1])
        if first == last:
            raise RulespecError("Play cannot come to this position from where it was solved.")
        return int(self._states[first])


@limited
def best_play(
    game: GameRef,
    *,
    aim: str = PAYOFF,
    position: State | None = None,
    exact: bool = False,
    all_seeing: bool = False,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> BestPlay:
    """Solve a game of perfect information for one player, a team or two rival sides.

    With `aim="turns"`, any number of players together finish the game as soon as they can.
    Given a `position`, only what can follow it is solved. Hidden information is refused unless
    `all_seeing`. Raises :class:`~rulespec.LimitError` if the game is too large.
    """
    game = load(game)
    require("aim", [aim], AIMS)
    budget = Budget.of(time_limit, memory_limit, progress)
    return solve_game(game, position, [], budget, aim=aim, exact=exact, all_seeing=all_seeing)


def solve_game(
    game: System,
    position: State | None,
    questions: Sequence[Node],
    budget: Budget,
    *,
    aim: str = PAYOFF,
    exact: bool,
    all_seeing: bool,
) -> BestPlay:
    system, policies = starting_at(game, position), [BEST] * game.players
    keys = _keys(
        needed(system, [*aim_of(system, range(game.players), aim).nodes, *questions]).nodes
    )
    asked = [*questions, *keys]
    solution = solved(system, policies, asked, budget, aim=aim, exact=exact, all_seeing=all_seeing)
    table = np.array([solution.graph.answers[key][:-1] for key in keys])
    order = np.lexsort(table[::-1])
    return BestPlay(
        game, solution.start_value, solution.error, solution.all_seeing, aim, solution, keys,
        table.take(order, axis=1), order,
    )  # fmt: skip


def _keys(variables: Sequence[Node]) -> list[Node]:
    """A few numbers that together tell any two positions apart."""
    keys, room = [const(0)], 1
    for variable in variables:
        values = variable.high - variable.low + 1
        if room * values > _LARGEST_KEY:
            keys, room = [*keys, const(0)], 1
        keys[-1] = add(keys[-1], mul(sub(variable, const(variable.low)), const(room)))
        room *= values
    return keys
