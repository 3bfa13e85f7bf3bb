import json
import sys
from collections.abc import Iterator, Mapping
from typing import BinaryIO

import click

from rulespec import RulespecError, System, load
from rulespec._base.errors import listing
from rulespec._core.nodes import FALSE, Node, support
from rulespec._core.system import Place, Sight, spell
from verify._cli import options
from verify._cli.output import say, say_heading
from verify._interop.ports.protocol import LONGEST_LINE, Message, Port, schema, serve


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
def command(
    game: str | None,
    players: int | None,
    parameters: Mapping[str, str],
    readings: Mapping[str, str],
    protocol: int,
    describe: bool,
    wants_schema: bool,
) -> None:
    """Speak the port protocol on standard input and output, as the reference.

    Options given here win over what the tester asks for.
    """
    if wants_schema:
        print(schema(), end="")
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
    filled = {variable.start: variable.name for variable in game.variables}
    sections: dict[str, list[str]] = {"Deals": [], "Moves": [], "Outcomes of chance": []}
    for deal in game.deals:
        cards = ", ".join(spell(deal.domain.decode(code)) for code in dict.fromkeys(deal.cards))
        places = [filled.get(slot) or _holder(game, slot) for slot in deal.slots]
        sections["Deals"] += [
            f"{deal.name}: {len(deal.slots)} of {cards}",
            f"  to {', '.join(places)}",
        ]
    for rule in game.about.rules:
        if names := [move.name for move in game.moves if move.rule == rule.name]:
            meaning = f"  ({rule.meaning})" if rule.meaning else ""
            sections["Outcomes of chance" if rule.chance else "Moves"] += [
                ", ".join(names) + meaning
            ]
    sections["Endings"] = [e.name + ", with scores" * bool(e.scores) for e in game.endings]
    sections["Views"] = list(_views(game))
    for title, lines in sections.items():
        if lines:
            say((title, "bold"))
            for line in lines:
                say(f"  {line}")


def _holder(game: System, slot: Node) -> str:
    """The hand that a card is dealt to."""
    places = [variable.place for variable in game.variables if slot in support([variable.start])]
    hand = [Place(place.component, place.keys[:-1]) for place in places[1:2]]
    return "".join(map(str, hand or places))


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
