"""Cells, the effects that change them, and rules: `when(...).then(...)`."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self, TypeAlias

from rulespec._core import nodes
from rulespec._core.nodes import FALSE, TRUE, Node
from rulespec._core.source import Source
from rulespec._core.system import Condition, Place
from .branches import branch
from .expr import (
    Expr,
    Hazards,
    condition,
    every,
    flatten,
    hazard,
    lift,
    merge,
    mismatch,
    number,
    only_if,
    overlap,
    recode,
)
from .mistakes import here, is_library, mistake, refuse_forgotten_effect
from .types import BOOL, INT, Type

Effects: TypeAlias = "Effect | Iterable[Effects]"


@dataclass(frozen=True)
class Write:
    variable: Node
    reached: Node
    value: Node
    source: Source
    cell: tuple[tuple[Node, Node], ...] = ()  # the targets of the cell that was set
    may_repeat: bool = False  # doing it twice is the same as once


class Effect:
    """A change to the state. It happens only as part of a rule's `then`."""

    def __init__(self, writes: Iterable[Write] = (), *hazards: Hazards) -> None:
        refuse_forgotten_effect()
        self._writes = tuple(write for write in writes if write.reached is not FALSE)
        self._hazards = merge(*hazards)

    def _if(self, reached: Node) -> "Effect":
        writes = (replace(w, reached=nodes.and_(reached, w.reached)) for w in self._writes)
        return Effect(writes, only_if(reached, self._hazards))


def together(*effects: Effects) -> Effect:
    parts = flatten(list(part) if isinstance(part, tuple) else part for part in effects)
    for part in parts:
        if not isinstance(part, Effect):
            raise _no_effect(part)
        if isinstance(part, Rule) and part._weight is not None:
            raise mistake("An effect has no weight.", "Call weighted(...) on the whole rule, last.")
    return Effect((write for part in parts for write in part._writes), *(p._hazards for p in parts))


def _no_effect(found: object) -> Exception:
    name, mend = repr(found), "Write x.set(value) to change x, and put conditions in when(...)."
    if isinstance(found, Expr):
        name = "an expression"
    elif isinstance(found, When):
        name, mend = "a bare when(...)", "Add .then(...) to it."
    elif found is None:
        mend = "Does a function lack its `return`? For no effect, write []."
    elif callable(found):
        name, mend = "a function", "Call it."
    return mistake(f"An effect is needed here, not {name}.", mend)


def fault_if(broken: Expr, problem: str) -> Effect:
    return Effect((), broken._hazards, hazard(broken._node, problem))


def resolve(effect: Effect, guard: Node = TRUE) -> tuple[dict[Node, Node], Hazards]:
    """Each written variable's new value, and the hazards, among them writing one place twice."""
    earlier: dict[Node, list[Write]] = {}
    updates: dict[Node, Node] = {}
    clashes = []
    for write in effect._writes:
        variable = write.variable
        earlier.setdefault(variable, [])
        for other in () if write.may_repeat else earlier[variable]:
            problem = f"`{variable.name}` is written twice"
            is_one_cell = other.reached is write.reached and other.cell == write.cell
            if is_one_cell and nodes.and_(guard, write.reached) is not FALSE:
                raise mistake(
                    f"{problem} in one move, here and at line {other.source.line}.",
                    "All effects read the old position: make them one set(...), or use in_order.",
                    write.source,
                )
            clashes.append({(problem, write.source): nodes.and_(other.reached, write.reached)})
        earlier[variable].append(write)
        updates[variable] = nodes.ite(write.reached, write.value, updates.get(variable, variable))
    return updates, merge(effect._hazards, *clashes)


class Holder(Protocol):
    """Somewhere to put an item: a cell, a pile or a hand."""

    def put(self, item: object) -> Effect: ...


class Cell(Expr):
    """An expression that can be changed: a variable, or an entry of an array, grid or pile."""

    __slots__ = ("_name", "_targets")

    def __init__(self, value: Expr, name: Place, targets: Sequence[tuple[Node, Node]]) -> None:
        super().__init__(value._node, value._type, value._hazards)
        self._name = name
        self._targets = tuple(targets)  # each variable that this may be, and when it is

    def set(self, value: object) -> Effect:
        """Hold this value from now on."""
        new, misfit = convert(value, self._type)
        variable = self._targets[0][1]
        misfit = nodes.or_(misfit, nodes.outside(new._node, variable.low, variable.high))
        source = here()
        return Effect(
            (
                Write(target, reached, new._node, source, self._targets)
                for reached, target in self._targets
            ),
            self._hazards,
            new._hazards,
            hazard(misfit, f"`{self._name}` leaves its range"),
        )

    def add(self, amount: Expr | int) -> Effect:
        """Grow by this much, which may be negative."""
        return self.set(self + amount)

    def put(self, item: object) -> Effect:
        """Receive an item. It is a fault if the cell is not empty."""
        return together(self.set(item), fault_if(~self.is_empty, f"`{self._name}` is not empty"))

    def give(self, *, to: Holder) -> Effect:
        """Pass the item held here to a cell, pile or hand, and be empty."""
        return together(to.put(self), self.set(None))

    def swap(self, other: "Cell") -> Effect:
        """Exchange values with another cell."""
        ours = {variable: reached for reached, variable in self._targets}
        same = (nodes.and_(ours[v], reached) for reached, v in other._targets if v in ours)
        apart = Expr(nodes.not_(nodes.or_(*same)), BOOL, self._hazards, other._hazards)
        return together(when(apart).then(self.set(other), other.set(self)))

    def count(self, value: object) -> Expr:
        """1 if the cell holds this value, else 0."""
        return 0 + (self == value)

    def _cells(self) -> Sequence["Cell"]:
        return [self]

    def _kinds(self) -> list[Any]:
        return list(self._type.members)

    def _with(self, cells: Sequence[Self]) -> Self:
        return cells[0]


def convert(value: object, target: Type) -> tuple[Expr, Node]:
    """The value as the target type, and the condition that it does not fit."""
    expr = lift(value)
    if target.kind == "enum" and overlap(expr, target):
        node, misfit = recode(expr, target)
        return Expr(node, target, expr._hazards), misfit
    if target is INT and expr._type.members and expr._type.is_numeric:
        return number(expr), FALSE
    if expr._type is not target:
        raise mismatch("mix", Expr(FALSE, target), value)
    return expr, FALSE


class When:
    """Conditions that wait for their effects."""

    def __init__(self, conditions: Sequence[object], is_authors: bool) -> None:
        source = here()
        if any(isinstance(given, Effect) for given in conditions):
            raise mistake("A condition is needed here, not an effect.", "Move it to then(...).")
        groups = [flatten([given]) for given in conditions]
        parts = [part for group in groups for part in group]
        tests = [every(map(condition, group)) for group in groups]
        self._guard = every(tests)
        self._conditions = tuple(Condition(test._node, source, i) for i, test in enumerate(tests))
        # Plain Booleans are settled by the readings and parameters, so they are dead on purpose.
        plain = [part for part in parts if not isinstance(part, Expr)]
        is_switch = len(plain) == len(parts) or not all(plain)
        self._branching = source if is_authors and not is_switch else None

    def then(self, *effects: Effects) -> "Rule":
        """The effects happen all at once, and all read the state before the move."""
        return Rule(self, together(*effects), here())


def when(*conditions: Expr | bool | Iterable[Expr | bool]) -> When:
    """Begin a rule that applies when all the conditions hold."""
    return When(conditions, is_authors=not is_library(sys._getframe(1).f_code.co_filename))


class Rule(Effect):
    """Conditions and effects. Inside another rule's `then`, it is a conditional effect."""

    def __init__(self, head: When, body: Effect, source: Source, weight: object = None) -> None:
        guarded = body._if(head._guard._node)
        taken = branch(head._guard._node, head._branching if body._writes else None)
        super().__init__(guarded._writes, head._guard._hazards, guarded._hazards, taken)
        self._head = head
        self._body = body
        self._source = source
        self._weight = weight

    def otherwise(self, *effects: Effects) -> Effect:
        """For a conditional effect: what happens if the conditions do not hold."""
        body, fails = together(*effects), nodes.not_(self._head._guard._node)
        taken = branch(fails, self._head._branching if body._writes else None, otherwise=True)
        return together(self, body._if(fails), Effect((), taken))

    def weighted(self, weight: object) -> "Rule":
        """For a chance rule: how likely this outcome is beside the others.

        The weight is a whole number, a Fraction or a numeric expression. The default is 1.
        """
        return Rule(self._head, self._body, self._source, weight)


def plain_cell(variable: Node, type: Type, name: Place) -> Cell:
    return Cell(Expr(variable, type), name, [(TRUE, variable)])
