"""Induction: a clause holds after every deal, and no move breaks it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from rulespec import System
from rulespec._core.nodes import TRUE, Node, not_
from rulespec._core.system import Move, Values
from verify._budget import Budget
from verify._smt.obligations import Obligations, conjuncts, counts, dealt_fairly
from verify._smt.solver import BRIEF, Portfolio

WORK = 4_000_000


@dataclass(frozen=True)
class Obstacle:
    """Why a clause was not proved."""

    condition: Node
    """What could not be ruled out."""
    values: Values | None
    """A deal or a state that meets the condition, or None if z3 gave up."""
    move: Move | None = None
    at_start: bool = False


class Induction:
    """The invariants proved so far, and the questions that lead to more."""

    def __init__(self, system: System, budget: Budget, effort: int, lemmas: Sequence[Node]) -> None:
        self.system, self.budget, self.effort = system, budget, effort
        self.limit = WORK * effort
        self.lemmas = list(lemmas)
        self.depths = dict.fromkeys([TRUE, *lemmas], 0)
        self.obstacles: dict[Node, Obstacle] = {}
        self._obligations = Obligations(system)
        self._states = Portfolio(budget, lemmas)
        self._uncounted = Portfolio(budget, filterfalse(counts, lemmas))
        self._deals = Portfolio(budget, dealt_fairly(system))
        self._starts: dict[Node, Obstacle | None] = {}
        self._needed: dict[Node, list[Node]] = {}  # the assumptions that ruled a condition out

    def unproved(self, clauses: Iterable[Node]) -> list[Node]:
        return [clause for clause in dict.fromkeys(clauses) if clause not in self.depths]

    def accept(self, clauses: Iterable[Node], depth: int) -> None:
        for clause in self.unproved(clauses):
            self.depths[clause] = depth
            self.lemmas.append(clause)
            if depth:
                self._states.add(clause)
                self._uncounted.add(TRUE if counts(clause) else clause)

    def deduce(self, clauses: Iterable[Node]) -> None:
        """Accept the clauses that follow from the lemmas."""
        for clause in self.unproved(clauses):
            if not self.in_any_state(clause):
                self.accept([clause], 0)

    def induct(self, clauses: Iterable[Node]) -> None:
        """Accept the largest set of these clauses that is inductive, as Houdini does."""
        standing = self.unproved(clauses)
        queue, unchecked = list(standing), len(standing)
        while unchecked:
            clause = queue.pop(0)
            obstacle = self.at_start(clause) or self.in_a_step(clause, standing)
            if obstacle:
                self.obstacles[clause] = obstacle
                standing.remove(clause)
                unchecked = len(standing)
            else:
                queue.append(clause)
                unchecked -= 1
        self.accept(standing, 1)

    def in_any_state(
        self, clause: Node, assuming: Sequence[Node] = (), *, hasty: bool = False
    ) -> Obstacle | None:
        for part in conjuncts(clause):
            if obstacle := self._rule_out(not_(part), assuming, None, hasty):
                return obstacle
        return None

    def at_start(self, clause: Node) -> Obstacle | None:
        if clause not in self._starts:
            fails = self._obligations.fails_at_start(clause)
            answer = self._deals.check(fails, limit=self.limit)
            deal = tuple(self._deals.values(self.system.slots)) if answer else None
            self._starts[clause] = None if answer is False else Obstacle(fails, deal, at_start=True)
        return self._starts[clause]

    def in_a_step(
        self, clause: Node, assuming: Sequence[Node], *, hasty: bool = False
    ) -> Obstacle | None:
        """`assuming` must include the clause."""
        for move, broken in self._obligations.breaks(clause):
            if obstacle := self._rule_out(broken, assuming, move, hasty):
                return obstacle
        return None

    def _rule_out(
        self, condition: Node, assuming: Sequence[Node], move: Move | None, hasty: bool
    ) -> Obstacle | None:
        """In haste, a hard question is asked again without the lemmas that count things."""
        needed = self._needed.get(condition)
        if needed is not None and all(n in self.depths or n in assuming for n in needed):
            return None
        solver = self._states
        answer = solver.check(condition, assuming=assuming, limit=BRIEF if hasty else self.limit)
        if answer is None and hasty:
            solver = self._uncounted
            answer = solver.check(condition, assuming=assuming, limit=self.limit)
        if answer is False:
            self._needed[condition] = solver.core()
            return None
        inputs = self.system.nodes + self.system.noise
        return Obstacle(condition, tuple(solver.values(inputs)) if answer else None, move)
