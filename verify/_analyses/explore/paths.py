"""`path`: the fewest moves to a position or a named goal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rulespec import RulespecError, System, Trace
from rulespec._base.errors import counted, listing, require
from rulespec._base.files import StrPath
from rulespec._core.nodes import FALSE, TRUE, Node, and_, const, eq, substitute
from rulespec._core.system import Property
from rulespec._loading import GameRef
from verify._analyses.opening import game_and_opening, origin_of
from verify._engines.graph.found import Found
from verify._engines.graph.origins import Origin, TooManyDeals
from verify._engines.graph.searching import Engine, engine_for, search
from verify._results.encoding import Displayed
from verify._results.witness import Witness
from verify._results.wording import the_limit
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import limited
from .positions import wanted_codes

_QUICKER_THAN_A_PROOF = 2_000_000  # states


@dataclass(frozen=True)
class Route(Displayed):
    """The result of :func:`path`."""

    game: System
    reachable: bool | None
    """Whether the start leads to the goal. None if a limit was hit first."""
    summary: str
    witness: Witness | None = None
    """The whole play, from the set-up."""
    start: Trace | None = None
    """The play that the search went on from, unless it began with every deal."""
    states: int = 0
    """How many positions were found on the way."""

    @property
    def moves(self) -> tuple[str, ...] | None:
        """The fewest moves from the start to the goal."""
        opening = len(self.start.moves) if self.start else 0
        return self.witness.moves[opening:] if self.witness else None

    _omitted = ("start",)

    def _added(self) -> dict[str, Any]:
        return {"moves": self.moves, "from_set_up": self.start is None}


@limited
def path(
    game: GameRef,
    *,
    goal: str | None = None,
    to: Mapping[str, object] | None = None,
    start: Trace | StrPath | None = None,
    seed: int | None = None,
    engine: Engine = "auto",
    max_states: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> Route:
    """The fewest moves to a goal, if all players and chance help.

    `goal` names a `sometimes` property or an ending. `to` gives values, as in
    `{"board[b2]": 5}` or `{"board": "1,2,3/4,_,5/6,7,8"}`. Given both, both must hold.
    `start` and `seed` are as for :func:`explore`.
    """
    budget = Budget.of(time_limit, memory_limit, progress)
    system, opening = game_and_opening(game, start)
    engine_name = engine_for(system, engine)
    codes = wanted_codes(system, to or {})
    named = TRUE if goal is None and to else _named_goal(system, goal)
    target = and_(named, *(eq(node, const(code)) for node, code in codes))
    if target is FALSE:
        return Route(system, False, "It cannot be reached: no position at all is like that.")
    budget.so_far(_cut_short, system, opening)

    def searched(most: int | None) -> Route:
        try:
            origin = origin_of(system, opening, seed)
        except TooManyDeals as refusal:
            return Route(system, None, str(refusal))
        found = search(origin, [target], budget, engine=engine_name, max_states=most, stop=True)
        return _route(origin, found, target)

    broken = _broken_invariants(system, dict(codes)) if engine == "auto" else []
    if broken:  # z3 may then answer for a game that no search could finish
        route = searched(min(max_states or _QUICKER_THAN_A_PROOF, _QUICKER_THAN_A_PROOF))
        if route.reachable is not None:
            return route
        if proved := _first_proved(system, broken, budget):
            reason = f"it breaks the property {proved}, which is proved by induction"
            return Route(system, False, f"It cannot be reached: {reason}.")
    return searched(max_states)


def _cut_short(system: System, opening: Trace | None, why: str) -> Route:
    return Route(system, None, f"{why} before there was an answer.", start=opening)


def _route(origin: Origin, found: Found, target: Node) -> Route:
    system = origin.system
    route = Route(
        system, None, "", None, None if origin.is_set_up else origin.opening, found.states
    )
    where = "" if origin.is_set_up else " from this start"
    if found.hits[0] is not None:
        route = replace(route, reachable=True, witness=origin.witness(found, found.hits[0], target))
        count = len(route.moves or ())
        summary = f"It takes {counted(count, 'move')}{where}, and no play takes fewer."
    elif found.complete:
        route = replace(route, reachable=False)
        summary = f"It cannot be reached{where}: all {found.states:,} positions were searched."
    else:
        # The last two layers may not have been looked at in full.
        cleared = len(found.layers) - 3
        learned = f" It takes more than {cleared:,} moves{where}, if it can be done." * (
            cleared > 0
        )
        summary = (
            f"The search stopped at {the_limit(found.limit)}, "
            f"after {found.states:,} positions.{learned} "
            "Raise the limit, or begin nearer with --from."
        )
    return replace(route, summary=summary)


def _named_goal(system: System, name: str | None) -> Node:
    goals = {**{ending.name: ending.condition for ending in system.endings}, **system.goals}
    if name is None:
        named = f", or --goal with one of {listing(goals)}" if goals else ""
        raise RulespecError(f"Say where to go: --to NAME=VALUE{named}.")
    require("goal", [name], goals)
    return goals[name]


def _broken_invariants(system: System, codes: Mapping[Node, int]) -> list[Property]:
    fixed = {node: const(code) for node, code in codes.items()}
    claims = [claim for claim in system.properties if claim.kind == "always"]
    return [claim for claim in claims if substitute([claim.holds], fixed) == [FALSE]]


def _first_proved(system: System, claims: Sequence[Property], budget: Budget) -> str | None:
    from verify._engines.smt.prover import Prover

    proofs = Prover(system, budget).prove({claim.name: claim.clauses for claim in claims})
    return next((name for name, proof in proofs.items() if proof.proved), None)
