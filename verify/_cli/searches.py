"""What `explore`, `path` and `export` share."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import click

from rulespec import System, Trace, load
from rulespec._base.files import check_writable
from verify._analyses.opening import game_and_opening
from verify._engines.graph.searching import ENGINES
from verify._interop.exports.exporting import is_trace
from . import options
from .limits import Command, built
from .output import progress, say

_OPTIONS: list[Callable[[Command], Command]] = [
    click.argument("game"),
    options.players,
    options.parameters,
    options.readings,
    click.option(
        "--from", "--trace", "start", metavar="TRACE",
        help="Begin where this saved play ends, with its players, parameters and readings.",
    ),
    click.option("--seed", type=int, metavar="N", help="Picks one deal, if there are too many."),
    click.option("--engine", type=click.Choice(ENGINES), default="auto", help="Default: auto."),
    click.option(
        "--max-states",
        type=click.IntRange(1),
        metavar="N",
        help="Stop after so many positions, and exit with 3.",
    ),
    options.one_job,
    options.time_limit,
    options.memory_limit,
    options.force,
    options.as_json,
]  # fmt: skip


def search_options(command: Command) -> Command:
    """The command gets a built `game`, and `start` as a trace or None."""

    @wraps(command)
    def with_start(game: str, start: str | None, **rest: Any) -> int | None:
        settings = {name: rest.pop(name) for name in ("players", "parameters", "readings")}
        system, opening = built(_game_and_start, game, start, settings)
        return command(game=system, start=opening, **rest)

    decorated: Command = with_start
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _game_and_start(
    game: str, start: str | None, settings: Mapping[str, Any]
) -> tuple[System, Trace | None]:
    if start is None and is_trace(game):
        trace = Trace.load(game)
        return load(trace.game, **settings), trace
    if start is None:
        return load(game, **settings), None
    played, opening = game_and_opening(game, start)
    return load(played, **settings), opening


def say_start(start: Trace | None) -> None:
    if start and start.moves:
        say(f"  From the position after move {len(start.moves):,} of the given play.")
    elif start:
        say("  From one deal only.")


def searched(
    search: Callable[..., Any],
    game: System,
    save: str | None,
    force: bool,
    settings: Mapping[str, Any],
) -> Any:
    """Run a search, and save its witness if that is asked for."""
    if save:
        check_writable(save, overwrite=force)
    with progress() as report:
        found = search(game, progress=report, **settings)
    if save and found.witness:
        found.witness.trace.save(save, overwrite=force)
    return found
