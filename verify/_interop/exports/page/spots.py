"""Where to click for a move: the places that its arguments are about, guessed from the rules."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from rulespec import RulespecError, System
from rulespec._core.about import Keys, RuleInfo
from rulespec._core.nodes import support
from rulespec._core.system import Move, Place, spell

Spot = list[tuple[str, int | None, str | None]]
"""Places of which any will do. Each may be only for one seat, or only while it holds a value."""

_Touched = dict[Move, set[Place]]

_MOST_MOVES = 2000  # of a rule; more are not worth the size of the page
_YES_OR_NO = {"0", "1", "false", "true"}
_POSITIONS = ("position", "place", "index", "slot")


class Spots:
    def __init__(self, game: System) -> None:
        self._game = game
        self._variables = {variable.node: variable for variable in game.variables}
        self._domains = {variable.place: variable.domain for variable in game.variables}
        self._support = cache(lambda node: {self._variables[v].place for v in support([node])})

    def of(self, rule: RuleInfo, moves: Sequence[Move]) -> tuple[list[list[Spot]], bool]:
        """For each move its spots, and whether they are a set, such as the dice to throw again."""
        if rule.chance or len(moves) > _MOST_MOVES:
            return [[] for _ in moves], False
        read = {m: set().union(*(self._support(c.node) for c in m.conditions)) for m in moves}
        written = {m: {self._variables[old].place for old, _ in m.updates} for m in moves}
        if len(rule.parameters) == 1 and (sets := self._sets(written)):
            return sets, True
        columns = [
            self._of_parameter(rule, number, read, written)
            for number in range(len(rule.parameters))
        ]
        spots = [[c[str(a)] for c, a in zip(columns, m.arguments, strict=True) if c] for m in moves]
        return spots, False

    def _sets(self, written: _Touched) -> list[list[Spot]]:
        """If the argument lists places, as `0-3` does dice, or says yes or no for each of a row."""
        parts = {move: str(move.arguments[0]).split("-") for move in written}
        listed = [
            [self._own(part, places) or self._keyed(part, places) for part in parts[move]]
            for move, places in written.items()
        ]
        if len(set(map(len, listed))) > 1 and all(map(all, listed)):
            return listed
        if not all(own[1:] and set(own) <= _YES_OR_NO for own in parts.values()):
            return []
        always = set.intersection(*written.values()) if written else set()
        row = [sorted(places - always) for places in written.values()]
        is_told_apart = len(set(map(tuple, row))) == len(row) and len(set(map(len, row))) > 1
        return [[[(str(place), None, None)] for place in own] for own in row if is_told_apart]

    def _of_parameter(
        self, rule: RuleInfo, number: int, read: _Touched, written: _Touched
    ) -> dict[str, Spot]:
        """A spot for each of its values, by the surest sign that gives them all one."""
        touched = _by_value({move: read[move] | written[move] for move in read}, number)
        changed = _by_value(written, number)
        writers = Counter(place for places in changed.values() for place in places)
        signs: list[Callable[[str], Spot]] = [
            lambda value: self._own(value, touched[value]) or self._keyed(value, touched[value]),
            lambda value: [(str(p), None, None) for p in sorted(changed[value]) if writers[p] == 1],
        ]
        if rule.parameters[number] in _POSITIONS:
            signs.append(lambda value: self._own(value, set(self._domains)))
        if len(rule.parameters) == 1:
            tested = _by_value(read, number)
            signs.append(lambda value: list(self._holding(value, tested[value])))
        found = ({value: sign(value) for value in touched} for sign in signs)
        return next((spots for spots in found if all(spots.values())), {})

    def _own(self, value: str, places: set[Place]) -> Spot:
        """Such as `hand[0][ace]` for ace, when seat 0 moves."""
        return [
            (str(place), seat, None)
            for place in sorted(places)
            for seat in range(self._game.players)
            if self._keys(place)[:2] == (str(seat), value) and self._is_by_seat(place)
        ]

    def _keyed(self, value: str, places: set[Place]) -> Spot:
        """Such as `board[a1]` for a1. But a number that `peg[1]` can hold may well mean that."""
        return [
            (str(place), None, None)
            for place in sorted(places)
            if place.keys[:1] == (value,)
            and (self._about(place).meaning or place.keys[1:] or not self._can_hold(place, value))
        ]

    def _can_hold(self, place: Place, value: str) -> bool:
        try:
            self._domains[place].encode(value)
        except RulespecError:
            return False
        return True

    def _holding(self, value: str, places: set[Place]) -> Iterator[tuple[str, int | None, str]]:
        for place in sorted(places):
            if value in map(spell, self._domains[place].labels):
                is_own = place.keys and self._about(place).meaning == "seat"
                yield str(place), int(place.keys[0]) if is_own else None, value

    def _about(self, place: Place) -> Keys:
        return self._game.about.keys.get(place.component, Keys())

    def _keys(self, place: Place) -> tuple[str, ...]:
        parts = self._about(place).parts
        return tuple(part for key in place.keys for part in parts.get(key, (key,)))

    def _is_by_seat(self, place: Place) -> bool:
        """Keys that are tuples do not say what their parts mean, but the first is often a seat."""
        about = self._about(place)
        firsts = {parts[0] for parts in about.parts.values() if parts}
        return about.meaning == "seat" or firsts == set(map(str, range(self._game.players)))


def _by_value(touched: _Touched, number: int) -> dict[str, set[Place]]:
    """For each value of a parameter, what all the moves with that value touch."""
    shared: dict[str, set[Place]] = {}
    for move, places in touched.items():
        value = str(move.arguments[number])
        shared[value] = shared.get(value, places) & places
    return shared
