"""Chance as an app meets it: a face, a card or a whole new order, for the spec's small moves."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from rulespec import State, System
from rulespec._core.deals import Dealt
from rulespec._core.nodes import support
from rulespec._core.system import Deal, Move, Value
from rulespec._interpreter.view import holders

Kind = Literal["deal", "shuffle", "draw", "roll", "pick"]

Outcome = dict[str, Any]
"""As the protocol sends it."""

_KINDS: dict[str, Kind] = {"shuffle": "shuffle", "draw": "draw", "throw": "roll"}


class Source(NamedTuple):
    """A die, a deck, some places that are shuffled, or a rule of chance."""

    kind: Kind
    of: str


class Deck(NamedTuple):
    counts: dict[Value, int]  # for each card, which of the variables counts it
    deal: Deal | None

    def cards(self, state: State) -> Counter[Value]:
        return +Counter({card: state._values[at] for card, at in self.counts.items()})

    def gains(self, before: State, after: State) -> bool:
        return any(after._values[at] > before._values[at] for at in self.counts.values())


@lru_cache(maxsize=16)
def sources(game: System) -> dict[str, Source]:
    """By rule. The other rules of chance are steps, which leave nothing open."""
    found = {}
    for rule in game.about.rules:
        chore = game.about.chores.get(rule.name)
        if chore and chore.kind in _KINDS:
            found[rule.name] = Source(_KINDS[chore.kind], chore.of or rule.name)
        elif rule.kind == "chance":
            found[rule.name] = Source("pick", rule.name)
    return found


@lru_cache(maxsize=16)
def decks(game: System) -> dict[str, Deck]:
    found, numbers = {}, {variable.name: at for at, variable in enumerate(game.variables)}
    for rule in game.about.rules:
        kind, name = sources(game).get(rule.name, ("", ""))
        if kind == "draw":
            counts = [numbers[count] for count in holders(game)[name].names]
            read = set(support(game.variables[at].start for at in counts))
            deal = next((deal for deal in game.deals if read.intersection(deal.slots)), None)
            cards = (move.arguments[0] for move in rule.moves)
            found[name] = Deck(dict(zip(cards, counts, strict=True)), deal)
    return found


def step_due(state: State) -> Move | None:
    """The move that happens by itself here, with no player and no chance."""
    move = next(iter(state._legal), None)
    return move if move and move.chance and move.rule not in sources(state.game) else None


def items_of(deal: Deal) -> list[Value]:
    return list(map(deal.domain.decode, deal.cards))


def being_shuffled(state: State, rule: str) -> list[Value]:
    """What lies in the places that a shuffle under way has yet to settle."""
    last = next(move.arguments[0] for move in state._legal if move.rule == rule)
    cells = state.game.about.shuffled[rule][: int(last) + 1]
    codes = state._evaluate(*(node for node, _ in cells))
    return [domain.decode(code) for (_, domain), code in zip(cells, codes, strict=True)]


def rearranged(before: State, move: Move, after: State) -> list[Value] | None:
    """The new order, if all that a rule of chance does to dealt items is to move them about."""
    game = before.game
    old, new = (
        [
            item
            for at in _dealt_places(game, move.rule)
            if (item := game.variables[at].domain.decode(state._values[at])) is not None
        ]
        for state in (before, after)
    )
    return list(new) if new and Counter(old) == Counter(new) else None


@lru_cache(maxsize=64)
def _dealt_places(game: System, rule: str) -> list[int]:
    """The variables of those piles and arrays that a deal fills and the rule writes."""
    written = {old for move in game.moves if move.rule == rule for old, _ in move.updates}
    ordered = {c.name for c in game.about.components if c.kind in ("pile", "array", "grid")}
    changed = (v for v in game.variables if v.node in written and v.start.op != "const")
    names = ordered.intersection(variable.place.component for variable in changed)
    return [at for at, variable in enumerate(game.variables) if variable.place.component in names]


class Narrator:
    """Tells the outcomes of one play, move by move.

    The spec draws each card of a deck by chance, where an app shuffles once and takes the top one.
    So each draw goes back to the order last told, and brings its card to the top of what is left.
    """

    def __init__(self, game: System) -> None:
        self.sources, self._decks = sources(game), decks(game)
        self._shuffles: dict[str, Outcome] = {}  # those under way, by rule
        self._orders: dict[str, tuple[list[Value], int]] = {}  # by deck, with how many are gone

    def set_up(self, dealt: Dealt, state: State) -> Iterator[Outcome]:
        for deal in state.game.deals:
            given = list(dealt[deal.name])
            order = [*given, *(Counter(items_of(deal)) - Counter(given)).elements()]
            outcome = _outcome(Source("deal", deal.name), order=order)
            for name, deck in self._decks.items():
                if deck.deal is deal:
                    self._orders[name], outcome["deck"] = (order, len(given)), True
            yield outcome
        yield from self._reshuffled((n for n, d in self._decks.items() if not d.deal), state)

    def move(self, before: State, move: Move, after: State) -> Iterator[Outcome]:
        match source := self.sources.get(move.rule):
            case Source("shuffle", _):
                yield from self._begin_shuffles(before)
                self._swap(move)
            case Source("draw", deck):
                self._bring_to_top(deck, card := move.arguments[0])
                yield _outcome(source, [move], card=card, deck=True)
            case Source("roll", _):
                yield _outcome(source, [move], face=move.arguments[0])
            case Source("pick", _):
                order = rearranged(before, move, after)
                outcome = _outcome(source, [move], args=list(move.arguments))
                yield outcome | {"order": order} if order else outcome
        grown = (name for name, deck in self._decks.items() if deck.gains(before, after))
        yield from self._reshuffled(grown, after)

    def _begin_shuffles(self, state: State) -> Iterator[Outcome]:
        """Shuffles of different places may be under way together. They are told as declared."""
        for rule in dict.fromkeys(move.rule for move in state._legal):
            if rule not in self._shuffles:
                order = being_shuffled(state, rule)
                self._shuffles[rule] = _outcome(self.sources[rule], order=order)
                yield self._shuffles[rule]

    def _swap(self, move: Move) -> None:
        place, other = map(int, move.arguments)
        outcome = self._shuffles.pop(move.rule) if place == 1 else self._shuffles[move.rule]
        order = outcome["order"]
        order[place], order[other] = order[other], order[place]
        outcome["moves"].append(move.name)

    def _reshuffled(self, names: Iterable[str], state: State) -> Iterator[Outcome]:
        for name in names:
            order = list(self._decks[name].cards(state).elements())
            self._orders[name] = order, 0
            yield _outcome(Source("shuffle", name), order=order, deck=True)

    def _bring_to_top(self, deck: str, card: Value) -> None:
        order, gone = self._orders[deck]
        order.insert(gone, order.pop(order.index(card, gone)))
        self._orders[deck] = order, gone + 1


def _outcome(source: Source, moves: Sequence[Move] = (), **told: object) -> Outcome:
    return {**source._asdict(), **told, "moves": [move.name for move in moves]}
