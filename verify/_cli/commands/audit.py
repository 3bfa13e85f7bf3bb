import os
from collections.abc import Sequence
from typing import Any

import click

from rulespec import RulespecError, System, load
from rulespec._base.files import check_folder_writable, check_writable, write_together
from rulespec._base.shipped import RULEBOOK_GAMES
from rulespec._core.about import QUESTION_KINDS
from verify._cli import options
from verify._cli.limits import built, keeps_limits
from verify._cli.output import BAD_INPUT, LIMIT_HIT, VIOLATED, progress, say_aside, say_json
from verify._results.findings import Audit, Finding
from verify._results.marking import Marking
from verify._results.naming import short_paths

TABLE = "table.csv"


@click.command("audit")
@keeps_limits(games=[], complete=False)
@click.argument("games", nargs=-1, metavar="[GAME]...")
@click.option("--out", metavar="DIR", help="Write the report, its JSON and its plays there.")
@click.option("--strict", is_flag=True, help="Exit with 1 if anything is violated.")
@click.option(
    "--fail-on", metavar="KIND", multiple=True, type=click.Choice([*QUESTION_KINDS, "all"]),
    help=f"Exit with 1 if such a question is open: all, {', '.join(QUESTION_KINDS)}. Repeatable.",
)  # fmt: skip
@click.option(
    "--keep-going", is_flag=True,
    help="Audit each file in its own process, with the limits for each, and end with a table.",
)  # fmt: skip
@click.option("--against", metavar="GAME", help="With --keep-going: is each the same game as this?")
@click.option("--csv", metavar="FILE", help="With --keep-going: write the table there.")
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
    keep_going: bool,
    against: str | None,
    csv: str | None,
    verbose: bool,
    force: bool,
    as_json: bool,
    **settings: Any,
) -> int:
    """List what to fix or decide in the rules. With no GAME, audit four shipped rulebooks."""
    from verify._analyses.audit.auditing import audit
    from verify._analyses.marking import audit_each
    from verify._cli.audits import say_everything, say_summary
    from verify._cli.marking import say_marking
    from verify._views.report import check_folder, witness_paths, write_report

    if not keep_going and (against is not None or csv is not None):
        raise RulespecError(f"{'--csv' if against is None else '--against'} needs --keep-going.")
    tables = [] if csv is None else [csv]
    tables += [os.path.join(out, TABLE)] if keep_going and out else []
    for table in tables:
        check_writable(table, overwrite=force)
        check_folder_writable(os.path.dirname(table) or os.curdir)
    if out:
        names = short_paths(games) if keep_going else built(_names, games or RULEBOOK_GAMES)
        check_folder(out, force, names)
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
        if keep_going:
            result: Audit = audit_each(*games, against=against, progress=report, **settings)
        else:
            result = audit(*games, progress=report, on_finding=announce, **settings)
    marking = result if isinstance(result, Marking) else None
    if marking:
        write_together(dict.fromkeys(tables, marking.to_csv()), overwrite=force)
    page = write_report(result, out, overwrite=force) if out else None
    raised = (question.kind for game in result.games for question in game.questions)
    failing = [kind for kind in dict.fromkeys(raised) if {kind, "all"} & set(fail_on)]
    if as_json:
        say_json(result.to_json())
    else:
        paths = witness_paths(result) if out else {}
        say_audit = say_everything if verbose else say_summary
        say_audit(result, lambda w: os.path.join(out, paths[id(w.trace)]) if out else None, page)
        if marking:
            say_marking(marking, verbose)
    if marking and marking.errors:
        return BAD_INPUT
    if failing:
        say_aside(f"Failing because of --fail-on: {', '.join(failing)}.")
        return VIOLATED
    compared = (
        {row.against.verdict for row in marking.submissions if row.against} if marking else ()
    )
    violated = any(f.verdict == "violated" for game in result.games for f in game.results)
    if strict and (violated or "differ" in compared):
        return VIOLATED
    return 0 if result.complete and "unknown" not in compared else LIMIT_HIT


def _names(games: Sequence[str]) -> list[str]:
    return [load(game).name for game in games]
