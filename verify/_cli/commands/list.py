import click

from verify._authoring.catalogue import list_games
from verify._cli import options
from verify._cli.output import say, say_json


@click.command("list")
@options.as_json
def command(as_json: bool) -> None:
    """List the shipped games, with their parameters and ambiguities."""
    catalogue = list_games()
    if as_json:
        return say_json(catalogue.to_json())
    for game in catalogue.games:
        counts = game.about.spec.players
        players = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else f"{counts[0]}"
        say((game.name, "bold"), f"  {game.title}, for {players}")
        for parameter in game.about.parameters:
            say(
                f"    --set {parameter.name}=",
                ("FILE" if parameter.is_table else str(parameter.default), "bold"),
            )
        for ambiguity in game.ambiguities:
            others = "".join(f" | {reading}" for reading in list(ambiguity.readings)[1:])
            say(f"    --reading {ambiguity.name}=", (ambiguity.default, "bold"), others)
        for policy in game.about.policies:
            say(f"    --policy {policy}")
    return None
