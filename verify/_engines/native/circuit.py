"""Circuits: fixed-width vector operations on the columns of a frame of memory."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from rulespec._core.nodes import Node, walk
from .machine import zeros

LANES = 256
"""How many states, or games, are worked on at once."""

MASK_WORDS = LANES // 64
"""A column of conditions has one bit for each lane, and takes this many 64-bit words."""


class Wire:
    """A signed integer of `bits` bits in each lane, or a condition if `bits` is 1."""

    __slots__ = ("args", "bits", "offset", "op", "value")

    def __init__(self, op: str, bits: int, args: tuple["Wire", ...] = (), value: int = 0) -> None:
        self.op = op  # "column", "const", or LLVM's name for it
        self.bits = bits
        self.args = args
        self.value = value  # of a constant, or what a column starts as
        self.offset = -1  # in the frame, if it has a place of its own there


def bits_for(low: int, high: int) -> int:
    needed = max(high, ~low, 0).bit_length() + 1
    return max(8, 1 << (needed - 1).bit_length())


class Circuit:
    """Makes wires, sharing equal ones, and lays out the frame."""

    def __init__(self) -> None:
        self.wires: dict[tuple[object, ...], Wire] = {}  # operands before their users
        self._size = 0
        self._filled: list[Wire] = []

    def column(self, bits: int, value: int = 0) -> Wire:
        """An input, which is in the frame."""
        return self.keep(Wire("column", bits, value=value))

    def column_for(self, variable: Node) -> Wire:
        # Idle lanes are computed too, and must not divide by a 0 that the intervals rule out.
        return self.column(bits_for(variable.low, variable.high), variable.low)

    def keep(self, wire: Wire) -> Wire:
        """Give a wire a place in the frame, where it can be read after a run."""
        if wire.offset < 0:
            wire.offset = self.reserve(wire.bits)
            if wire.value:
                self._filled.append(wire)
        return wire

    def reserve(self, bits: int) -> int:
        size = bits * LANES // 8
        self._size += -self._size % min(size, 64) + size
        return self._size - size

    def new_frame(self) -> memoryview:
        frame = zeros("B", self._size)
        for wire in self._filled:
            fill(frame, wire, wire.value)
        return frame

    def const(self, bits: int, value: int) -> Wire:
        half = 1 << bits - 1
        value = int(value != 0) if bits == 1 else (value + half) % (2 * half) - half
        return self.wires.setdefault((bits, value), Wire("const", bits, value=value))

    def op(self, op: str, a: Wire, b: Wire | int) -> Wire:
        """One of LLVM's binary operations, or the comparison `eq`, `ne` or `slt`."""
        if isinstance(b, int):
            b = self.const(a.bits, b)
        if a.op == "const" and op in ("add", "and", "or"):
            a, b = b, a
        if b.op == "const":
            if b.value == 0 and op in ("add", "or", "shl", "lshr", "and"):
                return b if op == "and" else a
            if b.bits == 1 and b.value and op in ("and", "or"):
                return a if op == "and" else b
        return self._wire(op, 1 if op in ("eq", "ne", "slt") else a.bits, a, b)

    def not_(self, a: Wire) -> Wire:
        return self.const(1, not a.value) if a.op == "const" else self.op("xor", a, 1)

    def all(self, *conditions: Wire) -> Wire:
        return self.fold("and", conditions) if conditions else self.const(1, 1)

    def any(self, *conditions: Wire) -> Wire:
        return self.fold("or", conditions) if conditions else self.const(1, 0)

    def fold(self, op: str, wires: Iterable[Wire]) -> Wire:
        return reduce(lambda a, b: self.op(op, a, b), wires)

    def select(self, condition: Wire, then: Wire | int, otherwise: Wire) -> Wire:
        if isinstance(then, int):
            then = self.const(otherwise.bits, then)
        if condition.op == "const" or then is otherwise:
            return then if condition.value else otherwise
        if then.bits == 1:
            return self.any(self.all(condition, then), self.all(self.not_(condition), otherwise))
        return self._wire("select", then.bits, condition, then, otherwise)

    def resize(self, a: Wire, bits: int, *, signed: bool = True) -> Wire:
        if a.bits == bits:
            return a
        if a.op == "const":
            return self.const(bits, a.value if signed else a.value % (1 << a.bits))
        if bits == 1:
            return self.op("ne", a, 0)
        if a.bits == 1:
            return self.select(a, 1, self.const(bits, 0))
        return self._wire("trunc" if bits < a.bits else "sext" if signed else "zext", bits, a)

    def copy(self, a: Wire) -> Wire:
        return self._wire("or", a.bits, a, a)

    def _wire(self, op: str, bits: int, *args: Wire) -> Wire:
        key = (op, bits, args)
        wire = self.wires.get(key)
        if wire is None:
            wire = self.wires[key] = Wire(op, bits, args)
        return wire


def fill(frame: memoryview, column: Wire, value: int) -> None:
    """Set a column to the same value in every lane."""
    if column.bits == 1:
        data = bytes([255 * value]) * (LANES // 8)
    else:
        data = value.to_bytes(column.bits // 8, "little", signed=True) * LANES
    frame[column.offset : column.offset + len(data)] = data


class Expressions:
    """Core expressions as wires, given the wires of their variables."""

    def __init__(self, circuit: Circuit, variables: Mapping[Node, Wire]) -> None:
        self._circuit = circuit
        self._wires = dict(variables)

    def number(self, node: Node, bits: int) -> Wire:
        """The node's value, modulo 2 to the `bits`."""
        if node not in self._wires:
            for new in walk([node], self._wires):
                self._wires[new] = self._lower(new)
        return self._circuit.resize(self._wires[node], bits)

    def condition(self, node: Node) -> Wire:
        return self.number(node, 1)

    def _lower(self, node: Node) -> Wire:
        circuit, args, bits = self._circuit, node.args, bits_for(node.low, node.high)
        match node.op:
            case "const":
                return circuit.const(bits, node.low)
            case "add" | "mul":  # the result fits, so it does no harm if a step wraps around
                return circuit.fold(node.op, [self.number(arg, bits) for arg in args])
            case "div" | "mod":
                return circuit.resize(self._divide(node), bits)
            case "eq" | "lt":
                a, b = self._alike(args)
                return circuit.op("eq" if node.op == "eq" else "slt", a, b)
            case "not":
                return circuit.not_(self.condition(args[0]))
            case "and" | "or":
                return circuit.fold(node.op, map(self.condition, args))
            case "ite":
                then, otherwise = (self.number(arg, bits) for arg in args[1:])
                return circuit.select(self.condition(args[0]), then, otherwise)
            case "pick":
                return self._pick(args[0], args[1:], bits)
        raise AssertionError(f"{node!r} is not a variable of this system.")

    def _alike(self, nodes: Sequence[Node], room: int = 0) -> list[Wire]:
        bits = bits_for(min(n.low for n in nodes) - room, max(n.high for n in nodes) + room)
        return [self.number(node, bits) for node in nodes]

    def _pick(self, index: Node, options: Sequence[Node], bits: int) -> Wire:
        circuit, [at] = self._circuit, self._alike([index])
        picked = self.number(options[-1], bits)
        for i in range(max(index.low, 0), min(index.high + 1, len(options) - 1)):
            if options[i] is not options[-1]:
                option = self.number(options[i], bits)
                picked = circuit.select(circuit.op("eq", at, i), option, picked)
        return picked

    def _divide(self, node: Node) -> Wire:
        circuit, (dividend, divisor) = self._circuit, node.args
        a, b = self._alike(node.args, room=1)  # the least number over -1 would overflow
        if a.bits == 128:  # for this one width, LLVM calls a library that may not be there
            a, b = circuit.resize(a, 256), circuit.resize(b, 256)
        by_zero = circuit.const(1, 0)
        if divisor.low <= 0 <= divisor.high:
            by_zero = circuit.op("eq", b, 0)
        b = circuit.select(by_zero, 1, b)
        quotient = circuit.op("sdiv", a, b)
        rest = circuit.op("sub", a, circuit.op("mul", quotient, b))
        if dividend.low < 0 or divisor.low < 0:  # the machine rounds towards 0, and Python down
            signs_differ = circuit.op("slt", circuit.op("xor", rest, b), 0)
            too_high = circuit.all(circuit.op("ne", rest, 0), signs_differ)
            quotient = circuit.select(too_high, circuit.op("add", quotient, -1), quotient)
            rest = circuit.select(too_high, circuit.op("add", rest, b), rest)
        return circuit.select(by_zero, 0, quotient) if node.op == "div" else rest
