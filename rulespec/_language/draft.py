"""What a spec has declared so far, while its function runs."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rulespec._base.errors import unknown
from rulespec._core import nodes
from rulespec._core.about import (
    Ambiguity,
    Assumption,
    Chore,
    Citation,
    Component,
    Intention,
    Keys,
    Parameter,
    PhraseKey,
    RestrictionInfo,
)
from rulespec._core.nodes import FALSE, TRUE, Node, const
from rulespec._core.sides import Sides
from rulespec._core.source import Source
from rulespec._core.spec import Spec
from rulespec._core.system import Deal, Domain, Place, Property, Sight, Variable
from .effects import Cell, Rule, convert, plain_cell
from .expr import Expr, Hazards, condition, lift, some
from .mistakes import mistake
from .types import Finite, declare

if TYPE_CHECKING:
    from .policy import Player

RuleKind = Literal["player", "chance", "die", "step", "under way"]
Cites = str | Sequence[str]

MOST_VARIABLES = 5000

NO_SEAT = "there is no such seat"
SETTLED = nodes.own("nothing is under way or due", 0, 1)
"""Stands in claims for what only the finished spec can say."""
TURN_ENDS = nodes.own("the end of the turn", 0, 1)
"""Effects write this like a variable; lowering turns it into `Move.ends_turn`."""


@dataclass(frozen=True)
class DraftRule:
    name: str
    cites: tuple[str, ...]
    meaning: str
    kind: RuleKind
    source: Source
    moves: Mapping[str, tuple[tuple[Any, ...], Rule]]  # by name: the arguments and their rule
    parameters: tuple[str, ...]
    optional: bool = False  # a component's, for a case that a game may well never meet

    @property
    def chance(self) -> bool:
        return self.kind != "player"

    def where(self, test: Any) -> dict[str, Expr]:
        """For each move that can be legal: a condition, or a function of the move's arguments."""
        named = list(inspect.signature(test).parameters) if callable(test) else []
        takes_some = set(named) < set(self.parameters)

        def applied(arguments: tuple[Any, ...]) -> Any:
            given = dict(zip(self.parameters, arguments, strict=True))
            return test(*(map(given.get, named) if takes_some else arguments))

        return {
            move: condition(applied(arguments) if callable(test) else test)
            for move, (arguments, made) in self.moves.items()
            if made._head._guard._node is not FALSE
        }


@dataclass(frozen=True)
class Restriction:
    """A `must` or a `never`, for a `may` to override."""

    _kind: Literal["must", "never"]
    _where: Mapping[str, Expr]  # by move: that it is demanded, or forbidden
    _when: Expr
    _if_able: bool
    _about: RestrictionInfo
    _exceptions: list[Mapping[str, Expr]]

    def _means(self, move: str) -> Expr:
        return self._where.get(move, lift(False))

    def _excuses(self, move: str) -> Expr:
        return some(exception.get(move, False) for exception in self._exceptions)


class Made(NamedTuple):
    """A move, as a component that keeps records sees it."""

    written: Mapping[Node, Node]  # each variable that it may write, and when it does
    updates: Mapping[Node, Node]
    ends_turn: Node
    chance: bool


@dataclass(frozen=True)
class DraftEnding:
    name: str
    test: Expr
    winners: tuple[Node, ...]
    scores: tuple[Node, ...]
    hazards: Hazards  # of the result
    at_once: bool
    draw: bool
    cites: tuple[str, ...]


@dataclass(frozen=True)
class DraftShuffle:
    rule: str
    left: Node  # the place to settle next, or 0 if the shuffle is not under way
    places: frozenset[Node]  # all that it may shuffle
    named: Sequence[tuple[Node, Node]]  # when each of those is among the ones that it shuffles
    keys: Mapping[Node, Node]  # each variable that chooses the places, and where its value is kept
    items: Sequence[tuple[Node, Domain]]  # what lies in each place, in order

    @property
    def under_way(self) -> Node:
        return nodes.lt(FALSE, self.left)


@dataclass
class Draft:
    spec: Spec
    players: int
    given_parameters: Mapping[str, object]
    given_readings: Mapping[str, str]

    variables: dict[Node, Variable] = field(default_factory=dict)
    seen: dict[Node, list[Node]] = field(default_factory=dict)
    shown: list[Sight] = field(default_factory=list)
    components: list[Component] = field(default_factory=list)
    deals: list[Deal] = field(default_factory=list)
    hints: list[Node] = field(default_factory=list)
    hazards: list[Hazards] = field(default_factory=list)
    rules: list[DraftRule] = field(default_factory=list)
    partnerships: Sides = ()
    endings: list[DraftEnding] = field(default_factory=list)
    properties: list[Property] = field(default_factory=list)
    rankings: dict[str, list[Node]] = field(default_factory=dict)
    shuffles: list[DraftShuffle] = field(default_factory=list)
    swaps: int = 0  # the shuffles' moves
    moves: int = 0  # all others that can ever be legal
    tried: int = 0  # and with those that cannot
    # For a variable that a move may write: stand-ins in that move, for values that it leaves.
    afterwards: dict[Node, dict[Node, Node]] = field(default_factory=dict)
    under_way: dict[tuple[str, ...], Node] = field(default_factory=dict)  # by the rules that do it
    at_rest: dict[Node, Node] = field(default_factory=dict)  # values while none is under way
    countdowns: list[Node] = field(default_factory=list)  # the last measures of every ranking
    restrictions: list[Restriction] = field(default_factory=list)
    sentences: list[RestrictionInfo] = field(default_factory=list)  # each must, never and may
    recorders: list[Callable[[Made], Mapping[Node, Node]]] = field(default_factory=list)
    finishers: list[Callable[[], None]] = field(default_factory=list)  # for when all is declared
    direction: Node | None = None  # the variable that says whether play is reversed
    policies: dict[str, Callable[[Player], None]] = field(default_factory=dict)
    parameters: list[Parameter] = field(default_factory=list)
    ambiguities: list[Ambiguity] = field(default_factory=list)
    assumptions: list[Assumption] = field(default_factory=list)
    intentions: list[Intention] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    phrases: dict[PhraseKey, str] = field(default_factory=dict)
    keys: dict[str, Keys] = field(default_factory=dict)
    chores: dict[str, Chore] = field(default_factory=dict)
    side_numbers: range | None = None  # one object, to tell it from any other range
    notes: list[str] = field(default_factory=list)
    names: set[tuple[str, str]] = field(default_factory=set)

    @property
    def mover(self) -> Node:
        return next(iter(self.variables))  # `Rules` declares it before the spec can declare any

    @property
    def sides(self) -> Sides:
        seats = tuple(range(self.players))
        return (seats,) if self.spec.team else self.partnerships or tuple((s,) for s in seats)

    def claim(self, kind: str, name: str) -> None:
        if not (isinstance(name, str) and name.strip() and name.isprintable()) or "=" in name:
            raise mistake(f"{name!r} cannot name this {kind}.", "Use a short text without `=`.")
        if (kind, name) in self.names:
            raise mistake(f"The {kind} {name!r} is declared twice.", "Give each its own name.")
        self.names.add((kind, name))

    def cell(self, place: Place, of: Finite, start: object = None, hidden: bool = False) -> Cell:
        name = str(place)
        self._require_room()
        if ("variable", name) in self.names:
            self.claim("variable", name)
        self.names.add(("variable", name))
        variable, cell = new_variable(place, of, start)
        self.variables[variable.node] = variable
        self.seen[variable.node] = [FALSE if hidden else TRUE] * self.players
        return cell

    def internal(self, place: Place, of: Finite, start: object = None) -> Cell:
        """A component's own cell, which everyone sees."""
        self.claim("component", str(place).replace("=", " "))
        self.components.append(Component(str(place), "internal", (("", (str(place),)),)))
        return self.cell(place, of, start)

    def record(self, place: Place, domain: Domain, start: int) -> Node:
        """A variable that follows from what has been played, and so is in no view."""
        self._require_room()
        node = nodes.own(str(place), domain.low, domain.high)
        self.variables[node] = Variable(node, domain, const(start), place)
        return node

    def _require_room(self) -> None:
        if len(self.variables) >= MOST_VARIABLES:
            raise mistake(
                f"A game has at most {MOST_VARIABLES:,} variables.", "Use a smaller game."
            )

    def players_rule(self, rule: object, word: str) -> DraftRule:
        """The rule that a `word` such as `prefer` or `must` is about."""
        if isinstance(rule, Rule):
            raise mistake(
                f"`{word.rpartition('.')[2]}` takes the rule itself, not a call of it.",
                f"Narrow it with a function of its parameters: {word}(rule, lambda n: n == x).",
            )
        declared = {r.name: r for r in self.rules if not r.chance}
        name = getattr(rule, "__name__", rule)
        if not isinstance(name, str) or name not in declared:
            raise mistake(unknown("player's rule", name, declared))
        return declared[name]

    def cite(self, cites: Cites, kind: Any, name: str) -> tuple[str, ...]:
        phrases = (cites,) if isinstance(cites, str) else tuple(cites)
        rulebook = self.spec.rulebook
        for phrase in phrases if rulebook else ():
            spans = rulebook.find(phrase) if rulebook else []
            if len(spans) > 1:
                raise mistake(
                    f'The rulebook says "{phrase}" {len(spans)} times.', "Cite a longer phrase."
                )
            if not spans:
                raise mistake(f'The rulebook does not say "{phrase}".', self._nearest(phrase))
            self.citations.append(Citation(phrase, spans[0], kind, name))
        return phrases

    def _nearest(self, phrase: str) -> str:
        from difflib import SequenceMatcher

        def shared(sentence: str) -> int:
            return SequenceMatcher(None, sentence.lower(), phrase.lower()).find_longest_match().size

        book = self.spec.rulebook
        sentences = [book.quote(span)[:200] for span in book.sentences()] if book else []
        return f"The nearest sentence is: {max(sentences, key=shared, default='(none)')}"


def new_variable(place: Place, of: Finite, start: object) -> tuple[Variable, Cell]:
    name = str(place)
    type, low, high = declare(of)
    node = nodes.var(name, low, high)
    first = const(0 if type.kind == "int" and low <= 0 <= high else low)
    if isinstance(start, Expr):
        raise mistake(
            f"`{name}` must start with a plain value.", "Use game.deal for a random start."
        )
    if start is not None:
        value, misfit = convert(start, type)
        first = value._node
        if misfit is not FALSE or not low <= first.low <= high:
            raise mistake(f"`{name}` cannot hold {start!r}.", "Change `start`, or widen `of`.")
    return Variable(node, type.domain(low, high), first, place), plain_cell(node, type, place)
