"""What a seat sees of a position, packed into words, by the interpreter and in the lanes alike."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from rulespec import State, System
from rulespec._core.nodes import Node, add, and_, const, div, eq, ite, mod, mul, not_, sub
from verify._engines.native.circuit import Circuit, Wire

WORD = 32


class Seen(NamedTuple):
    """All that a seat learns from one position."""

    words: list[int]
    digest: int
    own_move: int | None
    """The index of the move that led here, if the seat made it."""
    chooses: bool
    """The seat is to move, and has a choice."""


class Sights:
    """Some values of a position. Their digest tells positions apart in which any of them differ."""

    def __init__(self, values: Iterable[Node]) -> None:
        self.fields: list[tuple[int, int]] = []
        """For each value, or part of a wide one: its word, and the mask of its bits there."""
        words: list[list[Node]] = [[]]
        used = 0
        for value in dict.fromkeys(values):
            code, width = sub(value, const(value.low)), (value.high - value.low).bit_length()
            for first in range(0, width, WORD):
                size = min(width - first, WORD)
                if used + size > WORD:
                    words, used = [*words, []], 0
                part = mod(div(code, const(1 << first)), const(1 << size)) if width > WORD else code
                words[-1].append(mul(part, const(1 << used)))
                self.fields.append((len(words) - 1, (1 << size) - 1 << used))
                used += size
        self.words = [add(*parts) for parts in words]
        random = Random(0)
        self._factors = [random.getrandbits(64) | 1 for _ in words]

    @classmethod
    def of_seat(cls, game: System, seat: int) -> "Sights":
        """The seat's view, and its legal moves when it is to move."""
        view = [ite(s.seen[seat], s.value, const(s.value.low - 1)) for s in game.sights]
        deciding = and_(eq(game.mover, const(seat)), not_(game.chance_to_move))
        return cls([*view, *(and_(deciding, m.guard) for m in game.moves if not m.chance)])

    def read(self, state: State) -> tuple[list[int], int]:
        """The words, and their digest."""
        words = state._evaluate(*self.words)
        digest = sum(word * factor for word, factor in zip(words, self._factors, strict=True))
        return words, (digest + 2**63) % 2**64 - 2**63

    def digest(self, circuit: Circuit, words: Sequence[Wire]) -> Wire:
        """The same in each lane."""
        wide = (circuit.resize(word, 64, signed=False) for word in words)
        terms = [circuit.op("mul", word, f) for word, f in zip(wide, self._factors, strict=True)]
        return circuit.fold("add", terms)
