import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import BinaryIO

import click

from rulespec import RulespecError, System, load
from rulespec._base.errors import listing
from rulespec._base.files import write_text
from rulespec._core.nodes import FALSE, Node, support
from rulespec._core.system import Deal, Sight, spell
from rulespec._interpreter.view import holders
from verify._cli import options
from verify._cli.output import say, say_heading
from verify._interop.ports.outcomes import decks, sources
from verify._interop.ports.protocol import LONGEST_LINE, Message, Port, schema, serve

_ADAPTERS = {".cjs": "port-adapter.cjs", ".js": "port-adapter.cjs", ".py": "port_adapter.py"}


@click.command("serve")
@click.argument("game", required=False)
@options.players
@options.parameters
@options.readings
@click.option(
    "--protocol", default=1, type=click.IntRange(1, 2), metavar="N",
    help="The version to speak, if the tester offers it. Default: 1.",
)  # fmt: skip
@click.option("--describe", is_flag=True, help="Print the names that a port must use, and exit.")
@click.option("--schema", "wants_schema", is_flag=True, help="Print the JSON Schema, and exit.")
@click.option(
    "--adapter", metavar="FILE", help="Write the adapter for an app, as .cjs, .js or .py, and exit."
)
@options.force
def command(
    game: str | None,
    players: int | None,
    parameters: Mapping[str, str],
    readings: Mapping[str, str],
    protocol: int,
    describe: bool,
    wants_schema: bool,
    adapter: str | None,
    force: bool,
) -> None:
    """Speak the port protocol on standard input and output, as the reference.

    Options given here win over what the tester asks for.
    """
    if wants_schema:
        print(schema(), end="")
    elif adapter is not None:
        write_text(adapter, _adapter_for(adapter), overwrite=force)
        say(f"Wrote {adapter}.")
    elif game is None:
        raise RulespecError("Missing argument 'GAME'.")
    elif describe:
        _describe(load(game, players=players, parameters=parameters, readings=readings))
    else:
        port = serve(
            game, players=players, parameters=parameters, readings=readings, protocol=protocol
        )
        for line in _lines(sys.stdin.buffer):
            print(json.dumps(_answer(port, line)), flush=True)


def _adapter_for(path: str) -> str:
    if not (name := _ADAPTERS.get(Path(path).suffix.lower())):
        raise RulespecError("Name a file such as port-adapter.cjs or port_adapter.py.")
    return files("rulespec").joinpath("examples", "apps", name).read_text(encoding="utf-8")


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    while line := stream.readline(LONGEST_LINE + 1):
        if len(line) > LONGEST_LINE:
            raise RulespecError(f"A request is longer than {LONGEST_LINE // 10**6} MB.")
        if line.strip():
            yield line


def _answer(port: Port, line: bytes) -> Message:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError):
        return {"error": "A request is one JSON object on one line."}
    return port(request)


def _describe(game: System) -> None:
    say_heading(game)
    titles = ("Deals", "Moves", "Outcomes of chance", "Steps, which happen by themselves")
    deals, moves, outcomes, steps = (sections := {t: list[str]() for t in titles}).values()
    for deal in game.deals:
        cards = ", ".join(spell(deal.domain.decode(code)) for code in dict.fromkeys(deal.cards))
        deals += [f"{deal.name}: {len(deal.slots)} of {cards}", f"  to {_takers(game, deal)}"]
    for rule in game.about.rules:
        if names := [move.name for move in game.moves if move.rule == rule.name]:
            line = ", ".join(names) + (f"  ({rule.meaning})" if rule.meaning else "")
            if source := sources(game).get(rule.name):
                outcomes += [line, f"  in version 2, a {source.kind} of {source.of}"]
            else:
                (steps if rule.chance else moves).append(line)
    sections["Endings"] = [e.name + ", with scores" * bool(e.scores) for e in game.endings]
    sections["Views"] = list(_views(game))
    for title, lines in sections.items():
        if lines:
            say((title, "bold"))
            for line in lines:
                say(f"  {line}")


def _takers(game: System, deal: Deal) -> str:
    """Where the items of a deal go, in order."""
    hands = {
        name: hand for hand, held in holders(game).items() if held.kinds for name in held.names
    }
    takers: dict[Node, str] = {}
    for variable in (variable for variable in game.variables if variable.start.op != "const"):
        if (taker := hands.get(variable.name, variable.name)) not in decks(game):
            takers |= dict.fromkeys(set(support([variable.start])) - takers.keys(), taker)
    shares = Counter(takers[slot] for slot in deal.slots if slot in takers)
    return ", ".join(name + f" ({share} items)" * (share > 1) for name, share in shares.items())


def _views(game: System) -> Iterator[str]:
    groups: dict[str, list[Sight]] = {}
    for sight in game.sights:
        if any(seen is not FALSE for seen in sight.seen):
            groups.setdefault(sight.place.component, []).append(sight)
    for first, *others in groups.values():
        names = first.name + (f" to {others[-1].name}" if others else "")
        domain = first.domain
        if domain.kind == "int":
            yield f"{names}: {domain.low} to {domain.high}"
        else:
            values = (json.dumps(domain.decode(c)) for c in range(domain.low, domain.high + 1))
            yield f"{names}: {listing(values, 40)}"
