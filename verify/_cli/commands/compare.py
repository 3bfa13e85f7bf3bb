from itertools import combinations
from typing import Any

import click

from rulespec import System
from verify._cli import options
from verify._cli.findings import Saver, say_comparison, say_likeness
from verify._cli.limits import keeps_limits
from verify._cli.output import LIMIT_HIT, VIOLATED, progress, say, say_heading, say_json
from verify._results.findings import VERSIONS
from verify._results.likeness import Likeness


@click.command("compare")
@keeps_limits(pairs=[])
@options.game
@click.argument("ambiguity", required=False)
@click.option("--against", metavar="GAME", help="Compare with another version of the spec instead.")
@click.option(
    "--ignore-names", is_flag=True,
    help="With --against: is it the same game, whatever its moves and state are called?",
)  # fmt: skip
@click.option("--strict", is_flag=True, help="Exit with 1 if they differ.")
@options.deep
@options.added_policy
@options.witness_folder
@options.force
@options.effort
@options.jobs
@options.as_json
def command(
    game: System, strict: bool, out: str | None, force: bool, as_json: bool, **settings: Any
) -> int:
    """Show where an ambiguity's readings part, and how much it matters."""
    from verify._analyses.compare.comparing import compare
    from verify._results.encoding import heading

    known = {ambiguity.name: ambiguity.readings for ambiguity in game.ambiguities}
    sides = known.get(settings["ambiguity"], VERSIONS)
    saver = Saver(out, force, map("-or-".join, combinations(sides, 2)))
    with progress() as report:
        result = compare(game, progress=report, **settings)
    for pair in result.pairs:
        saver.save("-or-".join(pair.readings), pair.witness)
    if as_json:
        say_json(heading(game) | result.to_json())
    else:
        say_heading(game)
        if isinstance(result.pairs[0], Likeness):
            names = click.get_current_context().params["game"], settings["against"]
            say_likeness(result.pairs[0], names, saver.path_of)
        else:
            say_comparison(result, saver.path_of)
        saver.say_hint()
        if result._setback:
            say((f"{result._setback}, so some figures may be missing.", "yellow"))
    verdicts = {pair.verdict for pair in result.pairs}
    if strict and "differ" in verdicts:
        return VIOLATED
    return LIMIT_HIT if "unknown" in verdicts or result._setback else 0
