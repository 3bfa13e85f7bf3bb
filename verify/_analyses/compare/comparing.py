"""`compare`: where two readings, or two versions of a spec, part, and how much it matters."""

from concurrent.futures import Executor
from itertools import combinations

from rulespec import Ambiguity, RulespecError, System, load
from rulespec._base.errors import unknown
from rulespec._loading import GameRef
from verify._results.findings import Comparison
from verify._runtime.budget import Budget, Progress
from verify._runtime.workers import workers
from verify._search.inquiry import DEEP, Effort
from verify._transforms.playable import Playable
from .survey import Order, survey, weighed

VERSIONS = ("old", "new")

_THOROUGH = 4


def compare(
    game: GameRef,
    ambiguity: str | None = None,
    *,
    against: GameRef | None = None,
    deep: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    executor: Executor | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Compare each pair of an ambiguity's readings, or this game `against` another version.

    The other version gets the same players, and whichever parameters and readings were changed
    from this game's defaults.
    """
    system = load(game)
    if against is not None and ambiguity is None:
        about, versions = None, _versions(system, against)
    elif ambiguity is not None and against is None:
        about = _find(system, ambiguity)
        versions = {name: load(system, readings={about.name: name}) for name in about.readings}
    else:
        raise RulespecError("Name either an ambiguity, or another version to compare with.")

    budget = Budget.of(time_limit, memory_limit, progress)
    playables = {label: Playable.of(version) for label, version in versions.items()}
    pairs = list(combinations(versions, 2))
    first = pairs[0][0]
    with workers(jobs, executor) as pool:
        effort = Effort(seed, DEEP * 2 if deep else _THOROUGH, budget.for_worker(pool.count))
        orders = {(a, b): Order(playables[b], effort, versions[a], (a, b)) for a, b in pairs}
        orders[first, first] = Order(playables[first], effort)
        futures = {key: pool.submit(survey, order) for key, order in orders.items()}
        while waiting := [future for future in futures.values() if not future.done()]:
            budget.report(f"{len(futures) - len(waiting)} of {len(futures)} tasks done")
            pool.wait(waiting, timeout=1)
        surveys = {key: future.result() for key, future in futures.items()}
    weighed_pairs = (weighed(surveys[first, a], surveys[first, b], surveys[a, b]) for a, b in pairs)
    return Comparison(system, about, tuple(weighed_pairs))


def _find(system: System, name: str) -> Ambiguity:
    known = {ambiguity.name: ambiguity for ambiguity in system.ambiguities}
    if name not in known:
        raise RulespecError(f"{system.name}: {unknown('ambiguity', name, known)}")
    return known[name]


def _versions(old: System, against: GameRef) -> dict[str, System]:
    new = load(against, players=old.players)
    if not isinstance(against, System):
        usual = load(old.about.spec, players=old.players).parameters
        parameters = {
            name: value for name, value in old.parameters.items() if value != usual.get(name)
        }
        new = load(new, parameters=parameters, readings=old.about.rival_readings)
    return dict(zip(VERSIONS, (old, new), strict=True))
