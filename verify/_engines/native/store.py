"""The growing arrays of a search, kept within a memory limit."""

from array import array
from collections.abc import Sequence

from rulespec._core.system import Values
from verify._runtime.budget import Budget
from . import search
from .circuit import LANES
from .machine import Growing, zeros
from .packing import Packing
from .subset import compiled

MOST_STATES = 2**30

_ENTERED_BETWEEN_CHECKS = 2**22
_LARGE_ORDER = 24  # smaller tables grow fourfold, to be refilled less often


class Store:
    """See `search` for what the arrays hold."""

    def __init__(
        self, packing: Packing, starts: Sequence[Values], moves: int, keep_edges: bool
    ) -> None:
        self.packing = packing
        self.starts = len(starts)
        self.keep_edges = keep_edges
        self.room = 0
        """With more states than this, `make_room` must be called again."""
        self.expandable = MOST_STATES
        """And so it must after expanding this many more."""
        self._moves = max(moves, 1)
        self._counts = array("q", [0, len(starts), 0])
        self._order = -1  # there is no table yet
        self._table = zeros("I", 1)
        self.states, self.parents = Growing("I"), Growing("I")
        self.offsets, self.targets, self.labels = Growing("q"), Growing("I"), Growing("I")
        words = array("I", b"".join(map(packing.pack, starts)))
        self.states.reserve(len(words))
        self.states.view[: len(words)] = words

    @property
    def expanded(self) -> int:
        return self._counts[search.EXPANDED]

    @property
    def found(self) -> int:
        return self._counts[search.FOUND]

    @property
    def transitions(self) -> int:
        return self._counts[search.TRANSITIONS]

    @property
    def arrays(self) -> dict[str, int | memoryview]:
        growing = ("states", "parents", "offsets", "targets", "labels")
        return {
            **{name: getattr(self, name).view for name in growing},
            "counts": memoryview(self._counts),
            "table": self._table,
            "order": self._order,
            "keep_edges": self.keep_edges,
        }

    def make_room(self, budget: Budget) -> bool:
        """Prepare for more states, unless the budget or the system does not allow it."""
        try:
            return self._grow(budget)
        except (OSError, MemoryError):
            return False

    def truncate(self, most: int) -> None:
        if not self.keep_edges:  # edges may lead to any state that was found
            self._counts[search.FOUND] = max(min(self.found, most), self.expanded, self.starts)

    def close(self) -> None:
        self._table = zeros("I", 1)

    def _grow(self, budget: Budget) -> bool:
        block = LANES * self._moves  # what one run of the circuit can add
        order = self._next_order(block, budget)
        each = 4 * self.packing.words + 4 + 8 * self.keep_edges
        free = budget.memory - 4 * self._table_words(order) - each * self.found
        free -= 8 * self.transitions * self.keep_edges
        if free <= 0:
            return False
        room = 2 * self.found + block if order == search.DIRECT else 1 << order - 1
        self.room = min(room, self.found + free // each)
        self.states.reserve((self.room + block) * self.packing.words)
        self.parents.reserve(self.room + block)
        if self.keep_edges:
            self.expandable = min(free // 16, max(self.transitions, 2**20)) // self._moves + 1
            self.offsets.reserve(self.room + block + 1)
            for edges in (self.targets, self.labels):
                edges.reserve(self.transitions + self.expandable * self._moves + block)
        return order == self._order or self._refill(order, budget)

    def _next_order(self, block: int, budget: Budget) -> int:
        """A hash table is kept half empty, and gives way to a direct one once that is no larger."""
        if self._order == search.DIRECT:
            return search.DIRECT
        order = max(self._order, (2 * block).bit_length())
        while self.found >= 1 << order - 1 and order < 31:
            order += 2 if order < _LARGE_ORDER and 64 << order < budget.memory else 1
        if self.packing.bits <= min(order + 5, 32) and not self.keep_edges:
            return search.DIRECT
        return order

    def _table_words(self, order: int) -> int:
        return 1 << (max(self.packing.bits - 5, 0) if order == search.DIRECT else order)

    def _refill(self, order: int, budget: Budget) -> bool:
        self._order = order
        self._table = zeros("I", self._table_words(order))  # frees the old one before it is filled
        enter = compiled(search.enter, WORDS=self.packing.words)
        for first in range(0, self.found, _ENTERED_BETWEEN_CHECKS):
            if budget.expired:
                return False
            until = min(first + _ENTERED_BETWEEN_CHECKS, self.found)
            enter(**self.arrays, first=first, until=until)
        return True
