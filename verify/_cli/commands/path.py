from typing import Any

import click

from rulespec import System
from verify._analyses.explore.paths import path
from verify._cli import options
from verify._cli.limits import keeps_limits
from verify._cli.output import LIMIT_HIT, say, say_heading, say_json
from verify._cli.searches import say_start, search_options, searched
from verify._runtime.shell import quoted


@click.command("path")
@keeps_limits(reachable=None, witness=None, moves=None)
@search_options
@click.option("--goal", metavar="NAME", help="A `sometimes` property, or an ending.")
@click.option(
    "--to", metavar="NAME=VALUE", multiple=True, callback=options.assignments,
    help="Such as 'board[b2]=5', or all of board=1,2,3/4,_,5/6,7,8. Repeatable.",
)  # fmt: skip
@click.option("--save", metavar="FILE", help="Save the play as a trace.")
def command(game: System, save: str | None, force: bool, as_json: bool, **settings: Any) -> int:
    """Find the fewest moves to a position or a named goal."""
    route = searched(path, game, save, force, settings)
    if as_json:
        say_json(route.to_json())
    else:
        say_heading(game)
        say_start(route.start)
        say("  ", (route.summary, "bold"))
        if route.witness and not route.start:
            for name, cards in route.witness.trace.deal.items():
                say(f"  The deal of {name}: {', '.join(map(str, cards))}")
        for number, move in enumerate(route.moves or (), 1):
            say((f"{number:>5}. ", "dim"), move)
        if save and route.witness:
            say(f"  See it: rulespec replay {quoted(save)}")
    return LIMIT_HIT if route.reachable is None else 0
