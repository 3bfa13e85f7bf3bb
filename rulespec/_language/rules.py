"""The part of `Game` that says what may happen: turns, rules, endings, properties, policies."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from math import prod
from typing import Any, Literal, TypeVar

from rulespec._core import nodes
from rulespec._core.about import Component
from rulespec._core.nodes import FALSE, TRUE
from rulespec._core.system import Place, Property
from .draft import NO_SEAT, SETTLED, TURN_ENDS, Cites, Draft, DraftEnding, DraftRule, RuleKind
from .effects import Cell, Effect, Rule, When, Write, together
from .expr import Expr, Hazards, condition, every, flatten, hazard, lift, merge, number
from .mistakes import here, mistake
from .partnerships import Partnerships, checked_sides, scores_by_seat, winners_by_seat
from .policy import BEST, UNIFORM, Player
from .settings import Settings
from .turns import TurnOrder
from .types import BOOL, Finite, is_number, label, values_of

RuleFunction = TypeVar("RuleFunction", bound=Callable[..., Rule])
Claim = Expr | bool | Mapping[Any, Expr | bool]

MOST_MOVES = 20_000
MOST_TRIED = 200_000  # with the moves that can never be legal
BUILT_IN_PROPERTIES = ("in-range", "never-stuck", "can-finish", "rules-used", "no-peeking")


class Rules(Settings):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._order: TurnOrder | None = None
        self._mover = draft.cell(Place("mover"), self.seats)
        draft.components.append(Component("mover", "internal", (("", ("mover",)),)))
        draft.names.update(("property", name) for name in BUILT_IN_PROPERTIES)
        draft.names.update(("policy", name) for name in (UNIFORM, BEST))

    @property
    def mover(self) -> Cell:
        """The seat to move. Setting it hands over the move without ending the turn."""
        return self._mover

    @property
    def next_seat(self) -> Expr:
        """The seat after the mover's, in the :meth:`turn_order` if there is one."""
        return self._seating().after(self.mover)

    def turn_order(
        self,
        *,
        to_the: Literal["left", "right"] = "left",
        reversible: bool = False,
        out: Iterable[Expr | bool] = (),
        cites: Cites = (),
    ) -> TurnOrder:
        """Say how the turn passes. :attr:`end_turn` and :attr:`next_seat` then follow it.

        To the left is to the next higher seat. `out` has a condition for each seat, under which it
        is passed over.
        """
        if self._order is not None:
            raise mistake(
                "The turn order is already in use.",
                "Declare it once, before secret choices and anything that passes the turn.",
            )
        self._draft.cite(cites, "set-up", "turn order")
        self._order = TurnOrder(self, to_the, reversible, list(map(condition, out)))
        return self._order

    def _seating(self) -> TurnOrder:
        self._order = self._order or TurnOrder(self, "left", False, [])
        return self._order

    @property
    def end_turn(self) -> Effect:
        """The turn ends, and the next seat moves."""
        return self.turn_to(self.next_seat)

    @property
    def go_again(self) -> Effect:
        """The turn ends, and the same seat has another."""
        return Effect([Write(TURN_ENDS, TRUE, TRUE, here())])

    def turn_to(self, seat: Expr | int) -> Effect:
        """The turn ends, and this seat moves."""
        return together(self.mover.set(seat), self.go_again)

    def rule(
        self, *, cites: Cites = (), over: Mapping[str, Finite] | None = None
    ) -> Callable[[RuleFunction], RuleFunction]:
        """Declare what the mover may do. The function returns `when(...).then(...)`.

        It runs once for each value of its parameters, and each run is one move. A parameter
        ranges over its entry in `over`, or else over its annotation: an Enum, a Literal or bool.
        """
        return lambda function: self._declare(function, function.__name__, cites, over, "player")

    def chance(
        self, *, cites: Cites = (), over: Mapping[str, Finite] | None = None
    ) -> Callable[[RuleFunction], RuleFunction]:
        """Declare outcomes of chance, like :meth:`rule`. While any applies, no player moves."""
        return lambda function: self._declare(function, function.__name__, cites, over, "chance")

    def partnerships(self, *sides: Iterable[int], cites: Cites = ()) -> Partnerships:
        """Declare the sides, each a list of the seats that win or lose together."""
        self._draft.cite(cites, "set-up", "partnerships")
        draft = self._draft
        if draft.spec.team:
            raise mistake("A team has no partnerships.", "Take team=True out of @spec(...).")
        if draft.partnerships:
            raise mistake("The partnerships are declared twice.", "List all sides in one call.")
        if draft.endings:
            raise mistake(
                "The partnerships come too late: they change what an ending means.",
                "Declare them before the first game.ending(...).",
            )
        draft.partnerships = checked_sides(sides, self.seats)
        made = Partnerships(draft.partnerships)
        draft.side_numbers = made.numbers
        return made

    def step(
        self, *, cites: Cites = (), over: Mapping[str, Finite] | None = None
    ) -> Callable[[RuleFunction], RuleFunction]:
        """Declare what happens by itself, like :meth:`rule`. It repeats while it applies.

        Of several steps that apply, the first declared goes first. Endings, chance and the players
        all wait until none does.
        """
        return lambda function: self._declare(function, function.__name__, cites, over, "step")

    def ending(
        self,
        name: str,
        *,
        when: Expr | bool,
        winners: Expr | int | bool | Iterable[Expr | bool] = False,
        scores: Iterable[Expr | int] = (),
        draw: bool = False,
        at_once: bool = False,
        cites: Cites = (),
    ) -> None:
        """Declare a way for the game to be over. Of several that apply, the first counts.

        `winners` is a seat, one condition for each seat, or one condition for all of them.
        With partnerships a seat wins for its side, and a list may have an entry for each side.
        A team or a lone player that does not win has lost, unless the ending is a `draw`.
        An ending waits for shuffles, draws, throws of a pool and steps, unless it is `at_once`.
        """
        draft = self._draft
        draft.claim("game ending", name)
        phrases = draft.cite(cites, "ending", name)
        if not isinstance(draw, bool):
            raise mistake("`draw` is True or False.", "Give the draw an ending of its own.")
        if draw and winners is not False:
            raise mistake("A draw has no winners.", "Give the draw an ending of its own.")
        hazards = []
        if isinstance(winners, Iterable):
            won = [
                condition(w, "List one condition for each seat, or give one seat.") for w in winners
            ]
        else:
            shared = lift(winners)._type is BOOL
            if is_number(winners) and winners not in self.seats:
                raise mistake(f"There is no seat {winners}.", "Seats count from 0.")
            won = [lift(winners) if shared else lift(winners) == seat for seat in self.seats]
            hazards = [] if shared else [self._no_seat(winners)]
        points = [number(score) for score in scores]
        if sides := draft.partnerships:
            won, points = winners_by_seat(won, sides), scores_by_seat(points, sides)
        if len(won) != self.players or len(points) not in (0, self.players):
            each = "each seat, or for each side" if sides else "each seat"
            raise mistake(
                f"`winners` and `scores` need one entry for {each}.",
                f"Loop over game.seats{' or sides.numbers' * bool(sides)}.",
            )
        hazards += [part._hazards for part in (*won, *points)]
        result = tuple(w._node for w in won), tuple(p._node for p in points), merge(*hazards)
        draw = draw and len(draft.sides) == 1  # rivals draw whenever nobody wins
        draft.endings.append(DraftEnding(name, condition(when), *result, at_once, draw, phrases))

    def always(self, name: str, claim: Claim, *, settled: bool = False, cites: Cites = ()) -> None:
        """Claim that a condition holds in every position. A dict names its clauses.

        With `settled`, only positions count in which nothing is under way and no step is due.
        """
        self._claim(name, "always", claim, settled, cites)

    def sometimes(
        self, name: str, claim: Claim, *, settled: bool = False, cites: Cites = ()
    ) -> None:
        """Claim that some play reaches a position where a condition holds. It is also a goal."""
        self._claim(name, "sometimes", claim, settled, cites)

    def ranking(self, name: str, *measures: Expr) -> None:
        """Claim that every game ends, because each move lowers these measures.

        They are compared like words in a dictionary: one falls and those before it stay the same.
        """
        self._draft.claim("property", name)
        self._draft.rankings[name] = [number(measure)._node for measure in flatten(measures)]

    def policy(self, name: str) -> Callable[[Callable[[Player], None]], None]:
        """Declare a way to play, for `--policy`. The function runs once for each seat."""
        if callable(name):
            raise mistake("A policy needs a name.", 'Write @game.policy("its-name").')
        self._draft.claim("policy", name)
        return lambda function: self._draft.policies.__setitem__(name, function)

    def _claim(self, name: str, kind: Any, claim: Claim, settled: bool, cites: Cites) -> None:
        self._draft.claim("property", name)
        self._draft.cite(cites, "property", name)
        clauses = []
        for title, clause in (claim if isinstance(claim, Mapping) else {name: claim}).items():
            test, rests = every(clause), Expr(SETTLED, BOOL)
            if settled:
                test = rests & test if kind == "sometimes" else rests.implies(test)
            for (problem, source), broken in test._hazards.items():
                clauses.append((f"{title} has a value ({source}: {problem})", nodes.not_(broken)))
            clauses.append((str(label(title)), test._node))
        self._draft.properties.append(Property(name, kind, tuple(clauses)))

    def _no_seat(self, seat: Expr | int) -> Hazards:
        """None is nobody, but any other value must be a seat."""
        value = lift(seat)
        if value._type.kind == "enum":
            return hazard(value.map(lambda v: v not in self.seats, none=False)._node, NO_SEAT)
        return hazard(nodes.outside(value._node, 0, self.players - 1), NO_SEAT)

    def _declare(
        self,
        function: RuleFunction,
        name: str,
        cites: Cites,
        over: Mapping[str, Finite] | None,
        kind: RuleKind,
    ) -> RuleFunction:
        domains = _domains(function, over or {})
        self._draft.tried += prod(map(len, domains))
        if self._draft.tried > MOST_TRIED:
            problem = f"A game has at most {MOST_TRIED:,} moves, with those that are never legal."
            raise mistake(problem, "Split the choice into steps.")
        self._declare_moves(function, name, cites, product(*domains), kind=kind)
        return function

    def _declare_moves(
        self,
        function: Callable[..., Rule],
        name: str,
        cites: Cites,
        choices: Iterable[tuple[Any, ...]],
        *,
        kind: RuleKind,
        optional: bool = False,
    ) -> None:
        draft = self._draft
        draft.claim("rule", name)
        phrases = draft.cite(cites, "rule", name)
        moves = {}
        for arguments in choices:
            rule = function(*arguments)
            if not isinstance(rule, Rule):
                raise _no_rule(name, rule)
            listed = ", ".join(str(label(argument)) for argument in arguments)
            if (move := f"{name}({listed})" if arguments else name) in moves:
                raise mistake(f"Two moves of `{name}` have one name.", "List each value once.")
            moves[move] = (arguments, rule)
            draft.moves += kind != "under way" and rule._head._guard._node is not FALSE
            if draft.moves > MOST_MOVES:
                raise mistake(
                    f"A game has at most {MOST_MOVES:,} moves.", "Split the choice into steps."
                )
        meaning = " ".join((function.__doc__ or "").split())
        parameters = tuple(inspect.signature(function).parameters)
        draft.rules.append(
            DraftRule(name, phrases, meaning, kind, here(), moves, parameters, optional)
        )


def _no_rule(name: str, found: object) -> Exception:
    what, mend = "something else", "With no condition, write `return when().then(...)`."
    if found is None:
        what, mend = "nothing", "Add the `return`. To leave a move out, return when(False).then()."
    elif isinstance(found, When):
        what, mend = "a bare when(...)", "Add .then(...) to it."
    elif isinstance(found, Effect):
        what = "a bare effect"
    return mistake(f"The rule `{name}` must return when(...).then(...), but returns {what}.", mend)


def _domains(function: Callable[..., Rule], over: Mapping[str, Finite]) -> list[list[Any]]:
    parameters = inspect.signature(function).parameters
    for name in over:
        if name not in parameters:
            raise mistake(f"`{function.__name__}` has no parameter `{name}`.", "Correct `over`.")
    domains = []
    for name, parameter in parameters.items():
        finite = over.get(name, parameter.annotation)
        if name not in over and isinstance(finite, str):  # from __future__ import annotations
            try:
                finite = eval(finite, function.__globals__)
            except NameError:
                finite = parameter.empty
        if finite in (int, str, parameter.empty) or (name not in over and _is_record(finite)):
            raise mistake(
                f"It is not clear which values `{name}` of `{function.__name__}` can take.",
                f'Annotate it with an Enum, or list them: over={{"{name}": range(7)}}.',
            )
        domains.append(values_of(finite))
    return domains


def _is_record(annotation: object) -> bool:
    return type(annotation) is type and annotation is not bool
