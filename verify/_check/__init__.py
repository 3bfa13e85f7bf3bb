"""`check`: the built-in properties and a spec's own."""

from collections.abc import Sequence

from rulespec import RulespecError, load
from rulespec._errors import unknown
from rulespec._loading import GameRef
from verify._budget import Budget, Progress
from verify._check.properties import check_properties, property_names
from verify._findings import Check
from verify._hunting import Playable
from verify._inquiry import DEEP, ENGINES, Effort, Engine

_THOROUGH = 2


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
    wanted = [properties] if isinstance(properties, str) else list(dict.fromkeys(properties))
    if "can-finish" in wanted and not system.endings:
        raise RulespecError(f"{system.name} declares no ending, so can-finish does not apply.")
    for kind, names, valid in (("property", wanted, known), ("engine", [engine], ENGINES)):
        for name in names:
            if name not in valid:
                raise RulespecError(unknown(kind, name, valid))
    budget = Budget.of(time_limit, memory_limit, progress)
    effort = Effort(seed, DEEP if deep else _THOROUGH, budget, engine)
    return Check(system, tuple(check_properties(Playable.of(system), wanted or known, effort)))
