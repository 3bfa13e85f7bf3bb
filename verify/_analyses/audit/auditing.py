"""`audit`: everything that can be found out about some games' rules."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor

from rulespec import System, load
from rulespec._base.errors import require
from rulespec._base.shipped import RULEBOOK_GAMES
from rulespec._loading import GameRef, with_players
from verify._results.findings import Audit, Finding, GameAudit
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import limited
from verify._runtime.rounds import run_rounds
from verify._runtime.workers import workers
from verify._search.inquiry import DEEP, Effort
from verify._search.sampling.searched import searching
from .plan import Plan


@limited
def audit(
    *games: GameRef,
    players: int | None = None,
    parameters: Mapping[str, object] | None = None,
    readings: Mapping[str, str] | None = None,
    deep: bool = False,
    policy: str | Sequence[str] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
    on_finding: Callable[[System, Finding], None] | None = None,
) -> Audit:
    """Check and compare everything, for every player count unless `players` names one.

    With no game, this audits the four rulebook games. Each parameter and reading applies to the
    games that have it. `on_finding` hears of each defect at once, before repeats are merged.
    `policy="search"` adds figures for that policy, and so does `deep`.
    """
    budget = Budget.of(time_limit, memory_limit, progress)
    budget.so_far(_audit, [])
    subjects = prepare(games, players, parameters or {}, readings or {})
    asked = searching(policy, [game for bases in subjects for game in bases.values()], deep=deep)
    with workers(jobs, executor, scheduler, budget=budget) as pool:
        effort = Effort(seed, DEEP if deep else 1, budget.for_worker(pool.count), searchers=asked)
        plans = [Plan(bases, effort, on_finding) for bases in subjects]

        def publish() -> None:
            if budget.publish:  # concluding takes a while
                budget.so_far(_audit, [plan.so_far() for plan in plans])

        publish()
        return _audit(*run_rounds([plan.rounds() for plan in plans], pool, budget, publish))


def _audit(games: Sequence[GameAudit], setback: str | None) -> Audit:
    return Audit(tuple(games), setback is None, setback)


def prepare(
    games: Sequence[GameRef],
    players: int | None,
    parameters: Mapping[str, object],
    readings: Mapping[str, str],
) -> list[dict[int, System]]:
    """Each game, built for each player count to audit."""
    plain = [load(game, players=players) for game in dict.fromkeys(games or RULEBOOK_GAMES)]
    require("parameter", parameters, {name: 0 for game in plain for name in game.parameters})
    require("ambiguity", readings, {name: 0 for game in plain for name in game.readings})
    subjects = []
    for game in plain:
        own = {name: value for name, value in parameters.items() if name in game.parameters}
        chosen = {name: reading for name, reading in readings.items() if name in game.readings}
        base = load(game, parameters=own, readings=chosen)
        counts = [players] if players else base.about.spec.players
        subjects.append({count: with_players(base, count, own) for count in counts})
    return subjects
