"""A play as a port hears it: move by move in version 1, and decision by decision in version 2."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from random import Random

from rulespec import State, System
from rulespec._core.system import Move
from .outcomes import Narrator
from .plays import Play, after
from .protocol import LONGEST_SETTLING, Message, spelt_out


@dataclass
class Exchange:
    """A request, and the position that should answer it."""

    request: Message
    legal: bool
    state: State
    made: int  # how many attempts lead there
    chances: dict[int, tuple[State, str]] = field(default_factory=dict)  # each outcome, by `made`


@dataclass(frozen=True)
class Grain:
    """Which of the players' moves a port of version 2 wants to be told."""

    actions: Container[str] | None = None  # the rules that it has an action for, if not all
    automatic: bool | Container[str] = False  # those that it makes itself, if there is no other

    def sends(self, move: Move) -> bool:
        return not move.chance and (self.actions is None or move.rule in self.actions)

    def rests(self, state: State) -> bool:
        """Whether all has settled."""
        if len(state._legal) != 1:
            return not any(move.chance for move in state._legal)
        [move] = state._legal
        is_automatic = self.automatic is True or move.rule in (self.automatic or ())
        return self.sends(move) and not is_automatic


def move_by_move(game: System, play: Play) -> Iterator[Exchange]:
    for made, (move, legal, state) in enumerate(play.steps(game)):
        yield Exchange({"op": "move", "move": move} if move else _start(play), legal, state, made)


def by_decision(game: System, play: Play, grain: Grain) -> tuple[tuple[str, ...], list[Exchange]]:
    """The attempts that fit this grain, with more to settle the last one, and their exchanges."""
    attempts: list[str] = []
    exchanges: list[Exchange] = []
    narrator = Narrator(game)
    for name, legal, state in _until_settled(game, play, grain):
        if name is None:
            outcomes = list(narrator.set_up(play.deal, state))
            exchanges.append(Exchange(_start(play) | {"chance": outcomes}, True, state, 0))
            continue
        move, before = game.named.get(name), exchanges[-1].state
        is_decision = grain.rests(before)
        if not (move and (legal or (is_decision and grain.sends(move)))):
            continue
        if is_decision:
            request = {"op": "move", **spelt_out(move), "chance": []}
            exchanges.append(Exchange(request, legal, state, 0))
        exchange = exchanges[-1]
        if legal:
            exchange.request["chance"] += narrator.move(before, move, state)
        if move.rule in narrator.sources:
            exchange.chances[len(attempts)] = before, name
        attempts.append(name)
        exchange.state, exchange.made = state, len(attempts)
    if exchanges and not grain.rests(exchanges[-1].state):  # the spec has a fault, or never settles
        exchanges.pop()
    return tuple(attempts), exchanges


def _until_settled(
    game: System, play: Play, grain: Grain
) -> Iterator[tuple[str | None, bool, State]]:
    state: State | None = None
    for step in play.steps(game):
        yield step
        state = step[-1]
    random = Random(0)
    for _ in range(LONGEST_SETTLING):
        if state is None or grain.rests(state):
            return
        move = random.choice(state.legal_moves)
        if state := after(state, move):
            yield move, True, state


def _start(play: Play) -> Message:
    return {"op": "start", "deal": {name: list(items) for name, items in play.deal.items()}}
