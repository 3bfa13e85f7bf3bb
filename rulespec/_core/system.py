"""The transition system: immutable, picklable data that every engine reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from rulespec._base.errors import RulespecError, require
from rulespec._base.notebook import Shown
from .nodes import FALSE, TRUE, Node, add, and_, const, eq, ite, not_, or_, pick, walk
from .sides import Sides

if TYPE_CHECKING:
    from .about import About, Ambiguity, RestrictionInfo
    from .source import Source

Value = bool | int | str | None
"""What a variable holds, as people and JSON see it."""

Values = tuple[int, ...]
"""A state as engines see it: one code for each of `System.variables`."""

EMPTY = -1
"""The code of `None` in every enumeration."""


@dataclass(frozen=True)
class Domain:
    """The codes `low..high` and what they stand for."""

    kind: Literal["bool", "int", "enum"]
    low: int
    high: int
    labels: tuple[int | str, ...] = ()

    def decode(self, code: int) -> Value:
        if self.kind == "enum":
            return None if code == EMPTY else self.labels[code]
        return bool(code) if self.kind == "bool" else code

    def encode(self, value: object) -> int:
        """The code of a value, or of its name as typed."""
        name = spell(value)
        if self.kind == "int":
            digits = name.removeprefix("-")
            if digits.isdecimal() and len(digits) < 20 and self.low <= int(name) <= self.high:
                return int(name)
            raise RulespecError(f"{name[:80]!r} is not a number from {self.low} to {self.high}.")
        if value is None and self.low == EMPTY:
            return EMPTY
        codes = {spell(self.decode(code)): code for code in range(self.low, self.high + 1)}
        require("value", [name], codes)
        return codes[name]


def spell(value: object) -> str:
    """A value as it is written in move names and on the command line."""
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


class Place(NamedTuple):
    """A component of the state, and the keys that lead to a part of it."""

    component: str
    keys: tuple[str, ...] = ()

    @classmethod
    def called(cls, name: str) -> Place:
        """An author may write keys into a name, as in `height[1]`."""
        component, bracket, rest = str(name).partition("[")
        keyed = bracket and rest.endswith("]")
        return cls(component, tuple(rest[:-1].split("]["))) if keyed else cls(name)

    def at(self, key: object) -> Place:
        return Place(self.component, (*self.keys, str(key)))

    def within(self, other: Place) -> bool:
        return (self.component, self.keys[: len(other.keys)]) == other

    def __str__(self) -> str:
        return self.component + "".join(f"[{key}]" for key in self.keys)


_NOWHERE = Place("")  # of what an engine adds to the state


@dataclass(frozen=True)
class Variable:
    node: Node
    domain: Domain
    start: Node  # a constant, or an expression of the deals' slots
    place: Place = _NOWHERE

    @property
    def name(self) -> str:
        return self.node.name


@dataclass(frozen=True)
class Deal:
    """Shuffle `cards` and give one to each slot, in order, until `condition` holds.

    The slots are variables of the set-up only. Cards left over stay out of play.
    """

    name: str
    cards: tuple[int, ...]
    slots: tuple[Node, ...]
    domain: Domain
    condition: Node


@dataclass(frozen=True)
class Fault:
    """A condition under which the spec leaves a range, uses a bad index or the like."""

    condition: Node
    problem: str
    source: Source

    def __str__(self) -> str:
        return f"{self.source}: {self.problem}"


@dataclass(frozen=True)
class Branch:
    """A conditional effect of a move, which happens under `condition`."""

    condition: Node
    source: Source  # of its `when`
    otherwise: bool


@dataclass(frozen=True)
class Condition:
    """One argument of a rule's `when`, or a `must` or `never`: why a move may be illegal."""

    node: Node
    source: Source | None = None
    position: int = 0
    restriction: RestrictionInfo | None = None

    @property
    def failure(self) -> str:
        if not (sentence := self.restriction):
            return f"`{self.text}` does not hold"
        reason = "another move must be made" if sentence.kind == "must" else "it is forbidden here"
        return reason if sentence.cites else f"{reason} ({sentence.source})"

    @cached_property
    def text(self) -> str:
        if self.restriction:
            return self.restriction.name
        written = self.source.arguments() if self.source else []
        if any(argument.startswith("*") for argument in written):
            return ", ".join(written)
        if self.position < len(written):
            return written[self.position]
        return repr(self.node)


@dataclass(frozen=True, eq=False)
class Move:
    """A rule with its parameters filled in. All its expressions read the old state.

    `guard` is complete: it is false once the game is over, in a state with a fault, for a chance
    move of weight 0, and for a player's move while chance is to move. A legal move is played with
    probability `weight` over the legal moves' total; a player's move has weight 1, so a system is
    also the Markov chain of uniform play. A legal move with one of its `faults` has no successor.
    """

    name: str
    rule: str
    guard: Node
    updates: tuple[tuple[Node, Node], ...]  # a variable and its new value
    chance: bool
    weight: Node
    ends_turn: Node
    faults: tuple[Fault, ...] = ()
    conditions: tuple[Condition, ...] = ()
    settles: bool = False  # it never starts a turn
    arguments: tuple[int | str, ...] = ()  # the rule's, as its name spells them
    branches: tuple[Branch, ...] = ()

    @cached_property
    def faulty(self) -> Node:
        return or_(*(fault.condition for fault in self.faults))

    @property
    def own_guard(self) -> Node:
        """Its `conditions`, without all that lowering adds to the guard."""
        return and_(*(condition.node for condition in self.conditions))

    @property
    def expressions(self) -> tuple[Node, ...]:
        """The guard and the new values."""
        return self.guard, *(new for _, new in self.updates)

    @cached_property
    def succeeds(self) -> Node:
        """The move is legal and leads to a state."""
        return and_(self.guard, not_(self.faulty))


def only_one(moves: Iterable[Move]) -> Node:
    """Exactly one of the moves is legal."""
    guards = Counter(move.guard for move in moves)
    shared = or_(*(guard for guard, count in guards.items() if count > 1))
    return and_(
        eq(add(*(guard for guard, count in guards.items() if count == 1)), TRUE), not_(shared)
    )


@dataclass(frozen=True)
class Sight:
    """Something that may be in a player's view: a variable, or a value that the spec shows."""

    place: Place
    value: Node
    domain: Domain
    seen: tuple[Node, ...]  # by seat

    @cached_property
    def name(self) -> str:
        return str(self.place)


@dataclass(frozen=True)
class Ending:
    """One way for the game to be over. The endings' conditions exclude each other."""

    name: str
    condition: Node
    winners: tuple[Node, ...]  # by seat
    scores: tuple[Node, ...]  # by seat, or empty
    draw: bool = False  # a team's: otherwise it has lost if it has not won

    def won_by(self, sides: Sides) -> list[Node]:
        """For each side, the condition that it wins and no other does."""
        won = [or_(*(self.winners[seat] for seat in side)) for side in sides]
        return [and_(own, not_(or_(*won[:n], *won[n + 1 :]))) for n, own in enumerate(won)]


@dataclass(frozen=True)
class Property:
    """A claim about states: all its clauses hold `always`, or `sometimes` together.

    A `ranking` is an `always` whose clauses say that each rule lowers a measure.
    """

    name: str
    kind: Literal["always", "sometimes", "ranking"]
    clauses: tuple[tuple[str, Node], ...]

    @cached_property
    def holds(self) -> Node:
        return and_(*(node for _, node in self.clauses))


@dataclass(frozen=True, eq=False, repr=False)
class System(Shown):
    """A game with its player count, parameters and readings fixed. :func:`load` makes one.

    The attributes listed here are supported. The others are the engines' and may change.
    """

    players: int
    """How many play."""
    sides: Sides
    """The seats that win together: each by itself, all as a team, or partnerships."""

    variables: tuple[Variable, ...]
    deals: tuple[Deal, ...]
    moves: tuple[Move, ...]
    mover: Node
    endings: tuple[Ending, ...]
    sights: tuple[Sight, ...]
    faults: tuple[Fault, ...]  # of the state itself: in guards, weights, endings and views
    properties: tuple[Property, ...]
    about: About
    hints: tuple[Node, ...] = ()  # likely invariants; a prover may use those that it can prove
    noise: tuple[Node, ...] = ()  # policies' dice, rolled evenly before each move
    settling: Node = FALSE  # the next move belongs to the same turn as the last, ended or not

    @property
    def name(self) -> str:
        """The game's name, as the command line spells it."""
        return self.about.spec.name

    @property
    def title(self) -> str:
        """The game's name, as its box spells it."""
        return self.about.spec.title

    @property
    def readings(self) -> Mapping[str, str]:
        """The reading in force for each ambiguity."""
        return {ambiguity.name: ambiguity.chosen for ambiguity in self.about.ambiguities}

    @property
    def ambiguities(self) -> tuple[Ambiguity, ...]:
        """The game's ambiguities and gaps."""
        return self.about.ambiguities

    @property
    def parameters(self) -> Mapping[str, object]:
        """The value in force for each parameter, in the form that a trace stores."""
        return {parameter.name: parameter.value for parameter in self.about.parameters}

    @property
    def notes(self) -> tuple[str, ...]:
        """Caveats that belong beside any figure, such as the use of stand-in cards."""
        return self.about.notes

    @property
    def team(self) -> bool:
        """Whether all players win or lose together, as a lone player does too."""
        return len(self.sides) == 1

    def is_draw(self, ending: str) -> bool:
        """Whether this ending is a tie, and not a loss, when no one side wins it."""
        return not self.team or any(e.draw for e in self.endings if e.name == ending)

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(variable.node for variable in self.variables)

    @cached_property
    def slots(self) -> tuple[Node, ...]:
        return tuple(slot for deal in self.deals for slot in deal.slots)

    @cached_property
    def named(self) -> Mapping[str, Move]:
        """Each move by its name, even those that can never be legal."""
        declared = (move for rule in self.about.rules for move in rule.moves)
        return {move.name: move for move in (*declared, *self.moves)}

    @cached_property
    def goals(self) -> Mapping[str, Node]:
        """The `sometimes` properties."""
        return {claim.name: claim.holds for claim in self.properties if claim.kind == "sometimes"}

    @cached_property
    def size(self) -> int:
        """About how many operations it takes to work out every move."""
        roots = (node for move in self.moves for node in move.expressions)
        return len(walk(roots)) + sum(len(move.updates) for move in self.moves)

    @property
    def turn_counting(self) -> list[Node]:
        """All that it takes to count turns."""
        return [self.settling, *(move.ends_turn for move in self.moves)]

    @property
    def hides_nothing(self) -> bool:
        return all(seen is TRUE for sight in self.sights for seen in sight.seen)

    @cached_property
    def movers_view(self) -> list[Node]:
        """The mover, and a number for each thing to see: below its range if they do not see it."""
        sights = ((pick(self.mover, *sight.seen), sight.value) for sight in self.sights)
        return [self.mover, *(ite(seen, value, const(value.low - 1)) for seen, value in sights)]

    @cached_property
    def over(self) -> Node:
        return or_(*(ending.condition for ending in self.endings))

    @cached_property
    def scores(self) -> tuple[Node, ...]:
        """By seat, and 0 unless an ending with scores holds. Empty if no ending has any."""
        scored = [ending for ending in self.endings if ending.scores]
        scores = (FALSE,) * self.players if scored else ()
        for ending in scored:
            scores = tuple(map(partial(ite, ending.condition), ending.scores, scores))
        return scores

    @cached_property
    def faulty(self) -> Node:
        return or_(*(fault.condition for fault in self.faults))

    @cached_property
    def any_fault(self) -> Node:
        """The state has a fault, or a legal move has."""
        risky = [move for move in self.moves if move.faulty is not FALSE]
        return or_(self.faulty, *(and_(move.guard, move.faulty) for move in risky))

    @cached_property
    def chance_to_move(self) -> Node:
        return or_(*(move.guard for move in self.moves if move.chance))

    @cached_property
    def deciding(self) -> Node:
        """A player is to move."""
        return not_(or_(self.over, self.chance_to_move, self.faulty))

    def sole_win(self, side: int) -> Node:
        return or_(*(and_(e.condition, e.won_by(self.sides)[side]) for e in self.endings))

    @cached_property
    def stuck(self) -> Node:
        """The game is not over, yet no rule applies."""
        return not_(or_(self.over, self.faulty, *(move.guard for move in self.moves)))

    def __repr__(self) -> str:
        return f"<{self.name} for {self.players}>"
