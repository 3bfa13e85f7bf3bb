from typing import Any

import click

from rulespec import System
from rulespec._base.files import check_writable, write_text
from verify._cli import options
from verify._cli.limits import keeps_limits
from verify._cli.output import progress, say, say_heading, say_json
from verify._interop.ports.coverage import Coverage
from verify._interop.ports.vectors import vectors
from verify._runtime.limits import limited


@click.command("vectors")
@keeps_limits(file=None, coverage=None)
@options.game
@click.option("--out", metavar="FILE", help="Default: standard output.")
@options.plays
@options.force
@options.effort
@options.one_job
@options.as_json
def command(game: System, out: str | None, force: bool, as_json: bool, **settings: Any) -> None:
    """Write test vectors, for ports whose CI has no Python."""
    if out:
        check_writable(out, overwrite=force)
    with progress() as report:
        text, coverage = _written(game, out, progress=report, **settings)
    if not out:
        print(text, end="")
        return
    write_text(out, text, overwrite=force)
    if as_json:
        say_json({"file": out, "coverage": coverage.to_json(), "notes": list(game.notes)})
        return
    say_heading(game)
    say(f"Wrote {out}.")
    for line in coverage.lines():
        say(f"  {line}")


@limited
def _written(game: System, out: str | None, **settings: Any) -> tuple[str, Coverage]:
    """Working out the answers takes longer than choosing the plays, so it is limited too."""
    made = vectors(game, **settings)
    return made._text(beside=out), made.coverage
