"""`audit_each`: many spec files, of which any may loop, crash or fail to load."""

import os
import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr
from dataclasses import replace
from functools import partial
from typing import Any

from rulespec import LimitError, RulespecError, System, load
from rulespec._base.errors import require
from rulespec._base.files import StrPath
from rulespec._base.shipped import SHIPPED
from rulespec._loading import find_spec, with_players
from verify._results.findings import Audit
from verify._results.likeness import Likeness
from verify._results.marking import Marking, Submission
from verify._runtime.budget import Budget, Progress
from verify._runtime.watching import watch

SECONDS_A_FILE = 60.0

_UNLOADED = "before the spec had loaded"


def audit_each(
    *paths: StrPath,
    against: StrPath | None = None,
    players: int | None = None,
    parameters: Mapping[str, object] | None = None,
    readings: Mapping[str, str] | None = None,
    deep: bool = False,
    policy: str | Sequence[str] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> Marking:
    """Audit each file in a process of its own, and compare it `against` a reference, names aside.

    The limits are for each file's audit, and again for its comparison. The time limit is 60 seconds
    unless given. No file's code runs in this process, so the games come without their functions.
    """
    files = list(dict.fromkeys(os.fspath(path) for path in paths))
    if not files:
        raise RulespecError("Name the spec files to audit.")
    seconds = SECONDS_A_FILE if time_limit is None else time_limit
    budget = replace(Budget.of(seconds, memory_limit), caps_memory=True)
    apart = partial(_apart, budget, seconds)
    parameters, readings = parameters or {}, readings or {}
    build = partial(_builds, players, parameters, readings)
    reference = None if against is None else os.fspath(against)
    models = apart(build, reference, when="before the reference had loaded") if reference else {}
    options = {"deep": deep, "policy": policy, "seed": seed, "jobs": jobs, "scheduler": scheduler}

    rows = []
    for number, path in enumerate(files, 1):
        if progress:
            progress(f"File {number} of {len(files)}: {path}")
        try:
            found: Audit = apart(
                _audited, build, path, players, parameters, options, when=_UNLOADED
            )
            if not found.games:
                raise LimitError(f"{found._setback} {_UNLOADED}.")
        except RulespecError as error:
            rows.append(Submission(path, error=str(error)))
            continue
        [audited] = found.games
        pair = _against(apart, build, path, audited.game, models, deep) if models else None
        rows.append(Submission(path, audited, setback=found._setback or "", against=pair))

    audits = tuple(row.audit for row in rows if row.audit)
    if games := [*models.values(), *(audit.game for audit in audits)]:
        require("parameter", parameters, {n: 0 for game in games for n in game.parameters})
        require("ambiguity", readings, {n: 0 for game in games for n in game.readings})
    setback = next((row.setback for row in rows if row.setback), None)
    return Marking(audits, setback is None, setback, tuple(rows), reference)


def _against(
    apart: Callable[..., Likeness],
    build: Callable[[str], dict[int, System]],
    path: str,
    game: System,
    models: Mapping[int, System],
    deep: bool,
) -> Likeness:
    from .compare.nameless.judging import undecided

    try:
        return apart(_compared, build, path, models, deep, when="before they were compared")
    except RulespecError as error:
        return undecided((game, next(iter(models.values()))), str(error))


def _apart(
    budget: Budget, seconds: float, work: Callable[..., Any], *args: object, when: str
) -> Any:
    """The result of `work(*args)` in a new process, or else the last that it published."""
    budget = replace(budget, deadline=time.time() + seconds)
    return watch(partial(_as_data, pickle.dumps(partial(work, *args))), budget, (), when)()


def _as_data(order: bytes) -> Callable[[], Any]:
    """A plain pickle leaves out a spec's functions, which the watcher would import and run."""
    budget = Budget.of()

    def publish(answer: Callable[[str], object]) -> None:
        budget.so_far(_cut_short, pickle.dumps(answer))

    with (
        replace(budget, publish=publish).in_force(),
        open(os.devnull, "w", errors="ignore") as nowhere,
        redirect_stderr(nowhere),  # a spec may print in a loop
    ):
        try:
            return partial(pickle.loads, pickle.dumps(pickle.loads(order)()))
        except MemoryError:
            raise
        except RulespecError as error:
            raise RulespecError(str(error)) from None
        except BaseException as error:  # even Ctrl-C, which only a spec can raise here
            raise RulespecError(f"It stopped with {error!r}.") from None


def _cut_short(answer: bytes, why: str) -> Callable[[], Any]:
    return partial(pickle.loads(answer), why)


def _builds(
    players: int | None, parameters: Mapping[str, object], readings: Mapping[str, str], path: str
) -> dict[int, System]:
    """For each player count, with those settings that it has, and with the path in its title."""
    spec = find_spec(path)
    if path not in SHIPPED:
        spec = replace(spec, title=f"{spec.title} ({path})", identity=os.urandom(8))
    game = load(spec, players=players)
    own, chosen = _among(parameters, game.parameters), _among(readings, game.readings)
    game = load(game, parameters=own, readings=chosen)
    counts = [players] if players else spec.players
    return {count: with_players(game, count, parameters) for count in counts}


def _among(settings: Mapping[str, Any], declared: Mapping[str, object]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name in declared}


def _audited(
    build: Callable[[str], dict[int, System]],
    path: str,
    players: int | None,
    parameters: Mapping[str, object],
    options: Any,
) -> Audit:
    game = next(iter(build(path).values()))
    from .audit.auditing import audit  # not for a file that does not load

    return audit(game, players=players, parameters=_among(parameters, game.parameters), **options)


def _compared(
    build: Callable[[str], dict[int, System]], path: str, models: Mapping[int, System], deep: bool
) -> Likeness:
    from .compare.nameless.judging import likeness_for_all

    return likeness_for_all(build(path), models, Budget.of(), deep=deep)
