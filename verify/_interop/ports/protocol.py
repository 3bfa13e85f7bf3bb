"""The messages of the port protocol, and the reference port that answers them."""

import json
from collections.abc import Callable, Mapping
from importlib.resources import files
from math import lcm
from typing import Any

from rulespec import IllegalMoveError, RulespecError, State, System, load, start
from rulespec._base.errors import require
from rulespec._core.deals import is_dealt
from rulespec._loading import GameRef

VERSION = 1
LONGEST_LINE = 8_000_000

Message = dict[str, Any]

Port = Callable[[Message], Message]
"""A port in this process: a function from a request to its reply."""


def schema() -> str:
    return files(__package__).joinpath("protocol.schema.json").read_text(encoding="utf-8")


def hello(game: System) -> Message:
    return {
        "op": "hello",
        "protocol": VERSION,
        "game": game.name,
        "players": game.players,
        "parameters": json.loads(json.dumps(dict(game.parameters))),  # the port's own copy
    }


def position(state: State, *, views: bool) -> Message:
    """All that the protocol says of a position."""
    reply: Message = {"moves": list(state.legal_moves), "mover": state.mover, "result": None}
    if result := state.result:
        reply["result"] = {"winners": list(result.winners), "ending": result.ending}
        if result.scores:
            reply["result"]["scores"] = list(result.scores)
    if chances := state.chances:
        scale = lcm(*(chance.denominator for chance in chances.values()))
        reply["chances"] = {move: int(chance * scale) for move, chance in chances.items()}
    if views:
        reply["views"] = [state.view(seat) for seat in range(state.game.players)]
    return reply


def serve(
    game: GameRef,
    *,
    players: int | None = None,
    parameters: Mapping[str, object] | None = None,
    readings: Mapping[str, str] | None = None,
) -> Port:
    """The reference as a port: a function from a request of the protocol to its reply.

    What is given here wins over what `hello` asks for, and so does all of a game already built.
    """
    built = load(game, players=players, parameters=parameters, readings=readings)
    if isinstance(game, System):
        return _Reference(built, built.players, built.parameters)
    return _Reference(built, players, parameters or {})


class _Reference:
    def __init__(self, game: System, players: int | None, fixed: Mapping[str, object]) -> None:
        self._own = self._game = game
        self._players = players
        self._open = game.parameters.keys() - fixed.keys()
        self._state: State | None = None

    def __call__(self, request: Message) -> Message:
        answers = {"hello": self._hello, "start": self._start, "move": self._move}
        try:
            op = _field(request, "op", str)
            require("op", [op], answers)
            return answers[op](request)
        except IllegalMoveError as refusal:
            return {"refused": str(refusal)}
        except RulespecError as error:
            return {"error": str(error)}

    def _hello(self, request: Message) -> Message:
        if _field(request, "protocol", int) != VERSION:
            raise RulespecError(f"This rulespec speaks version {VERSION} of the protocol only.")
        own = self._own
        players = _field(request, "players", int, own.players)
        if self._players not in (None, players):
            raise RulespecError(f"This port is set up for {self._players} players, not {players}.")
        changed = {
            name: value
            for name, value in _field(request, "parameters", dict, {}).items()
            if name in self._open and value != own.parameters[name]
        }
        self._game, self._state = load(own, players=players, parameters=changed), None
        return {"protocol": VERSION, "views": True}

    def _start(self, request: Message) -> Message:
        deal = _field(request, "deal", dict, {})
        if not is_dealt(deal):
            raise RulespecError("`deal` must hold a list for each deal.")
        return self._go_to(start(self._game, deal=deal))

    def _move(self, request: Message) -> Message:
        if self._state is None:
            raise RulespecError("No game is in progress. Send `start` first.")
        return self._go_to(self._state.apply(_field(request, "move", str)))

    def _go_to(self, state: State) -> Message:
        reply = position(state, views=True)
        self._state = state
        return reply


def _field(request: object, key: str, kind: type, default: object = None) -> Any:
    if not isinstance(request, dict):
        raise RulespecError("A request is a JSON object.")
    value = request.get(key, default)
    if type(value) is not kind:
        kinds = {str: "text", int: "a whole number", dict: "an object"}
        raise RulespecError(f"The request needs `{key}`, which is {kinds[kind]}.")
    return value
