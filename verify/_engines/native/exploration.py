"""What a search found."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from rulespec import LimitError, State, System
from rulespec._core.evaluate import after
from rulespec._core.nodes import Node
from rulespec._core.system import Values
from verify._results.witness import disagreement
from verify._runtime.budget import Limit
from . import search
from .backends import Routine
from .circuit import Circuit, bits_for
from .packing import PackedState
from .store import Store
from .subset import compiled

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_EVALUATED_BETWEEN_CHECKS = 2**18


class Edges(NamedTuple):
    """State `i` has the edges `offsets[i]:offsets[i + 1]`, in the order of `System.moves`."""

    offsets: NDArray[np.int64]
    targets: NDArray[np.int32]
    moves: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Exploration:
    """States are numbered in the order found, the starts first."""

    system: System
    _store: Store
    expanded: int
    """How many states had their successors made."""
    limit: Limit | None
    hits: tuple[int | None, ...]
    """For each watch, the first state in which it holds."""

    @property
    def states(self) -> int:
        return self._store.found

    @property
    def transitions(self) -> int:
        return self._store.transitions

    @property
    def complete(self) -> bool:
        return self.limit is None and self.expanded == self.states

    @cached_property
    def layers(self) -> tuple[int, ...]:
        """How many positions were first reached at each depth."""
        parents, sizes = self._store.parents.view, [self._store.starts]
        end = self._store.starts
        while end < self.states:  # parents never decrease, so a layer's children are side by side
            sizes.append(bisect_left(parents, end, end, self.states) - end)
            end += sizes[-1]
        return tuple(sizes)

    def values(self, index: int) -> Values:
        if not 0 <= index < self.states:
            raise IndexError(index)
        packing, index = self._store.packing, int(index)
        return packing.unpack(self._store.states.view[index * packing.words :])

    def path(self, index: int) -> tuple[int, list[str]]:
        """A start, and the fewest moves that lead from it to this state."""
        names, index = [], int(index)
        while index >= self._store.starts:
            parent = self._store.parents.view[index]
            names.append(self._move_between(self.values(parent), self.values(index)))
            index = parent
        return index, names[::-1]

    def evaluate(self, nodes: Sequence[Node]) -> NDArray[np.int64]:
        """Each expression's value in each state."""
        import numpy as np

        if any(bits_for(node.low, node.high) > 64 for node in nodes):
            raise LimitError("A value of this game may take more than 64 bits.")
        circuit, packing = Circuit(), self._store.packing
        expressions = PackedState(circuit, packing).expressions
        outputs = [expressions.number(node, 64) for node in nodes]
        routine = Routine(circuit, outputs, quick=True)
        frame = circuit.new_frame()
        places = memoryview(array("q", [wire.offset // 8 for wire in outputs]))
        results = np.empty((len(nodes), self.states), np.int64)
        for first in range(0, self.states, _EVALUATED_BETWEEN_CHECKS):
            compiled(search.evaluate, WORDS=packing.words)(
                function=routine.function, tape=routine.tape, numbers=frame, columns=frame,
                states=self._store.states.view, first=first,
                until=min(first + _EVALUATED_BETWEEN_CHECKS, self.states), outputs=len(nodes),
                places=places, results=results.data, stride=self.states,
            )  # fmt: skip
        return results

    @cached_property
    def edges(self) -> Edges:
        """A state that was not expanded has none."""
        import numpy as np

        store = self._store
        assert store.keep_edges, "The search did not keep its edges."
        offsets = np.full(self.states + 1, self.transitions, np.int64)
        offsets[: self.expanded + 1] = store.offsets.view[: self.expanded + 1]
        targets, moves = (
            np.frombuffer(kept.view, np.int32, self.transitions)
            for kept in (store.targets, store.labels)
        )
        return Edges(offsets, targets, moves)

    def _move_between(self, before: Values, reached: Values) -> str:
        state = State(self.system, before)
        for move in self.system.moves:
            if state._holds(move.succeeds) and after(self.system, move, before) == reached:
                return move.name
        raise disagreement(state)
