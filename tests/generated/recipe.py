"""A spec as plain data.

A *term* is a plain value, or a tuple of a word and its operands. A *place* is the term
`("at", part)` or `("at", part, key)`, and `("all", part)` is every place of a part.
"""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

UNRULED = "unruled"
DRAW = "draw", None
TURN_WORDS = {"end_turn", "go_again", "turn_to", "skip"}


class Part(NamedTuple):
    kind: str  # cell, grid, track, pile, hand, secret, die or pool
    of: Any
    keys: Any = None  # a list, "seats", or None for a single one
    size: int = 0  # what a pile holds, or a hand's most
    start: Any = None
    hidden: bool = False


class Deal(NamedTuple):
    cards: list
    into: list
    each: int | str | None = None
    such_that: Any = True


class Rule(NamedTuple):
    kind: str  # rule, chance, step, or lands for the die
    over: list  # the values of the term `("k",)`
    conditions: list
    effects: list
    weights: list | None = None  # by `k`


class Restriction(NamedTuple):
    kind: str  # never, must or may
    rule: str
    where: Any  # a term of `("k",)`
    when: Any = True
    if_able: bool = False
    despite: str = ""


class Order(NamedTuple):
    to_the: str
    reversible: bool
    out: Any  # a term of `("seat",)`


class Ending(NamedTuple):
    when: Any
    winners: Any  # ("seat-is", term), ("each", a term of `("seat",)`), ("everyone", term), or DRAW
    score: Any = None  # a term of `("seat",)`
    at_once: bool = False


class Sight(NamedTuple):
    kind: str  # reveal or show
    what: Any
    to: Any = None
    when: Any = True


class Policy(NamedTuple):
    remember: list  # effects on the place `("at", "memory")`, in order
    prefer: list  # each a rule's name and a condition
    luck: Any = None  # the chance of the term `("lucky",)`
    options: list | None = None  # the conditions among which `("picked",)` picks


class Edit(NamedTuple):
    """Sets one entry of one of a recipe's dicts, or with None removes it."""

    section: str
    name: str
    entry: Any


@dataclass(frozen=True)
class Recipe:
    counts: list  # of players; the first is in force
    team: bool = False
    payoff: str = "win"
    partners: bool = False  # the first and last of three seats are a side
    order: Order | None = None
    refill: str | None = None  # how the deck takes the heap: "all", or "keep-top"
    window: int = 0  # the turns in which the term `("repeats",)` looks
    parts: dict = field(default_factory=dict)
    deals: dict = field(default_factory=dict)
    shuffles: dict = field(default_factory=dict)  # the place that each shuffles
    rules: dict = field(default_factory=dict)
    restrictions: dict = field(default_factory=dict)
    endings: dict = field(default_factory=dict)
    sights: dict = field(default_factory=dict)
    claims: dict = field(default_factory=dict)  # each a kind of property, and a term
    policies: dict = field(default_factory=dict)
    ambiguities: dict = field(default_factory=dict)  # each reading's edits; a gap lists UNRULED

    @property
    def players(self):
        return self.counts[0]

    @property
    def sides(self):
        seats = tuple(range(self.players))
        return [seats] if self.team else [(0, 2), (1,)] if self.partners else [(s,) for s in seats]

    def is_draw(self, ending):
        """Whether a team neither wins nor loses."""
        return self.team and self.endings[ending].winners == DRAW

    def edited(self, edits):
        recipe = self
        for section, name, entry in edits:
            entries = getattr(recipe, section) | {name: entry}
            kept = {name: entry for name, entry in entries.items() if entry is not None}
            recipe = replace(recipe, **{section: kept})
        return recipe

    def under(self, players, readings):
        """The recipe for one player count and these readings, with no choice left in it."""
        edits = [e for name, a in self.ambiguities.items() for e in a.get(readings.get(name), [])]
        return replace(self.edited(edits), counts=[players], ambiguities={})


def is_term(value):
    return type(value) is tuple


def rewritten(data, change):
    """The data, with `change` applied to every term in it, from the inside out."""
    if is_term(data):
        return change(tuple(rewritten(part, change) for part in data))
    if isinstance(data, Deal | Rule | Restriction | Ending | Sight | Policy):
        return data._make(rewritten(part, change) for part in data)
    return [rewritten(part, change) for part in data] if isinstance(data, list) else data


def bound(data, **plain):
    """The data, with plain values for such terms as `("k",)` and `("seat",)`."""
    return rewritten(data, lambda term: plain.get(term[0], term) if len(term) == 1 else term)


def words(data):
    """The first word of every term in the data."""
    found = set()
    rewritten(data, lambda term: found.add(term[0]) or term)
    return found
