import click

from rulespec import System
from verify._authoring.tables import write_tables
from verify._cli import options
from verify._cli.output import say, say_heading, say_json
from verify._runtime.shell import quoted


@click.command("tables")
@options.game
@click.option("--out", default=".", metavar="DIR", help="Default: the current folder.")
@options.force
@options.as_json
def command(game: System, out: str, force: bool, as_json: bool) -> None:
    """Write a game's tables, such as its card lists, as CSV files to edit."""
    tables = write_tables(game, out=out, overwrite=force)
    if as_json:
        return say_json(tables.to_json())
    say_heading(game)
    for name, path in tables.files.items():
        say(f"Wrote {path}. Use it with: ", (f"--set {quoted(f'{name}={path}')}", "bold"))
    return None
