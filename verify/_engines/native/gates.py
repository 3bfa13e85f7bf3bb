"""Logic on conditions. A condition has one bit for each lane, so a gate is one vector's work.

There is one kind of gate, `c ^ s & (a ^ b)`. So one short loop runs any list of them, with no
branch to predict and nothing to compile.
"""

from collections.abc import Iterable, Mapping
from functools import reduce

from .circuit import Circuit, Wire

Bit = int
"""Twice the number of a gate or an input, and 1 more for its opposite."""

ZERO, ONE = 0, 1

Row = tuple[int, int, int, int, int]
"""A gate's place in the frame, or `NOWHERE`, and its operands. Those are never opposites."""

NOWHERE = -1


class Gates:
    """Makes gates, sharing equal ones. They run in stages, each of which ends with a `write`."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.rows: list[Row] = [(NOWHERE, 0, 0, 0, 0)]  # operands before their users
        self.stages: list[range] = []  # the rows of each one's writes
        self._known: dict[Row, Bit] = {}

    def read(self, condition: Wire) -> Bit:
        """What is in the frame. A stage's writes come after all its reads."""
        if condition.op == "const":
            return condition.value
        return self._gate((self.circuit.keep(condition).offset, 0, 0, 0, 0))

    def write(self, values: Mapping[Wire, Bit]) -> None:
        """End a stage by setting these columns, all at once."""
        olds = [self.read(column) for column in values]
        changing, rows = set(olds), []
        for old, (column, value) in zip(olds, values.items(), strict=True):
            place, *operands = self.rows[value >> 1]
            if value & ~1 in changing:
                operands = [ONE, self._gate((NOWHERE, ONE, value & ~1, 0, 0)), value & 1, 0]
            elif value & 1 or place != NOWHERE or changing.intersection(operands) - {old}:
                operands = [ONE, value & ~1, value & 1, 0]
            s, a, b, c = operands  # if those of the value's own gate, that saves a copy
            rows.append((column.offset, s, a, b, c))
        self.stages.append(range(len(self.rows), len(self.rows) + len(rows)))
        self.rows += rows

    def and_(self, a: Bit, b: Bit) -> Bit:
        if a > b:
            a, b = b, a
        if a <= ONE:
            return b if a else ZERO
        if a ^ b <= 1:
            return a if a == b else ZERO
        if a & b & 1:
            return self._gate((NOWHERE, a ^ 1, a ^ 1, b ^ 1, b ^ 1)) ^ 1
        if a & 1:
            a, b = b, a
        return self._gate((NOWHERE, a, b & ~1, b & 1, 0))

    def or_(self, a: Bit, b: Bit) -> Bit:
        return self.and_(a ^ 1, b ^ 1) ^ 1

    def all(self, bits: Iterable[Bit]) -> Bit:
        return reduce(self.and_, bits, ONE)

    def any(self, bits: Iterable[Bit]) -> Bit:
        return self.all([bit ^ 1 for bit in bits]) ^ 1

    def xor(self, a: Bit, b: Bit, c: Bit = ZERO) -> Bit:
        opposite = (a ^ b ^ c) & 1
        a, b, c = sorted((a & ~1, b & ~1, c & ~1))
        if a == b or b == c:
            return a ^ b ^ c ^ opposite
        return self._gate((NOWHERE, ONE, a, b, c)) ^ opposite

    def select(self, condition: Bit, then: Bit, otherwise: Bit) -> Bit:
        if condition & 1:
            condition, then, otherwise = condition ^ 1, otherwise, then
        if then == otherwise or not condition:
            return otherwise
        if then <= ONE:
            return self.and_(condition ^ 1, otherwise ^ then) ^ then
        if otherwise <= ONE:
            return self.and_(condition, then ^ otherwise) ^ otherwise
        return self.flip(otherwise, condition, then, otherwise)

    def flip(self, bit: Bit, condition: Bit, a: Bit, b: Bit) -> Bit:
        """The bit, or its opposite where the condition holds and `a` and `b` differ."""
        if a == b or not condition:
            return bit
        if condition == ONE:
            return self.xor(bit, a, b)
        if a ^ b == 1:
            return self.xor(bit, condition)
        if a > b:
            a, b = b, a
        a, b = self._plain(a ^ b & 1), b & ~1
        return self._gate((NOWHERE, self._plain(condition), a, b, bit & ~1)) ^ bit & 1

    def _plain(self, bit: Bit) -> Bit:
        return self._gate((NOWHERE, ONE, bit ^ 1, ONE, 0)) if bit & 1 and bit != ONE else bit

    def _gate(self, row: Row) -> Bit:
        bit = self._known.get(row)
        if bit is None:
            bit = self._known[row] = 2 * len(self.rows)
            self.rows.append(row)
        return bit
