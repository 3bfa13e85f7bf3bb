"""Gates in the order in which they run, each with a place in the frame for its result."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .backends import NEXT_STEP, Pause, Tape
from .circuit import LANES, MASK_WORDS
from .fusing import fused
from .gates import NOWHERE, ONE, ZERO, Gates
from .machine import Code
from .subset import I64, compiled

Places = NDArray[np.integer[Any]]

WAIT = 6  # about so many gates can run before the result of one is ready to be read
COLUMN = LANES // 8  # bytes
STAGE = 1 << 40  # a time that no stage lasts

# A step of a tape, whose next two words say where its rows begin and end.
_LOOP = """
define i64 @gates(ptr %frame, ptr %step) nounwind {{
entry:
%first.at = getelementptr i64, ptr %step, i64 1
%first = load ptr, ptr %first.at
%end.at = getelementptr i64, ptr %step, i64 2
%end = load ptr, ptr %end.at
br label %loop
loop:
%row = phi ptr [%first, %entry], [%next, %loop]
{places}
%s = load {column}, ptr %at1
%a = load {column}, ptr %at2
%b = load {column}, ptr %at3
%c = load {column}, ptr %at4
%differ = xor {column} %a, %b
%flips = and {column} %s, %differ
%value = xor {column} %c, %flips
store {column} %value, ptr %at0
%next = getelementptr i32, ptr %row, i64 5
%more = icmp ne ptr %next, %end
br i1 %more, label %loop, label %done
done:
{next_step}
}}"""
_PLACE = """
%word{n} = getelementptr i32, ptr %row, i64 {n}
%short{n} = load i32, ptr %word{n}
%offset{n} = zext i32 %short{n} to i64
%at{n} = getelementptr i8, ptr %frame, i64 %offset{n}"""


def scheduled(gates: Gates) -> list[Tape]:
    """A tape for each stage. They must run in their order, as they hand on what they share."""
    circuit, count = gates.circuit, len(gates.rows)
    rows = np.fromiter(chain.from_iterable(gates.rows), np.int64, 5 * count).reshape(count, 5)
    places = rows[:, 0].repeat(2)  # by `Bit`
    places[[ZERO, ONE]] = [circuit.keep(circuit.const(1, bit)).offset for bit in (ZERO, ONE)]
    times, needed, begun = np.zeros(count, np.int64), np.zeros(count, np.int64), 0
    for stage, writes in enumerate(gates.stages):
        times[begun : writes.start] = 2 * stage * STAGE
        times[writes.start : writes.stop] = (2 * stage + 1) * STAGE
        needed[writes.start : writes.stop] = 1
        begun = writes.stop
    arrays = {"rows": rows.data, "needed": needed.data, "times": times.data, "places": places.data}
    compiled(find_times)(**arrays, count=count)
    [order] = needed.nonzero()
    order = order[times[order].argsort(kind="stable")]

    first, spare = circuit.reserve(1), np.zeros(count, np.int64)
    end = compiled(find_places)(
        **arrays, order=order.data, count=len(order), spare=spare.data, end=first
    )
    for _ in range(first + COLUMN, end, COLUMN):
        circuit.reserve(1)
    rows[:, 0] = 2 * np.arange(count)
    code = places[rows[order]].astype(np.uint32)
    borders = times[order].searchsorted(2 * STAGE * np.arange(len(gates.stages) + 1))
    written = places[[2 * row for writes in gates.stages for row in writes]]
    return [
        _Stage(code[begin:end], [written, code[end:, 1:]], places[:2].tolist())
        for begin, end in pairwise(borders)
    ]


class _Stage(Tape):
    """The arguments are as for `fused`."""

    def __init__(self, rows: Places, kept: Sequence[Places], ends: list[int]) -> None:
        self._rows, self._kept, self._ends = rows, kept, ends
        first = rows.ctypes.data
        step = [_loop().address("gates"), first, first + rows.nbytes, 0, 0]
        super().__init__(step if len(rows) else [], cost=len(rows))

    def fused(self, pause: Pause = bool) -> Tape:
        kept = np.concatenate([places.ravel() for places in self._kept])
        return fused(self._rows.tolist(), kept.tolist(), self._ends, pause)


@cache
def _loop() -> Code:
    places = "".join(_PLACE.format(n=n) for n in range(5))
    return Code(_LOOP.format(places=places, column=f"<{MASK_WORDS} x i64>", next_step=NEXT_STEP))


# The rest is compiled by `subset`, never run as Python.


def find_times(rows: I64, count: int, needed: I64, times: I64) -> int:
    """Mark the gates that the writes need, and put each off until its operands are ready."""
    for back in range(count):
        row = count - 1 - back
        if needed[row]:
            for word in range(1, 5):
                operand = rows[5 * row + word] >> 1
                needed[operand] = (operand != 0) & (rows[5 * operand] == NOWHERE)
    now = 0
    for row in range(count):
        if needed[row]:
            now += 1
            times[row] += now
            for word in range(1, 5):
                operand = rows[5 * row + word] >> 1
                times[row] = max(times[row], (times[operand] + WAIT) * needed[operand])
    return 0


def find_places(
    rows: I64, order: I64, count: int, needed: I64, places: I64, spare: I64, end: int
) -> int:
    """Places are taken from `end` on, and used again to stay in the cache. Returns the new end."""
    for at in range(count):
        for word in range(1, 5):
            operand = rows[5 * order[at] + word] >> 1
            needed[operand] += needed[operand] != 0
    spares = 0
    for at in range(count):
        row = order[at]
        for word in range(1, 5):
            operand = rows[5 * row + word] >> 1
            needed[operand] -= needed[operand] != 0
            if needed[operand] == 1:
                spare[spares] = places[2 * operand]
                spares += 1
        if places[2 * row] == NOWHERE:
            if spares:
                spares -= 1
                places[2 * row] = spare[spares]
            else:
                places[2 * row] = end
                end += COLUMN
    return end
