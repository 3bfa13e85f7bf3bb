"""In a state graph with its edges: components, and states with no way to an end."""

import numpy as np

from rulespec._core.nodes import Node
from .arrays import Array, components, ranks
from .found import Found


def sources_of(found: Found) -> Array:
    return np.repeat(np.arange(found.states, dtype=np.int32), np.diff(found.edges[0]))


def hopeless(found: Found, is_end: Node) -> Array:
    """For each state of a whole graph, whether no play leads from it to where `is_end` holds."""
    return ranks(sources_of(found), found.edges[1], found.evaluate([is_end])[0] == 0) < 0


def component_sizes(found: Found) -> Array:
    return np.bincount(components(sources_of(found), found.edges[1], found.states))
