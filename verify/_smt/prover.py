"""Proving that conditions hold in every reachable state."""

from collections.abc import Iterable, Mapping, Sequence

from rulespec import System
from rulespec._core.evaluate import Program
from rulespec._core.nodes import FALSE, TRUE, Node, not_, support
from rulespec._core.system import Move
from verify._budget import Budget
from verify._smt.booleans import Booleans
from verify._smt.bounded import search
from verify._smt.obligations import Obligations, conjuncts, dealt_fairly
from verify._smt.proofs import Proof, Step
from verify._smt.solver import Portfolio, Solver
from verify._smt.unrolling import Unrolling

__all__ = ["Proof", "Prover", "Step"]

WORK = 3_000_000
DEEPEST = 4


class Prover:
    """Proves claims about one system, each with the help of all that it has proved before."""

    def __init__(
        self, system: System, budget: Budget, *, effort: int = 1, lemmas: Sequence[Node] = ()
    ) -> None:
        self.lemmas: list[Node] = list(lemmas)
        self._system, self._budget, self._effort = system, budget, effort
        self._limit = WORK * effort
        self._obligations = Obligations(system)
        self._depths = dict.fromkeys([TRUE, *lemmas], 0)
        self._failures: dict[Node, str | tuple[Move, list[int]]] = {}
        self._states = Portfolio(budget, lemmas)
        self._starts = Portfolio(budget, dealt_fairly(system))
        declared = [n for p in system.properties if p.kind == "always" for _, n in p.clauses]
        self._likely = [*system.hints, *declared]

    def satisfiable(self, condition: Node) -> bool | None:
        """Whether any values at all meet the condition. None if z3 gave up."""
        return Portfolio(self._budget).check(condition, limit=self._limit)

    def prove(self, claims: Mapping[str, Sequence[tuple[str, Node]]]) -> dict[str, Proof]:
        """Try to prove each claim's named clauses."""
        wanted = [clause for clauses in claims.values() for _, clause in clauses]
        self._induct(self._likely)
        self._likely = []
        self._deduce(wanted)
        self._induct(wanted)
        self._deduce(wanted)
        for clause in self._open(wanted):
            self._induct_deeply(clause)
        return {name: self._proof(clauses) for name, clauses in claims.items()}

    def _open(self, clauses: Iterable[Node]) -> list[Node]:
        return [clause for clause in dict.fromkeys(clauses) if clause not in self._depths]

    def _accept(self, clauses: Iterable[Node], depth: int) -> None:
        for clause in self._open(clauses):
            self._depths[clause] = depth
            self.lemmas.append(clause)
            if depth:
                self._states.add(clause)

    def _deduce(self, clauses: Iterable[Node]) -> None:
        for clause in self._open(clauses):
            if all(
                self._states.check(not_(part), limit=self._limit) is False
                for part in conjuncts(clause)
            ):
                self._accept([clause], 0)

    def _induct(self, clauses: Iterable[Node]) -> None:
        """Accept the largest set of these clauses that is inductive."""
        standing = [clause for clause in self._open(clauses) if self._holds_at_start(clause)]
        while True:
            before = len(standing)
            for clause in list(standing):
                if not self._is_preserved(clause, standing):
                    standing.remove(clause)
            if len(standing) == before:
                return self._accept(standing, 1)

    def _holds_at_start(self, clause: Node) -> bool:
        fails = self._obligations.fails_at_start(clause)
        answer = fails is not FALSE and self._starts.check(fails, limit=self._limit)
        if answer is not False:
            self._failures[clause] = "does not hold at the start" if answer else self._gave_up()
        return answer is False

    def _is_preserved(self, clause: Node, assumed: Sequence[Node]) -> bool:
        for move, broken in self._obligations.breaks(clause):
            answer = self._states.check(broken, *assumed, limit=self._limit)
            if answer is not False:
                inputs = self._system.nodes + self._system.noise
                self._failures[clause] = (
                    (move, self._states.values(inputs)) if answer else self._gave_up()
                )
                return False
        return True

    def _induct_deeply(self, clause: Node) -> None:
        play = Unrolling(self._system, from_start=False)
        solver = Solver(Booleans(), self._budget)
        solver.add(*play.now([clause, *self.lemmas]))
        for depth in range(1, DEEPEST * self._effort + 1):
            solver.add(*play.step()[0])
            holds, *known = play.now([clause, *self.lemmas])
            solver.add(*known)
            answer = solver.check(not_(holds), limit=self._limit)
            if answer is False:
                base = search(
                    self._system,
                    not_(clause),
                    self._budget,
                    lemmas=self.lemmas,
                    max_moves=depth - 1,
                )
                if base.exhausted or base.depth == depth - 1:
                    self._accept([clause], depth)
            if not answer:
                return
            solver.add(holds)

    def _gave_up(self) -> str:
        return f"was not decided within the {'time' if self._budget.expired else 'work'} limit"

    def _proof(self, clauses: Sequence[tuple[str, Node]]) -> Proof:
        for name, clause in clauses:
            if clause not in self._depths:
                failure = self._failures[clause]
                if isinstance(failure, str):
                    return Proof(False, reason=f'"{name}" {failure}')
                step = self._step(name, clause, *failure)
                return Proof(False, reason=f'induction on "{name}" fails at {step.move}', step=step)
        return Proof(True, max((self._depths[clause] for _, clause in clauses), default=0))

    def _step(self, name: str, clause: Node, move: Move, values: list[int]) -> Step:
        system = self._system
        before = dict(zip(system.nodes + system.noise, values, strict=True))
        results = Program([new for _, new in move.updates], list(before))(values)
        after = before | dict(zip((old for old, _ in move.updates), results, strict=True))
        read = set(support([clause]))
        shown = [v for v in system.variables if v.node in read or before[v.node] != after[v.node]]
        return Step(
            name,
            move.name,
            {v.name: v.domain.decode(before[v.node]) for v in shown},
            {v.name: v.domain.decode(after[v.node]) for v in shown},
        )
