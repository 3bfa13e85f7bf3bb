"""Random games, each with a stream of random numbers of its own."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from rulespec import LimitError, RulespecError, System, Trace
from rulespec._core.deals import MOST_REDEALS, decode
from rulespec._core.nodes import Node
from rulespec._core.system import Values
from . import play
from .backends import Pause, Tape
from .circuit import LANES, MASK_WORDS, Circuit, Wire, fill
from .dealer import Dealer
from .machine import int64s
from .rounds import Round
from .subset import compiled

LARGEST_CAP = 2**31 - 2

_WORK_BETWEEN_CHECKS = 2**24  # gates times moves: some hundredths of a second
_FUSED_AT_ONCE = 6000  # gates: under a second of compiling
_WORTH_FUSING = 60_000  # rounds, which take half as long as compiling one does, at any size


@dataclass(frozen=True, eq=False)
class Batch:
    """Each array's last index is the game, except for `fired` and `dealt`."""

    status: NDArray[np.int64]
    ending: NDArray[np.int64]
    """An index into `System.endings`, or -1."""
    winners: NDArray[np.int64]
    """A bit for each seat."""
    moves: NDArray[np.int64]
    turns: NDArray[np.int64]
    hit_move: NDArray[np.int64]
    """For each watch, how many moves had been played when it first held, or -1."""
    hit_turn: NDArray[np.int64]
    tallies: NDArray[np.int64]
    """For each group in `tally`, how many of the moves played were in it."""
    fired: NDArray[np.int64]
    """For each move, how often it was played in all."""
    scores: NDArray[np.int64]
    """For each seat, if they were asked for."""
    dealt: Sequence[int] = (0,)
    """One number: how many cards were dealt in all, in deals that were refused too."""


class Playouts:
    """A system compiled for play. Threads may share it.

    `watch` has conditions to look for in every position, and `tally` groups of moves, by index,
    to count in each game. Neither they, nor `quick`, nor asking for `scores` changes any game.
    With `quick` nothing is fused. Without it, a large system is once it has been played a while.
    """

    def __init__(
        self,
        system: System,
        watch: Sequence[Node] = (),
        *,
        quick: bool = False,
        tally: Sequence[Sequence[int]] = (),
        scores: bool = False,
    ) -> None:
        self.system = system
        self._circuit = circuit = Circuit()
        self._round = step = Round(circuit, system, watch, tally, quick=quick)
        self._dealer = Dealer(circuit, system, step.starts)
        outcome, outputs = step.outcome(system.scores if scores else ())
        self._outputs = [step.status, *outputs]
        self._tapes = [step.begin, step.move, step.count, outcome]
        self._fused: Tape | None = None  # in place of `step.move`
        self._fusing = Lock()
        self._rounds_left = math.inf if quick else _WORTH_FUSING
        if not quick and step.move.cost <= _FUSED_AT_ONCE:
            self._fused = step.move.fused()
        self._play = compiled(play.play)

    def run(
        self,
        seed: int,
        first: int,
        games: int,
        *,
        cap: int,
        start: Values | None = None,
        stop: int | None = None,
        cancelled: Callable[[], bool] = bool,
    ) -> Batch:
        """Play games number `first` and up, for `cap` moves each at most.

        A game ends when the watch number `stop` holds. `cancelled` is asked many times a second,
        and a yes raises `LimitError`.
        """
        rounds = max(_WORK_BETWEEN_CHECKS // (self._round.move.cost + 2000), 1)
        batch, playing = self._playing(self._frame(cap, start, stop), seed, first, games, start)

        def pause() -> None:
            if cancelled():
                raise LimitError("The time limit was hit before these games were over.")

        for played in playing(rounds):
            pause()
            self._rounds_left -= played
            if self._rounds_left < 0:
                self._fuse(pause)
        return batch

    def trace(self, seed: int, number: int, *, cap: int, start: Values | None = None) -> Trace:
        """One game as `run` plays it. With a `start`, only the moves mean anything."""
        frame, names = self._frame(cap, start, None), []
        batch, playing = self._playing(frame, seed, number, 1, start)
        for _ in playing(1):
            for move in batch.fired.nonzero()[0]:
                names.append(self.system.moves[move].name)
                batch.fired[move] = 0
        return Trace(self.system, names, decode(self.system, self._dealer.first_deal(frame)))

    def _fuse(self, pause: Pause) -> None:
        """One thread compiles, and the others play on."""
        if not self._fused and self._fusing.acquire(blocking=False):
            try:
                self._fused = self._fused or self._round.move.fused(pause)
            finally:
                self._fusing.release()

    def _frame(self, cap: int, start: Values | None, stop: int | None) -> memoryview:
        frame, step = self._circuit.new_frame(), self._round
        fill(frame, step.cap, min(max(cap, 0), LARGEST_CAP))
        if stop is not None:
            fill(frame, step.stops[stop], 1)
        if start is not None:
            for place, value in zip(step.starts.values(), start, strict=True):
                for n, digit in enumerate(place):
                    fill(frame, digit, int(value) >> n & 1)
        return frame

    def _playing(
        self, frame: memoryview, seed: int, first: int, games: int, start: Values | None
    ) -> tuple[Batch, Callable[[int], Iterator[int]]]:
        """An empty batch, and a loop that fills it. That yields how many rounds each run made."""
        step, dealer, outputs = self._round, self._dealer, self._outputs
        results = np.empty((len(outputs) + len(step.counters) - 1, games), np.int64)
        hit_at = np.full((2, len(step.hits), games), -1, np.int64)
        fired = np.zeros(len(self.system.moves), np.int64)
        counts = int64s([0] * play.COUNTS)

        def playing(rounds: int) -> Iterator[int]:
            tapes = _table(self._tapes)
            run = self._play.bind(
                tapes=tapes, columns=frame, numbers=frame, counts=counts, rounds=rounds,
                playing=step.playing.offset // 8, fresh=step.fresh.offset // 8, games=games,
                taken=int64s([0] * MASK_WORDS), game_in=int64s([0] * LANES),
                counters=len(step.counters), outputs=len(outputs), results=results.data,
                counted=int64s([n for c in step.counters for n in (c.offset // 4, c.value)]),
                places=int64s([n for at in outputs for n in (_place(at), len(at))]),
                moves=len(fired), chosen=_place(step.chosen), fired=fired.data,
                watches=len(step.hits), hits=_place(step.hits), hit_at=hit_at.data,
                seed=_scrambled(seed), first=int(first), streams=step.stream.offset // 8,
                stages=dealer.stages if start is None else 0, deals=memoryview(dealer.table),
                accepted=dealer.accepted.offset // 8, pending=int64s([0] * MASK_WORDS),
                order=int64s([0] * dealer.most_cards), frame=frame,
            )  # fmt: skip
            while counts[play.ENDED] < games:
                if fused := self._fused:
                    tapes[play.MOVE : play.MOVE + play.ENTRY] = _table([fused])
                played = run()
                if counts[play.ATTEMPTS] >= MOST_REDEALS:
                    name = self.system.deals[counts[play.DEAL]].name
                    raise RulespecError(
                        f"None of {MOST_REDEALS:,} deals of {name!r} met its `such_that`."
                    )
                yield played

        (status, ending, winners), scores, (moves, turns), tallies = np.split(
            results, [3, len(outputs), len(outputs) + 2]
        )
        hit_move, hit_turn = hit_at
        dealt = counts[play.DEALT : play.DEALT + 1]
        return Batch(
            status, ending, winners, moves, turns, hit_move, hit_turn, tallies, fired, scores, dealt
        ), playing


def _table(tapes: Sequence[Tape]) -> memoryview:
    return int64s([word for tape in tapes for word in (tape.function, tape.tape, tape.cost)])


def _place(conditions: Sequence[Wire]) -> int:
    """The word of the frame at which columns begin that lie side by side."""
    return conditions[0].offset // 8 if conditions else 0


def _scrambled(seed: int) -> int:
    """Near seeds must give unrelated games."""
    return int.from_bytes(blake2b(hex(seed).encode(), digest_size=8).digest(), "little")
