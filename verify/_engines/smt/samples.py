"""Reachable states, by which to judge a guess at an invariant before z3 is asked."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable
from functools import reduce
from random import Random

import numpy as np
from numpy.typing import NDArray

from rulespec import RulespecError, System
from rulespec._core import deals
from rulespec._core.evaluate import Program, after
from rulespec._core.nodes import Node, walk
from rulespec._core.system import Domain, Move, Values
from verify._runtime.budget import Budget
from .booleans import ARITHMETIC

Column = dict[int, int]
"""Each value of a node, with a bit for each state in which it has that value."""

_OPERATORS: dict[str, Callable[[int, int], int]] = ARITHMETIC | {
    "eq": operator.eq,
    "lt": operator.lt,
    "and": operator.and_,
    "or": operator.or_,
}
_RUN = 25


class States:
    """A set of states on which a node is evaluated all at once."""

    def __init__(self, system: System, states: Iterable[Values] = ()) -> None:
        self.system = system
        self.states: list[Values] = []
        self._variables: dict[Node, Column] = {node: {} for node in system.nodes}
        self._columns: dict[Node, Column] = {}
        self.extend(states)

    def extend(self, states: Iterable[Values]) -> None:
        for state in states:
            bit = 1 << len(self.states)
            self.states.append(state)
            for column, value in zip(self._variables.values(), state, strict=True):
                column[value] = column.get(value, 0) | bit
        self.all = (1 << len(self.states)) - 1
        self._columns = dict(self._variables)

    def where(self, condition: Node) -> int:
        return self.column(condition).get(1, 0)

    def where_all(self, conditions: Iterable[Node]) -> int:
        return reduce(operator.and_, map(self.where, conditions), self.all)

    def amounts(self, node: Node) -> NDArray[np.float64]:
        """Its value in each state. Floats cannot overflow, and are exact enough for a guess."""
        found = np.zeros(len(self.states))
        if node.op == "add":
            return sum(map(self.amounts, node.args), found)
        for value, bits in self.column(node).items():
            if value:
                packed = np.frombuffer(bits.to_bytes(len(found) // 8 + 1, "little"), np.uint8)
                found += float(value) * np.unpackbits(packed, count=len(found), bitorder="little")
        return found

    def column(self, root: Node) -> Column:
        for node in walk([root], self._columns):
            self._columns[node] = self._evaluate(node)
        return self._columns[root]

    def _evaluate(self, node: Node) -> Column:
        if node.op == "const":
            return {node.low: self.all}
        first, *rest = (self._columns[arg] for arg in node.args)
        if node.op == "not":
            return {1 - value: bits for value, bits in first.items()}
        if node.op in ("ite", "pick"):
            options = rest[::-1] if node.op == "ite" else rest
            return _merged(
                (value, chosen & bits)
                for index, chosen in first.items()
                for value, bits in options[index if 0 <= index < len(options) else -1].items()
            )
        meaning = _OPERATORS[node.op]

        def combine(a: Column, b: Column) -> Column:
            return _merged((+meaning(x, y), a[x] & b[y]) for x in a for y in b)

        return reduce(combine, rest, first)


def _merged(parts: Iterable[tuple[int, int]]) -> Column:
    column: Column = {}
    for value, bits in parts:
        if bits:
            column[value] = column.get(value, 0) | bits
    return column


class Samples(States):
    """States from short random runs. Most runs go on from where a variable had a rare value."""

    def __init__(self, system: System, budget: Budget) -> None:
        super().__init__(system)
        self._budget = budget
        self._random = Random(0)
        self._legal = Program([move.succeeds for move in system.moves], system.nodes)
        self._place = {node: i for i, node in enumerate(system.nodes)}
        self._known: set[Values] = set()
        self._sightings: Counter[tuple[int, int]] = Counter()
        self._seen_in: dict[tuple[int, int], Values] = {}

    def gather(self, steps: int) -> None:
        for run in range(steps // _RUN):
            if self._budget.expired:
                return
            if run % 4 and self._sightings:
                rarest = min(self._sightings, key=self._sightings.__getitem__)
                self._sightings[rarest] += 1
                self.run_from(self._seen_in[rarest])
                continue
            try:
                self.run_from(deals.set_up(self.system, deals.draw(self.system, self._random)))
            except RulespecError:  # the deal's condition is too rare to meet by luck
                return

    def run_from(self, state: Values) -> None:
        """Add a reachable state, and some that follow it."""
        run = [state]
        while len(run) < _RUN:
            rules: dict[str, list[Move]] = {}
            for move, legal in zip(self.system.moves, self._legal(state), strict=True):
                if legal:
                    rules.setdefault(move.rule, []).append(move)
            if not rules:
                break
            move = self._random.choice(self._random.choice(list(rules.values())))
            before, state = state, after(self.system, move, state)
            run.append(state)
            for place in (self._place[old] for old, _ in move.updates):
                if state[place] != before[place]:
                    sight = place, _sketch(state[place], self.system.variables[place].domain)
                    self._sightings[sight] += 1
                    self._seen_in[sight] = state
        fresh = [state for state in dict.fromkeys(run) if state not in self._known]
        self._known.update(fresh)
        self.extend(fresh)


def _sketch(code: int, domain: Domain) -> int:
    """Of one item among many, all that matters is whether it is there."""
    return min(code, 0) if domain.kind == "enum" and domain.low < 0 else code
