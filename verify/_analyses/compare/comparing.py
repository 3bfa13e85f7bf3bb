"""`compare`: where two readings, or two versions of a spec, part, and how much it matters."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from functools import cache, partial
from itertools import combinations

from rulespec import Ambiguity, RulespecError, System, load
from rulespec._base.errors import unknown
from rulespec._loading import GameRef
from verify._results.findings import VERSIONS, Comparison
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import limited
from verify._runtime.rounds import Rounds, Task, run_rounds
from verify._runtime.workers import workers
from verify._search.inquiry import DEEP, Effort
from verify._search.sampling.searched import searching
from verify._transforms.playable import Playable
from .impacts import weighed
from .survey import Order, Survey, survey, unsurveyed

_THOROUGH = 4

Labels = tuple[str, str]


@limited
def compare(
    game: GameRef,
    ambiguity: str | None = None,
    *,
    against: GameRef | None = None,
    ignore_names: bool = False,
    deep: bool = False,
    policy: str | Sequence[str] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    executor: Executor | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Compare each pair of an ambiguity's readings, or this game `against` another version.

    The other version gets the same players, and whichever parameters and readings were changed
    from this game's defaults. `policy="search"` adds figures for that policy, and so does `deep`.

    With `ignore_names` the one pair is a :class:`Likeness`: whether the two are the same game,
    whatever their moves and state are called.
    """
    system = load(game)
    if (against is None) == (ambiguity is None):
        raise RulespecError("Name either an ambiguity, or another version to compare with.")
    if ignore_names:
        if against is None or policy:
            wrong = "takes no policy" if policy else "needs another spec to compare with"
            raise RulespecError(f"A comparison that ignores names {wrong}.")
        return _ignoring_names(system, against, deep, Budget.of(time_limit, memory_limit, progress))
    about = None if ambiguity is None else _find(system, ambiguity)
    asked = searching(policy, [system], deep=deep)
    pairs = list(combinations(about.readings if about else VERSIONS, 2))
    first = pairs[0][0]
    surveys: dict[Labels, Survey] = {}
    budget = Budget.of(time_limit, memory_limit, progress)
    publish = partial(budget.so_far, _comparison, system, about, pairs, surveys)
    publish()
    if about:
        versions = {name: load(system, readings={about.name: name}) for name in about.readings}
    else:
        assert against is not None
        versions = _versions(system, against)
    playable = cache(lambda label: Playable.of(versions[label]))

    def surveying(a: str, b: str) -> Callable[[], Survey]:
        rival = Order(playable(b), effort, versions[a], (a, b))
        return partial(survey, Order(playable(b), effort) if a == b else rival)

    def rounds() -> Rounds[None]:
        yield {
            key: Task(partial(surveying, *key), partial(surveys.__setitem__, key))
            for key in [*pairs, (first, first)]
        }

    with workers(jobs, executor, budget=budget) as pool:
        level = DEEP * 2 if deep else _THOROUGH
        effort = Effort(seed, level, budget.for_worker(pool.count), searchers=asked)
        _, setback = run_rounds([rounds()], pool, budget, publish)
    return _comparison(system, about, pairs, surveys, setback)


def _comparison(
    system: System,
    about: Ambiguity | None,
    pairs: Sequence[Labels],
    surveys: Mapping[Labels, Survey],
    why: str | None,
) -> Comparison:
    def of(a: str, b: str) -> Survey:
        return surveys.get((a, b)) or unsurveyed(system.players, (a, b), str(why))

    first = pairs[0][0]
    weighed_pairs = (weighed(of(first, a), of(first, b), of(a, b)) for a, b in pairs)
    return Comparison(system, about, tuple(weighed_pairs), why)


def _ignoring_names(system: System, against: GameRef, deep: bool, budget: Budget) -> Comparison:
    from .nameless.judging import likeness  # start-up counts

    games = system, _versions(system, against, all_settings=False)["new"]
    budget.so_far(_undecided, games)
    return Comparison(system, None, (likeness(games, budget, deep=deep),))


def _undecided(games: tuple[System, System], why: str) -> Comparison:
    from .nameless.judging import undecided

    return Comparison(games[0], None, (undecided(games, why),))


def _find(system: System, name: str) -> Ambiguity:
    known = {ambiguity.name: ambiguity for ambiguity in system.ambiguities}
    if name not in known:
        raise RulespecError(f"{system.name}: {unknown('ambiguity', name, known)}")
    return known[name]


def _versions(old: System, against: GameRef, *, all_settings: bool = True) -> dict[str, System]:
    """Without `all_settings`, the new one gets only the parameters and readings that it has."""
    new = load(against, players=old.players)
    if not isinstance(against, System):
        usual = load(old.about.spec, players=old.players).parameters
        parameters = {
            name: value for name, value in old.parameters.items() if value != usual.get(name)
        }
        readings = old.about.rival_readings
        if not all_settings:
            parameters = {name: v for name, v in parameters.items() if name in new.parameters}
            readings = {name: r for name, r in readings.items() if name in new.readings}
        new = load(new, parameters=parameters, readings=readings)
    return dict(zip(VERSIONS, (old, new), strict=True))
