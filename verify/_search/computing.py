"""Computed figures for the analyses, which sample instead when these give None."""

from rulespec import LimitError, System
from rulespec._core.nodes import Node
from rulespec._language.policy import BEST
from rulespec._loading import with_policies
from verify._engines.markov.graph import explore
from verify._engines.markov.measures import measure
from verify._engines.markov.strategy import solved
from verify._results.figures import Figure, Figures, computed_share
from verify._runtime.budget import Budget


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
    return found.figures(system, policy)


def reach_probability(
    chain: System, condition: Node, budget: Budget, max_states: int
) -> Figure | None:
    """The chance that a play of the Markov chain ever meets the condition."""
    try:
        graph = explore(chain, [condition], budget, max_states).until(condition)
        found = measure(graph, budget, turns=False, patient=False)
    except LimitError:
        return None
    return computed_share(found.finished, found.error)
