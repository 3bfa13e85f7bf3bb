"""A play of unknown moves, as conditions on one copy of the variables for each position."""

from collections.abc import Sequence

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, Node, const, eq, implies, or_, substitute

_WORK_OF_AN_OPERATION = 600


def work_of_a_step(system: System) -> int:
    """About what it takes to put one more move to z3, in its units. That cannot be cut short."""
    return _WORK_OF_AN_OPERATION * system.size


class Unrolling:
    def __init__(self, system: System, *, from_start: bool) -> None:
        self._system = system
        self.choices: list[Node] = []
        """For each step, the number of the move made."""
        self._positions: list[dict[Node, Node]] = []
        self._arrive({v.node: v.start if from_start else v.node for v in system.variables})

    def now(self, conditions: Sequence[Node]) -> list[Node]:
        """The conditions, said of the last position."""
        return substitute(conditions, self._positions[-1])

    def step(self) -> tuple[list[Node], Node]:
        """Add a move. Gives what ties it to the positions around it, and whether it ends a turn."""
        moves, number = self._system.moves, len(self._positions)
        choice = nodes.own(f"#{number}", 0, max(len(moves) - 1, 0))
        self.choices.append(choice)
        legal = self.now([move.succeeds for move in moves])
        chosen = [FALSE if ok is FALSE else eq(choice, const(i)) for i, ok in enumerate(legal)]
        facts = [or_(*chosen), *map(implies, chosen, legal)]

        ways: dict[Node, dict[Node, list[Node]]] = {}
        for move, made in zip(moves, chosen, strict=True):
            for old, new in move.updates if made is not FALSE else ():
                ways.setdefault(old, {}).setdefault(new, []).append(made)
        results = [new for by_value in ways.values() for new in by_value]
        value = dict(zip(results, self.now(results), strict=True))
        ends = self.now([move.ends_turn for move in moves])

        position = dict(self._positions[-1])
        for old, by_value in ways.items():
            merged = position[old]
            for new, made_by in by_value.items():
                merged = nodes.ite(or_(*made_by), value[new], merged)
            low, high = max(old.low, merged.low), min(old.high, merged.high)
            if merged is not position[old] and low <= high:
                fresh = const(low) if low == high else nodes.own(f"{number}#{old.name}", low, high)
                position[old] = fresh
                facts.append(eq(fresh, merged))
        self._arrive(position)
        return facts, or_(*map(nodes.and_, chosen, ends))

    def _arrive(self, position: dict[Node, Node]) -> None:
        number = len(self._positions)
        dice = {d: nodes.own(f"{number}#{d.name}", d.low, d.high) for d in self._system.noise}
        self._positions.append(position | dice)
