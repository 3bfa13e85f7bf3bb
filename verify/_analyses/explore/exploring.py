"""`explore`: count the positions, and check properties in each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rulespec import LimitError, RulespecError, System, Trace
from rulespec._base.errors import one_or_more, require
from rulespec._base.files import StrPath
from rulespec._core.nodes import FALSE, Node
from rulespec._language.rules import BUILT_IN_PROPERTIES
from rulespec._loading import GameRef
from verify._analyses.breaches import breach, breaches
from verify._analyses.opening import game_and_opening, origin_of
from verify._engines.graph.origins import Origin, TooManyDeals
from verify._engines.graph.searching import Engine, engine_for, search
from verify._results.encoding import Displayed
from verify._results.findings import Finding, Method, Verdict
from verify._results.witness import Witness
from verify._results.wording import the_limit
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import limited
from verify._transforms.faults import faults_as_states
from .graphs import Structure, structure_of

_ALWAYS_CHECKED = ("in-range", "never-stuck")
_ADVICE = "Raise it, make the game smaller with --set, or begin later with --from."


@dataclass(frozen=True)
class Exploration(Displayed):
    """The result of :func:`explore`."""

    game: System
    engine: str
    states: int = 0
    transitions: int = 0
    layers: tuple[int, ...] = ()
    """How many positions were first reached at each depth."""
    complete: bool = False
    """Whether every position that the start leads to was seen."""
    limit: str | None = None
    """If a limit was hit: which, and what to try."""
    start: Trace | None = None
    """The play that the search went on from, unless it began with every deal."""
    results: tuple[Finding, ...] = ()
    """For `in-range`, `never-stuck` and each property asked for."""
    structure: Structure | None = None

    @property
    def depth(self) -> int:
        """How many moves away the farthest position is."""
        return max(len(self.layers) - 1, 0)

    @property
    def witness(self) -> Witness | None:
        """The play that shows the first violation, if there is one."""
        return next((r.witness for r in self.results if r.verdict == "violated"), None)

    _omitted = ("start",)

    def _added(self) -> dict[str, Any]:
        return {"depth": self.depth, "from_set_up": self.start is None}


@limited
def explore(
    game: GameRef,
    *,
    properties: Sequence[str] = (),
    start: Trace | StrPath | None = None,
    seed: int | None = None,
    structure: bool = False,
    engine: Engine = "auto",
    max_states: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> Exploration:
    """Visit every reachable position, looking for faults, stuck positions and broken `properties`.

    The search begins with every deal, or at the end of the play `start`. If there are too many
    deals, `seed` picks one. It stops early once all the `properties` are settled and one is
    violated. With `structure`, it also counts components and dead ends.
    """
    budget = Budget.of(time_limit, memory_limit, progress)
    system, opening = game_and_opening(game, start)
    asked = one_or_more(properties)
    goals = system.goals
    watches = _watches(system, [*asked, *_ALWAYS_CHECKED], goals)
    engine_name = engine_for(system, engine)
    unknown = tuple(_unknown(system, name) for name in watches)
    explored = Exploration(system, engine_name, start=opening, results=unknown)
    budget.so_far(_cut_short, explored)
    try:
        origin = origin_of(system, opening, seed)
    except TooManyDeals as refusal:
        return Exploration(system, engine_name, limit=str(refusal))
    starts, opening = len(origin.deals), None if origin.is_set_up else origin.opening
    budget.so_far(_cut_short, replace(explored, states=starts, layers=(starts,), start=opening))

    witnesses: dict[str, Witness] = {}
    while True:  # an engine stops at any hit, so go again without the watches that are settled
        unsettled = {name: node for name, node in watches.items() if name not in witnesses}
        found = search(
            origin, list(unsettled.values()), budget, engine=engine_name, max_states=max_states,
            stop=any(name in unsettled for name in asked), keep_edges=structure,
        )  # fmt: skip
        for (name, node), hit in zip(unsettled.items(), found.hits, strict=True):
            if hit is not None:
                witnesses[name] = origin.witness(found, hit, node)
        refuted = asked and witnesses.keys() >= set(asked) and not goals.keys() >= set(asked)
        if found.complete or found.limit or refuted:
            break

    if "in-range" in witnesses:
        witnesses["in-range"] = _soonest_fault(origin, witnesses["in-range"], budget, engine_name)
    limit = found.limit and f"The search stopped at {the_limit(found.limit)}. {_ADVICE}"
    results = [
        _finding(origin, name, name in goals, witnesses.get(name), found.complete)
        for name in watches
    ]
    explored = Exploration(
        system, engine_name, found.states, found.transitions, found.layers, found.complete, limit,
        opening, tuple(results),
    )  # fmt: skip
    if not (structure and found.complete):
        return explored
    budget.so_far(_cut_short, explored)
    try:
        return replace(explored, structure=structure_of(system, found, budget))
    except LimitError as refusal:
        return replace(explored, limit=str(refusal))


def _cut_short(explored: Exploration, why: str) -> Exploration:
    return replace(explored, limit=f"{why}. {_ADVICE}")


def _unknown(system: System, name: str) -> Finding:
    summary = "The positions that were seen do not settle it."
    return Finding(name, "unknown", Method.EXHAUSTION, summary, (system.players,))


def _soonest_fault(origin: Origin, first: Witness, budget: Budget, engine: str) -> Witness:
    """A faulty move is one move more, so a faulty position at the same depth comes sooner."""
    system = origin.system
    if system.faulty is FALSE or first.trace.final._holds(system.faulty):
        return first
    counted = faults_as_states(system)
    origin = (
        Origin.after(replace(origin.opening, game=counted))
        if origin.opening
        else Origin.set_up(counted)
    )
    found = search(origin, [counted.faulty], budget, engine=engine, stop=True)
    if found.hits[0] is None:
        return Witness(first.trace)
    witness = origin.witness(found, found.hits[0], counted.faulty)
    return replace(witness, trace=replace(witness.trace, game=system))


def _watches(system: System, names: Sequence[str], goals: Mapping[str, Node]) -> dict[str, Node]:
    known = {**breaches(system), **goals}
    for name in names:
        if name in BUILT_IN_PROPERTIES and name not in known:
            raise RulespecError(f"{name} is not about single positions. Use `check` for it.")
        require("property", [name], known)
    return {name: known[name] for name in names}


def _finding(
    origin: Origin, name: str, is_goal: bool, witness: Witness | None, complete: bool
) -> Finding:
    verdict: Verdict
    basis = ""
    if witness and is_goal:
        verdict, summary = "proved", "Some play reaches it."
    elif witness:
        trace, summary = breach(name, witness.trace)
        verdict, witness = "violated", replace(witness, trace=trace)
    elif not complete:
        return _unknown(origin.system, name)
    elif origin.is_set_up:
        verdict = "violated" if is_goal else "proved"
        summary = "No play can reach it." if is_goal else "It holds in every position."
    else:
        verdict, basis = "unknown" if is_goal else "tested", "every position from this start"
        summary = f"It {'cannot be reached' if is_goal else 'always holds'} from this start."
    players = (origin.system.players,)
    return Finding(name, verdict, Method.EXHAUSTION, summary, players, witness=witness, basis=basis)
