"""States packed into 32-bit words, each variable taking only the bits that its range needs."""

from collections.abc import Iterable, Sequence
from operator import le, lshift, sub
from typing import NamedTuple

from rulespec._core.nodes import Node
from rulespec._core.system import Values
from .circuit import Circuit, Expressions, Wire, bits_for


class _Piece(NamedTuple):
    """`size` bits of a variable, from its bit `source`, that are in `word` from bit `shift`."""

    word: int
    shift: int
    source: int
    size: int


class Packing:
    def __init__(self, variables: Sequence[Node]) -> None:
        self.pieces: dict[Node, list[_Piece]] = {}
        self._lows, self._highs = [v.low for v in variables], [v.high for v in variables]
        self._firsts: list[int] = []  # each variable's first bit, counted through all the words
        used = 0
        for variable in variables:
            self._firsts.append(used)
            self.pieces[variable] = []
            source, size = 0, (variable.high - variable.low).bit_length()
            while source < size:
                word, shift = divmod(used, 32)
                piece = _Piece(word, shift, source, min(size - source, 32 - shift))
                self.pieces[variable].append(piece)
                source, used = source + piece.size, used + piece.size
        self.bits = used
        self.words = max(-(-used // 32), 1)

    def pack(self, values: Values) -> bytes:
        """A search may start from 200,000 deals, so this has no loop in Python."""
        assert len(values) == len(self._lows), values
        assert all(map(le, self._lows, values)) and all(map(le, values, self._highs)), values
        number: int = sum(map(lshift, map(sub, map(int, values), self._lows), self._firsts))
        return number.to_bytes(4 * self.words, "little")

    def unpack(self, words: Sequence[int]) -> Values:
        return tuple(
            variable.low + sum((words[p.word] >> p.shift & _ones(p.size)) << p.source for p in at)
            for variable, at in self.pieces.items()
        )


class PackedState:
    """A packed state as a circuit's input, and the states that updates make of it."""

    def __init__(self, circuit: Circuit, packing: Packing) -> None:
        self._circuit = circuit
        self._pieces = packing.pieces
        self.words = [circuit.column(32) for _ in range(packing.words)]
        self.expressions = Expressions(circuit, {v: self._read(v) for v in packing.pieces})

    def after(self, updates: Iterable[tuple[Node, Node]]) -> list[Wire]:
        """The new words. They mean nothing in a lane where a value leaves its range."""
        circuit = self._circuit
        fields: list[list[Wire]] = [[] for _ in self.words]
        cleared = [0] * len(self.words)
        for variable, new in updates:
            for piece in self._pieces[variable]:
                fields[piece.word].append(self._field(variable, new, piece))
                cleared[piece.word] |= _ones(piece.size) << piece.shift
        return [
            circuit.fold("or", [circuit.op("and", word, ~mask), *parts]) if parts else word
            for word, mask, parts in zip(self.words, cleared, fields, strict=True)
        ]

    def _read(self, variable: Node) -> Wire:
        circuit, bits = self._circuit, bits_for(variable.low, variable.high)
        value = circuit.const(bits, variable.low)
        for word, shift, source, size in self._pieces[variable]:
            part = circuit.resize(circuit.op("lshr", self.words[word], shift), bits, signed=False)
            part = circuit.op("shl", circuit.op("and", part, _ones(size)), source)
            value = circuit.op("add", value, part)
        return value

    def _field(self, variable: Node, new: Node, piece: _Piece) -> Wire:
        circuit, bits = self._circuit, bits_for(variable.low, variable.high)
        if new.op == "const":
            code = new.low - variable.low >> piece.source & _ones(piece.size)
            return circuit.const(32, code << piece.shift)
        value = circuit.op("add", self.expressions.number(new, bits), -variable.low)
        part = circuit.resize(circuit.op("lshr", value, piece.source), 32, signed=False)
        return circuit.op("shl", part, piece.shift)  # bits of the next piece fall off the top


def _ones(size: int) -> int:
    return (1 << size) - 1
