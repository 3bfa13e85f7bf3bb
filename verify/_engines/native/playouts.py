"""Random games, each with a stream of random numbers of its own."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from rulespec import LimitError, RulespecError, System, Trace
from rulespec._core.deals import MOST_REDEALS, decode
from rulespec._core.nodes import Node
from rulespec._core.system import Values
from . import play
from .backends import Routine
from .circuit import LANES, MASK_WORDS, Circuit, fill
from .dealer import Dealer
from .machine import zeros
from .step import Status, Step
from .subset import compiled

__all__ = ["Batch", "Playouts", "Status"]

LARGEST_CAP = 2**31 - 2

_WORK_BETWEEN_CHECKS = 2**21  # operations times moves: some hundredths of a second


@dataclass(frozen=True, eq=False)
class Batch:
    """Each array's last index is the game, except for `fired`."""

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


class Playouts:
    """A system compiled for play. Threads may share it.

    `watch` has conditions to look for in every position, and `tally` groups of moves, by index,
    to count in each game. Neither they, nor `quick`, nor asking for `scores` changes any game.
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
        self._rows = list(accumulate([len(watch), len(watch), len(tally)]))
        self._circuit = circuit = Circuit()
        self._dealer = Dealer(circuit, system)
        self._step = step = Step(circuit, system, watch, tally, system.scores if scores else ())
        outputs = [step.ended, *step.chosen, *step.results]
        self._routine = Routine(circuit, outputs, step.latches, quick=quick)
        self._play = compiled(play.play)

        # Where each of a game's columns is copied from when it begins.
        self._streams = circuit.column(64)
        self._given = [circuit.column_for(node) for node in system.nodes]
        fixed = {c: circuit.keep(circuit.const(c.bits, c.value)) for c in step.latches}
        self._sources = {**fixed, step.stream: self._streams}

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
        results = np.empty((len(self._step.results), games), np.int64)
        fired = np.zeros(len(self.system.moves), np.int64)
        rounds = max(_WORK_BETWEEN_CHECKS // (len(self._circuit.wires) + 500), 1)
        frame = self._frame(cap, start, stop)
        for _ in self._rounds(frame, seed, first, start, results, fired, rounds):
            if cancelled():
                raise LimitError("The time limit was hit before these games were over.")
        status, ending, winners, moves, turns = results[:5]
        hit_move, hit_turn, tallies, halves = np.split(results[5:], self._rows)
        scores = halves[1::2] << 32 | halves[::2] & 0xFFFFFFFF
        return Batch(
            status, ending, winners, moves, turns, hit_move, hit_turn, tallies, fired, scores
        )

    def trace(
        self,
        seed: int,
        number: int,
        *,
        cap: int,
        start: Values | None = None,
        stop: int | None = None,
    ) -> Trace:
        """One game as `run` plays it. With a `start`, only the moves mean anything."""
        results = np.empty((len(self._step.results), 1), np.int64)
        fired = np.zeros(len(self.system.moves), np.int64)
        frame, names = self._frame(cap, start, stop), []
        for _ in self._rounds(frame, seed, number, start, results, fired, 1):
            for move in fired.nonzero()[0]:
                names.append(self.system.moves[move].name)
                fired[move] = 0
        return Trace(self.system, names, decode(self.system, self._dealer.first_deal(frame)))

    def _frame(self, cap: int, start: Values | None, stop: int | None) -> memoryview:
        frame = self._circuit.new_frame()
        fill(frame, self._step.cap, min(max(cap, 0), LARGEST_CAP))
        if stop is not None:
            fill(frame, self._step.stops[stop], 1)
        if start is not None:
            for column, value in zip(self._given, start, strict=True):
                fill(frame, column, int(value))
        return frame

    def _rounds(
        self,
        frame: memoryview,
        seed: int,
        first: int,
        start: Values | None,
        results: NDArray[np.int64],
        fired: NDArray[np.int64],
        rounds: int,
    ) -> Iterator[None]:
        step, dealer, games = self._step, self._dealer, results.shape[1]
        starts = dealer.starts if start is None else self._given
        sources = self._sources | dict(zip(step.variables.values(), starts, strict=True))
        copied = [
            word
            for column, source in sources.items()
            for byte in range(column.bits // 8)
            for word in (source.offset + byte, column.offset + byte, column.bits // 8)
        ]
        counts = _words([0] * 5)
        run = self._play.bind(
            function=self._routine.function, tape=self._routine.tape, frame=frame, columns=frame,
            numbers=frame, counts=counts, rounds=rounds, games=games,
            playing=_words([0] * MASK_WORDS), game_in=_words([0] * LANES),
            copies=len(copied) // 3, copied=_words(copied), ended=step.ended.offset // 8,
            moves=len(fired), chosen=_words([wire.offset // 8 for wire in step.chosen]),
            fired=fired.data, outputs=len(results), results=results.data,
            places=_words([wire.offset // 4 for wire in step.results]),
            seed=_scrambled(seed), first=int(first), streams=self._streams.offset // 8,
            stages=dealer.stages if start is None else 0, deals=memoryview(dealer.table),
            pending=_words([0] * MASK_WORDS), order=zeros("q", dealer.most_cards),
        )  # fmt: skip
        while counts[play.ENDED] < games:
            run()
            if counts[play.ATTEMPTS] >= MOST_REDEALS:
                name = self.system.deals[counts[play.DEAL]].name
                raise RulespecError(
                    f"None of {MOST_REDEALS:,} deals of {name!r} met its `such_that`."
                )
            yield


def _words(values: list[int]) -> memoryview:
    return memoryview(array("q", values))


def _scrambled(seed: int) -> int:
    """Near seeds must give unrelated games."""
    return int.from_bytes(blake2b(hex(seed).encode(), digest_size=8).digest(), "little")
