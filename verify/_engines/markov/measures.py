"""The chance of each outcome and the length of a game, with error bounds that are proved.

One solve gives the expected visits `x = start + A x` to each node, which for an outcome is its
chance. If the computed x leaves a residual r, it is exact for the start `start - r`. Whatever is
put in at a node comes out at the outcomes, no more and no less. So the chances are out by at most
`sum(|r|)` in all, and the turns by at most each |r| times the turns still expected from its node.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

import numpy as np

from rulespec import LimitError, System
from verify._engines.graph.arrays import Array
from verify._results.figures import Figures, Outcomes, computed, computed_share
from verify._runtime.budget import Budget
from .chain import Chain, chain_of
from .floats import MOST_ERROR, Matrix, epsilon
from .graph import ENDLESS, FAULTY, FINISHED, STUCK, Graph

MOST_LENGTH = 10_000

_MOST_LENGTH_WORK = 3 * 10**8  # steps times turns
_NEGLIGIBLE = 1e-10  # the chance of a longer game, at which the distribution stops
_REFINEMENTS = 6
_ROUNDING = 2.0**-52


@dataclass(frozen=True)
class Measures:
    chances: Sequence[Fraction]  # by outcome
    error: float  # of any sum of the chances, once it is rounded to a float
    mean_turns: Fraction | None
    turns_error: float
    lengths: Mapping[int, float]

    @property
    def finished(self) -> Fraction:
        return sum(self.chances[FINISHED:], Fraction(0))

    def outcomes(self, system: System) -> Outcomes[Fraction]:
        finished, count, zero = self.chances[FINISHED:], len(system.sides) + 1, Fraction(0)
        *wins, neither = (sum(finished[result::count], zero) for result in range(count))
        undecided = zip(system.endings, finished[count - 1 :: count], strict=True)
        ties = sum((chance for ending, chance in undecided if system.is_draw(ending.name)), zero)
        mean = self.mean_turns
        return Outcomes(
            wins=tuple(wins),
            ties=ties,
            losses=neither - ties,
            stuck=self.chances[STUCK],
            faulty=self.chances[FAULTY],
            unfinished=self.chances[ENDLESS],
            endings={
                ending.name: sum(finished[n * count :][:count], zero)
                for n, ending in enumerate(system.endings)
            },
            mean_turns=None if mean is None else computed(float(mean), self.turns_error),
            lengths=self.lengths,
        )

    def figures(self, system: System, policy: str) -> Figures:
        show = partial(computed_share, error=self.error)
        return self.outcomes(system).figures(show, system, policy)


def measure(
    graph: Graph, budget: Budget, *, exact: bool = False, turns: bool = True, patient: bool = True
) -> Measures:
    """In floats if they prove good enough, then in longer floats, then if `patient` exactly."""
    graph = graph.with_whole_turns() if turns else graph
    chain = chain_of(graph, object if exact else float, budget)
    turns = turns and chain.possible[-1] >= FINISHED
    with np.errstate(all="ignore"):  # a failed solve shows in its bound
        lengths, guess, error = _lengths(chain.rounded(), budget) if turns else ({}, None, 0.0)
        found = None if exact else _in_floats(chain, turns, guess, budget)
        if not (exact or (found and found.turns_error <= MOST_ERROR)):
            found = _in_floats(chain_of(graph, np.longdouble, budget), turns, guess, budget)
    if not (found and found.turns_error <= MOST_ERROR * max(found.mean_turns or 0, 1)):
        if not patient:
            raise LimitError("Floats are not precise enough for this game.")
        found = _in_fractions(chain if exact else chain_of(graph, object, budget), turns, budget)
    return replace(found, lengths=lengths, error=max(found.error, error))


def _in_floats(chain: Chain, turns: bool, guess: Array | None, budget: Budget) -> Measures | None:
    """None if the chances may be too far out."""
    steps, ends = chain.steps, chain.possible
    certain = [Fraction(n == ends[0]) for n in range(chain.outcomes)] if len(ends) == 1 else None
    if certain and not turns:
        return Measures(certain, 0.0, None, 0.0, {})
    guess = chain.start if guess is None else guess.astype(chain.start.dtype)
    visits, residual = _solve(steps, chain.start, guess, budget)
    error = float(residual.sum() + 2 * epsilon(chain.start))
    if not error + _ROUNDING <= MOST_ERROR:
        return None
    chances = [_exactly(min(chance, 1)) for chance in visits[: chain.outcomes]]
    found = Measures(certain or chances, error + _ROUNDING, None, 0.0, {})
    if not turns:
        return found

    turning = steps.only(chain.counts_turn)
    counted = turning.times(visits.astype(np.longdouble))
    total_error = turning.rounding(counted).sum() + residual @ _steps_left(steps, budget)
    if ends[0] < FINISHED:  # only the turns of games that go on to finish count
        counted, residual = _solve(steps, counted, counted, budget)
        counted, total_error = counted[FINISHED : chain.outcomes], total_error + residual.sum()
    total = counted.sum()
    total_error += total * epsilon(counted) * (np.log2(len(counted)) + 130)  # numpy sums in pairs
    if not (found.finished > 2 * error and np.isfinite(total_error)):
        return None
    mean = _exactly(total) / found.finished
    turns_error = (float(total_error) + mean * error) / (found.finished - error) + mean * _ROUNDING
    return replace(found, mean_turns=mean, turns_error=turns_error)


def _solve(matrix: Matrix, constants: Array, x: Array, budget: Budget) -> tuple[Array, Array]:
    """Improve on the guess x. Also gives a bound on each entry of the residual."""
    kind = matrix.entries.dtype
    residual, bound = matrix.residual(x, constants)
    for _ in range(_REFINEMENTS):
        unavoidable = bound.sum() - abs(residual).sum() + x.sum() * epsilon(matrix.entries)
        if not abs(residual).sum() > 2 * unavoidable:
            break
        x = np.maximum(x + matrix.solve(residual.astype(kind), float(unavoidable), budget), 0)
        residual, bound = matrix.residual(x, constants)
    return x, bound


def _steps_left(steps: Matrix, budget: Budget) -> Array:
    """At least the steps expected from each node: any t with `t >= 1 + t A` is that."""
    backwards, ones = steps.transposed, np.ones(steps.size)
    rough = backwards.solve(ones, steps.size / 100, budget)
    for _ in range(2):
        residual, bound = backwards.residual(abs(rough), ones)
        if bound.max() <= 0.5:
            return 2 * abs(rough)
        rough = abs(rough) + backwards.solve(residual.astype(float), 0.25, budget)
    return np.full(steps.size, math.inf)


def _lengths(chain: Chain, budget: Budget) -> tuple[dict[int, float], Array, float]:
    """The chance to finish in each number of turns, the visits on the way, and an error bound."""
    within, turning = chain.steps.only(~chain.counts_turn), chain.steps.only(chain.counts_turn)
    here, visits = chain.start, np.zeros_like(chain.start)
    lengths, error = {}, 2 * epsilon(here)
    for turn in range(min(MOST_LENGTH, _MOST_LENGTH_WORK // (len(chain.counts_turn) + 1)) + 1):
        budget.keep_going(f"following turn {turn + 1:,}")
        if share := float(here[FINISHED : chain.outcomes].sum()):
            lengths[turn] = min(share, 1.0)  # rounding can lift it past 1
        more = 0.0
        if len(within.rows):
            here, residual = _solve(within, here, within.solve(here, epsilon(here), budget), budget)
            more = float(residual.sum())
        visits += here
        if not here[chain.outcomes :].sum() > _NEGLIGIBLE:
            break
        here = turning.times(here)
        more += float(turning.rounding(here).sum())
        if not error + more < MOST_ERROR / 2:
            break
        error += more
    return lengths, visits, error + chain.outcomes * _ROUNDING


def _in_fractions(chain: Chain, turns: bool, budget: Budget) -> Measures:
    from . import rationals

    visits = rationals.solve(chain.steps, chain.start, budget)
    chances = [rationals.fraction(chance) for chance in visits[: chain.outcomes]]
    found = Measures(chances, _ROUNDING, None, 0.0, {})
    if not (turns and found.finished):
        return found
    turning = chain.steps.only(chain.counts_turn)
    if found.finished == 1:
        leaving = turning.transposed.times(np.ones(turning.size, object))
        total = sum(leaving * visits)
    else:
        total = sum(
            rationals.solve(chain.steps, turning.times(visits), budget)[FINISHED : len(chances)]
        )
    mean = rationals.fraction(total) / found.finished
    return replace(found, mean_turns=mean, turns_error=float(mean) * _ROUNDING)


def _exactly(number: "np.floating | int") -> Fraction:
    return Fraction(*number.as_integer_ratio())
