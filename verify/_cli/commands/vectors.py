from typing import Any

import click

from rulespec import System
from rulespec._base.files import check_writable
from verify._cli import options
from verify._cli.output import progress, say, say_heading, say_json
from verify._interop.ports.vectors import vectors


@click.command("vectors")
@options.game
@click.option("--out", metavar="FILE", help="Default: standard output.")
@options.plays
@options.force
@options.effort
@options.as_json
def command(
    game: System, out: str | None, force: bool, jobs: int | None, as_json: bool, **settings: Any
) -> None:
    """Write test vectors, for ports whose CI has no Python."""
    if out:
        check_writable(out, overwrite=force)
    with progress() as report:
        made = vectors(game, progress=report, **settings)
    if not out:
        print(made._text(), end="")
        return
    made.save(out, overwrite=force)
    if as_json:
        say_json({"file": out, "coverage": made.coverage.to_json(), "notes": list(game.notes)})
        return
    say_heading(game)
    say(f"Wrote {out}.")
    for line in made.coverage.lines():
        say(f"  {line}")
