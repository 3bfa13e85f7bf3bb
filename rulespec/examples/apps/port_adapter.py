"""Lets `rulespec conform` test an app as it is.

It speaks version 2 of the port protocol, and needs nothing but Python. The manual's "Porting a
game" explains each option of `Port`.
"""

import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from typing import Any

Message = dict[str, Any]

_MISTAKES = (TypeError, NameError, AttributeError)  # which are no way to refuse a move
_RANDOM = random.Random()  # not the app's, which it may seed


class MisfitError(Exception):
    """The app wants an outcome of chance that the rules do not have."""


class Chance:
    """The outcomes that came with a request. The app takes them in place of its own."""

    def __init__(self, port: "Port", players: int) -> None:
        self._port, self._players = port, players
        self.load({})

    def load(self, request: Message) -> None:
        self.misfit = ""  # kept here too, as the app may catch what is raised
        self._pending: list[Message] = []
        for outcome in request.get("chance", ()):
            self._pending.append(outcome)
            if outcome["kind"] == "deal" and outcome.get("deck"):  # it may be drawn card by card
                cards = request["deal"][outcome["of"]]
                self._pending += [{"kind": "draw", "card": card, "deck": True} for card in cards]

    @property
    def owed(self) -> list[Message]:
        """The outcomes still to take. A deck is told as orders and as cards, so neither is owed."""
        return [o for o in self._pending if not o.get("deck") and len(o.get("order", ())) != 1]

    def shuffle(self, items: Iterable[Any]) -> list[Any]:
        """The items in their new order, as a new list."""
        port, items = self._port, list(items)
        if len(items) < 2:
            return items
        names = Counter(map(port.name_of, items))
        orders = [(o, list(map(port.merged, o["order"]))) for o in self._pending if "order" in o]
        for outcome, told in orders:
            if names == Counter(told):
                self._pending.remove(outcome)
                groups = _grouped(items, port.name_of)
                order = [groups[name].pop() for name in told]
                return port.arrange(order, outcome, self._players) if port.arrange else order
        why = f"The app shuffles {len(items)} items, but "
        if not orders:
            raise self._misfit(f"{why}the rules do not.")
        outcome, told = orders[0]
        why += f"not the {len(told)} of {outcome['of']}."
        for what, odd in (("Missing", Counter(told) - names), ("Too many", names - Counter(told))):
            why += f" {what}: {', '.join(odd.elements())}." if odd else ""
        raise self._misfit(why)

    def shuffle_in_place(self, items: list[Any]) -> None:
        items[:] = self.shuffle(items)

    def draw(self, cards: Iterable[Any]) -> Any:
        wanted = self._port.merged(self._next("draw")["card"])
        for card in cards:
            if self._port.name_of(card) == wanted:
                return card
        raise self._misfit(f"The rules draw {wanted}, which the app's deck lacks.")

    def roll(self, *_: object) -> Any:
        """The next face. It takes any arguments, so that it can stand in for `randint`."""
        return self._next("roll")["face"]

    def pick(self) -> list[Any]:
        return list(self._next("pick")["args"])

    def _next(self, kind: str) -> Message:
        for at, outcome in enumerate(self._pending):
            if outcome["kind"] == kind:
                return self._pending.pop(at)
        raise self._misfit(f"The app asks for a {kind}, but the rules have no more here.")

    def _misfit(self, why: str) -> MisfitError:
        self.misfit = self.misfit or why
        return MisfitError(why)


class _Table:
    """One game of the app's."""

    def __init__(self, port: "Port", players: int, parameters: Message) -> None:
        self.port, self.players, self.parameters = port, players, parameters
        self.chance = Chance(port, players)
        self.game: Any = None

    def follow(self, request: Message) -> Message | None:
        """Do as a request says. Returns the reply, unless that is a position."""
        port, chance = self.port, self.chance
        chance.load(request)
        try:
            if request["op"] == "start":
                self.game = port.start(self.players, chance, self.parameters)
            elif refused := self.attempt(request):
                return {"refused": refused}
            if port.after and not chance.misfit:
                port.after(self.game, chance)
        except Exception:
            if not chance.misfit:
                raise
        left = (f"The app leaves out a {o['kind']} of {o['of']}." for o in chance.owed)
        misfit = chance.misfit or next(left, "")
        # Once the game is over, one throw more or less makes no difference.
        is_excused = not misfit or (self.game is not None and port.result(self.game))
        return None if is_excused else {"misfit": misfit}

    def attempt(self, move: Message) -> str:
        """Why the app refuses a move, or nothing if it has made it."""
        try:
            answer = self.port.actions[move["rule"]](self.game, *move["args"])
        except _MISTAKES:
            raise
        except Exception as error:
            return "" if self.chance.misfit else repr(error)
        return "the action returned False" if answer is False and not self.chance.misfit else ""


@dataclass
class Port:
    """A function from a request to its reply. `serve` makes a program of it."""

    start: Callable[[int, Chance, Message], Any]
    actions: Mapping[str, Callable[..., object]]
    mover: Callable[[Any], int]
    result: Callable[[Any], Message | None]
    players: Sequence[int] = ()
    moves: Callable[[Any], Iterable[Sequence[Any]]] | None = None
    automatic: bool | Sequence[str] = False
    after: Callable[[Any, Chance], object] | None = None
    views: Mapping[str, Callable[[Any, int], Any]] = field(default_factory=dict)
    name: Callable[[Any], object] = lambda item: item
    alike: Mapping[str, str] = field(default_factory=dict)
    arrange: Callable[[list[Any], Message, int], list[Any]] | None = None
    own: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    def serve(self) -> None:
        """Answer on standard input and output. What the app prints goes to standard error."""
        for line in sys.stdin.buffer:
            with redirect_stdout(sys.stderr):
                reply = self(json.loads(line))
            print(json.dumps(reply), flush=True)

    def __call__(self, request: Message) -> Message:
        if request["op"] == "hello":
            return self._hello(request)
        if request["op"] == "sample":
            samples = [self._sample(request) for _ in range(request["times"])]
            return {"refused": "not offered"} if None in samples else {"samples": samples}
        if request["op"] == "start":
            if "catalogue" in request:
                self._catalogue = [m for m in request["catalogue"] if m["rule"] in self.actions]
            self._table, self._history = _Table(self, *self._setting), []
        elif self.moves and request["move"] not in self._listed:
            return {"refused": "not listed"}
        if reply := self._table.follow(request):
            return reply
        self._history.append(request)
        return self._position(self._table.game)

    def name_of(self, item: object) -> str:
        return self.merged(self.name(item))

    def merged(self, name: object) -> str:
        return self.alike.get(str(name), str(name))

    def _hello(self, request: Message) -> Message:
        if 2 not in request.get("protocols", [request["protocol"]]):
            return {"error": "This port speaks version 2 of the protocol. Upgrade rulespec."}
        self._setting = request["players"], request["parameters"]
        return {
            "protocol": 2,
            "players": list(self.players),
            "actions": list(self.actions),
            "automatic": self.automatic,
            "catalogue": not self.moves,
            "views": list(self.views),
            "own": list(self.own),
        }

    def _position(self, game: Any) -> Message:
        result = self.result(game) or None
        if self.moves:  # an app's list of moves is seldom meant for a game that is over
            self._listed = [] if result else list(map(_move_name, self.moves(game)))
        else:
            self._listed = list(self._tried())
        seats = range(self._table.players if self.views else 0)
        views = [{name: see(game, seat) for name, see in self.views.items()} for seat in seats]
        return {
            "moves": list(dict.fromkeys(self._listed)),
            "mover": None if result else self.mover(game),
            "result": result,
            "views": [{n: seen for n, seen in view.items() if seen is not ...} for view in views],
        }

    def _tried(self) -> Iterable[str]:
        """Each move is tried in a second game, which is played again if the move was made."""
        spare = self._replayed()
        for move in self._catalogue:
            if not spare.attempt(move):
                yield move["move"]
                spare = self._replayed()

    def _replayed(self) -> _Table:
        again = _Table(self, *self._setting)
        for request in self._history:
            again.follow(request)
        again.chance.load({})
        return again

    def _sample(self, request: Message) -> Any:
        """One outcome of the app's own chance."""
        kind, items = request["kind"], list(request["items"])
        own = self.own[kind]
        if kind in ("roll", "pick"):
            return own(request["of"])
        if kind == "shuffle":
            return own(items) or items
        if kind == "draw":
            return own(items)
        if (dealt := own(*self._setting).get(request["of"])) is None:
            return None
        # Where the app does not tell items apart, each is as likely to be the one that it dealt.
        _RANDOM.shuffle(items)
        groups = _grouped(items, self.merged)
        return [groups[name].pop() if groups[name] else name for name in map(self.name_of, dealt)]


def one_at_a_time(order: list[Any], hands: int, each: int) -> list[Any]:
    """The order in which an app that deals round the table must find the cards, for these hands."""
    dealt = [order[hand * each + card] for card in range(each) for hand in range(hands)]
    return dealt + order[len(dealt) :]


def _grouped(items: Iterable[Any], key: Callable[[Any], str]) -> defaultdict[str, list[Any]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _move_name(move: Sequence[Any]) -> str:
    rule, *args = move
    return f"{rule}({', '.join(map(_word, args))})" if args else rule


def _word(value: object) -> str:
    if isinstance(value, list | tuple):
        return "-".join(map(_word, value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
