"""The player at a seat."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from operator import is_not
from random import Random

import numpy as np

from rulespec import State, System
from .belief import Belief
from .replaying import Replayer, Replaying
from .seen import Seen
from .thinking import Thinker, Thinking


class Players:
    """A game compiled for the search. Threads may share it."""

    def __init__(self, game: System, *, quick: bool = True) -> None:
        self.game = game
        self.thinking = Thinking(game, quick=quick)
        self.replaying = cache(partial(Replaying, game))


class Player:
    """It tries out `strength` games for each choice, and calls `pause` many times a second.

    A choice depends on nothing but the seed and what the seat has seen and done.
    """

    def __init__(
        self, players: Players, seat: int, strength: int, seed: str,
        pause: Callable[[], object] = bool,
    ) -> None:  # fmt: skip
        self._game, self._seat, self._seed = players.game, seat, f"{seed} {seat}"
        self._thinker = Thinker(players.thinking, strength, pause)
        self._index = {move.name: index for index, move in enumerate(self._game.moves)}
        self._followed: list[State] = []
        if not self._game.hides_nothing:
            self._sights = players.replaying(seat).sights
            self._replayer = Replayer(players.replaying(seat), pause)

    def choose(self, states: Sequence[State], moves: Sequence[str]) -> str:
        """The move to make in the last of the positions, which the moves have led through."""
        legal, random = states[-1].legal_moves, self._random(f"move {len(moves)}")
        if len(legal) == 1 or not self._game.endings:
            return legal[random.randint(len(legal))]
        if self._game.hides_nothing:
            positions = self._thinker.frame.everywhere(states[-1]._values)
        elif (believed := self.belief(states, moves).positions()) is not None:
            positions = believed
        else:
            return legal[random.randint(len(legal))]
        return self._game.moves[self._thinker.best_move(positions, random)].name

    def belief(self, states: Sequence[State], moves: Sequence[str]) -> Belief:
        """If moves were taken back, it is made anew."""
        known, self._followed = self._followed, []
        if not known or len(known) > len(states) or any(map(is_not, known, states)):
            known = [states[0]]
            self._belief = Belief(self._replayer, self._seen(states[0]), self._random("belief"))
        for at in range(len(known), len(states)):
            own = states[at - 1].mover == self._seat
            self._belief.see(self._seen(states[at], self._index[moves[at - 1]] if own else None))
        self._followed = list(states)
        return self._belief

    def _seen(self, state: State, own_move: int | None = None) -> Seen:
        chooses = state.mover == self._seat and len(state.legal_moves) > 1
        return Seen(*self._sights.read(state), own_move, chooses)

    def _random(self, use: str) -> np.random.RandomState:
        return np.random.RandomState(Random(f"{self._seed} {use}").getrandbits(32))
