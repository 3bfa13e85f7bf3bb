"""`check`: the built-in properties and a spec's own."""

from collections.abc import Mapping, Sequence

from rulespec import RulespecError, System, load
from rulespec._base.errors import one_or_more, require
from rulespec._loading import GameRef
from verify._analyses.answers import unsettled
from verify._results.findings import Check, Finding
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import limited
from verify._search.inquiry import DEEP, ENGINES, Effort, Engine, Inquiry
from verify._transforms.playable import Playable
from .properties import finding_on, inquiry_into, property_names

_THOROUGH = 2
_NEEDS_NO_GAMES = "no-peeking"


@limited
def check(
    game: GameRef,
    *,
    properties: Sequence[str] = (),
    engine: Engine = "auto",
    deep: bool = False,
    seed: int = 0,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> Check:
    """Check the named properties, or all of them, each by the strongest method that fits.

    `engine` forces exhaustion by `native` code or `networkx`, or with `z3` rules it out.
    `deep` spends longer on proofs and shortest witnesses.
    """
    system = load(game)
    known = property_names(system)
    wanted = list(dict.fromkeys(one_or_more(properties)))
    if "can-finish" in wanted and not system.endings:
        raise RulespecError(f"{system.name} declares no ending, so can-finish does not apply.")
    require("property", wanted, known)
    require("engine", [engine], ENGINES)
    budget = Budget.of(time_limit, memory_limit, progress)
    effort = Effort(seed, DEEP if deep else _THOROUGH, budget, engine)
    names = wanted or known
    inquiry = inquiry_into(Playable.of(system), names, effort)
    found: dict[str, Finding] = {}

    def settle(inquiry: Inquiry, some: Sequence[str]) -> None:
        for name in some:
            found[name] = finding_on(inquiry, name)
            budget.so_far(_cut_short, system, names, found)

    budget.so_far(_cut_short, system, names, found)
    settle(inquiry, [name for name in names if name == _NEEDS_NO_GAMES and system.hides_nothing])
    if budget.publish and inquiry.claims and not (inquiry.graph and inquiry.graph.complete):
        # A proof may be killed at the limit. What the games have shown is kept for that case.
        settle(inquiry.without_proofs(), [name for name in names if name != _NEEDS_NO_GAMES])
    settle(inquiry, sorted(names, key=lambda name: name != _NEEDS_NO_GAMES))
    return Check(system, tuple(found[name] for name in names))


def _cut_short(
    system: System, names: Sequence[str], found: Mapping[str, Finding], why: str
) -> Check:
    return Check(system, tuple(found.get(name) or unsettled(system, name, why) for name in names))
