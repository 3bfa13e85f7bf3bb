"""Playing many seeded games and reporting how they go."""

import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from rulespec import FaultError, LimitError, RulespecError, System, Trace, load
from rulespec._display.words import seating_name
from rulespec._language.policy import BEST, UNIFORM, require_policies, search_strength
from rulespec._loading import GameRef, by_seat
from rulespec._trace import MOST_MOVES
from verify._engines.bots import Chooser
from verify._engines.native.status import Status
from verify._results.encoding import Displayed
from verify._results.figures import Figure, Figures, mean, share
from verify._results.witness import confirm
from verify._runtime.budget import OUT_OF_TIME, Budget, Progress
from verify._runtime.limits import limited
from verify._runtime.workers import DIED, workers
from verify._search.sampling.series import (
    Asking,
    InterpretedSeries,
    NativeSeries,
    Series,
    evenly_among,
)
from verify._search.sampling.stretches import Stretch, play_series
from verify._search.sampling.totals import Totals

Policy = str | Callable[..., str]

MOST_GAMES = 10**15

_WORTH_FUSING = 100_000  # games
_EXAMPLES = {Status.STUCK: "stuck", Status.CAPPED: "unfinished", Status.FAULT: "faulty"}


@dataclass(frozen=True)
class RuleUse:
    """How often a rule fires."""

    per_game: Figure
    """The mean number of times in a game."""
    games: Figure
    """The share of games in which it fires at all."""


@dataclass(frozen=True)
class Simulation(Displayed):
    """The result of :func:`simulate`. Shares are of all games played, and add up to 1."""

    game: System
    policies: tuple[str, ...]
    """By seat."""
    seed: int
    max_moves: int
    games: int
    """How many were played."""
    complete: bool
    """False if a limit, or the death of a worker, left some unplayed."""
    moves: int
    seconds: float
    """For playing only, without building and compiling the game."""
    wins: tuple[Figure, ...]
    """The sole wins of each of the game's `sides`."""
    ties: Figure
    """Draws and shared wins."""
    losses: Figure
    """A team's. Always 0 in other games."""
    stuck: Figure
    unfinished: Figure
    """Still going after `max_moves`."""
    faulty: Figure
    """Cut short by a fault of the spec, such as leaving a range."""
    mean_turns: Figure | None
    """Over the finished games, if there are any."""
    mean_scores: tuple[Figure, ...] | None
    """By seat, over the finished games. Empty if the game keeps no scores, None if none ends."""
    lengths: Mapping[int, float] = field(repr=False)
    """The share of games that end in each number of turns."""
    endings: Mapping[str, Figure]
    rules: Mapping[str, RuleUse]
    examples: Mapping[str, int]
    """For `stuck`, `unfinished` and `faulty`, the number of the first such game, if any."""
    fault: str | None
    """What went wrong in the first game with a fault."""
    _series: Series = field(repr=False, compare=False)
    _totals: Totals = field(repr=False, compare=False)
    _setback: str | None = field(default=None, repr=False)  # why it is not complete

    def trace(self, number: int) -> Trace:
        """Play one game of the run again. They are numbered from 0."""
        check_number(number, self.games)
        return replace(self._series.trace(number), game=self.game)  # the series may be a copy

    @property
    def _figures(self) -> Figures:
        return self._totals.figures(self.game, seating_name(self.policies), self.max_moves)

    def _added(self) -> dict[str, Any]:
        names = ("wins", "ties", "losses", "stuck", "unfinished", "faulty", "mean_turns", "endings")
        figures = {name: getattr(self, name) for name in names}
        figures["mean_scores"] = self.mean_scores
        figures["rules"] = {name: vars(use) for name, use in self.rules.items()}
        intervals = _as_json(figures, intervals=True)
        return {**_as_json(figures, intervals=False), "intervals": intervals}


def _as_json(figures: Any, *, intervals: bool) -> Any:
    if isinstance(figures, Figure):
        return [figures.low, figures.high] if intervals else figures.value
    if isinstance(figures, Mapping):
        return {name: _as_json(part, intervals=intervals) for name, part in figures.items()}
    return figures and [_as_json(part, intervals=intervals) for part in figures]


def check_number(number: int, games: int) -> None:
    if number not in range(games):
        raise RulespecError(f"There is no game {number}: they are numbered 0 to {games - 1}.")


@limited
def simulate(
    game: GameRef,
    *,
    games: int = 10_000,
    policy: Policy | Sequence[Policy] = UNIFORM,
    max_moves: int = 10_000,
    seed: int = 0,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play random games. A seed gives the same figures however the work is split.

    `policy` is one for all seats, or a list with one for each. Each is a policy's name, or a
    function `policy(view, legal_moves)` that returns one of the moves; if it has a parameter
    `random`, that gets the game's seeded :class:`random.Random`. A game under `search` takes about
    a second, so ask for few.

    The games are played on every core, or on `executor`, or on the Dask cluster at `scheduler`.
    With a function or `best`, and neither of those, they are played in this thread.
    """
    budget = Budget.of(time_limit, memory_limit, progress)
    system = load(game)
    for name, value, most in (("games", games, MOST_GAMES), ("moves", max_moves, MOST_MOVES)):
        if not (isinstance(value, int) and 1 <= value <= most):
            raise RulespecError(f"The number of {name} must be from 1 to {most:,}, not {value!r}.")
    policies = _by_seat(policy, system)
    names = [each for each in policies if isinstance(each, str) and each != BEST]
    require_policies(names, system)
    searched = games * sum(search_strength(name, system) or 0 for name in names)
    local = executor is None and scheduler is None
    series: Series
    if len(names) == len(policies) and not searched:
        quick = games < _WORTH_FUSING
        series = NativeSeries(system, seed, max_moves, budget, names, quick)
        if local:
            _ = series.compiled  # before the clock starts, and once for all threads
    else:
        choosers = _choosers(system, policies, budget)
        quick = searched < _WORTH_FUSING
        series = InterpretedSeries(system, seed, max_moves, budget, choosers, quick)
        jobs = 1 if local and (series.has_functions or games == 1) else jobs

    def publish(played: Stretch) -> None:
        if budget.publish and played.totals.games < games:
            budget.so_far(_cut_short, _summary(series, policies, played))

    threads = not searched  # a search runs too much Python for them
    processes_within = None if threads else budget
    with workers(jobs, executor, scheduler, threads=threads, budget=processes_within) as pool:
        try:
            played = play_series(series, games, pool, budget, publish)
        finally:
            series.budget = replace(series.budget, deadline=-math.inf)
    why = OUT_OF_TIME if budget.expired else DIED
    if not played.totals.games:
        raise LimitError(f"{why} before any games were over.")
    result = _summary(series, policies, played)
    return result if result.games == games else _cut_short(result, why)


def _cut_short(result: Simulation, why: str) -> Simulation:
    return replace(result, complete=False, _setback=why)


def _by_seat(policy: Policy | Sequence[Policy], system: System) -> list[Policy]:
    policies: list[Any] = [*policy] if isinstance(policy, list | tuple) else [policy]
    for each in policies:
        if not (isinstance(each, str) or callable(each)):
            raise RulespecError(f"A policy is a name or a function, not {each!r}.")
    return by_seat(policies, system)


def _choosers(system: System, policies: Sequence[Policy], budget: Budget) -> list[str | Chooser]:
    solved: dict[str, Chooser] = {}
    if BEST in policies:
        from verify._analyses.odds.best import solve_game

        best = solve_game(system, None, [], budget, exact=False, all_seeing=False)
        solved[BEST] = partial(evenly_among, best.moves)
    return [solved.get(each, each) if isinstance(each, str) else Asking(each) for each in policies]


def _summary(series: Series, policies: Sequence[Policy], played: Stretch) -> Simulation:
    system, totals, games = series.game, played.totals, played.totals.games
    outcomes = totals.outcomes(system)
    return Simulation(
        game=system,
        policies=tuple(
            p if isinstance(p, str) else getattr(p, "__name__", repr(p)) for p in policies
        ),
        seed=series.seed,
        max_moves=series.cap,
        games=games,
        complete=True,
        moves=totals.moves,
        seconds=played.seconds,
        mean_turns=outcomes.mean_turns,
        mean_scores=totals.mean_scores,
        rules={name: _use(totals, group) for group, name in enumerate(series.rules)},
        examples={name: played.firsts[s] for s, name in _EXAMPLES.items() if s in played.firsts},
        fault=_confirmed_fault(series, played.firsts),
        _series=series,
        _totals=totals,
        **outcomes.shown(totals.share),
    )


def _use(totals: Totals, group: int) -> RuleUse:
    games_by_times = {times: n for (of, times), n in totals.tallies.items() if of == group}
    per_game = mean(games_by_times)
    assert per_game
    return RuleUse(per_game, share(totals.games - games_by_times.get(0, 0), totals.games))


def _confirmed_fault(series: Series, firsts: Mapping[Status, int]) -> str | None:
    """Have the interpreter replay the examples of a broken spec, and name the fault."""
    if isinstance(series, NativeSeries) and Status.STUCK in firsts:
        confirm(series.trace(firsts[Status.STUCK]), series.game.stuck)
    if Status.FAULT not in firsts:
        return None
    try:
        _ = series.trace(firsts[Status.FAULT]).final.result
    except FaultError as error:
        return str(error)
    assert isinstance(series, InterpretedSeries), "The engines disagree about a fault."
    return "It did not happen again, as a policy does not repeat its choices."
