"""Whether pieces on a board join two sets of places."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations

from rulespec._core.nodes import TRUE, Node, and_, or_


def connected(
    own: Sequence[Node], near: Sequence[Collection[int]], ends: Sequence[Collection[int]]
) -> Node:
    """Whether a chain of places that are `own` joins the two ends. Places go by their numbers.

    It takes the places away one by one, and gives their neighbours the ways that led through them.
    With those first that have the fewest neighbours, that is far less work than a flood fill.
    """
    source, sink = len(own), len(own) + 1
    ways: defaultdict[int, dict[int, list[Node]]] = defaultdict(dict)  # the same list both ways
    for place, others in enumerate([*near, *ends]):
        for other in sorted(set(others) - {place}):
            ways[place][other] = ways[other][place] = [TRUE]
    left = dict.fromkeys(range(len(own)))
    while left:
        place = min(left, key=lambda place: len(ways[place]))
        del left[place]
        links = {other: or_(*some) for other, some in ways[place].items()}
        for other in links:
            del ways[other][place]
        for a, b in combinations(links, 2):
            ways[b][a] = ways[a].setdefault(b, [])
            ways[a][b].append(and_(own[place], links[a], links[b]))
    return or_(*ways[source].get(sink, ()))
