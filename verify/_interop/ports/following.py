"""Following a recorded game by the rules, with what an app leaves out of its log filled in."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from rulespec import RulespecError, State, System, Trace, start
from rulespec._base.errors import counted, listing, unknown
from rulespec._core.system import Move, Value
from .outcomes import Source, being_shuffled, decks, items_of, rearranged, sources, step_due
from .plays import after
from .protocol import LONGEST_SETTLING
from .replies import excerpt
from .spelling import word

FORMS = {"roll": "face", "draw": "card", "shuffle": "order"}


class Entry(NamedTuple):
    """One of a log's `moves`."""

    form: str  # "move", or one of `FORMS`
    value: Any  # a name, or a list of them for an order
    seat: int | None = None

    def __str__(self) -> str:
        return self.value[:80] if self.form == "move" else f"the {self.form} {excerpt(self.value)}"


class WrongError(Exception):
    """The log breaks the rules."""

    def __init__(self, kind: str, message: str, move: str = "") -> None:
        self.kind, self.message, self.move = kind, message, move


class Follower:
    def __init__(self, game: System, entries: Iterable[Entry], automatic: bool) -> None:
        self._game, self._automatic = game, automatic
        self._entries = deque(entries)
        self._count = len(self._entries)
        named = (game.named.get(e.value) for e in self._entries if e.form == "move")
        self._recorded = {move.rule for move in named if move}
        self._orders: dict[str, deque[str]] = {}  # of the decks whose order is known
        self._shuffles: dict[str, list[str]] = {}  # by rule: where those under way must end
        self._filled: list[str] = []  # the players' moves left out since the last entry
        self._deal: dict[str, Sequence[Value]] = {}
        self._moves: list[str] = []

    @property
    def at(self) -> int:
        """The number of the entry that is next, from 1."""
        return self._count - len(self._entries) + 1

    @property
    def trace(self) -> Trace:
        return Trace(self._game, self._moves, self._deal)

    def follow(self, dealt: Mapping[str, Sequence[Value]]) -> State:
        """The position at the end of the log."""
        state = self._set_up(dealt)
        at, stop = self.at, LONGEST_SETTLING
        while move := self._next(state):
            if not (following := after(state, move.name)):
                raise RulespecError(f"The spec has a fault at {move.name}. Run `rulespec check`.")
            if at != self.at:
                at, stop = self.at, len(self._moves) + LONGEST_SETTLING
            if len(self._moves) > stop:
                raise RulespecError(f"The game has not settled after {LONGEST_SETTLING:,} moves.")
            self._moves.append(move.name)
            for name, deck in decks(self._game).items():
                if deck.gains(state, following):
                    self._orders.pop(name, None)
            state = following
        return state

    def _set_up(self, dealt: Mapping[str, Sequence[Value]]) -> State:
        """A deal may go on to list what is left over, which gives a deck its order."""
        self._deal = dict(dealt)
        for deal in self._game.deals:
            given, size = dealt[deal.name], len(deal.slots)
            if size < len(given) == len(deal.cards):
                _require_same(deal.name, list(map(word, given)), items_of(deal), "deal")
                self._deal[deal.name] = given[:size]
                for name in (n for n, deck in decks(self._game).items() if deck.deal is deal):
                    self._orders[name] = deque(map(word, given[size:]))
        try:
            return start(self._game, deal=self._deal)
        except RulespecError as error:
            raise WrongError("deal", str(error)) from None

    def _next(self, state: State) -> Move | None:
        self._take_decks_order(state)
        entry, legal = self._entries[0] if self._entries else None, list(state._legal)
        named = self._named(entry)
        if step := step_due(state):
            return self._take(step) if named is step else step
        if legal and legal[0].chance:
            return self._by_chance(state, entry, named if named in legal else None)
        if entry and named in legal and entry.seat in (None, state.mover):
            return self._take(named)
        if len(legal) == 1 and (self._automatic or legal[0].rule not in self._recorded):
            self._filled.append(legal[0].name)
            return legal[0]
        if entry is None:
            return None
        if named is None:
            why = "the game is over" if state.result else f"seat {state.mover} is to move"
            raise WrongError("chance", f"The log has {entry}, but {why}.")
        if named in legal:
            problem = f"{entry} is made by seat {entry.seat}, but seat {state.mover} is to move."
            raise WrongError("mover", problem)
        raise WrongError("move", state._why_not(named), named.name)

    def _named(self, entry: Entry | None) -> Move | None:
        if entry is None or entry.form != "move":
            return None
        if entry.value not in self._game.named:
            raise WrongError("move", unknown("move", entry.value, self._game.named))
        return self._game.named[entry.value]

    def _take(self, move: Move | None = None) -> Move | None:
        self._entries.popleft()
        self._filled.clear()
        return move

    def _take_decks_order(self, state: State) -> None:
        """It may come at any time between the cards' going into the deck and the next draw."""
        while self._entries and self._entries[0].form == "order":
            order = self._entries[0].value
            for name, deck in decks(self._game).items():
                cards = map(word, deck.cards(state).elements())
                if name not in self._orders and Counter(order) == Counter(cards):
                    self._orders[name] = deque(order)
                    break
            else:
                if len(order) > 1:  # to the spec, a shuffle of one item is none
                    return
            self._take()

    def _by_chance(self, state: State, entry: Entry | None, named: Move | None) -> Move | None:
        legal = list(state._legal)
        first = (named or legal[0]).rule
        rule = next((move.rule for move in legal if move.rule in self._shuffles), first)
        source = sources(self._game)[rule]
        options = [move for move in legal if move.rule == rule]
        if rule in self._shuffles:
            return self._swap(state, options)
        if source.kind == "draw" and source.of in self._orders:
            return self._top_card(source.of, options, entry)
        if named:
            return self._take(named)
        if entry and (move := self._meant(state, entry, source, options)):
            return self._take(move)
        if len(legal) == 1 and not (entry and entry.form == FORMS.get(source.kind)):
            return legal[0]
        if entry is None:
            return None
        if (move := self._named(entry)) and move.chance:
            raise WrongError("chance", state._why_not(move), move.name)
        if entry.form == FORMS.get(source.kind):
            raise WrongError("chance", f"The log has {entry}, which {source.of} cannot give here.")
        forced = (
            f"After {listing(self._filled, 3)}, the only legal move, the" if self._filled else "The"
        )
        due = f"a {source.kind} of {source.of}, such as {options[0].name}"
        raise WrongError("chance", f"{forced} rules have {due}. The log has {entry}.")

    def _meant(
        self, state: State, entry: Entry, source: Source, options: list[Move]
    ) -> Move | None:
        """The move of chance that a face, a card or an order stands for."""
        if entry.form != "order":
            fits = entry.form == FORMS.get(source.kind)
            return next((m for m in options if fits and word(m.arguments[0]) == entry.value), None)
        if source.kind == "draw":
            cards = decks(self._game)[source.of].cards(state).elements()
            _require_same(source.of, entry.value, cards)
        elif source.kind == "shuffle":
            _require_same(source.of, entry.value, being_shuffled(state, options[0].rule))
            self._shuffles[options[0].rule] = entry.value
            return self._swap(state, options)
        elif source.kind == "pick":
            for move in state._legal:
                order = (then := after(state, move.name)) and rearranged(state, move, then)
                if order and list(map(word, order)) == entry.value:
                    return move
            raise WrongError("chance", f"No outcome of {source.of} gives {entry}.")
        return None

    def _swap(self, state: State, options: list[Move]) -> Move:
        """The next swap towards the order that the log gave."""
        rule = options[0].rule
        items = list(map(word, being_shuffled(state, rule)))
        order = self._shuffles.pop(rule) if len(items) == 2 else self._shuffles[rule]
        return options[items.index(order[len(items) - 1])]

    def _top_card(self, deck: str, options: list[Move], entry: Entry | None) -> Move:
        """A log that gave the deck's order may name each card as well."""
        cards, order = {word(move.arguments[0]): move for move in options}, self._orders[deck]
        while order[0] not in cards:  # a rule has taken it out
            order.popleft()
        move = cards[card := order.popleft()]
        if entry and (entry.form == "card" or entry.value in [m.name for m in options]):
            if entry.value not in (card, move.name):
                raise WrongError("chance", f"The log has {entry}, but {card} is on top of {deck}.")
            self._take()
        return move


def _require_same(of: str, order: list[str], items: Iterable[Value], kind: str = "chance") -> None:
    given, due = Counter(order), Counter(map(word, items))
    if given != due:
        said = [f"has too many of {listing((n[:80] for n in given - due), 6)}"] * bool(given - due)
        said += [f"lacks {listing(due - given, 6)}"] * bool(due - given)
        size = counted(due.total(), "item")
        raise WrongError(kind, f"The order of {of}, with its {size}, {' and '.join(said)}.")
