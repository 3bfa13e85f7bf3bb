import os
from collections.abc import Sequence
from typing import Any

import click

from rulespec import System, load
from rulespec._base.shipped import RULEBOOK_GAMES
from rulespec._core.about import QUESTION_KINDS
from verify._cli import options
from verify._cli.limits import built, keeps_limits
from verify._cli.output import LIMIT_HIT, VIOLATED, progress, say_aside, say_json
from verify._results.findings import Finding


@click.command("audit")
@keeps_limits(games=[], complete=False)
@click.argument("games", nargs=-1, metavar="[GAME]...")
@click.option("--out", metavar="DIR", help="Write the report, its JSON and its plays there.")
@click.option("--strict", is_flag=True, help="Exit with 1 if anything is violated.")
@click.option(
    "--fail-on", metavar="KIND", multiple=True, type=click.Choice([*QUESTION_KINDS, "all"]),
    help=f"Exit with 1 if such a question is open: all, {', '.join(QUESTION_KINDS)}. Repeatable.",
)  # fmt: skip
@click.option("--verbose", is_flag=True, help="List every result, not just the gravest.")
@click.option("--players", type=int, metavar="N", help="Default: every count the game allows.")
@options.parameters
@options.readings
@options.deep
@options.added_policy
@options.force
@options.effort
@options.jobs
@options.scheduler
@options.as_json
def command(
    games: tuple[str, ...],
    out: str | None,
    strict: bool,
    fail_on: tuple[str, ...],
    verbose: bool,
    force: bool,
    as_json: bool,
    **settings: Any,
) -> int:
    """List what to fix or decide in the rules. With no GAME, audit four shipped rulebooks."""
    from verify._analyses.audit.auditing import audit
    from verify._cli.audits import say_everything, say_summary
    from verify._views.report import check_folder, witness_paths, write_report

    if out:
        check_folder(out, force, games=built(_loaded, games or RULEBOOK_GAMES))
    announced = set()

    def announce(game: System, finding: Finding) -> None:
        readings = ", ".join(f"{name}={reading}" for name, reading in finding.readings.items())
        line = (
            f"Found in {game.title}: {finding.name} is violated{f' ({readings})' * bool(readings)}"
        )
        if line not in announced:
            announced.add(line)
            say_aside(line)

    with progress() as report:
        result = audit(*games, progress=report, on_finding=announce, **settings)
    page = write_report(result, out, overwrite=force) if out else None
    raised = (question.kind for game in result.games for question in game.questions)
    failing = [kind for kind in dict.fromkeys(raised) if {kind, "all"} & set(fail_on)]
    if as_json:
        say_json(result.to_json())
    else:
        paths = witness_paths(result) if out else {}
        say_audit = say_everything if verbose else say_summary
        say_audit(result, lambda w: os.path.join(out, paths[id(w.trace)]) if out else None, page)
    if failing:
        say_aside(f"Failing because of --fail-on: {', '.join(failing)}.")
        return VIOLATED
    if strict and any(f.verdict == "violated" for game in result.games for f in game.results):
        return VIOLATED
    return 0 if result.complete else LIMIT_HIT


def _loaded(games: Sequence[str]) -> list[System]:
    return [load(game) for game in games]
