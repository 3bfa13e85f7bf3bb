"""In a state graph with its edges: components, and states with no way to an end."""

import numpy as np

from rulespec import System
from rulespec._core.nodes import Node
from .arrays import Array, components, distinct, ranks
from .found import Found


def sources_of(found: Found) -> Array:
    return np.repeat(np.arange(found.states, dtype=np.int32), np.diff(found.edges[0]))


def hopeless(found: Found, is_end: Node) -> Array:
    """For each state of a whole graph, whether no play leads from it to where `is_end` holds."""
    return ranks(sources_of(found), found.edges[1], found.evaluate([is_end])[0] == 0) < 0


def component_sizes(found: Found) -> Array:
    return np.bincount(components(sources_of(found), found.edges[1], found.states))


def on_a_circle(found: Found) -> Array:
    """The states that play can come back to."""
    sources, targets = sources_of(found), found.edges[1]
    labels = components(sources, targets, found.states)
    return distinct(sources[labels[sources] == labels[targets]])


def can_go_on(found: Found, system: System) -> bool:
    """Whether the players together can keep some position from ending, whatever chance does."""
    is_luck, may_fault = found.evaluate([system.chance_to_move, system.any_fault]) != 0
    moves = np.diff(found.edges[0])
    needed = np.where(is_luck, np.minimum(moves, ~may_fault), moves)
    return bool((ranks(sources_of(found), found.edges[1], needed) < 0).any())
