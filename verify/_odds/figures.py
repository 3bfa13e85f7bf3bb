"""Computed figures for `compare` and `audit`, which sample instead when these give None."""

from fractions import Fraction

from rulespec import LimitError, System
from rulespec._core.nodes import Node
from rulespec._language.policy import BEST
from rulespec._loading import with_policies
from verify._budget import Budget
from verify._findings import Figure, Figures
from verify._odds.graph import FINISHED, explore, results
from verify._odds.measures import measure
from verify._odds.strategy import solved


def computed_figures(
    system: System, policy: str, budget: Budget, max_states: int
) -> Figures | None:
    """How the game goes if all follow the policy, which may be `best` where `has_best_play`."""
    try:
        if policy == BEST:
            solution = solved(system, [BEST] * system.players, [], budget, max_states=max_states)
            graph = solution.graph.trimmed()
        else:
            graph = explore(with_policies(system, policy), [], budget, max_states)
        found = measure(graph, budget, patient=False)
    except LimitError:
        return None
    *wins, neither = results(found.chances, system)
    mean = found.mean_turns
    return Figures(
        players=system.players,
        policy=policy,
        wins=tuple(_share(chance, found.error) for chance in wins),
        ties=_share(Fraction(0) if system.team else neither, found.error),
        unfinished=_share(sum(found.chances[:FINISHED], Fraction(0)), found.error),
        mean_turns=None if mean is None else _figure(float(mean), found.turns_error),
        lengths=found.lengths,
    )


def reach_probability(
    chain: System, condition: Node, budget: Budget, max_states: int
) -> Figure | None:
    """The chance that a play of the Markov chain ever meets the condition."""
    try:
        graph = explore(chain, [condition], budget, max_states).until(condition)
        found = measure(graph, budget, turns=False, patient=False)
    except LimitError:
        return None
    return _share(found.finished, found.error)


def _share(chance: Fraction, error: float) -> Figure:
    value = min(float(chance), 1.0)
    return Figure(value, max(value - error, 0.0), min(value + error, 1.0), "computed")


def _figure(value: float, error: float) -> Figure:
    return Figure(value, value - error, value + error, "computed")
