"""What a spec says for people: nothing here affects play."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from .nodes import Node

if TYPE_CHECKING:
    from .source import Source
    from .spec import Spec
    from .system import Domain, Move

UNRULED = "unruled"

PhraseKey = tuple[Literal["place", "rule", "policy"], str] | Node
"""What has a phrase for people: something named, or a condition."""

QuestionKind = Literal[
    "rules-clash", "endings-clash", "steps-clash", "leak", "forced-result", "stalling",
    "dead-ending", "dead-effect", "same-moves", "unfair-seats", "many-ties",
]  # fmt: skip
QUESTION_KINDS: tuple[QuestionKind, ...] = get_args(QuestionKind)
"""The gravest first."""


@dataclass(frozen=True)
class Ambiguity:
    """A phrase of the rulebook that can be read in several ways, or a gap in the rules."""

    name: str
    readings: Mapping[str, str]
    """Each reading's name and meaning, the default first."""
    chosen: str
    """The reading in force."""
    cites: tuple[str, ...]
    why: str
    """The reason for the default."""

    @property
    def default(self) -> str:
        """The reading used unless another is asked for."""
        return next(iter(self.readings))

    @property
    def is_gap(self) -> bool:
        """Whether one reading, `unruled`, is that no rule covers the case."""
        return UNRULED in self.readings


class Choice(NamedTuple):
    """One reading of one ambiguity."""

    ambiguity: str
    reading: str

    def __str__(self) -> str:
        return f"{self.ambiguity}={self.reading}"


@dataclass(frozen=True)
class Parameter:
    name: str
    value: object  # as JSON; a table is a list of rows
    default: object
    meaning: str
    is_table: bool = False
    switches: tuple[object, ...] = ()  # its other values, if it is one of a few


@dataclass(frozen=True)
class Assumption:
    text: str
    cites: tuple[str, ...]


@dataclass(frozen=True)
class Citation:
    phrase: str
    span: tuple[int, int]  # in the rulebook's text
    kind: Literal["rule", "ambiguity", "assumption", "ending", "property", "set-up", "restriction"]
    name: str  # of whatever cites it


@dataclass(frozen=True)
class RuleInfo:
    name: str
    cites: tuple[str, ...]
    meaning: str  # the function's docstring
    chance: bool
    moves: tuple[Move, ...]  # even those that can never be legal, which `System.moves` omits
    effects: Source | None  # the call of `then`
    kind: str = ""
    optional: bool = False  # it is no defect if it never applies
    weighted: bool = False  # the spec gives its outcomes weights
    parameters: tuple[str, ...] = ()


@dataclass(frozen=True)
class RestrictionInfo:
    kind: Literal["must", "never", "may"]
    rules: tuple[str, ...]
    cites: tuple[str, ...]
    source: Source

    @property
    def name(self) -> str:
        return f"{self.kind} {' or '.join(self.rules)}"


class Clash(NamedTuple):
    """Where a `must` demands what another sentence forbids, and so no move obeys both."""

    demand: RestrictionInfo
    other: RestrictionInfo
    condition: Node


class EndingInfo(NamedTuple):
    name: str
    cites: tuple[str, ...]
    test: Node  # its `when`, as written
    holds: Node  # whether it would apply if it were declared first


class Intention(NamedTuple):
    """The author's answer to the questions of one kind that are about all these names."""

    kind: QuestionKind
    about: tuple[str, ...]
    why: str


@dataclass(frozen=True)
class Component:
    """A declared piece of state, laid out in labelled rows of variable names."""

    name: str
    kind: Literal["variable", "phases", "array", "grid", "pile", "hand", "internal"]
    rows: tuple[tuple[str, tuple[str, ...]], ...]
    columns: tuple[str, ...] = ()
    hexagonal: bool = False


@dataclass(frozen=True)
class Keys:
    """What the keys of an array, or of several piles or hands, stand for."""

    meaning: Literal["seat", "side", "place", "die"] | None = None
    parts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of those that are tuples


class Chore(NamedTuple):
    """What a component's own rule does."""

    kind: Literal["shuffle", "draw", "refill", "run out", "throw"]
    of: str  # a place's name, or none for a shuffle of unrelated places


class Correction(NamedTuple):
    """Where the first version of the semantics played wrongly. Files stored under it say so."""

    flaw: str
    condition: Node
    move: str | None = None  # if it went wrong only with this move from there


@dataclass(frozen=True)
class About:
    spec: Spec
    parameters: tuple[Parameter, ...]
    ambiguities: tuple[Ambiguity, ...]
    assumptions: tuple[Assumption, ...]
    citations: tuple[Citation, ...]
    rules: tuple[RuleInfo, ...]
    components: tuple[Component, ...]
    policies: tuple[str, ...]
    notes: tuple[str, ...]
    corrections: tuple[Correction, ...] = ()
    restrictions: tuple[RestrictionInfo, ...] = ()
    clashes: tuple[Clash, ...] = ()
    endings: tuple[EndingInfo, ...] = ()
    intentions: tuple[Intention, ...] = ()
    phrases: Mapping[PhraseKey, str] = field(default_factory=dict)
    keys: Mapping[str, Keys] = field(default_factory=dict)  # by component
    chores: Mapping[str, Chore] = field(default_factory=dict)  # by rule
    # For each shuffle's rule: what lies in each of its places while it is under way.
    shuffled: Mapping[str, Sequence[tuple[Node, Domain]]] = field(default_factory=dict)

    def cites_of(self, *rules: str) -> tuple[str, ...]:
        return tuple(phrase for rule in self.rules if rule.name in rules for phrase in rule.cites)

    def reason_for(self, kind: QuestionKind, about: Sequence[str]) -> str:
        """Why the spec says that such a question is settled, or nothing if it is open."""
        fitting = (i for i in self.intentions if i.kind == kind and set(i.about) <= set(about))
        return next((intention.why for intention in fitting), "")

    def cited_by(self, kind: str, *names: str) -> list[Citation]:
        return [c for c in self.citations if c.kind == kind and c.name in names]

    def sentences(self, kind: str, *names: str) -> tuple[str, ...]:
        """The whole sentences that these declarations cite."""
        book, spans = self.spec.rulebook, [c.span for c in self.cited_by(kind, *names)]
        return tuple(map(book.quote, book.sentences_at(spans))) if book else ()

    def quoting(self, phrases: Sequence[str]) -> tuple[str, ...]:
        """The whole sentences in which the phrases stand, or just those if there is no rulebook."""
        book = self.spec.rulebook
        spans = [c.span for c in self.citations if c.phrase in phrases]
        return (book and tuple(map(book.quote, book.sentences_at(spans)))) or tuple(phrases)

    def quoting_in_turn(self, phrases: Iterable[str]) -> tuple[str, ...]:
        """The same in the order of the phrases, where `quoting` has that of the rulebook."""
        return tuple(dict.fromkeys(found for p in phrases for found in self.quoting([p])))

    @property
    def rival_readings(self) -> dict[str, str]:
        """The readings in force that are not the defaults."""
        return {a.name: a.chosen for a in self.ambiguities if a.chosen != a.default}
