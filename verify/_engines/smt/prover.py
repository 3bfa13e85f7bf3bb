"""Proving that conditions hold in every reachable state."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import filterfalse
from typing import TypeVar

from rulespec import System
from rulespec._core.evaluate import after
from rulespec._core.nodes import Node, and_, not_, walk
from rulespec._core.system import Move
from verify._runtime.budget import Budget
from .booleans import Booleans
from .bounded import search
from .induction import Care, Induction, Obstacle
from .inference import Inference
from .measures import Made, Ranking, guess_ranking
from .obligations import counts
from .proofs import Proof, failed
from .relations import balances, ceilings, patterns, twins
from .samples import Samples
from .solver import BRIEF, Portfolio, Solver
from .unrolling import Unrolling, work_of_a_step

Name = TypeVar("Name")
DEEPEST = 4
SAMPLED_MOVES = 3_000
_SAMPLED_OPERATIONS = 12_000_000
_SECOND_GUESSES = 6
_FEW_NODES = 1_500
_LEAST_HOPE = 1 / 3

STAGE_WORK = 12_000_000
"""What each of the dearer stages of a proof may cost, in z3's units."""


class Prover:
    """Proves claims about one system, each with the help of all that it has proved before.

    `effort` multiplies each limit on work.
    """

    def __init__(self, system: System, budget: Budget, *, effort: int = 1) -> None:
        self._system, self._budget, self._effort = system, budget, effort
        self._length = (effort + 1) // 2  # of a stage; only --deep makes a vain one longer
        self._hope = 1.0  # a claim that was out of reach shortens the search for the next
        self._induction = Induction(system, budget, effort)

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
        self._lay_ground(likely_invariants(self._system), "brief")
        with self._stage("proving by induction"):
            self._directly(wanted.values())
        if doubtful := [c for c in wanted.values() if self._is_open(c)]:
            with self._stage("guessing how amounts are related"):
                self._lay_ground(([guess] for guess in self._relations), "hasty")
            with self._stage("proving by induction"):
                self._directly(doubtful)
        for name, clauses in wanted.items():
            if self._is_open(clauses):
                with self._stage(f"{name}: looking for lemmas", self._hope):
                    all(map(self._with_lemmas, induction.unproved(clauses)))
            if self._is_open(clauses):
                with self._stage(f"{name}: looking several moves back", self._hope / 3):
                    if not all(map(self._by_k_induction, induction.unproved(clauses))):
                        self._hope = _LEAST_HOPE
        if any(map(induction.unproved, wanted.values())):
            with self._stage("trying the hardest steps at length", 1 / 3):
                self._directly(wanted.values(), at_length=True)
        return {name: self._proof(clauses) for name, clauses in claims.items()}

    def prove_ranking(
        self, first: Ranking, made: Sequence[Made], *, with_lemmas: bool
    ) -> Ranking | None:
        """A ranking that every move is proved to lower, given one that these moves lower.

        A move that z3 finds against it may be a rare one, and so is worth a second guess. Or it
        may be from a position that cannot be reached, which takes a search for lemmas.
        """
        system, made = self._system, list(made)
        ranking: Ranking | None = first
        with self._stage("proving that something runs out"):
            for _ in range(_SECOND_GUESSES):
                if not ranking:
                    break
                if not (against := next(self._against(ranking), None)):
                    return ranking
                _, move, obstacle = against
                if obstacle.values is None:
                    break
                made.append(Made(obstacle.values, move, after(system, move, obstacle.values)))
                ranking = guess_ranking(system, made)
            if not with_lemmas:
                return None
            clauses = [(move.name, clause) for clause, move, _ in self._against(first)]
        return first if self.prove({"can-finish": clauses})["can-finish"].proved else None

    def _against(self, ranking: Ranking) -> Iterator[tuple[Node, Move, Obstacle]]:
        """The moves that are not seen at once to lower the ranking, each with that claim."""
        induction = self._induction
        cancels: set[str] = set()  # the rules that were found to need it
        for move in self._system.moves:
            lowers = partial(induction.obligations.lowers, move, ranking.for_rule(move.rule))
            if move.rule in cancels or induction.in_any_state(lowers(False), care="rough"):
                cancels.add(move.rule)
                clause = lowers(True)
                if obstacle := induction.in_any_state(clause, care="hasty"):
                    yield clause, move, obstacle

    @contextmanager
    def _stage(self, doing: str, share: float = 1) -> Iterator[None]:
        self._budget.report(f"{self._system.name}: {doing}")
        self._induction.allowance.left = STAGE_WORK * self._length * share
        try:
            yield
        finally:
            self._induction.allowance.left = math.inf

    def _lay_ground(self, likely: Iterable[list[Node]], care: Care) -> None:
        """All other proofs lean on these, so a step that z3 gave up on is tried again at once."""
        induction, claims = self._induction, self._untried(likely)
        induction.induct(claims, care)
        fallen = induction.unproved(clause for claim in claims for clause in claim)
        if any(c in induction.obstacles and induction.obstacles[c].values is None for c in fallen):
            with self._stage("trying the hardest properties at length", 1 / 3):
                induction.induct(claims)

    def _directly(self, claims: Collection[Sequence[Node]], *, at_length: bool = False) -> None:
        for clauses in claims:
            self._induction.deduce(clauses, "full" if at_length else "brief")
        self._induction.induct(claims, "full" if at_length else "plain")

    def _is_open(self, clauses: Sequence[Node]) -> bool:
        unproved = self._induction.unproved(clauses)
        return bool(unproved) and self._may_hold(and_(*unproved))

    @cached_property
    def _relations(self) -> list[Node]:
        samples = self._samples
        if not (samples and samples.states):
            return []
        return [*twins(samples), *patterns(samples), *balances(samples), *ceilings(samples)]

    @cached_property
    def _samples(self) -> Samples | None:
        """None for a policy's chain, whose dice are not part of its states."""
        if self._system.noise:
            return None
        samples = Samples(self._system, self._budget)
        affordable = _SAMPLED_OPERATIONS // max(self._system.size, 1)
        samples.gather(min(SAMPLED_MOVES, affordable) * self._length)
        return samples

    def _may_hold(self, claim: Node) -> bool:
        return not (self._budget.expired or (self._samples and self._samples.where(not_(claim))))

    def _with_lemmas(self, clause: Node) -> bool:
        self._induction.deduce([clause], "hasty")
        lemmas = self.lemmas
        if len(walk(lemmas)) > _FEW_NODES:  # then three copies of them would not be brief
            lemmas = [*filterfalse(counts, lemmas)]
        self._induct_deeply(clause, 2, 2 * BRIEF, lemmas)
        if self._samples and self._induction.unproved([clause]):
            Inference(self._induction, self._samples).prove(clause)
        return not self._induction.unproved([clause])

    def _by_k_induction(self, clause: Node) -> bool:
        self._induct_deeply(clause, DEEPEST * self._effort, self._induction.limit, self.lemmas)
        return not self._induction.unproved([clause])

    def _untried(self, claims: Iterable[list[Node]]) -> list[list[Node]]:
        return [claim for claim in claims if self._induction.obstacles.keys().isdisjoint(claim)]

    def _induct_deeply(self, clause: Node, deepest: int, limit: int, lemmas: list[Node]) -> None:
        """k-induction: after k positions in which the clause holds, it holds in the next."""
        is_too_large = self._induction.allowance.left < 2 * work_of_a_step(self._system)
        if is_too_large or not self._induction.unproved([clause]):
            return
        play = Unrolling(self._system, from_start=False)
        solver = Solver(Booleans(), self._budget, self._induction.allowance)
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
