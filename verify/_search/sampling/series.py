"""A numbered series of games, any stretch of which can be played anywhere with the same result."""

import inspect
import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from random import Random
from typing import Any, SupportsIndex

import numpy as np

from rulespec import RulespecError, State, System, Trace, random_deal, start
from rulespec._base.errors import unknown
from rulespec._interpreter.state import Clock
from rulespec._language.policy import UNIFORM, search_strength
from rulespec._loading import with_policies
from verify._engines.bots import Bots, Chooser, pick, play_on
from verify._engines.native.circuit import LANES
from verify._engines.native.playouts import Batch, Playouts
from verify._engines.native.status import Status
from verify._engines.player.seats import Player, Players
from verify._runtime.budget import Budget


class Series(ABC):
    lanes = 1
    """So many games cost no more than one."""
    has_functions = False

    def __init__(self, game: System, seed: int, cap: int, budget: Budget) -> None:
        self.game = game
        self.seed = seed
        self.cap = cap
        self.budget = budget.for_worker()
        """Its deadline may be brought forward, to stop the threads that are playing."""
        self.rules = list(dict.fromkeys(rule.name for rule in game.about.rules))

    @abstractmethod
    def batch(self, first: int, games: int) -> Batch: ...

    @abstractmethod
    def trace(self, number: int) -> Trace: ...

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        if self.has_functions:  # which only the executor may know how to pickle
            return super().__reduce_ex__(protocol)
        return _unpickled_once, (self._pickled,)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "compiled"}

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps((type(self), self.__getstate__()))


@lru_cache(maxsize=2)
def _unpickled_once(pickled: bytes) -> Series:
    """So that a worker compiles a series for its first task only."""
    kind, state = pickle.loads(pickled)
    series: Series = kind.__new__(kind)
    vars(series).update(state)
    return series


class NativeSeries(Series):
    """Games under policies in the rule language. `quick` is as for `Playouts`."""

    lanes = LANES

    def __init__(
        self, game: System, seed: int, cap: int, budget: Budget, names: Sequence[str], quick: bool
    ) -> None:
        super().__init__(game, seed, cap, budget)
        self._chain = with_policies(game, names)
        self._quick = quick

    @cached_property
    def compiled(self) -> Playouts:
        moves = self._chain.moves
        tally = [[i for i, move in enumerate(moves) if move.rule == rule] for rule in self.rules]
        return Playouts(self._chain, quick=self._quick, tally=tally, scores=True)

    def batch(self, first: int, games: int) -> Batch:
        return self.compiled.run(
            self.seed, first, games, cap=self.cap, cancelled=lambda: self.budget.expired
        )

    def trace(self, number: int) -> Trace:
        played = self.compiled.trace(self.seed, number, cap=self.cap)
        return Trace(self.game, played.moves, played.deal)


class InterpretedSeries(Series):
    """Games in which some seat searches or has a `Chooser`. The others have a policy's name."""

    def __init__(
        self, game: System, seed: int, cap: int, budget: Budget, policies: Sequence[str | Chooser],
        quick: bool = True,
    ) -> None:  # fmt: skip
        super().__init__(game, seed, cap, budget)
        self._choosers: dict[int | None, Chooser] = {
            seat: policy for seat, policy in enumerate(policies) if callable(policy)
        }
        self.has_functions = bool(self._choosers)
        strengths = [search_strength(policy, game) for policy in policies]
        self._strengths = {seat: strength for seat, strength in enumerate(strengths) if strength}
        names = [
            policy if isinstance(policy, str) and not strength else UNIFORM
            for policy, strength in zip(policies, strengths, strict=True)
        ]
        self._bots = Bots(game, names) if set(names) != {UNIFORM} else None
        self._quick = quick

    @cached_property
    def compiled(self) -> Players:
        return Players(self.game, quick=self._quick)

    def batch(self, first: int, games: int) -> Batch:
        rule_of = {move.name: move.rule for move in self.game.moves}
        fired = dict.fromkeys(rule_of, 0)
        rows = []
        for number in range(first, first + games):
            trace, outcome = self._play(number, timed=True)
            tally = dict.fromkeys(self.rules, 0)
            for name in trace.moves:
                fired[name] += 1
                tally[rule_of[name]] += 1
            rows.append([*outcome, *tally.values()])
        results = np.array(rows, np.int64).T
        status, ending, winners, moves, turns = results[:5]
        scores, tallies = np.split(results[5:], [len(self.game.scores)])
        no_hits, counts = results[:0], np.array(list(fired.values()), np.int64)
        return Batch(
            status, ending, winners, moves, turns, no_hits, no_hits, tallies, counts, scores
        )

    def trace(self, number: int) -> Trace:
        return self._play(number, timed=False)[0]

    def _play(self, number: int, *, timed: bool) -> tuple[Trace, list[int]]:
        """The game, and its status, ending, winners, moves, turns and scores as in `Batch`."""
        random = Random(f"{self.seed:x} {number}")
        deal = random_deal(self.game, random.getrandbits(64))
        first = start(self.game, deal=deal)
        state: State | None = first
        states, moves = [first], list[str]()
        choosers, pause = dict(self._choosers), self.budget.keep_going if timed else bool
        for seat, strength in self._strengths.items():
            player = Player(self.compiled, seat, strength, f"{self.seed:x} {number}", pause)
            choosers[seat] = partial(_searching, player, states, moves)
        choose = self._bots.chooser(choosers) if self._bots else partial(_by_mover, choosers)
        clock, turns, ending, winners = Clock(), 0, -1, 0
        for played in play_on(first, choose, random, self.cap):
            pause()
            moves.append(played.move)
            states.append(played.after or played.before)
            state, turns = played.after, clock.turn
            clock = clock.after(state, played.ends_turn) if state else clock
        if state is None or state._holds(self.game.faulty):
            status = Status.FAULT
        elif state.result:
            status, winners = Status.FINISHED, sum(1 << s for s in state.result.winners)
            ending = [e.name for e in self.game.endings].index(state.result.ending)
        else:
            status = Status.CAPPED if state.legal_moves else Status.STUCK
        scores = (state or first)._evaluate(*self.game.scores)
        return Trace(self.game, moves, deal), [status, ending, winners, len(moves), turns, *scores]


def _by_mover(choosers: Mapping[int | None, Chooser], state: State, random: Random) -> str:
    return choosers.get(state.mover, pick)(state, random)


def _searching(player: Player, states: list[State], moves: list[str], *_: object) -> str:
    return player.choose(states, moves)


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
