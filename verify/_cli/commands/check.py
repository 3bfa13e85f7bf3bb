from typing import Any

import click

from rulespec import System
from verify._cli import options
from verify._cli.findings import Saver, exit_code, say_finding
from verify._cli.limits import keeps_limits
from verify._cli.output import progress, say_heading, say_json
from verify._results.findings import Cause


@click.command("check")
@keeps_limits(results=[])
@options.game
@click.option(
    "--property", "properties", metavar="NAME", multiple=True, help="Check only this one."
)
@click.option(
    "--engine",
    type=click.Choice(["auto", "native", "networkx", "z3"]),
    default="auto",
    help="native and networkx only visit every position; z3 never does. Default: auto.",
)
@options.deep
@options.witness_folder
@options.force
@options.effort
@options.one_job
@options.as_json
def command(game: System, out: str | None, force: bool, as_json: bool, **settings: Any) -> int:
    """Check a game's built-in and declared properties."""
    from verify._analyses.check.checking import check
    from verify._analyses.check.properties import property_names

    saver = Saver(out, force, settings["properties"] or property_names(game))
    with progress() as report:
        result = check(game, progress=report, **settings)
    for finding in result.results:
        saver.save(finding.name, finding.witness)
    if as_json:
        say_json(result.to_json())
    else:
        say_heading(game)
        for finding in result.results:
            say_finding(game, finding, saver.path_of)
        saver.say_hint()
    return exit_code("unknown" if f._cause is Cause.LIMIT else f.verdict for f in result.results)
