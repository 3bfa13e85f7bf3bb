"""The arguments and options that commands share."""

import re
from collections.abc import Sequence
from functools import wraps
from typing import Any

import click

from rulespec import RulespecError, load
from .limits import Command, built


def assignments(_: click.Context, option: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in given:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise RulespecError(f"{option.opts[0]} takes {option.metavar}, not {text!r}.")
        if pairs.setdefault(name, value) != value:
            raise RulespecError(f"{name} is given two values: {pairs[name]} and {value}.")
    return pairs


def _size_in_bytes(_: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    match = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?([kmgt]?)i?b?", text.strip().lower())
    if not match:
        raise RulespecError(f"{option.opts[0]} takes a size such as 500M or 4G, not {text!r}.")
    return int(float(match[1]) * 1024 ** ["", "k", "m", "g", "t"].index(match[2]))


players = click.option("--players", type=int, metavar="N", help="Default: the fewest allowed.")
parameters = click.option(
    "--set", "parameters", metavar="NAME=VALUE", multiple=True, callback=assignments,
    help="Change a parameter of the game. Repeatable.",
)  # fmt: skip
readings = click.option(
    "--reading", "readings", metavar="AMBIGUITY=READING", multiple=True, callback=assignments,
    help="Use this reading in place of the default. Repeatable.",
)  # fmt: skip
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document only.")
seed = click.option("--seed", default=0, metavar="N", help="The same seed gives the same result.")
jobs = click.option("--jobs", type=click.IntRange(1), metavar="N", help="Default: every core.")
one_job = click.option(
    "--jobs", type=click.IntRange(1), metavar="N", expose_value=False,
    help="Not used: this command runs on one core.",
)  # fmt: skip
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run the work on a Dask cluster.")
time_limit = click.option(
    "--time-limit", type=float, metavar="SECONDS", help="Stop after this long, and exit with 3."
)
memory_limit = click.option(
    "--memory-limit", metavar="SIZE", callback=_size_in_bytes,
    help="Such as 500M or 4G. Default: half of the machine's.",
)  # fmt: skip
deep = click.option("--deep", is_flag=True, help="Spend longer on proofs and shortest plays.")
added_policy = click.option(
    "--policy", metavar="NAME", multiple=True,
    callback=lambda _, __, given: [name.strip() for names in given for name in names.split(",")],
    help="Add figures for players who look ahead: search, or one for each seat: search,uniform.",
)  # fmt: skip
witness_folder = click.option("--out", metavar="DIR", help="Save the plays there, as traces.")
plays = click.option(
    "--effort",
    default=1,
    type=click.IntRange(1, 1000),
    metavar="N",
    help="Try N times as many plays.",
)
force = click.option("--force", is_flag=True, help="Overwrite files that already exist.")


def game(command: Command) -> Command:
    """GAME, --players, --set and --reading. The command gets them as one built `game`."""

    @wraps(command)
    def with_game(
        game: str, players: int | None, parameters: Any, readings: Any, **rest: Any
    ) -> int | None:
        system = built(load, game, players=players, parameters=parameters, readings=readings)
        return command(game=system, **rest)

    return click.argument("game")(players(parameters(readings(with_game))))


def effort(command: Command) -> Command:
    """--seed, --time-limit and --memory-limit, which scripts may give to any engine."""
    return seed(time_limit(memory_limit(command)))
