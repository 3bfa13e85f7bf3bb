import sys
from typing import Any

import click

from rulespec import System, Trace
from verify._analyses.explore.graphs import MOST_STATES
from verify._cli.limits import keeps_limits
from verify._cli.output import progress, say, say_aside, say_heading, say_json
from verify._cli.searches import search_options
from verify._interop.exports.exporting import FORMATS, export


@click.command("export")
@keeps_limits(text=None, file=None)
@search_options
@click.option("--to", type=click.Choice(FORMATS, case_sensitive=False), required=True)
@click.option("--out", metavar="FILE", help="Default: standard output.")
@click.option(
    "--policy", metavar="NAME", multiple=True,
    help="For prism: uniform (the default), best, or one of the game's. Or one for each seat.",
)  # fmt: skip
def command(
    game: System,
    start: Trace | None,
    max_states: int | None,
    force: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Write a game in another tool's format.

    graphml and dot give the state graph, smtlib the proof obligations and prism the model. itf
    gives one play: the saved one given as GAME or with --trace, or else a random one from --seed.
    html gives a page on which the game can be played. javascript gives an ES module, and with
    --out game.mjs also its declarations for TypeScript, game.d.mts.
    """
    with progress() as report:
        made = export(
            game, trace=start, max_states=max_states or MOST_STATES, overwrite=force,
            progress=report, **settings,
        )  # fmt: skip
    for warning in made.warnings:
        say_aside(warning)
    if as_json:
        say_json(made.to_json())
    elif made.file:
        say_heading(game)
        say(f"Wrote {' and '.join(filter(None, [made.file, made.declarations_file]))}.")
    else:
        sys.stdout.buffer.write(made.text.encode(errors="backslashreplace"))
