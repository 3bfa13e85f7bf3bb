"""What the OpenSpiel and PettingZoo adapters share: views as numbers, and payoffs."""

from collections.abc import Mapping
from itertools import product
from math import prod

import numpy as np
from numpy.typing import NDArray

from rulespec import RulespecError, State, System
from rulespec._core import nodes
from rulespec._core.evaluate import Program
from rulespec._core.sides import sides_among
from rulespec._core.system import Sight, spell

MOST_MOVES = 10_000

_WIDEST_ONE_HOT = 32
_MOST_CASES = 100_000


def check_most_moves(max_moves: int) -> None:
    if not 1 <= max_moves <= 1_000_000_000:
        raise RulespecError("`max_moves` must be from 1 to 1,000,000,000.")


def written(view: Mapping[str, object]) -> str:
    return " ".join(f"{name}={spell(value)}" for name, value in view.items())


class Features:
    """A seat's view as numbers from 0 to 1. Whatever it cannot see is all zeros."""

    def __init__(self, game: System) -> None:
        self._sights = [s for s in game.sights if any(seen is not nodes.FALSE for seen in s.seen)]
        self._offsets = []
        names = [f"seat={seat}" for seat in range(game.players)]
        for sight in self._sights:
            self._offsets.append(len(names))
            domain = sight.domain
            if _is_wide(sight):
                names += [f"{sight.name} is seen", sight.name]
            else:
                codes = range(domain.low, domain.high + 1)
                names += [f"{sight.name}={spell(domain.decode(code))}" for code in codes]
        self.names = tuple(names)

    def of(self, state: State | None, seat: int) -> NDArray[np.float32]:
        """Before there is a position, a seat knows only which it is."""
        numbers = np.zeros(len(self.names), np.float32)
        numbers[seat] = 1
        if state is None:
            return numbers
        codes = state._evaluate(*[sight.value for sight in self._sights])
        seen = state._evaluate(*[sight.seen[seat] for sight in self._sights])
        for sight, offset, code, is_seen in zip(
            self._sights, self._offsets, codes, seen, strict=True
        ):
            low, high = sight.domain.low, sight.domain.high
            if is_seen and _is_wide(sight):
                numbers[offset : offset + 2] = 1, (code - low) / (high - low)
            elif is_seen:
                numbers[offset + code - low] = 1
        return numbers


def _is_wide(sight: Sight) -> bool:
    return sight.domain.kind == "int" and sight.domain.high - sight.domain.low >= _WIDEST_ONE_HOT


def payoffs(state: State) -> list[float]:
    """0 until the end. Then the scores, or 1 for a side's win, which the other sides pay."""
    game, result = state.game, state.result
    seats = range(game.players)
    if result is None:
        return [0.0 for _ in seats]
    if game.about.spec.payoff == "score":
        return [float(score) for score in result.scores or [0 for _ in seats]]
    if not result.winners:
        return [0.0 if game.is_draw(result.ending) else -1.0 for _ in seats]
    if game.team:
        return [1.0 for _ in seats]
    share = len(game.sides) / len(sides_among(game.sides, result.winners))
    return [(share * (seat in result.winners) - 1) / (len(game.sides) - 1) for seat in seats]


def payoff_range(game: System) -> tuple[float, float]:
    if game.about.spec.payoff != "score":
        return -1.0, 1.0
    scores = [score for ending in game.endings for score in ending.scores]
    low, high = min([0, *(s.low for s in scores)]), max([0, *(s.high for s in scores)])
    return float(low), float(max(high, low + 1))


def is_zero_sum(game: System) -> bool:
    """False also if the scores depend on too much to try every case."""
    if game.about.spec.payoff != "score":
        return not game.team and len(set(map(len, game.sides))) == 1
    totals = [nodes.add(*ending.scores) for ending in game.endings]
    inputs = nodes.support(totals)
    ranges = [range(variable.low, variable.high + 1) for variable in inputs]
    if prod(map(len, ranges)) > _MOST_CASES:
        return False
    sums = Program(totals, inputs)
    return not any(any(sums(values)) for values in product(*ranges))
