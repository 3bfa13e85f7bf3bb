"""In a state graph with its edges: components, and states with no way to an end."""

from collections.abc import Sequence

import numpy as np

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


def on_a_circle(found: Found, allowed: Sequence[bool]) -> Array:
    """The states to which the allowed moves can lead back."""
    _, targets, moves = found.edges
    kept = np.array(allowed, bool)[moves]
    sources, targets = sources_of(found)[kept], targets[kept]
    labels = components(sources, targets, found.states)
    return distinct(sources[labels[sources] == labels[targets]])
