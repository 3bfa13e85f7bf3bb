"""Expressions that no tree can hold, as they are too deep or use their own parts too often.

A flood fill is one: each round reads the last many times. If the author named such an expression,
it becomes a function that remembers its results. What is still tangled then comes from the core.
"""

from collections.abc import Collection, Hashable

from rulespec._core.nodes import walk
from rulespec._language.expr import Expr
from .recording import Naming, Recording

DEEPEST = 48
_LONGEST, _MOST_REPEATED = 5000, 30


class Tangles:
    def __init__(self, recording: Recording, inlined: Collection[Hashable]) -> None:
        self._recording, self._inlined = recording, inlined
        self._sizes: dict[int, tuple[int, int]] = {}
        self.remembered: set[Hashable] = set()
        while naming := self._first_named():
            self.remembered.add(naming.key)

    def __contains__(self, expr: Expr) -> bool:
        depth, length = self._sizes.get(id(expr), (0, 0))
        if depth > DEEPEST or length <= _LONGEST:
            return depth > DEEPEST
        return length > _MOST_REPEATED * sum(len(node.args) for node in walk([expr._node]))

    def _first_named(self) -> Naming | None:
        """Measure each expression as a tree, until one is tangled and has a name to remember."""
        self._sizes = {}
        as_operands: dict[int, tuple[int, int]] = {}
        for steps in self._recording.steps.values():
            _, operands, made = steps[0]
            if not isinstance(made, Expr):
                continue
            depth, length = 0, 0
            for operand in operands:
                for part in operand if type(operand) is list else (operand,):
                    below, within = as_operands.get(id(part), (0, 1))
                    depth, length = max(depth, below), length + within
            self._sizes[id(made)] = depth + 1, length + 1
            namings = [n for n in self._recording.namings.get(id(made), ()) if self._can_stand(n)]
            if not any(naming.key in self.remembered for naming in namings):
                as_operands[id(made)] = self._sizes[id(made)]
                if namings and made in self:
                    return namings[0]
        return None

    def _can_stand(self, naming: Naming) -> bool:
        given = (value for value in naming.arguments.values() if isinstance(value, Expr))
        return naming.key not in self._inlined and not any(value._hazards for value in given)
