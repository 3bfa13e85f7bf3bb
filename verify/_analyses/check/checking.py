"""`check`: the built-in properties and a spec's own."""

from collections.abc import Sequence

from rulespec import RulespecError, System, load
from rulespec._base.errors import one_or_more, require
from rulespec._loading import GameRef
from verify._analyses.answers import unsettled
from verify._results.findings import Check, Finding
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import limited
from verify._search.inquiry import DEEP, ENGINES, Effort, Engine
from verify._transforms.playable import Playable
from .properties import findings, property_names

_THOROUGH = 2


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
    settled: list[Finding] = []
    budget.so_far(_cut_short, system, names, settled)
    for finding in findings(Playable.of(system), names, effort):
        settled.append(finding)
        budget.so_far(_cut_short, system, names, settled)
    return Check(system, tuple(settled))


def _cut_short(system: System, names: Sequence[str], settled: Sequence[Finding], why: str) -> Check:
    rest = (unsettled(system, name, why) for name in names[len(settled) :])
    return Check(system, (*settled, *rest))
