"""Graph algorithms on arrays of edges, a whole frontier at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def offsets_of(keys: Array, size: int) -> Array:
    """Where each of `range(size)` begins among the sorted keys, and where the last ends."""
    return np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=size))])


def spans(offsets: Array, rows: Array) -> tuple[Array, Array]:
    """The indices `offsets[row]:offsets[row + 1]` of all the rows, and how many each has."""
    first = offsets[rows]
    counts = offsets[rows + 1] - first
    indices = np.repeat(first - np.cumsum(counts) + counts, counts)
    indices += np.arange(len(indices))
    return indices, counts


def run_starts(keys: Array) -> Array:
    """The index of the first of each run of equal keys."""
    return np.flatnonzero(np.concatenate([np.ones(len(keys[:1]), bool), keys[1:] != keys[:-1]]))


def distinct(keys: Array) -> Array:
    keys = np.sort(keys)
    return keys[run_starts(keys)]


def totals(places: Array, amounts: Array, size: int) -> Array:
    """The sum of the amounts at each place, in the amounts' own kind of number."""
    sums = np.zeros(size, amounts.dtype)
    np.add.at(sums, places, amounts)
    return sums


def retreat(sources: Array, targets: Array, needed: Array) -> Iterator[Array]:
    """Rounds of nodes, backwards: a node follows once `needed` of its edges lead to earlier ones.

    Needing one edge is a search for what can reach the first round; needing all of them is a
    topological sort; a mixture is what one player can force.
    """
    needed = needed.astype(np.intp)
    offsets = offsets_of(targets, len(needed))
    before = sources[np.argsort(targets)]
    joined = needed <= 0
    frontier = np.flatnonzero(joined)
    while len(frontier):
        yield frontier
        touched = before[spans(offsets, frontier)[0]]
        touched = touched[~joined[touched]]
        np.subtract.at(needed, touched, 1)
        frontier = distinct(touched[needed[touched] <= 0])
        joined[frontier] = True


def ranks(sources: Array, targets: Array, needed: Array) -> Array:
    """Each node's round of `retreat`, or -1 if it is in none."""
    rank = np.full(len(needed), -1)
    for number, nodes in enumerate(retreat(sources, targets, needed)):
        rank[nodes] = number
    return rank


def components(sources: Array, targets: Array, size: int) -> Array:
    """A label for each node's strongly connected component."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    graph = csr_array((np.ones(len(sources), bool), (sources, targets)), shape=(size, size))
    return np.asarray(connected_components(graph, connection="strong")[1])


def levels(sources: Array, targets: Array, labels: Array) -> list[Array]:
    """The nodes in groups of components. An edge between components leads to an earlier group."""
    count = int(labels.max()) + 1
    above, below = labels[sources], labels[targets]
    crossing = above != below
    above, below = above[crossing], below[crossing]
    level = ranks(above, below, np.bincount(above, minlength=count))[labels]
    order = np.argsort(level * count + labels, kind="stable")
    return np.split(order, run_starts(level[order])[1:])
