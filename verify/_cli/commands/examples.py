import click

from rulespec._base.errors import listing
from verify._authoring.examples import examples
from verify._cli import options
from verify._cli.output import say, say_json


@click.command("examples")
@click.argument("folder", metavar="[DIR]", required=False)
@options.force
@options.as_json
def command(folder: str | None, force: bool, as_json: bool) -> None:
    """List the files of the tutorial, the exercises and the manual, or copy them into DIR."""
    result = examples(folder, overwrite=force)
    if as_json:
        say_json(result.to_json())
    elif result.folder:
        say(f"The {len(result.files)} example files are in {result.folder.absolute()}")
        if result.kept:
            say((f"Kept your own version of {listing(result.kept)}.", "yellow"))
            say("To get a fresh copy of a file, delete or rename yours and run this again.")
    else:
        for name in result.files:
            say(name)
        say(("To copy them into a folder, run `rulespec examples DIR`.", "dim"))
