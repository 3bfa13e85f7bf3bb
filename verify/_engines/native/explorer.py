"""Exact breadth-first search."""

from array import array
from collections.abc import Sequence
from functools import cached_property

from rulespec import RulespecError, System
from rulespec._core.nodes import Node
from rulespec._core.system import Values
from verify._runtime.budget import Budget, Limit
from . import search
from .backends import Routine, can_fuse
from .circuit import LANES, Circuit
from .exploration import Exploration
from .machine import zeros
from .packing import PackedState, Packing
from .store import MOST_STATES, Store
from .subset import compiled

_WORTH_FUSING = 2**21  # states
_WORK_BETWEEN_CHECKS = 2**27  # operations times states: some hundredths of a second


class Explorer:
    """A system compiled for search, with the conditions to `watch` for in every state.

    `quick` runs it from a tape, and its opposite fuses it: see `backends`. By default it is fused
    once a search has grown large enough to pay for that.
    """

    def __init__(
        self, system: System, watch: Sequence[Node] = (), *, quick: bool | None = None
    ) -> None:
        if system.noise:
            raise RulespecError("A policy that rolls dice of its own can be played, not explored.")
        self.system = system
        self._packing = Packing(system.nodes)
        self._circuit = circuit = Circuit()
        state = PackedState(circuit, self._packing)
        holds = state.expressions.condition

        watched = [holds(node) for node in watch]
        taken = [holds(move.succeeds) for move in system.moves]
        degree = circuit.const(8 if len(taken) < 128 else 32, 0)
        for condition in taken:
            degree = circuit.op("add", degree, circuit.resize(condition, degree.bits))
        degree = circuit.resize(degree, 32)
        after = [state.after(move.updates) for move in system.moves]

        self._outputs = [*watched, *taken, degree, *(word for words in after for word in words)]
        self._routine = Routine(circuit, self._outputs, quick=quick is not False)
        self._may_fuse = quick is None
        self._degrees = degree.offset // 4
        self._watched = array("q", [condition.offset // 8 for condition in watched])
        self._successors = array("q")
        for condition, words in zip(taken, after, strict=True):
            self._successors.extend([condition.offset // 8, *(word.offset // 4 for word in words)])

    def run(
        self,
        budget: Budget,
        starts: Sequence[Values],
        *,
        max_states: int | None = None,
        stop: bool = False,
        keep_edges: bool = False,
    ) -> Exploration:
        """Search from `starts`, which all differ. With `stop`, it ends once any watch is hit."""
        store = Store(self._packing, starts, len(self.system.moves), keep_edges)
        hits = array("q", [-1] * len(self._watched))
        arguments = self._arguments(hits)
        expand = compiled(search.expand, WORDS=self._packing.words)
        most = min(MOST_STATES, MOST_STATES if max_states is None else max_states)
        stride = max(_WORK_BETWEEN_CHECKS // (len(self._circuit.wires) + 500), LANES)

        limit = None
        while store.expanded < store.found and not (limit or (stop and max(hits, default=-1) >= 0)):
            if store.found > most:
                limit = Limit("states", most)
            elif budget.expired:
                limit = Limit("time")
            elif not store.make_room(budget):
                limit = Limit("time") if budget.expired else Limit("memory")
            else:
                if self._may_fuse and store.expanded >= _WORTH_FUSING:
                    arguments |= {"function": self._fused.function, "tape": self._fused.tape}
                until = store.expanded + min(stride, store.expandable)
                expand(**arguments, **store.arrays, grow=1, until=until, room=min(store.room, most))
                waiting = store.found - store.expanded
                budget.report(f"{store.found:,} positions, {waiting:,} to visit")
        expanded = store.expanded
        if limit:  # the states that are still queued may hold a hit
            store.truncate(most)
            while store.expanded < store.found and not budget.expired:
                until = store.expanded + stride
                expand(**arguments, **store.arrays, grow=0, until=until, room=store.found)
        store.close()
        return Exploration(
            self.system,
            store,
            expanded=expanded,
            limit=limit,
            hits=tuple(hit if hit >= 0 else None for hit in hits),
        )

    @cached_property
    def _fused(self) -> Routine:
        if not can_fuse(self._circuit):
            return self._routine
        return Routine(self._circuit, self._outputs, quick=False)

    def _arguments(self, hits: "array[int]") -> dict[str, int | memoryview]:
        frame = self._circuit.new_frame()
        most_made = LANES * len(self.system.moves)
        return {
            "function": self._routine.function,
            "tape": self._routine.tape,
            "masks": frame,
            "columns": frame,
            "moves": len(self.system.moves),
            "successors": memoryview(self._successors),
            "degrees": self._degrees,
            "watches": len(hits),
            "watched": memoryview(self._watched),
            "hits": memoryview(hits),
            "cursors": zeros("I", LANES),
            "fresh": zeros("I", most_made * self._packing.words + search.AHEAD),
            "origins": zeros("I", most_made),
            "hashes": zeros("q", most_made + search.AHEAD),
        }
