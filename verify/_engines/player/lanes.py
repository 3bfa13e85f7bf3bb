"""Games side by side in native code. Each makes the move that is wished for, or a random one."""

import ctypes
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, Node, and_, const, eq, not_, or_
from rulespec._core.system import Domain, Move, Values, Variable
from verify._engines.native.backends import Chain, Routine, Tape
from verify._engines.native.circuit import LANES, Circuit, Wire, fill
from verify._engines.native.gates import ONE, Bit
from verify._engines.native.machine import pointer
from verify._engines.native.rounds import Round, digits_of, word_of
from verify._engines.native.schedule import scheduled
from verify._engines.native.slices import Register, Slices, resized

Positions = NDArray[np.uint8]
"""A row for each binary digit of a position, and a column for each lane."""

_CALL = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64)


class Lanes:
    """A game's circuit. Make all its tapes before the first `Frame`.

    `notes` has more variables, which start at 0, and what each move sets them to. One is `wish`:
    a move's index, or `any_move`. A move sets it to `any_move + 1` plus its own index.
    """

    def __init__(
        self, game: System, notes: Mapping[Node, Callable[[Move], Node]], *, until: Node = FALSE,
        quick: bool = True,
    ) -> None:  # fmt: skip
        self.game, self.any_move = game, len(game.moves)
        self.circuit = c = Circuit()
        self.wish = wish = nodes.own("search.wish", 0, 2 * self.any_move)
        self.round = Round(c, self._steered(notes), [until], quick=quick)
        self._quick = quick
        self.move = self._tuned(self.round.move)
        self.wishes = c.column(32)
        digits = digits_of(c, self.wishes, 0, wish.high)[:-1]
        latches = dict(zip(self.round.variables[wish], digits, strict=False))
        self.move_as_wished = Chain(Routine(c, [], latches, quick=quick), self.move)

    def reading(self, numbers: Sequence[Node], bits: int = 32) -> tuple[Tape, list[Wire]]:
        """A tape that works out the numbers, modulo 2 to the `bits`, and where it puts them."""
        slices = Slices(self.circuit, self.round.variables)
        return self._as_words(slices, [resized(slices.number(n), bits) for n in numbers])

    def dealing(self, also: Node) -> tuple[Tape, list[Wire], Wire]:
        """A tape that sets the starts from the slots' columns, and works out one more number."""
        c, game = self.circuit, self.game
        columns = {slot: c.column_for(slot) for slot in game.slots}
        digits = {slot: digits_of(c, at, slot.low, slot.high) for slot, at in columns.items()}
        splitting = Routine(c, [digit for some in digits.values() for digit in some], quick=True)
        slices, starts = Slices(c, digits), self.round.starts
        writes = {
            column: bit
            for v in game.variables
            for column, bit in zip(starts[v.node], slices.value_for(v.node, v.start), strict=True)
        }
        tape, [number] = self._as_words(slices, [resized(slices.number(also), 32)], writes)
        return Chain(splitting, tape), list(columns.values()), number

    def _as_words(
        self, slices: Slices, numbers: list[tuple[Bit, ...]], writes: Mapping[Wire, Bit] = {}
    ) -> tuple[Tape, list[Wire]]:
        c = self.circuit
        bits = dict.fromkeys(bit for number in numbers for bit in number)
        places = {bit: c.column(1) if bit > ONE else c.const(1, bit) for bit in bits}
        slices.gates.write({**writes, **{at: bit for bit, at in places.items() if bit > ONE}})

        def word(digits: Sequence[Bit]) -> Wire:  # byte by byte, which is much the faster
            parts = []
            for first in range(0, len(digits), 8):
                byte = word_of(c, [places[bit] for bit in digits[first : first + 8]], 8)
                parts.append(c.op("shl", c.resize(byte, len(digits), signed=False), first))
            return c.fold("or", parts)

        words = list(map(word, numbers))
        [gates] = scheduled(slices.gates)
        return Chain(self._tuned(gates), Routine(c, words, quick=self._quick)), words

    def _tuned(self, tape: Tape) -> Tape:
        return tape if self._quick else tape.fused()

    def _steered(self, notes: Mapping[Node, Callable[[Move], Node]]) -> System:
        game, wish = self.game, self.wish
        wished = [eq(wish, const(index)) for index in range(self.any_move)]
        free = not_(or_(*(and_(m.guard, it) for m, it in zip(game.moves, wished, strict=True))))
        moves = [
            replace(
                move,
                guard=and_(move.guard, or_(wished[index], free)),
                updates=(
                    *move.updates,
                    *((note, value(move)) for note, value in notes.items()),
                    (wish, const(self.any_move + 1 + index)),
                ),
            )
            for index, move in enumerate(game.moves)
        ]
        added = (Variable(node, Domain("int", 0, node.high), FALSE) for node in (wish, *notes))
        return replace(game, variables=(*game.variables, *added), moves=tuple(moves))


class Frame:
    """The memory that the lanes work in. Threads may share `Lanes`, but not this."""

    def __init__(self, lanes: Lanes) -> None:
        self.memory = lanes.circuit.new_frame()
        self._round, variables = lanes.round, lanes.game.nodes
        self._bytes = np.frombuffer(self.memory, np.uint8)
        self._widths = [len(self._round.starts[v]) - (v.low >= 0) for v in variables]
        self._starts = self._places([self._round.starts[v] for v in variables])
        self._now = self._places([self._round.variables[v] for v in variables])
        self.wishes = self[lanes.wishes]
        for column in (self._round.cap, self._round.fresh, *self._round.stops):
            fill(self.memory, column, 1)  # moves are not counted, so none reaches the cap

    def __getitem__(self, wire: Wire) -> NDArray[Any]:
        """A column of numbers, to read or to write."""
        return np.frombuffer(self.memory, f"<i{wire.bits // 8}", LANES, wire.offset)

    def bind(self, tape: Tape) -> Callable[[], int]:
        """The tape must outlive the result."""
        return partial(_CALL(tape.function), pointer(self.memory), tape.tape)

    def seed(self, random: np.random.RandomState) -> None:
        self[self._round.stream][:] = np.frombuffer(random.bytes(8 * LANES), "<i8")

    def positions(self) -> Positions:
        return np.unpackbits(self._bytes[self._now], axis=1, bitorder="little")

    def start_from(self, positions: Positions) -> None:
        self._bytes[self._starts] = np.packbits(positions, axis=1, bitorder="little")

    def pass_starts_on(self) -> None:
        """Each lane gets those of another."""
        self._bytes[self._starts] = np.roll(self._bytes[self._starts], 1, axis=1)

    def everywhere(self, values: Values) -> Positions:
        """One position, in every lane."""
        digits = [v >> n & 1 for v, w in zip(values, self._widths, strict=True) for n in range(w)]
        return np.array(digits, np.uint8)[:, None].repeat(LANES, axis=1)

    def _places(self, registers: Sequence[Register]) -> NDArray[np.intp]:
        rows = [d.offset for at, w in zip(registers, self._widths, strict=True) for d in at[:w]]
        return np.add.outer(np.array(rows, np.intp), np.arange(LANES // 8))
