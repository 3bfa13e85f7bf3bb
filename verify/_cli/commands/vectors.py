import click

from rulespec import System
from rulespec._files import check_writable
from verify._cli import options
from verify._cli.output import progress, say, say_heading, say_json
from verify._ports.vectors import vectors


@click.command("vectors")
@options.game
@click.option("--out", metavar="FILE", help="Default: standard output.")
@click.option(
    "--effort", default=1, type=click.IntRange(1, 1000), metavar="N", help="N times the plays."
)
@options.force
@options.effort
@options.as_json
def command(
    game: System,
    out: str | None,
    effort: int,
    force: bool,
    seed: int,
    jobs: int | None,
    time_limit: float | None,
    memory_limit: int | None,
    as_json: bool,
) -> None:
    """Write test vectors, for ports whose CI has no Python."""
    if out:
        check_writable(out, overwrite=force)
    with progress() as report:
        made = vectors(
            game, seed=seed, effort=effort, time_limit=time_limit, memory_limit=memory_limit,
            progress=report,
        )  # fmt: skip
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
