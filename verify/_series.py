"""A numbered series of games, any stretch of which can be played anywhere with the same result."""

import inspect
import pickle
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from random import Random
from typing import Any

import numpy as np

from rulespec import FaultError, LimitError, RulespecError, State, System, Trace, random_deal, start
from rulespec._errors import unknown
from rulespec._language.policy import UNIFORM
from rulespec._loading import with_policies
from verify._native.circuit import LANES
from verify._native.playouts import Batch, Playouts, Status

Chooser = Callable[[State, Random], str]


class Series(ABC):
    lanes = 1
    """So many games cost no more than one."""

    def __init__(self, game: System, seed: int, cap: int, deadline: float) -> None:
        self.game = game
        self.seed = seed
        self.cap = cap
        self.deadline = deadline
        """May be brought forward, to stop the threads that are playing."""
        self.rules = list(dict.fromkeys(rule.name for rule in game.about.rules))

    @abstractmethod
    def batch(self, first: int, games: int) -> Batch: ...

    @abstractmethod
    def trace(self, number: int) -> Trace: ...

    def expired(self) -> bool:
        return time.time() >= self.deadline


class NativeSeries(Series):
    """Games under policies in the rule language. `quick` is as for `Playouts`."""

    lanes = LANES

    def __init__(
        self, game: System, seed: int, cap: int, deadline: float, names: Sequence[str], quick: bool
    ) -> None:
        super().__init__(game, seed, cap, deadline)
        self._chain = with_policies(game, names)
        self._quick = quick

    @cached_property
    def playouts(self) -> Playouts:
        moves = self._chain.moves
        tally = [[i for i, move in enumerate(moves) if move.rule == rule] for rule in self.rules]
        return Playouts(self._chain, quick=self._quick, tally=tally)

    def batch(self, first: int, games: int) -> Batch:
        return self.playouts.run(self.seed, first, games, cap=self.cap, cancelled=self.expired)

    def trace(self, number: int) -> Trace:
        played = self.playouts.trace(self.seed, number, cap=self.cap)
        return Trace(self.game, played.moves, played.deal)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled_once, (self._pickled,)

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps({k: v for k, v in vars(self).items() if k != "playouts"})


@lru_cache(maxsize=2)
def _unpickled_once(pickled: bytes) -> NativeSeries:
    """So that a worker compiles a series for its first task only."""
    series = NativeSeries.__new__(NativeSeries)
    vars(series).update(pickle.loads(pickled))
    return series


class InterpretedSeries(Series):
    """Games in which some seat has a `Chooser`. The others have a policy's name."""

    def __init__(
        self, game: System, seed: int, cap: int, deadline: float, policies: Sequence[str | Chooser]
    ) -> None:
        from verify._bots import Bots

        super().__init__(game, seed, cap, deadline)
        self._policies = policies
        names = [policy if isinstance(policy, str) else UNIFORM for policy in policies]
        self._bots = Bots(game, names) if set(names) != {UNIFORM} else None

    def batch(self, first: int, games: int) -> Batch:
        rule_of = {move.name: move.rule for move in self.game.moves}
        fired = dict.fromkeys(rule_of, 0)
        rows = []
        for number in range(first, first + games):
            trace, *outcome = self._play(number, self.expired)
            tally = dict.fromkeys(self.rules, 0)
            for name in trace.moves:
                fired[name] += 1
                tally[rule_of[name]] += 1
            rows.append([*outcome, *tally.values()])
        results = np.array(rows, np.int64).T
        status, ending, winners, moves, turns = results[:5]
        no_hits, counts = results[:0], np.array(list(fired.values()), np.int64)
        return Batch(status, ending, winners, moves, turns, no_hits, no_hits, results[5:], counts)

    def trace(self, number: int) -> Trace:
        return self._play(number, lambda: False)[0]

    def _play(
        self, number: int, cancelled: Callable[[], bool]
    ) -> tuple[Trace, Status, int, int, int, int]:
        """The game, then its status, ending, winners, moves and turns as `Batch` has them."""
        from verify._bots import pick

        random = Random(f"{self.seed:x} {number}")
        deal = random_deal(self.game, random.getrandbits(64))
        state, memory = start(self.game, deal=deal), None
        moves: list[str] = []
        turn, turns, ending, winners = 1, 0, -1, 0
        try:
            while state.legal_moves and len(moves) < self.cap:
                if cancelled():
                    raise LimitError("The time limit was hit before these games were over.")
                considered = self._bots.consider(state, memory, random) if self._bots else state
                policy = UNIFORM if state.mover is None else self._policies[state.mover]
                moves.append(
                    policy(state, random) if callable(policy) else pick(considered, random)
                )
                turns = turn
                state, ended = state._step(moves[-1])
                turn += ended
                memory = self._bots.remember(considered, moves[-1]) if self._bots else None
            status = Status.CAPPED if state.legal_moves else Status.STUCK
            if state.result:
                status, winners = Status.FINISHED, sum(1 << s for s in state.result.winners)
                ending = [e.name for e in self.game.endings].index(state.result.ending)
        except FaultError:
            status = Status.FAULT
        return Trace(self.game, moves, deal), status, ending, winners, len(moves), turns


class Asking:
    """A user's function, which is shown only what its seat sees."""

    def __init__(self, function: Callable[..., str]) -> None:
        self._function = function
        self._wants_random = "random" in inspect.signature(function).parameters

    def __call__(self, state: State, random: Random) -> str:
        extras = {"random": random} if self._wants_random else {}
        move = self._function(state.view(state.mover), state.legal_moves, **extras)
        if move not in state.legal_moves:
            problem = unknown("legal move", move, state.legal_moves)
            raise RulespecError(f"The policy of seat {state.mover} went wrong. {problem}")
        return move


def evenly_among(moves: Callable[[State], Sequence[str]], state: State, random: Random) -> str:
    return random.choice(moves(state))
