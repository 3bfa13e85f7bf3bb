"""Settling claims about every position, each by the strongest method that fits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from rulespec import System, Trace
from rulespec._core.deals import count_deals
from rulespec._core.nodes import FALSE, Node, and_, not_
from rulespec._language.policy import UNIFORM
from verify._budget import Budget
from verify._exhaustion import Graph, Walked
from verify._findings import Figure, Finding
from verify._hunting import MIXED, Playable, Sample, samples, shortest
from verify._native.explorer import Explorer
from verify._shortening import cut_down, shorten
from verify._witness import Witness, confirm

if TYPE_CHECKING:
    from verify._smt.prover import Proof, Prover

Clauses = Sequence[tuple[str, Node]]
Engine = Literal["auto", "native", "networkx", "z3"]

ENGINES = ("auto", "native", "networkx", "z3")
DEEP = 8
"""The level of effort of `--deep`. The audit's usual level is 1."""

COMPUTED_STATES = 300_000
"""Odds are computed rather than sampled for games up to this size."""

OUT_OF_TIME = "The time limit ran out before there was an answer. Raise --time-limit."

_STATES_PER_EFFORT = 2_500_000
_MOST_DEALS = 60_000
_BOUNDED_MOVES = 6


@dataclass(frozen=True)
class Effort:
    seed: int
    level: int
    budget: Budget
    engine: Engine = "auto"
    seeks_shortest: bool = True  # by bounded search, which is the dearest step


@dataclass(frozen=True)
class Answer:
    """What became of a claim. `basis` says how much stands behind a proof or a test."""

    verdict: Literal["proved", "violated", "tested", "unknown"]
    method: str
    basis: str = ""
    witness: Witness | None = None
    details: tuple[str, ...] = ()


@dataclass
class Inquiry:
    """Claims about one system. Each engine runs at most once, for all of them, when first needed.

    `support` are further invariants that may help a proof. `leads` are known counterexamples.
    The playouts look out for the `watched` conditions too.
    """

    playable: Playable
    claims: Mapping[str, Clauses]
    effort: Effort
    support: Mapping[str, Clauses] = field(default_factory=dict)
    leads: Mapping[str, Trace] = field(default_factory=dict)
    watched: Sequence[Node] = ()

    def __post_init__(self) -> None:
        self._answers: dict[tuple[str, bool], Answer] = {}
        self._counterexamples: dict[str, Trace | None] = {}
        self._played: list[Sample] = []

    @property
    def system(self) -> System:
        return self.playable.system

    @cached_property
    def goals(self) -> dict[str, Node]:
        """For each claim, the condition under which it fails."""
        return {
            name: not_(and_(*(node for _, node in clauses)))
            for name, clauses in self.claims.items()
        }

    def answer(self, name: str, *, polish: bool = True) -> Answer:
        """Without `polish`, no time is spent on making a witness short."""
        if (name, polish) not in self._answers:
            self._answers[name, polish] = self._settle(name, polish)
        return self._answers[name, polish]

    def _settle(self, name: str, polish: bool) -> Answer:
        goal, graph = self.goals[name], self.graph
        hit = graph.hits[list(self.goals).index(name)] if graph else None
        if graph and hit is not None:
            return Answer(
                "violated", "exhaustion", witness=confirm(graph.trace(hit), goal, "moves")
            )
        if graph and graph.complete:
            return Answer("proved", "exhaustion", f"all {graph.states:,} positions")
        if self.effort.engine in ("native", "networkx"):
            return Answer("unknown", "exhaustion", details=(self._graph_limit,))
        if trace := self._counterexample(name):
            return Answer("violated", "playouts", witness=self._witness(trace, goal, polish))
        proof = self.proofs.get(name)
        if proof and proof.proved:
            return Answer("proved", "induction")
        return self._short_of_proof(goal, proof, polish)

    def finding(self, name: str, answer: Answer, summary: str) -> Finding:
        """The answer as a finding. `summary` says what holds, or what the witness shows."""
        counted = answer.witness and name in self.goals
        frequency, policy = self.frequency(name) if counted else (None, UNIFORM)
        if answer.verdict == "tested":
            summary = f"Nothing was found against this: {summary[0].lower()}{summary[1:]}"
        if answer.verdict == "unknown" and answer.details:
            summary, answer = answer.details[0], replace(answer, details=answer.details[1:])
        about = self.system.about
        return Finding(
            name,
            answer.verdict,
            answer.method,
            summary,
            players=(self.system.players,),
            basis=answer.basis,
            witness=answer.witness,
            frequency=frequency,
            policy=policy,
            readings={a.name: a.chosen for a in about.ambiguities if a.chosen != a.default},
            details=answer.details,
        )

    def frequency(self, name: str) -> tuple[Figure | None, str]:
        """The share of games in which the claim fails, under the first policy where it does."""
        goal = self.goals[name]
        if self.graph and self.graph.complete and self.graph.states <= COMPUTED_STATES:
            from verify._odds.figures import reach_probability

            if figure := reach_probability(self.system, goal, self.effort.budget, COMPUTED_STATES):
                return figure, UNIFORM
        for sample in self.samples():
            if sample.policy != MIXED and sample.hits(goal):
                return sample.frequency(goal), sample.policy
        return None, UNIFORM

    @cached_property
    def graph(self) -> Graph | None:
        """As much of the state graph as is affordable."""
        system, effort, goals = self.system, self.effort, list(self.goals.values())
        if effort.engine == "networkx":
            return Walked(system, goals, effort.budget)
        forced = effort.engine == "native"
        if effort.engine == "z3" or not (forced or count_deals(system) <= _MOST_DEALS):
            return None
        most = None if forced else effort.level * _STATES_PER_EFFORT
        explorer = Explorer(system, goals, quick=not forced)
        return explorer.run(effort.budget, max_states=most, keep_edges=bool(system.endings))

    @property
    def _graph_limit(self) -> str:
        reached = (
            f" after {self.graph.states:,} positions: {self.graph.limit}" if self.graph else ""
        )
        return f"The search stopped{reached}. Try without --engine, or a smaller game."

    def samples(self) -> Iterator[Sample]:
        """The playouts under each policy, played when first asked for."""
        yield from list(self._played)
        for sample in self._unplayed:
            self._played.append(sample)
            yield sample

    @cached_property
    def _unplayed(self) -> Iterator[Sample]:
        effort = self.effort
        goals = [*self.goals.values(), *self.watched]
        return samples(self.playable, goals, effort.seed, effort.level, effort.budget)

    @property
    def games_played(self) -> int:
        return sum(sample.games for sample in self._played)

    @cached_property
    def prover(self) -> Prover:
        from verify._smt.prover import Prover

        return Prover(self.system, self.effort.budget, effort=self.effort.level)

    @cached_property
    def proofs(self) -> dict[str, Proof]:
        """An attempt at each claim that no search has refuted."""
        refuted = (
            {name for name, hit in zip(self.goals, self.graph.hits, strict=True) if hit is not None}
            if self.graph
            else set()
        )
        open_claims = {
            name: clauses
            for name, clauses in self.claims.items()
            if name not in refuted and not self._counterexample(name)
        }
        if self.effort.budget.expired:
            return {}
        self.effort.budget.report(f"{self.system.name}: proving by induction")
        return self.prover.prove({**self.support, **open_claims})

    def _counterexample(self, name: str) -> Trace | None:
        if name not in self._counterexamples:
            goal = self.goals[name]
            found = None
            for sample in self.samples() if goal is not FALSE else ():
                if (found := sample.shortest(goal)) or name in self.leads:
                    break
            self._counterexamples[name] = shortest([found, self.leads.get(name)])
        return self._counterexamples[name]

    def lemmas(self) -> Sequence[Node]:
        """The invariants that could be proved."""
        return self.prover.lemmas if self.proofs else ()

    def _witness(self, trace: Trace, goal: Node, polish: bool) -> Witness:
        if not polish:
            return confirm(trace, goal)
        if not self.effort.seeks_shortest:
            return confirm(cut_down(trace, goal, self.effort.level), goal)
        # Lemmas help a deep search, but a short one is done before they could be proved.
        lemmas = self.lemmas if self.effort.level >= DEEP else tuple
        return shorten(trace, goal, lemmas, self.effort.level, self.effort.budget)

    def _short_of_proof(self, goal: Node, proof: Proof | None, polish: bool) -> Answer:
        from verify._smt.bounded import search

        effort = self.effort
        if effort.budget.expired:
            tried = f"{self.games_played:,} plays" if self.games_played else ""
            return Answer("unknown", "playouts", tried, details=(OUT_OF_TIME,))
        found = search(
            self.system,
            goal,
            effort.budget,
            lemmas=self.lemmas(),
            max_moves=_BOUNDED_MOVES * min(effort.level, 4),
            effort=effort.level,
        )
        if found.trace:
            return Answer("violated", "bounded search", witness=confirm(found.trace, goal, "moves"))
        if found.exhausted:
            return Answer("proved", "bounded search", "every play, to its end")
        basis = f"{self.games_played:,} plays"
        basis += f" and every play of up to {found.depth} moves" if found.depth > 0 else ""
        why = proof.step.describe().splitlines() if proof and proof.step else []
        why = why or ([f"No proof was found: {proof.reason}."] if proof else [])
        return Answer("tested", "playouts", basis, details=tuple(why))
