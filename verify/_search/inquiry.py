"""Settling claims about every position, each by the strongest method that fits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rulespec import System, Trace
from rulespec._core.deals import count_deals
from rulespec._core.nodes import FALSE, Node, and_, not_
from rulespec._language.policy import UNIFORM
from verify._engines.graph import searching
from verify._engines.graph.found import Found
from verify._engines.graph.origins import Origin
from verify._results.figures import Figure
from verify._results.findings import Method, Verdict
from verify._results.witness import Witness, confirm
from verify._runtime.budget import Budget, Limit
from verify._search.sampling.guiding import Guide
from verify._search.sampling.hunting import MIXED, Sample, samples, shortest
from verify._transforms.playable import Playable
from .shortening import cut_down, shorten

if TYPE_CHECKING:
    from verify._engines.smt.proofs import Proof
    from verify._engines.smt.prover import Prover
    from verify._search.sampling.searched import Searching

Clauses = Sequence[tuple[str, Node]]
Engine = searching.Engine | Literal["z3"]
ENGINES = (*searching.ENGINES, "z3")

DEEP = 8
"""The level of effort of `--deep`. The audit's usual level is 1."""

COMPUTED_STATES = 300_000
"""Odds are computed rather than sampled for games up to this size."""


_STATES_PER_EFFORT = 2_500_000
_WORK_PER_EFFORT = 10**10  # states times operations
_MOST_DEALS = 60_000
_PILOT_STATES = 300_000
_BOUNDED_MOVES = 6
_BOUNDED_WORK_PER_EFFORT = 1_500_000


@dataclass(frozen=True)
class Effort:
    seed: int
    level: int
    budget: Budget
    engine: Engine = "auto"
    seeks_shortest: bool = True  # by bounded search, which is the dearest step
    thrift: int = 1  # the number of playouts is divided by this
    searchers: Searching | None = None  # for a survey's figures


class Applies(NamedTuple):
    """The name of the hope that a rule applies in some play."""

    rule: str

    def __str__(self) -> str:
        return f"the rule {self.rule}"


Claim = str | Applies | Node


class Ground(Enum):
    """What stands behind a verdict. The answer's `amount` says how many, where that applies."""

    POSITIONS = auto()
    PLAYS = auto()
    GUIDED_SEARCH = auto()
    EVERY_PLAY = auto()
    TRAP = auto()  # all the positions that follow one
    RANKING = auto()
    INFERRED_RANKING = auto()
    BLIND_GUARDS = auto()
    LOOK_ALIKES = auto()
    PAIRS_OF_PLAYS = auto()


@dataclass(frozen=True)
class Answer:
    """What became of a claim."""

    verdict: Verdict
    method: Method
    ground: Ground | None = None
    amount: int = 0
    witness: Witness | None = None
    depth: int = 0  # every play of up to so many moves was searched too
    limit: Limit | None = None  # what cut the work short
    proof: Proof | None = None  # one that failed


@dataclass
class Inquiry:
    """Claims about one system. Each engine runs at most once, for all of them, when first needed.

    `support` are further invariants that may help a proof. `leads` are known counterexamples.
    The playouts look out for the `watched` conditions too.
    """

    playable: Playable
    claims: Mapping[Any, Clauses]
    effort: Effort
    support: Mapping[Any, Clauses] = field(default_factory=dict)
    leads: Mapping[Any, Trace] = field(default_factory=dict)
    watched: Sequence[Node] = ()

    def __post_init__(self) -> None:
        self._answers: dict[tuple[Claim, bool], Answer] = {}
        self._counterexamples: dict[Claim, Trace | None] = {}
        self._played: list[Sample] = []
        self._guide = Guide(self.system, self.effort.seed, self.effort.level, self.effort.budget)

    @property
    def system(self) -> System:
        return self.playable.system

    @cached_property
    def goals(self) -> dict[Claim, Node]:
        """For each claim, the condition under which it fails."""
        return {
            name: not_(and_(*(node for _, node in clauses)))
            for name, clauses in self.claims.items()
        }

    def answer(self, name: Claim, *, polish: bool = True) -> Answer:
        """Without `polish`, no time is spent on making a witness short."""
        if (name, polish) not in self._answers:
            other = self._answers.get((name, not polish))
            self._answers[name, polish] = (
                other if other and not other.witness else self._settle(name, polish)
            )
        return self._answers[name, polish]

    def without_proofs(self) -> Inquiry:
        """The same inquiry, as if the time had run out when the searches were over."""
        for name in self.claims if not (self.graph and self.graph.complete) else ():
            self._counterexample(name)
        hurried = copy(self)
        hurried.effort = replace(self.effort, budget=replace(self.effort.budget, deadline=0))
        hurried._answers = {}
        return hurried

    def _settle(self, name: Claim, polish: bool) -> Answer:
        goal, graph = self.goals[name], self.graph
        hit = graph.hits[list(self.goals).index(name)] if graph else None
        if graph and hit is not None:
            witness = self.origin.witness(graph, hit, goal)
            return Answer("violated", Method.EXHAUSTION, witness=witness)
        if graph and graph.complete:
            return Answer("proved", Method.EXHAUSTION, Ground.POSITIONS, graph.states)
        if graph and self.effort.engine != "auto":
            return Answer("unknown", Method.EXHAUSTION, amount=graph.states, limit=graph.limit)
        if goal is FALSE:  # the ranges of the variables rule it out, so no lemma is needed
            return Answer("proved", Method.INDUCTION)
        if trace := self._counterexample(name):
            return Answer("violated", Method.PLAYOUTS, witness=self._witness(trace, goal, polish))
        # It costs far less than a proof that fails, but the audit has many claims that hold.
        if self.effort.level > 1 and (found := self.guided(name, polish=polish)):
            return found
        proof = self.proofs.get(name)
        if proof and proof.proved:
            return Answer("proved", Method.INDUCTION)
        return self.guided(name, polish=polish) or self._short_of_proof(goal, proof)

    def guided(self, name: Claim, *, polish: bool = True) -> Answer | None:
        """A violation that guided search finds. It is for claims that blind play has left open."""
        goal = self.goals[name]
        if self.effort.budget.expired or not (trace := self._guide.play_to(goal)):
            return None
        trace = cut_down(trace, goal, self.effort.level) if polish else trace
        # Its goals lie deep, where bounded search takes minutes to find nothing shorter.
        witness = self._witness(trace, goal, polish and len(trace.moves) <= 4 * _BOUNDED_MOVES)
        return Answer("violated", Method.PLAYOUTS, Ground.GUIDED_SEARCH, witness=witness)

    def frequency(self, name: Claim) -> tuple[Figure | None, str]:
        """The share of games in which the claim fails, under the first policy where it does."""
        goal = self.goals[name]
        if self.graph and self.graph.complete and self.graph.states <= COMPUTED_STATES:
            from .computing import reach_probability

            if figure := reach_probability(self.system, goal, self.effort.budget, COMPUTED_STATES):
                return figure, UNIFORM
        for sample in self.samples():
            if sample.policy != MIXED and sample.hits(goal):
                return sample.frequency(goal), sample.policy
        return None, UNIFORM

    @cached_property
    def origin(self) -> Origin:
        return Origin.set_up(self.system)

    @property
    def _affordable_states(self) -> int:
        return min(_STATES_PER_EFFORT, _WORK_PER_EFFORT // max(self.system.size, 1))

    @cached_property
    def graph(self) -> Found | None:
        """As much of the state graph as is affordable."""
        effort, forced = self.effort, self.effort.engine != "auto"
        if effort.engine == "z3" or not (forced or count_deals(self.system) <= _MOST_DEALS):
            return None
        search = partial(
            searching.search,
            self.origin,
            list(self.goals.values()),
            effort.budget,
            engine=effort.engine if forced else "native",
            keep_edges=bool(self.system.endings),
            quick=not forced,
        )
        if forced:
            return search()
        most = effort.level * self._affordable_states
        pilot = search(max_states=min(most, _PILOT_STATES))
        is_cut = pilot.limit and pilot.limit.kind == "states" and most > _PILOT_STATES
        return search(max_states=most) if is_cut and self._may_fit(pilot, most) else pilot

    def _may_fit(self, pilot: Found, most: int) -> bool:
        """Not if the graph is still doubling, and is too wide already for as long as games last."""
        *_, before, last, _ = 0, 0, *pilot.layers
        if last < 2 * before or not (sample := next(self.samples(), None)) or sample.capped:
            return True
        next_layer = last * last / max(before, 1)
        return next_layer * (sample.median_moves - len(pilot.layers)) <= most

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
        return samples(
            self.playable, goals, effort.seed, effort.level, effort.budget, effort.thrift
        )

    @property
    def games_played(self) -> int:
        return sum(sample.games for sample in self._played)

    @cached_property
    def prover(self) -> Prover:
        from verify._engines.smt.prover import Prover

        return Prover(self.system, self.effort.budget, effort=self.effort.level)

    @cached_property
    def proofs(self) -> dict[Claim, Proof]:
        """An attempt at each claim that no search has refuted."""
        hits = zip(self.goals, self.graph.hits if self.graph else (), strict=False)
        refuted = {name for name, hit in hits if hit is not None}
        open_claims = {
            name: clauses
            for name, clauses in self.claims.items()
            if name not in refuted and not self._counterexample(name)
        }
        if self.effort.budget.expired:
            return {}
        self.effort.budget.report(f"{self.system.name}: proving by induction")
        return self.prover.prove({**self.support, **open_claims})

    def _counterexample(self, name: Claim) -> Trace | None:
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

    def out_of_time(self) -> Answer:
        """For a claim against which the games played so far have shown nothing."""
        if played := self.games_played:
            return Answer("tested", Method.PLAYOUTS, Ground.PLAYS, played, limit=Limit("time"))
        return Answer("unknown", Method.PLAYOUTS, limit=Limit("time"))

    def _short_of_proof(self, goal: Node, proof: Proof | None) -> Answer:
        from verify._engines.smt.bounded import search

        effort = self.effort
        if effort.budget.expired:
            return self.out_of_time()
        look = partial(search, self.system, goal, effort.budget, lemmas=self.lemmas())
        found = look(
            max_moves=_BOUNDED_MOVES * min(effort.level, 4),
            effort=effort.level,
            in_all=_BOUNDED_WORK_PER_EFFORT * effort.level,
        )
        if found.trace:
            witness = confirm(found.trace, goal, "moves")
            return Answer("violated", Method.BOUNDED_SEARCH, witness=witness)
        if found.exhausted:
            return Answer("proved", Method.BOUNDED_SEARCH, Ground.EVERY_PLAY)
        played = self.games_played
        return Answer(
            "tested", Method.PLAYOUTS, Ground.PLAYS, played, depth=found.depth, proof=proof
        )
