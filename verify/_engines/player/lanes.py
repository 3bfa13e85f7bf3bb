"""Games side by side in native code. Each makes the move that is wished for, or a random one."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, and_, const, eq, not_, or_
from rulespec._core.system import Domain, Values, Variable
from verify._engines.native.backends import Routine
from verify._engines.native.circuit import LANES, Circuit, Expressions, Wire
from verify._engines.native.machine import pointer
from verify._engines.native.step import Step

Positions = NDArray[np.uint8]
"""A row for each byte of a position, and a column for each lane."""

_CALL = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64)


class Lanes:
    """A game's circuit. Make all its routines before the first `Frame`.

    `wish` is a move's index, or `any_move`. A move then sets it to `any_move + 1` plus its own
    index. `clock` counts the moves since `restart`, up to `cap`, where a game is cut off.
    """

    def __init__(self, game: System, cap: int) -> None:
        self.game = game
        self.any_move = len(game.moves)
        self.circuit = circuit = Circuit()
        self.wish = nodes.own("search.wish", 0, 2 * self.any_move)
        self.clock = nodes.own("search.clock", 0, cap)
        self.step = step = Step(circuit, self._steered(), (), ())
        self.expressions = Expressions(circuit, step.variables)
        self.starts = [circuit.column_for(node) for node in game.nodes]
        self.fresh = circuit.column(1, 1)

    def routine(self, outputs: Sequence[Wire]) -> Routine:
        return Routine(self.circuit, outputs, quick=True)

    def moving(self, outputs: Sequence[Wire], *, quick: bool = True) -> Routine:
        """The outputs are of the position before the move."""
        return Routine(self.circuit, outputs, self.step.latches, quick=quick)

    def restart(self, starts: Sequence[Wire], outputs: Sequence[Wire] = ()) -> Routine:
        """Begin a new game in each lane that is `fresh`."""
        circuit, step = self.circuit, self.step
        given = {step.variables[n]: start for n, start in zip(self.game.nodes, starts, strict=True)}
        given[step.variables[self.wish]] = self.expressions.number(
            const(self.any_move), step.variables[self.wish].bits
        )
        latches = {
            column: circuit.select(self.fresh, given.get(column, column.value), column)
            for column in step.latches
            if column is not step.stream
        }
        return Routine(circuit, outputs, latches, quick=True)

    def _steered(self) -> System:
        game, wish, clock = self.game, self.wish, self.clock
        wished = [eq(wish, const(index)) for index in range(self.any_move)]
        free = not_(or_(*(and_(m.guard, it) for m, it in zip(game.moves, wished, strict=True))))
        tick = clock, nodes.add(clock, nodes.lt(clock, const(clock.high)))
        moves = [
            replace(
                move,
                guard=and_(move.guard, or_(wished[index], free)),
                updates=(*move.updates, tick, (wish, const(self.any_move + 1 + index))),
            )
            for index, move in enumerate(game.moves)
        ]
        added = (Variable(node, Domain("int", 0, node.high), FALSE) for node in (wish, clock))
        return replace(game, variables=(*game.variables, *added), moves=tuple(moves))


class Frame:
    """The memory that the lanes work in. Threads may share `Lanes`, but not this."""

    def __init__(self, lanes: Lanes) -> None:
        self.memory = lanes.circuit.new_frame()
        self._lanes = lanes
        self._bytes = np.frombuffer(self.memory, np.uint8)
        self._starts = _places(lanes.starts)
        self._now = _places([lanes.step.variables[node] for node in lanes.game.nodes])
        self.wishes = self[lanes.step.variables[lanes.wish]]
        self[lanes.step.cap][:] = lanes.clock.high

    def __getitem__(self, wire: Wire) -> NDArray[Any]:
        """A column of numbers, to read or to write."""
        return np.frombuffer(self.memory, f"<i{wire.bits // 8}", LANES, wire.offset)

    def bind(self, routine: Routine) -> Callable[[], int]:
        return partial(_CALL(routine.function), pointer(self.memory), routine.tape)

    def seed(self, random: np.random.RandomState) -> None:
        self[self._lanes.step.stream][:] = np.frombuffer(random.bytes(8 * LANES), "<i8")

    def positions(self) -> Positions:
        return self._bytes[self._now]

    def start_from(self, positions: Positions) -> None:
        self._bytes[self._starts] = positions

    def everywhere(self, values: Values) -> Positions:
        """One position, in every lane."""
        sizes = (column.bits // 8 for column in self._lanes.starts)
        parts = (v.to_bytes(n, "little", signed=True) for v, n in zip(values, sizes, strict=True))
        return np.frombuffer(b"".join(parts), np.uint8)[:, None]


def _places(columns: Sequence[Wire]) -> NDArray[np.intp]:
    rows = [(c.offset + byte, c.bits // 8) for c in columns for byte in range(c.bits // 8)]
    firsts, strides = np.array(rows, np.intp).reshape(-1, 2).T
    places: NDArray[np.intp] = firsts[:, None] + strides[:, None] * np.arange(LANES)
    return places
