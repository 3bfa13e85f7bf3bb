"""What comes of making one move or another, by the time that a player is next to choose."""

from collections import defaultdict
from fractions import Fraction
from random import Random
from typing import NamedTuple

from rulespec import State, System
from rulespec._base.errors import listing
from rulespec._core.system import Move, spell
from rulespec._display.words import place_in_words
from verify._engines.bots import pick
from .wording import result_in_words

_LISTED = 300  # positions on the way, beyond which outcomes are sampled
_SAMPLED = 32
_BEYOND_LUCK = Fraction(3, 4)  # between two such samples of one thing, about 1 in 10**9

_END = ""
Outcome = tuple[tuple[str, str], ...]
"""Each place with its value, or `_END` with how the game has ended."""
Odds = dict[Outcome, Fraction]
Values = dict[str, dict[str, Fraction]]
"""For each place, the chance of each value."""


class Contrast(NamedTuple):
    results: tuple[str, str]  # as far as they differ
    is_exact: bool


class Follower:
    """It makes only so many moves in all."""

    def __init__(self, moves: int, seed: int) -> None:
        self._moves_left, self._random = moves, Random(seed)

    @property
    def is_spent(self) -> bool:
        return self._moves_left <= 0

    def contrast(self, state: State, *moves: Move) -> Contrast | None:
        """The moves are made whether or not they are legal. None if no difference shows."""
        afters = [self._after(state, move) for move in moves]
        one, other = map(self._listed, afters)
        if one and other:
            results = _differences(state.game, one, other, Fraction(0))
            joint = ("the odds are as now", "they are different")
            return Contrast(results or joint, is_exact=True) if one != other else None
        one, other = map(self._sampled, afters)
        results = _differences(state.game, one, other, _BEYOND_LUCK) if one and other else None
        return Contrast(results, is_exact=False) if results else None

    def _listed(self, state: State | None) -> Odds | None:
        odds: Odds = defaultdict(Fraction)
        layer, enough = {state: Fraction(1)}, self._moves_left - _LISTED
        while layer:
            following: dict[State | None, Fraction] = defaultdict(Fraction)
            for reached, chance in layer.items():
                if self._moves_left < enough:
                    return None
                if outcome := _outcome(reached):
                    odds[outcome] += chance
                elif reached:
                    for name, share in reached.chances.items():
                        following[self._after(reached, reached.game.named[name])] += chance * share
            layer = following
        return odds

    def _sampled(self, start: State | None) -> Odds | None:
        odds: Odds = defaultdict(Fraction)
        for _ in range(_SAMPLED):
            state = start
            while not (outcome := _outcome(state)):
                if self.is_spent or not state:
                    return None
                state = self._after(state, state.game.named[pick(state, self._random)])
            odds[outcome] += Fraction(1, _SAMPLED)
        return odds

    def _after(self, state: State, move: Move) -> State | None:
        """None after a fault."""
        self._moves_left -= 1
        return None if state._holds(move.faulty) else state._forced(move)


def _outcome(state: State | None) -> Outcome | None:
    """None while chance or a step is still to move."""
    if not state or state._holds(state.game.faulty):
        return ((_END, "the spec breaks down"),)
    if state.result:
        ending = next(e for e in state.game.endings if state._holds(e.condition))
        return ((_END, result_in_words(state, ending)),)
    if state.chances:
        return None
    return ((_END, "play goes on"), *((name, spell(v)) for name, v in state.view().items()))


def _differences(system: System, one: Odds, other: Odds, noise: Fraction) -> tuple[str, str] | None:
    """The places at which some value is more likely by over `noise` in one than in the other."""
    ours, theirs = _by_place(one), _by_place(other)
    names = [
        name
        for name in ours | theirs
        if any(abs(ours[name][v] - theirs[name][v]) > noise for v in ours[name] | theirs[name])
    ]
    if not names:
        return None

    def told(values: Values) -> str:
        if _END in names:
            return " or ".join(value for value, chance in values[_END].items() if chance)
        return listing((f"{place_in_words(system, n)} is {_one_of(values[n])}" for n in names), 3)

    return (told(ours), told(theirs)) if told(ours) != told(theirs) else None


def _by_place(odds: Odds) -> Values:
    values: Values = defaultdict(lambda: defaultdict(Fraction))
    for outcome, chance in odds.items():
        for name, value in outcome:
            values[name][value] += chance
    return values


def _one_of(values: dict[str, Fraction]) -> str:
    first, *others = sorted(value for value, chance in values.items() if chance)
    return f"one of {listing([first, *others], 4)}" if others else first
