"""Proving that conditions hold in every reachable state."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from rulespec import System
from rulespec._core.nodes import Node, not_
from verify._budget import Budget
from verify._smt.booleans import Booleans
from verify._smt.bounded import search
from verify._smt.induction import Induction
from verify._smt.inference import Inference, twins
from verify._smt.proofs import Proof, Step, failed
from verify._smt.samples import Samples
from verify._smt.solver import Portfolio, Solver
from verify._smt.unrolling import Unrolling

__all__ = ["Proof", "Prover", "Step"]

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
        self._likely = likely_invariants(system)

    @property
    def lemmas(self) -> list[Node]:
        """All the invariants proved so far."""
        return list(self._induction.lemmas)

    def satisfiable(self, condition: Node) -> bool | None:
        """Whether any values at all meet the condition. None if z3 gave up."""
        return Portfolio(self._budget).check(condition, limit=self._induction.limit)

    def prove(self, claims: Mapping[str, Sequence[tuple[str, Node]]]) -> dict[str, Proof]:
        """Try to prove each claim's named clauses, by ever dearer means."""
        induction = self._induction
        wanted = [clause for clauses in claims.values() for _, clause in clauses]
        induction.induct(self._likely)
        self._likely = []
        induction.deduce(wanted)
        induction.induct(wanted)
        known = len(induction.lemmas)
        for attempt in (self._infer, self._induct_deeply):
            for name, clauses in claims.items():
                for _, clause in clauses:
                    if induction.unproved([clause]) and self._may_hold(clause):
                        self._budget.report(f"proving {name}")
                        attempt(clause)
        if len(induction.lemmas) > known:
            induction.induct(wanted)
        return {name: self._proof(clauses) for name, clauses in claims.items()}

    @cached_property
    def _samples(self) -> Samples:
        samples = Samples(self._system, self._budget)
        samples.gather(SAMPLED_MOVES * self._effort)
        self._twins = list(twins(samples))
        return samples

    def _may_hold(self, clause: Node) -> bool:
        if self._budget.expired:
            return False
        return bool(self._system.noise) or not self._samples.where(not_(clause))

    def _infer(self, clause: Node) -> None:
        if not self._system.noise:
            self._induction.induct(self._twins, "rough")
            self._twins = []
            Inference(self._induction, self._samples).prove(clause)

    def _induct_deeply(self, clause: Node) -> None:
        """k-induction: after k positions in which the clause holds, it holds in the next."""
        lemmas = self.lemmas
        play = Unrolling(self._system, from_start=False)
        solver = Solver(Booleans(), self._budget)
        solver.add(*play.now([clause, *lemmas]))
        for depth in range(1, DEEPEST * self._effort + 1):
            solver.add(*play.step()[0])
            holds, *known = play.now([clause, *lemmas])
            solver.add(*known)
            answer = solver.check(assuming=[not_(holds)], limit=self._induction.limit)
            if answer is False:
                base = search(
                    self._system,
                    not_(clause),
                    self._budget,
                    lemmas=lemmas,
                    max_moves=depth - 1,
                    effort=self._effort,
                )
                if base.exhausted or base.depth == depth - 1:
                    self._induction.accept([clause], depth)
            if not answer:
                return
            solver.add(holds)

    def _proof(self, clauses: Sequence[tuple[str, Node]]) -> Proof:
        depths = self._induction.depths
        for name, clause in clauses:
            if clause not in depths:
                obstacle = self._induction.obstacles[clause]
                return failed(self._system, name, clause, obstacle, self._budget.expired)
        return Proof(True, max((depths[clause] for _, clause in clauses), default=0))


def likely_invariants(system: System) -> list[Node]:
    declared = [n for p in system.properties if p.kind == "always" for _, n in p.clauses]
    return [*system.hints, *declared]
