import click

from verify._authoring.starter.starting import new_game
from verify._cli import options
from verify._cli.output import say
from verify._runtime.shell import quoted


@click.command("new")
@click.argument("name")
@click.option("--rulebook", metavar="FILE", help="The rules as text, even as pasted from a PDF.")
@click.option("--folder", default=".", metavar="DIR", help="Where to write. Default: here.")
@options.force
def command(name: str, rulebook: str | None, folder: str, force: bool) -> None:
    """Start a spec of your own: a working game, its rulebook and a test."""
    paths = new_game(name, rulebook=rulebook, folder=folder, overwrite=force)
    spec, book, test = map(quoted, paths)
    say(f"Wrote {spec}, {book} and {test}. Next:")
    say("  ", (f"rulespec play {spec}", "bold"))
    say("  ", (f"rulespec audit {spec}", "bold"))
    say("  ", (f"pytest {test}", "bold"), ("   (after `pip install pytest`)", "dim"))
