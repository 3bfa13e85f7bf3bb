"""Best play on a whole graph: the values, and the moves to keep."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from rulespec import RulespecError, System
from rulespec._base.errors import listing
from rulespec._core.nodes import Node
from rulespec._core.sides import sides_among
from rulespec._language.policy import BEST, UNIFORM
from rulespec._loading import with_policies
from verify._engines.graph.arrays import Array, components, levels, ranks, spans
from verify._runtime.budget import Budget
from verify._transforms.unfolding import noise_as_moves
from .aims import PAYOFF, TURNS, Aim, aim_of, hidden, secrets
from .arena import Arena
from .floats import MOST_ERROR
from .graph import FINISHED, GOING, Graph, explore, needed

_EQUALLY_GOOD = 1e-13  # of the largest payoff
_ROUNDING = 2.0**-50


@dataclass(frozen=True)
class Solution:
    graph: Graph  # with only the best moves
    payoffs: Array  # by state, as parts of `scale`
    scale: int
    base: int
    unit: int
    error: float
    all_seeing: bool
    exact: bool
    by_move: Array | None = None  # as in `FewestTurns`, if turns are the aim

    @property
    def start_value(self) -> float | Fraction:
        starts = self.graph.starts.items()
        return self._shown(sum(chance * self._value(self.payoffs[s]) for s, chance in starts))

    def value(self, state: int) -> float | Fraction:
        return self._shown(self._value(self.payoffs[state]))

    def move_value(self, after: int, ends_turn: bool) -> float | Fraction:
        payoffs = self.payoffs if self.by_move is None else self.by_move[int(ends_turn)]
        return self._shown(self._value(payoffs[after]))

    def _value(self, payoff: Any) -> float | Fraction:
        if payoff == math.inf:
            return math.inf
        above, below = payoff.as_integer_ratio()
        return (self.base + self.scale * Fraction(int(above), int(below))) / self.unit

    def _shown(self, value: float | Fraction) -> float | Fraction:
        return value if self.exact else float(value)


def _without_secrets(
    graph: Graph, side: Array, lead: Array, public: Sequence[Node], best: Array
) -> Array | None:
    """As `_quickest`, for those who do not know the secrets. None if they cannot keep the value."""
    states = np.flatnonzero(side)
    known = np.array([graph.answers[node][states] for node in public])
    look = np.unique(known, axis=1, return_inverse=True)[1].ravel()
    edges, counts = spans(graph.offsets, states)
    # Positions that look alike have the same moves, in the same order.
    moves = np.repeat(look * graph.degrees.max() - graph.offsets[states], counts) + edges

    def whatever_the_secret(chosen: Array) -> Array:
        kept = chosen.copy()
        kept[edges] = ~np.isin(moves, moves[~chosen[edges]])
        return kept

    def has_one_of(chosen: Array) -> Array:
        return np.bincount(graph.sources[chosen], minlength=graph.size) > 0

    blind = whatever_the_secret(best)
    stalls = (_moves_left(graph, side, lead, blind) < 0) & (
        _moves_left(graph, side, lead, best) >= 0
    )
    if stalls.any() or not has_one_of(blind)[states].all():
        return None
    # If no move is always the quickest, a mix of those that may be is still sure to get on.
    quickest = _quickest(graph, side, lead, blind)
    always, sometimes = whatever_the_secret(quickest), ~whatever_the_secret(~quickest)
    return np.where(has_one_of(always)[graph.sources], always, sometimes)


def solved(
    system: System,
    policies: Sequence[str],
    questions: Sequence[Node],
    budget: Budget,
    *,
    aim: str = PAYOFF,
    exact: bool = False,
    all_seeing: bool = False,
    max_states: int | None = None,
) -> Solution:
    """Best play for the seats whose policy is `best`, against the policies of the others."""
    seats = [seat for seat, policy in enumerate(policies) if policy == BEST]
    if aim == PAYOFF and len(system.sides) > 2 and len(sides_among(system.sides, seats)) > 1:
        who = "seat" if len(system.sides) == system.players else "side"
        raise RulespecError(
            f"{len(system.sides)} rivals have no one best play: it depends on who helps whom."
            f" Give `best` to one {who} and other policies to the rest, or use two rivals."
        )
    system = with_policies(system, [UNIFORM if name == BEST else name for name in policies])
    unseen = hidden(system, seats, aim)
    if unseen and not all_seeing:
        raise RulespecError(
            f"{system.name} has hidden information: a player cannot always see"
            f" {listing(unseen, most=3)}. Best play is computed only where all is in view."
            " With --all-seeing it is computed for players who see everything."
        )
    system = needed(system, [*aim_of(system, seats, aim).nodes, *questions])
    secret = secrets(system)
    has_secrets = not secret.isdisjoint(system.nodes)
    public = [node for node in system.nodes if node not in secret] * has_secrets
    system = noise_as_moves(system)  # so that the dice are chance's to roll
    wanted = aim_of(system, seats, aim)
    graph = explore(system, [*wanted.nodes, *questions, *public], budget, max_states)
    side = graph.answers[wanted.side] * (graph.degrees > 1)
    solve = _soonest if aim == TURNS else _richest
    solution, keeping, lead = solve(system.name, graph, side, wanted, budget, exact)
    best = _quickest(graph, side, lead, keeping)
    is_in_the_dark = has_secrets and side.any()
    blind = _without_secrets(graph, side, lead, public, keeping) if is_in_the_dark else best
    if blind is None and not all_seeing:
        raise RulespecError(
            f"The best reply in {system.name} depends on what another policy remembers of its own"
            " dice, which no player can see. With --all-seeing it is computed for one who can."
        )
    kept, sees_more = graph.only(best if blind is None else blind), bool(unseen) or blind is None
    return replace(solution, graph=kept, all_seeing=sees_more)


def _soonest(
    name: str, graph: Graph, side: Array, aim: Aim, budget: Budget, exact: bool
) -> tuple[Solution, Array, Array]:
    """The fewest turns, the edges that keep them, and the `lead` for `_quickest`."""
    from .turns import fewest_turns

    found = fewest_turns(graph, side != 0, budget)
    finite = found.left != math.inf
    if not finite[list(graph.starts)].all():
        raise RulespecError(
            f"No way of playing {name} is certain to finish, so none has the fewest mean turns:"
            " however the best seats play, the game may stick, fault or go on for ever."
        )
    error = _ROUNDING * float(found.left[finite].max())
    solution = Solution(graph, found.left, 1, 0, 1, error, False, exact, found.by_move)
    return solution, found.best, finite.astype(int)


def _richest(
    name: str, graph: Graph, side: Array, aim: Aim, budget: Budget, exact: bool
) -> tuple[Solution, Array, Array]:
    """The best payoffs, the edges that keep them, and the `lead` for `_quickest`."""
    stakes = graph.answers[aim.stake][graph.outcome >= FINISHED]
    if len(stakes) and stakes.min() != stakes.max():
        low, high = (Fraction(2 * int(stake), aim.unit) for stake in (stakes.min(), stakes.max()))
        raise RulespecError(
            f"{name} is not zero-sum: its scores add up to {low} in one game and"
            f" {high} in another. Give `best` to one seat and another policy to the other."
        )
    payoffs = graph.answers[aim.payoff]
    scale = 1 if exact else 1 << max(int(abs(payoffs).max()) - 1, 0).bit_length()
    values, best, error = _values(
        graph, side, _fractions(payoffs) if exact else payoffs / scale, budget
    )
    tolerance = 0 if exact else _EQUALLY_GOOD
    lead = (values > tolerance).astype(int) - (values < -tolerance)
    base = int(stakes[0]) if len(stakes) else aim.stake.low * (aim.stake.op == "const")
    error = (error * scale + _ROUNDING * (scale + abs(base))) / aim.unit
    return Solution(graph, values, scale, base, aim.unit, error, False, exact), best, lead


def _fractions(numbers: Array) -> Array:
    from .rationals import rationals

    return rationals(numbers)


def _values(graph: Graph, side: Array, values: Array, budget: Budget) -> tuple[Array, Array, float]:
    """Each state's value, the edges that keep it, and an error bound. The levels' errors add up."""
    exact = values.dtype == object
    best, place = np.ones(len(graph.targets), bool), np.full(graph.size, -1)
    error, done, used = 0.0, 0, 0
    labels = components(graph.sources, graph.targets, graph.size)
    for states in levels(graph.sources, graph.targets, labels):
        budget.keep_going(f"finding best play ({done * 100 // graph.size}%)")
        done += len(states)
        states = states[graph.outcome[states] == GOING]
        if not len(states):
            continue
        edges, counts = spans(graph.offsets, states)
        place[states] = np.arange(len(states))
        targets = place[graph.targets[edges]]
        place[states] = -1
        leaving = np.flatnonzero(targets < 0)
        targets[leaving] = len(states) + np.arange(len(leaving))
        arena = Arena(
            np.append(0, np.cumsum(counts)), targets, graph.weighted(np.ones_like(edges), edges),
            side[states], values[graph.targets[edges[leaving]]], 0 if exact else _EQUALLY_GOOD,
        )  # fmt: skip
        quiet = replace(budget, progress=None)
        values[states], best[edges], more = _settle(arena, (MOST_ERROR / 2 - error) / 10, quiet)
        error += more
        if exact:
            from .rationals import bytes_in

            used += bytes_in(values[states])
            budget.afford(used, "finding best play in fractions")
    return values, best, error


def _settle(arena: Arena, allowed: float, budget: Budget) -> tuple[Array, Array, float]:
    values: Array | None
    if arena.targets.min() >= arena.size:
        values = arena.step(np.zeros(arena.size, arena.exits.dtype))
        error = 0.0 if arena.exact else arena.step_error(values)
        return values, arena.regrets(values) <= arena.tolerance, error
    with np.errstate(all="ignore"):  # a failed solve shows in its bound
        values = arena.solve(budget)
        error = 0.0 if arena.exact else math.inf if values is None else arena.error(values, budget)
    if values is not None and (arena.exact or error <= allowed):
        return values, arena.regrets(values) <= arena.tolerance, error
    values, best, _ = _settle(replace(arena, exits=_fractions(arena.exits), tolerance=0), 0, budget)
    return values.astype(float), best, _ROUNDING


def _quickest(graph: Graph, side: Array, lead: Array, best: Array) -> Array:
    """Of the best moves, a side that is ahead keeps those that can end the game soonest.

    Moves that merely keep the value could go round in circles. `lead` is, by state, the side that
    gains by an end to the game, or 0.
    """
    left = _moves_left(graph, side, lead, best)
    before, after = left[graph.sources], left[graph.targets]
    hurries = (lead * side > 0) & (left > 0)
    kept: Array = best & ((after >= 0) & (after < before) | ~hurries[graph.sources])
    return kept


def _moves_left(graph: Graph, side: Array, lead: Array, best: Array) -> Array:
    """How soon these moves can end the game if the side that is behind delays, or -1."""
    sources, targets = graph.sources[best], graph.targets[best]
    needed = np.where(lead * side < 0, np.bincount(sources, minlength=graph.size), 1)
    needed[(graph.outcome != GOING) | (lead == 0)] = 0
    return ranks(sources, targets, needed)
