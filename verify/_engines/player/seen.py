"""What a seat sees of a position, packed into words, by the interpreter and in a circuit alike."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from rulespec import State, System
from rulespec._core.nodes import Node, and_, const, eq, ite, not_
from verify._engines.native.circuit import Wire, bits_for
from verify._engines.native.packing import Packing
from .lanes import Lanes


class Seen(NamedTuple):
    """All that a seat learns from one position."""

    words: tuple[int, ...]
    digest: int
    own_move: int | None
    """The index of the move that led here, if the seat made it."""
    chooses: bool
    """The seat is to move, and has a choice."""


class Sights:
    """Some values of a position. Their digest tells positions apart in which any of them differ."""

    def __init__(self, values: Sequence[Node]) -> None:
        self._values = list(dict.fromkeys(values))
        self.packing = Packing(self._values)
        random = Random(0)
        self._factors = [random.getrandbits(64) | 1 for _ in range(self.packing.words)]

    @classmethod
    def of_seat(cls, game: System, seat: int) -> "Sights":
        """The seat's view, and its legal moves when it is to move."""
        view = [ite(s.seen[seat], s.value, const(s.value.low - 1)) for s in game.sights]
        deciding = and_(eq(game.mover, const(seat)), not_(game.chance_to_move))
        return cls([*view, *(and_(deciding, m.guard) for m in game.moves if not m.chance)])

    def read(self, state: State) -> tuple[tuple[int, ...], int]:
        """The words, and their digest."""
        words = self.packing.pack(tuple(state._evaluate(*self._values)))
        digest = sum(word * factor for word, factor in zip(words, self._factors, strict=True))
        return words, (digest + 2**63) % 2**64 - 2**63

    def wires(self, lanes: Lanes) -> tuple[list[Wire], Wire]:
        """The same, in each lane."""
        c = lanes.circuit
        words = [c.const(32, 0)] * self.packing.words
        for value, pieces in self.packing.pieces.items():
            number = lanes.expressions.number(value, bits_for(value.low, value.high))
            for word, shift, source, _ in pieces:
                code = c.op("lshr", c.op("add", number, -value.low), source)
                part = c.op("shl", c.resize(code, 32, signed=False), shift)
                words[word] = c.op("or", words[word], part)
        wide = (c.resize(word, 64, signed=False) for word in words)
        terms = [c.op("mul", word, f) for word, f in zip(wide, self._factors, strict=True)]
        return words, c.fold("add", terms)
