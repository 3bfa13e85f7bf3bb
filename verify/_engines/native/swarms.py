"""Random games played side by side, in which those far from a goal give way to nearer ones.

After each move the games meet in pairs, a few times over. The farther of two may become a copy of
the nearer. Whole words of lanes meet at once, so a copy costs little even though it is in digits.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from rulespec import System, Trace
from rulespec._core.nodes import Node
from .backends import Chain, Routine, Tape
from .circuit import LANES, MASK_WORDS, Wire, fill
from .machine import zeros
from .playouts import Playouts
from .rounds import word_of
from .schedule import scheduled
from .slices import Slices
from .subset import I64, U32, call, compiled, lowest_bit

GAMES = 1024
WORDS = GAMES // 64
GROUPS = GAMES // LANES
MEETINGS = 4  # after each move, so one game can become 16
ODDS = 10  # the bits of a random number that decide a meeting
ENDED = 2**30  # the distance of a game that is over

MOVES, NEAREST, NEARED_AT, FOUND, RANDOM, COUNTS = range(6)  # in `counts`

# Knuth's linear congruential generator, of which only the top bits are used.
FACTOR = 6364136223846793005
INCREMENT = 1442695040888963407

_GATES_PER_DIGIT = 6  # what copying costs, beside a move
_GATES_PER_MOVE = 3000
_WORK_BETWEEN_CHECKS = 2**24


@dataclass(frozen=True)
class Gauge:
    """A distance, compiled."""

    tape: Tape
    column: Wire
    cost: int
    """Of a move in every game, in gates."""


@dataclass(frozen=True)
class Flight:
    """What came of one swarm."""

    play: Trace | None
    """To the nearest position that any game came to."""
    moves: int
    first: int
    """The least distance at the set-up."""
    nearest: int


class Swarms(Playouts):
    def __init__(self, system: System) -> None:
        super().__init__(system, quick=True)
        step = self._round
        digits = [digit for place in step.variables.values() for digit in place]
        self._places = np.array([digit.offset // 8 for digit in (step.playing, *digits)], np.int64)

    def gauge(self, distance: Node) -> Gauge:
        """The distance must be from 0 up to, and short of, `ENDED`."""
        circuit = self._circuit
        slices = Slices(circuit, self._round.variables)
        digits = {circuit.column(1): bit for bit in slices.number(distance)[:-1][:30]}
        slices.gates.write(digits)
        column = word_of(circuit, list(digits), 32)
        tape = Chain(*scheduled(slices.gates), Routine(circuit, [column], quick=True))
        cost = self._round.move.cost + tape.cost + _GATES_PER_DIGIT * len(self._places)
        return Gauge(tape, circuit.keep(column), GROUPS * (cost + _GATES_PER_MOVE))

    def fly(
        self,
        gauge: Gauge,
        seed: int,
        number: int,
        *,
        pressure: float,
        patience: int,
        cap: int,
        cancelled: Callable[[], bool] = bool,
    ) -> Flight:
        """Play swarm `number` until a game is at distance 0, or all have ended or stalled.

        A game's copies are about as many as `exp(-pressure * distance)`. They have stalled when
        none has come nearer for `patience` moves, and half as many as it took them to get there.
        """
        step = self._round
        frame, states = self._set_up(seed, number * GAMES)
        parents, made = (zeros("I", (cap + 1) * GAMES) for _ in range(2))
        counts = np.array([0, ENDED, 0, -1, number + seed % 2**31 * 2**31], np.int64)
        odds = (np.arange(2**ODDS) + 0.5) / 2**ODDS
        fly = partial(
            compiled(flying), numbers=frame, columns=frame, counts=counts.data, states=states,
            places=self._places.data, digits=len(self._places), patience=patience,
            move=step.move.function, move_tape=step.move.tape, moves=len(step.chosen),
            chosen=step.chosen[0].offset // 8 if step.chosen else 0,
            gauge=gauge.tape.function, gauge_tape=gauge.tape.tape, gauged=gauge.column.offset // 4,
            games=np.zeros(GAMES, np.int64).data, parents=parents, made=made,
            margins=(-np.log(odds) * MEETINGS / pressure).astype(np.int64).data,
        )  # fmt: skip
        goes_on = fly(until=0)
        first = int(counts[NEAREST])
        while goes_on and counts[MOVES] <= cap and not cancelled():
            goes_on = fly(until=min(int(counts[MOVES]) + _WORK_BETWEEN_CHECKS // gauge.cost, cap))
        play, at, names = None, int(counts[FOUND]), []
        if at >= 0:
            while at >= GAMES:
                names.append(self.system.moves[made[at]].name)
                at = parents[at]
            play = Trace(
                self.system, names[::-1], self.trace(seed, number * GAMES + at, cap=0).deal
            )
        return Flight(play, int(counts[MOVES]), first, int(counts[NEAREST]))

    def _set_up(self, seed: int, first: int) -> tuple[memoryview, memoryview]:
        """A frame, and for each word of games its digits. Games that may not move stay as dealt."""
        frame, states = self._frame(0, None, None), []
        words = np.frombuffer(frame, np.int64)
        for game in range(first, first + GAMES, LANES):
            fill(frame, self._round.playing, 0)
            for _ in self._playing(frame, seed, game, LANES, None)[1](2):
                pass
            fill(frame, self._round.playing, 1)
            states += [words[self._places + part] for part in range(MASK_WORDS)]
        fill(frame, self._round.cap, 1)  # moves are not counted, so that is never reached
        return frame, np.concatenate(states).data


# The rest is compiled by `subset`, never run as Python. Every position that a game comes to has a
# number, with its entries in `parents` and `made`. `games` has each game's distance in the upper
# half of a word, and its position's number in the lower. The first of `places` is `playing`.


def flying(
    numbers: I64, columns: U32, counts: I64, states: I64, places: I64, digits: int, patience: int,
    move: int, move_tape: int, moves: int, chosen: int, gauge: int, gauge_tape: int, gauged: int,
    games: I64, parents: U32, made: U32, margins: I64, until: int,
) -> int:  # fmt: skip
    """Play up to move `until`, where 0 is the set-up. Returns whether there is reason to go on."""
    while counts[MOVES] <= until:
        now = counts[MOVES]
        counts[MOVES] += 1
        best = ENDED << 32
        for group in range(GROUPS):
            first = now * GAMES + group * LANES
            for part in range(MASK_WORDS):
                for digit in range(digits):
                    numbers[places[digit] + part] = states[
                        (group * MASK_WORDS + part) * digits + digit
                    ]
            if now:
                call(move, numbers, move_tape)
                note_moves(numbers, moves, chosen, made, first)
            for part in range(MASK_WORDS):
                for digit in range(digits):
                    states[(group * MASK_WORDS + part) * digits + digit] = numbers[
                        places[digit] + part
                    ]
            call(gauge, numbers, gauge_tape)
            for lane in range(LANES):
                is_over = ~numbers[places[0] + (lane >> 6)] >> (lane & 63) & 1
                game = max(columns[gauged + lane], is_over * ENDED) << 32 | first + lane
                parents[first + lane] = games[group * LANES + lane]
                games[group * LANES + lane] = game
                best = min(best, game)
        if best >> 32 < counts[NEAREST]:
            counts[NEAREST] = best >> 32
            counts[NEARED_AT] = now
            counts[FOUND] = best - (best >> 32 << 32)
        if best >> 32 == 0:
            return 0
        if (best >> 32 == ENDED) | (now > patience + (3 * counts[NEARED_AT] >> 1)):
            return 0
        for _ in range(MEETINGS):
            meet(counts, states, digits, games, margins)
    return 1


def note_moves(numbers: I64, moves: int, chosen: int, made: U32, first: int) -> None:
    for move in range(moves):
        for part in range(MASK_WORDS):
            mask = numbers[chosen + MASK_WORDS * move + part]
            while mask:
                made[first + 64 * part + lowest_bit(mask)] = move
                mask &= mask - 1


def meet(counts: I64, states: I64, digits: int, games: I64, margins: I64) -> None:
    """Pair the games. One gives way if it is farther by more than a margin, drawn at random."""
    random = counts[RANDOM] * FACTOR + INCREMENT
    partner = 1 + ((random >> 40) * (WORDS - 1) >> 24)
    turn = random >> 34 & 63
    for word in range(WORDS):
        other = word ^ partner
        if word < other:
            yielding = 0
            winning = 0
            for bit in range(64):
                random = random * FACTOR + INCREMENT
                margin = margins[random >> 64 - ODDS]
                ours = games[64 * word + bit]
                theirs = games[64 * other + (bit + turn & 63)]
                yields = (ours >> 32) - (theirs >> 32) > margin
                wins = (theirs >> 32) - (ours >> 32) > margin
                games[64 * word + bit] = ours ^ (ours ^ theirs) * yields
                games[64 * other + (bit + turn & 63)] = theirs ^ (ours ^ theirs) * wins
                yielding |= yields << bit
                winning |= wins << bit
            for digit in range(digits * (yielding | winning != 0)):
                differ = states[word * digits + digit] ^ turned(
                    states[other * digits + digit], turn
                )
                states[word * digits + digit] ^= differ & yielding
                states[other * digits + digit] ^= turned(differ & winning, 64 - turn & 63)
    counts[RANDOM] = random


def turned(word: int, bits: int) -> int:
    return word >> bits | word << (64 - bits & 63)
