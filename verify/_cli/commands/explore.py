from typing import Any

import click

from rulespec import System
from rulespec._base.errors import counted
from verify._analyses.explore.exploring import Exploration, explore
from verify._cli.findings import say_finding
from verify._cli.limits import keeps_limits
from verify._cli.output import LIMIT_HIT, VIOLATED, say, say_heading, say_json
from verify._cli.searches import say_start, search_options, searched


@click.command("explore")
@keeps_limits(states=0, transitions=0, depth=0, layers=[], results=[], complete=False)
@search_options
@click.option(
    "--property", "properties", metavar="NAME", multiple=True,
    help="Check this in every position too. Repeatable.",
)  # fmt: skip
@click.option("--structure", is_flag=True, help="Count components and dead ends too.")
@click.option("--save", metavar="FILE", help="Save the play that shows the first violation.")
def command(game: System, save: str | None, force: bool, as_json: bool, **settings: Any) -> int:
    """Count every reachable position, and look for faults and stuck positions on the way."""
    found = searched(explore, game, save, force, settings)
    if as_json:
        say_json(found.to_json())
    else:
        _say(found, save)
    if any(result.verdict == "violated" for result in found.results):
        return VIOLATED
    return LIMIT_HIT if found.limit else 0


def _say(found: Exploration, saved: str | None) -> None:
    say_heading(found.game)
    say_start(found.start)
    if found.states:
        size = f"{counted(found.states, 'position')} and {counted(found.transitions, 'move')}"
        farthest = f"The farthest is {counted(found.depth, 'move')} from the start."
        say("  ", (size, "bold"), " between them" if found.complete else " so far", f". {farthest}")
    if shape := found.structure:
        say(
            f"  {counted(shape.components, 'strongly connected component')}; "
            f"the largest has {counted(shape.largest_component, 'position')}."
        )
        say(f"  {counted(shape.dead_ends, 'dead end')}, {shape.finished:,} of them finished games.")
        if shape.hopeless is not None:
            say(f"  {counted(shape.hopeless, 'position')} from which the game cannot end.")
    for result in found.results:
        say_finding(found.game, result, lambda witness: saved if witness is found.witness else None)
    if found.limit:
        say((f"  {found.limit}", "yellow"))
