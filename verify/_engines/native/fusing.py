"""Scheduled gates as machine code of their own, which keeps most results in registers."""

from collections.abc import Collection, Sequence

from .backends import NEXT_STEP, Pause, Tape
from .circuit import MASK_WORDS
from .machine import Code

_PIECE = 256  # gates; LLVM's time for a function grows faster than its length
_PIECES_AT_ONCE = 8  # some tenths of a second
_GAIN = 4  # about how many times as fast as in the shared loop
_COLUMN = f"<{MASK_WORDS} x i64>"
_ZERO, _ONE = "zeroinitializer", "splat (i64 -1)"

_FUNCTION = """
define i64 @piece{n}(ptr %frame, ptr %step) nounwind {{
{body}
{next_step}
}}"""


def fused(
    rows: Sequence[Sequence[int]], kept: Collection[int], ends: Sequence[int], pause: Pause
) -> Tape:
    """A row has the places of a gate and its operands.

    What is in the places `kept` is read afterwards. The places `ends` hold `ZERO` and `ONE`.
    """
    wanted, bodies = set(kept), []
    for first in reversed(range(0, len(rows), _PIECE)):
        piece = rows[first : first + _PIECE]
        last = {row[0]: n for n, row in enumerate(piece)}
        stored = {n for place, n in last.items() if place in wanted}
        body, loaded = _body(piece, stored, dict(zip(ends, (_ZERO, _ONE), strict=True)))
        wanted -= last.keys()
        wanted |= loaded
        bodies.append(body)
    steps, codes = [], []
    while bodies:
        pause()
        some = [bodies.pop() for _ in bodies[:_PIECES_AT_ONCE]]
        texts = (_FUNCTION.format(n=n, body=b, next_step=NEXT_STEP) for n, b in enumerate(some))
        codes.append(Code("".join(texts)))
        for n in range(len(some)):
            steps += [codes[-1].address(f"piece{n}"), 0, 0, 0, 0]
    return Tape(steps, codes, cost=len(rows) // _GAIN)


def _body(
    rows: Sequence[Sequence[int]], stored: Collection[int], names: dict[int, str]
) -> tuple[str, set[int]]:
    """LLVM's text, and the places that it loads."""
    lines: list[str] = []
    loaded = set()

    def emit(instruction: str) -> str:
        lines.append(f"%v{len(lines)} = {instruction}")
        return f"%v{len(lines) - 1}"

    def xor(a: str, b: str) -> str:
        if a == b:
            return _ZERO
        return a if b == _ZERO else b if a == _ZERO else emit(f"xor {_COLUMN} {a}, {b}")

    for n, (place, *operands) in enumerate(rows):
        for operand in operands:
            if operand not in names:
                at = emit(f"getelementptr i8, ptr %frame, i64 {operand}")
                names[operand] = emit(f"load {_COLUMN}, ptr {at}")
                loaded.add(operand)
        s, a, b, c = (names[operand] for operand in operands)
        if s == a and b == c:
            names[place] = emit(f"or {_COLUMN} {a}, {b}")
        else:
            differ = xor(a, b)
            names[place] = xor(c, differ if s == _ONE else emit(f"and {_COLUMN} {s}, {differ}"))
        if n in stored:
            at = emit(f"getelementptr i8, ptr %frame, i64 {place}")
            lines.append(f"store {_COLUMN} {names[place]}, ptr {at}")
    return "\n".join(lines), loaded
