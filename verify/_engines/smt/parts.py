"""A state's variables, grouped as its author declared them."""

from collections.abc import Iterator
from typing import NamedTuple

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import Node, const
from rulespec._core.system import EMPTY, Domain, Variable

FEW = 8
"""So many cells or values can be looked at one by one."""


class Part(NamedTuple):
    """A component, or one pile, hand or cell of it."""

    name: str
    kind: str  # as a component's
    variables: tuple[Variable, ...]
    rows: tuple[tuple[str, tuple[Variable, ...]], ...] = ()

    @property
    def cells(self) -> list[Node]:
        return [variable.node for variable in self.variables]

    @property
    def domain(self) -> Domain:
        return self.variables[0].domain

    @property
    def may_be_empty(self) -> bool:
        return self.domain.kind == "enum" and self.domain.low == EMPTY

    @property
    def is_holder(self) -> bool:
        return self.kind in ("pile", "hand")

    @property
    def few_codes(self) -> range:
        """What a cell may hold other than nothing, if it is one of a few things."""
        low, high = self.domain.low + self.may_be_empty, self.domain.high
        is_plain = self.is_holder or self.domain.kind == "bool"
        return range(0) if is_plain or high - low >= FEW else range(low, high + 1)

    def holding(self, code: int) -> list[Node]:
        return [nodes.eq(cell, const(code)) for cell in self.cells]

    def pieces(self) -> Iterator["Part"]:
        """Its piles or hands, or else its cells if they are few."""
        if self.is_holder:
            for key, row in self.rows:
                yield Part(f"{self.name}[{key}]" if key else self.name, self.kind, row)
        elif len(self.variables) <= 2 * FEW:
            yield from (Part(variable.name, "variable", (variable,)) for variable in self.variables)


def parts_of(system: System) -> list[Part]:
    """The components, and then what the language keeps beside them."""
    left = {v.name: v for v in system.variables if v.place.component}
    parts = []
    for component in system.about.components:
        if all(name in left for _, names in component.rows for name in names):
            rows = tuple((key, tuple(map(left.pop, names))) for key, names in component.rows)
            variables = tuple(variable for _, row in rows for variable in row)
            parts.append(Part(component.name, component.kind, variables, rows))
    records: dict[str, list[Variable]] = {}
    for variable in left.values():
        records.setdefault(variable.place.component, []).append(variable)
    parts += (Part(name, "internal", tuple(variables)) for name, variables in records.items())
    return [part for part in parts if part.variables]
