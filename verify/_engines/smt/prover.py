"""Proving that conditions hold in every reachable state."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import TypeVar

from rulespec import System
from rulespec._core.nodes import Node, and_, not_
from verify._runtime.budget import Budget
from .booleans import Booleans
from .bounded import search
from .induction import Induction
from .inference import Inference, twins
from .proofs import Proof, failed
from .samples import Samples
from .solver import BRIEF, Portfolio, Solver
from .unrolling import Unrolling

Name = TypeVar("Name")
DEEPEST = 4
SAMPLED_MOVES = 3_000


class Prover:
    """Proves claims about one system, each with the help of all that it has proved before.

    `lemmas` must be invariants of the system. `effort` multiplies each limit on work.
    """

    def __init__(
        self, system: System, budget: Budget, *, effort: int = 1, lemmas: Sequence[Node] = ()
    ) -> None:
        self._system, self._budget, self._effort = system, budget, effort
        self._induction = Induction(system, budget, effort, lemmas)

    @property
    def lemmas(self) -> list[Node]:
        """All the invariants proved so far."""
        return list(self._induction.lemmas)

    def depth(self, clause: Node) -> int | None:
        """The k with which a clause was proved from the lemmas before it, if it was."""
        return self._induction.depths.get(clause)

    def satisfiable(self, condition: Node) -> bool | None:
        """Whether any values at all meet the condition. None if z3 gave up."""
        return Portfolio(self._budget).check(condition, limit=self._induction.limit)

    def prove(self, claims: Mapping[Name, Sequence[tuple[str, Node]]]) -> dict[Name, Proof]:
        """Try to prove each claim's named clauses, by ever dearer means."""
        induction = self._induction
        wanted = {name: [clause for _, clause in clauses] for name, clauses in claims.items()}
        induction.induct(self._untried(likely_invariants(self._system)))
        for clauses in wanted.values():
            induction.deduce(clauses)
        induction.induct(wanted.values())
        known = len(induction.lemmas)
        for name, clauses in wanted.items():
            unproved = induction.unproved(clauses)
            if unproved and self._may_hold(and_(*unproved)):
                self._budget.report(f"{name}: looking for lemmas")
                all(map(self._try_harder, unproved))
        if len(induction.lemmas) > known:
            induction.induct(wanted.values())
        return {name: self._proof(clauses) for name, clauses in claims.items()}

    @cached_property
    def _samples(self) -> Samples | None:
        """None for a policy's chain, whose dice are not part of its states."""
        if self._system.noise:
            return None
        samples = Samples(self._system, self._budget)
        samples.gather(SAMPLED_MOVES * self._effort)
        return samples

    def _may_hold(self, claim: Node) -> bool:
        return not (self._budget.expired or (self._samples and self._samples.where(not_(claim))))

    def _try_harder(self, clause: Node) -> bool:
        self._induct_deeply(clause, 2, 2 * BRIEF)
        if self._samples and self._induction.unproved([clause]):
            equations = ([equation] for equation in twins(self._samples))
            self._induction.induct(self._untried(equations), "rough")
            Inference(self._induction, self._samples).prove(clause)
        if self._induction.unproved([clause]) and self._may_hold(clause):
            self._induct_deeply(clause, DEEPEST * self._effort, self._induction.limit)
        return not self._induction.unproved([clause])

    def _untried(self, claims: Iterable[list[Node]]) -> list[list[Node]]:
        return [claim for claim in claims if self._induction.obstacles.keys().isdisjoint(claim)]

    def _induct_deeply(self, clause: Node, deepest: int, limit: int) -> None:
        """k-induction: after k positions in which the clause holds, it holds in the next."""
        lemmas = self.lemmas
        play = Unrolling(self._system, from_start=False)
        solver = Solver(Booleans(), self._budget)
        solver.add(*play.now([clause, *lemmas]))
        for depth in range(1, deepest + 1):
            solver.add(*play.step()[0])
            holds, *known = play.now([clause, *lemmas])
            solver.add(*known)
            answer = solver.check(assuming=[not_(holds)], limit=limit)
            if answer is False:
                look = partial(search, self._system, not_(clause), self._budget, lemmas=lemmas)
                base = look(max_moves=depth - 1, effort=self._effort)
                if base.exhausted or base.depth == depth - 1:
                    self._induction.accept([clause], depth)
            if not answer:
                return
            solver.add(holds)

    def _proof(self, clauses: Sequence[tuple[str, Node]]) -> Proof:
        depths, obstacles = self._induction.depths, self._induction.obstacles
        unproved = [(name, clause) for name, clause in clauses if clause not in depths]
        if not unproved:
            return Proof(True, max((depths[clause] for _, clause in clauses), default=0))
        for name, clause in unproved:
            if clause in obstacles:
                return failed(self._system, name, clause, obstacles[clause], self._budget.expired)
        return Proof(False, clause=unproved[0][0], setback="sibling")


def likely_invariants(system: System) -> list[list[Node]]:
    """The components' hints and the spec's own invariants, as claims of one or more clauses."""
    declared = [[n for _, n in p.clauses] for p in system.properties if p.kind == "always"]
    return [*([hint] for hint in system.hints), *declared]
