"""The messages of the port protocol, and the reference port that answers them."""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from importlib.resources import files
from math import lcm
from typing import Any

from rulespec import IllegalMoveError, RulespecError, State, System, load, start
from rulespec._base.errors import require
from rulespec._core.deals import is_dealt
from rulespec._core.system import Move
from rulespec._loading import GameRef
from .outcomes import step_due

VERSIONS = (1, 2)
LONGEST_LINE = 8_000_000
LONGEST_SETTLING = 100_000  # moves between two decisions

Message = dict[str, Any]

Port = Callable[[Message], Message]
"""A port in this process: a function from a request to its reply."""


def schema() -> str:
    return files(__package__).joinpath("protocol.schema.json").read_text(encoding="utf-8")


def hello(game: System) -> Message:
    return {
        "op": "hello",
        "protocol": 1,  # a port of version 1 may refuse any other
        "protocols": list(VERSIONS),
        "game": game.name,
        "players": game.players,
        "parameters": json.loads(json.dumps(dict(game.parameters))),  # the port's own copy
    }


def spelt_out(move: Move) -> Message:
    return {"move": move.name, "rule": move.rule, "args": list(move.arguments)}


def weights(state: State) -> dict[str, int]:
    """The chances, as the smallest whole numbers."""
    chances = state.chances
    scale = lcm(*(chance.denominator for chance in chances.values()))
    return {move: int(chance * scale) for move, chance in chances.items()}


def position(state: State, *, views: bool) -> Message:
    """All that the protocol says of a position."""
    reply: Message = {"moves": list(state.legal_moves), "mover": state.mover, "result": None}
    if result := state.result:
        reply["result"] = {"winners": list(result.winners), "ending": result.ending}
        if result.scores:
            reply["result"]["scores"] = list(result.scores)
    if chances := weights(state):
        reply["chances"] = chances
    if views:
        reply["views"] = [state.view(seat) for seat in range(state.game.players)]
    return reply


def serve(
    game: GameRef,
    *,
    players: int | None = None,
    parameters: Mapping[str, object] | None = None,
    readings: Mapping[str, str] | None = None,
    protocol: int = 1,
) -> Port:
    """The reference as a port: a function from a request of the protocol to its reply.

    What is given here wins over what `hello` asks for, and so does all of a game already built.
    With `protocol=2` it answers in version 2 to a tester that offers it.
    """
    require("protocol", [protocol], VERSIONS)
    built = load(game, players=players, parameters=parameters, readings=readings)
    if isinstance(game, System):
        return _Reference(built, built.players, built.parameters, protocol)
    return _Reference(built, players, parameters or {}, protocol)


class _Reference:
    def __init__(
        self, game: System, players: int | None, fixed: Mapping[str, object], preferred: int
    ) -> None:
        self._own = self._game = game
        self._players = players
        self._open = game.parameters.keys() - fixed.keys()
        self._version = self._preferred = preferred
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
        asked = _field(request, "protocol", int)
        if asked not in VERSIONS:
            raise RulespecError(
                "This rulespec speaks version 1 and version 2 of the protocol only."
            )
        is_offered = self._preferred in _field(request, "protocols", list, [])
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
        self._version = self._preferred if is_offered else asked
        greeting = {"protocol": self._version, "views": True}
        counts = [self._players] if self._players else list(own.about.spec.players)
        return greeting if self._version == 1 else greeting | {"players": counts}

    def _start(self, request: Message) -> Message:
        deal = _field(request, "deal", dict, {})
        if not is_dealt(deal):
            raise RulespecError("`deal` must hold a list for each deal.")
        return self._go_to(start(self._game, deal=deal), request)

    def _move(self, request: Message) -> Message:
        if self._state is None:
            raise RulespecError("No game is in progress. Send `start` first.")
        return self._go_to(self._state.apply(_field(request, "move", str)), request)

    def _go_to(self, state: State, request: Message) -> Message:
        more: Message = {}
        if self._version == 2:
            try:
                state, more["weights"] = _settled(state, _chance_moves(request))
            except IllegalMoveError as error:
                return {"misfit": str(error)}
        state = _first_of_its_kind(state)
        reply = position(state, views=True) | more
        self._state = state
        return reply


@lru_cache(maxsize=8192)
def _first_of_its_kind(state: State) -> State:
    """A test comes to many positions again, and this object has worked out its moves already."""
    return state


def _chance_moves(request: Message) -> list[str]:
    outcomes = _field(request, "chance", list, [])
    names = [name for outcome in outcomes for name in _field(outcome, "moves", list)]
    if not all(isinstance(name, str) for name in names):
        raise RulespecError("The `moves` of an outcome are names.")
    return names


def _settled(state: State, names: list[str]) -> tuple[State, list[dict[str, int]]]:
    """The position once a player is to move, and the chances that each outcome had."""
    seen: list[dict[str, int]] = []
    for _ in range(LONGEST_SETTLING):
        if step := step_due(state):
            state = state.apply(step.name)
        elif chances := weights(state):
            if len(seen) == len(names):
                raise IllegalMoveError(f"An outcome is missing, such as {next(iter(chances))}.")
            state = state.apply(names[len(seen)])
            seen.append(chances)
        elif len(seen) < len(names):
            raise IllegalMoveError(f"The outcome {names[len(seen)][:80]} is left over.")
        else:
            return state, seen
    raise RulespecError(f"The game has not settled after {LONGEST_SETTLING:,} moves.")


def _field(request: object, key: str, kind: type, default: object = None) -> Any:
    if not isinstance(request, dict):
        raise RulespecError("A request is a JSON object.")
    value = request.get(key, default)
    if type(value) is not kind:
        kinds = {str: "text", int: "a whole number", dict: "an object", list: "a list"}
        raise RulespecError(f"The request needs `{key}`, which is {kinds[kind]}.")
    return value
