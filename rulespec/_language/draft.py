"""What a spec has declared so far, while its function runs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from rulespec._core import nodes
from rulespec._core.about import Ambiguity, Assumption, Citation, Component, Parameter
from rulespec._core.nodes import FALSE, TRUE, Node, const
from rulespec._core.sides import Sides
from rulespec._core.source import Source
from rulespec._core.spec import Spec
from rulespec._core.system import Deal, Place, Property, Sight, Variable
from .effects import Cell, Rule, convert, plain_cell
from .expr import Expr, Hazards
from .mistakes import mistake
from .types import Finite, declare

if TYPE_CHECKING:
    from .policy import Player

Cites = str | Sequence[str]

MOST_VARIABLES = 5000

NO_SEAT = "there is no such seat"
TURN_ENDS = nodes.own("the end of the turn", 0, 1)
"""Effects write this like a variable; lowering turns it into `Move.ends_turn`."""


@dataclass(frozen=True)
class DraftRule:
    name: str
    cites: tuple[str, ...]
    meaning: str
    chance: bool
    source: Source
    moves: Mapping[str, tuple[tuple[Any, ...], Rule]]  # by name: the arguments and their rule


@dataclass(frozen=True)
class DraftEnding:
    name: str
    test: Expr
    winners: tuple[Node, ...]
    scores: tuple[Node, ...]
    hazards: Hazards  # of the result
    at_once: bool
    draw: bool


@dataclass(frozen=True)
class DraftShuffle:
    rule: str
    left: Node  # the place to settle next, or 0 if the shuffle is not under way
    places: frozenset[Node]  # all that it may shuffle
    keys: Mapping[Node, Node]  # each variable that chooses the places, and where its value is kept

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
    afterwards: dict[Node, Node] = field(default_factory=dict)  # stand-ins for values after a move
    policies: dict[str, Callable[[Player], None]] = field(default_factory=dict)
    parameters: list[Parameter] = field(default_factory=list)
    ambiguities: list[Ambiguity] = field(default_factory=list)
    assumptions: list[Assumption] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    names: set[tuple[str, str]] = field(default_factory=set)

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
        if len(self.variables) >= MOST_VARIABLES:
            raise mistake(
                f"A game has at most {MOST_VARIABLES:,} variables.", "Use a smaller game."
            )
        if ("variable", name) in self.names:
            self.claim("variable", name)
        self.names.add(("variable", name))
        variable, cell = new_variable(place, of, start)
        self.variables[variable.node] = variable
        self.seen[variable.node] = [FALSE if hidden else TRUE] * self.players
        return cell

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
