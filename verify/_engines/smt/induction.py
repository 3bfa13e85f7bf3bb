"""Induction: a clause holds after every deal, and no move breaks it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Literal

from rulespec import System
from rulespec._core.nodes import TRUE, Node, and_, not_, or_
from rulespec._core.system import Move, Values
from verify._runtime.budget import Budget
from .changes import conjuncts
from .obligations import Obligations, counts, dealt_fairly
from .solver import BRIEF, Allowance, Portfolio

WORK = 4_000_000
_LARGEST_BATCH = 32  # of moves in one question. Most steps are easier than asking is
_WORK_OF_A_NODE = 10  # rewriting one takes as long as this much of z3's work
_HOPELESS = 4  # fallen clauses of one claim, after which one more takes the rest with it

Care = Literal["full", "brief", "plain", "hasty", "rough"]
"""How hard to try, and how to treat the lemmas that count things, which make states hard to find.

`full` uses them. So does `brief`, which soon gives up, and `plain`, which asks only in Booleans.
`rough` is `plain` without them, and `hasty` is `rough` and then `brief`. Whatever is ruled out
without them is still ruled out; but an obstacle may then break one of them.
"""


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

    def __init__(self, system: System, budget: Budget, effort: int) -> None:
        self.system, self.effort = system, effort
        self.limit = WORK * effort
        self.lemmas: list[Node] = []
        self.depths = {TRUE: 0}
        self.obstacles: dict[Node, Obstacle] = {}
        self.obligations = Obligations(system)
        self.allowance = Allowance()
        self._states = Portfolio(budget, (), self.allowance)
        self._rough_states = Portfolio(budget, (), self.allowance)
        self._deals = Portfolio(budget, dealt_fairly(system), self.allowance)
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
                self._rough_states.add(TRUE if counts(clause) else clause)

    def deduce(self, clauses: Iterable[Node], care: Care = "full") -> None:
        """Accept the clauses that follow from the lemmas, until too many do not."""
        failures = 0
        for clause in self.unproved(clauses):
            if not self.in_any_state(clause, care=care):
                self.accept([clause], 0)
            elif (failures := failures + 1) > _HOPELESS:
                return

    def induct(self, claims: Iterable[Sequence[Node]], care: Care = "full") -> None:
        """Accept the largest set of the claims' clauses that is inductive, as Houdini does."""
        siblings = {clause: claim for claim in claims for clause in claim}
        standing = self.unproved(siblings)
        queue = list(standing)
        while queue:
            clause = queue.pop(0)
            obstacle = self.at_start(clause) or self.in_a_step(clause, standing, care)
            if obstacle:
                self.obstacles[clause] = obstacle
                fallen = [other for other in siblings[clause] if other not in standing]
                hopeless = len(self.unproved(fallen)) >= _HOPELESS
                dropped = set(siblings[clause]) if hopeless else {clause}
                standing = [other for other in standing if other not in dropped]
                waiting = [other for other in queue if other not in dropped]
                queue = list(dict.fromkeys([*waiting, *standing]))
        self.accept(standing, 1)

    def in_any_state(
        self, clause: Node, assuming: Sequence[Node] = (), care: Care = "full"
    ) -> Obstacle | None:
        for part in conjuncts(clause):
            obstacle = self._rule_out(not_(part), assuming, None, care)
            if obstacle and obstacle.values is None and (cases := _cases(not_(part))):
                obstacles = (self._rule_out(case, assuming, None, care) for case in cases)
                obstacle = next(filter(None, obstacles), None)
            if obstacle:
                return obstacle
        return None

    def at_start(self, clause: Node) -> Obstacle | None:
        if clause not in self._starts:
            fails = self.obligations.fails_at_start(clause)
            answer = self._deals.check(fails, limit=self.limit)
            if answer is None and self.allowance.left <= 0:  # it may be asked again
                return Obstacle(fails, None, at_start=True)
            deal = tuple(self._deals.values(self.system.slots)) if answer else None
            self._starts[clause] = None if answer is False else Obstacle(fails, deal, at_start=True)
        return self._starts[clause]

    def in_a_step(self, clause: Node, assuming: Sequence[Node], care: Care) -> Obstacle | None:
        """`assuming` must include the clause."""
        breaks, stated = self.obligations.breaks(clause), self.obligations.effort
        for doublings in count():
            if not (batch := list(islice(breaks, min(2**doublings, _LARGEST_BATCH)))):
                break
            self.allowance.left -= _WORK_OF_A_NODE * (self.obligations.effort - stated)
            stated = self.obligations.effort
            together = or_(*(broken for _, broken in batch))
            quickly: Care = "rough" if care in ("rough", "hasty") else "plain"
            if batch[1:] and not self._rule_out(together, assuming, None, quickly):
                continue
            for move, broken in batch:
                if obstacle := self._rule_out(broken, assuming, move, care):
                    return obstacle
        return None

    def _rule_out(
        self, condition: Node, assuming: Sequence[Node], move: Move | None, care: Care
    ) -> Obstacle | None:
        needed = self._needed.get(condition)
        if needed is not None and all(n in self.depths or n in assuming for n in needed):
            return None
        rough, brief = (self._rough_states, BRIEF, False), (self._states, BRIEF, True)
        attempts = {
            "full": [(self._states, self.limit, True)],
            "brief": [brief],
            "plain": [(self._states, BRIEF, False)],
            "hasty": [rough, brief],
            "rough": [rough],
        }
        solved_by = None
        for solver, limit, integers in attempts[care]:
            answer = solver.check(condition, assuming=assuming, limit=limit, integers=integers)
            if answer is False:
                self._needed[condition] = solver.core()
                return None
            solved_by = solver if answer else solved_by
        inputs = self.system.nodes + self.system.noise
        return Obstacle(condition, tuple(solved_by.values(inputs)) if solved_by else None, move)


def _cases(condition: Node) -> list[Node]:
    """Such as each fault of a legal move. One may be easy in Booleans, and another in integers."""
    *given, last = condition.args if condition.op == "and" else [condition]
    return [and_(*given, case) for case in last.args] if last.op == "or" else []
