"""Plays that make every legal move in every position of a small game."""

from collections import deque

from rulespec import System, Trace
from rulespec._core.deals import count_deals, decode
from verify._engines.graph.found import edges_of
from verify._engines.graph.origins import Origin
from verify._engines.graph.searching import search
from verify._runtime.budget import Budget

_LONGEST_WALK = 300  # moves; a failing play must still be easy to shrink
_MOVES_FOR_AN_EDGE = 3  # at the least, as plays have to get to it and then to an end

Edge = tuple[str, int]  # a move and the position that it leads to


def tour(game: System, most: int, budget: Budget) -> list[Trace] | None:
    """None if that would take more than so many moves."""
    edges = most // _MOVES_FOR_AN_EDGE
    if count_deals(game) > edges // _MOVES_FOR_AN_EDGE:
        return None
    origin = Origin.set_up(game)
    graph = search(origin, (), budget, engine="auto", max_states=edges, keep_edges=True)
    if not graph.complete or graph.transitions > edges:
        return None
    walker = _Walker(graph.states)
    for source, target, move in edges_of(game, graph):
        walker.add(source, (move, target), is_start=target < len(origin.deals))
    deals = [decode(game, ways[0][0]) for ways in origin.deals.values()]
    plays = []
    for position in range(graph.states):
        while walker.untried[position] or (position < len(deals) and not walker.edges[position]):
            start, moves = walker.path_to(position)
            moves += walker.walk_from(position)
            plays.append(Trace(game, moves, deals[start]))
            if (most := most - len(moves) - 1) < 0:
                return None
            if not moves:
                break
    return plays


class _Walker:
    def __init__(self, positions: int) -> None:
        self.edges: list[list[Edge]] = [[] for _ in range(positions)]
        self.untried: list[list[Edge]] = [[] for _ in range(positions)]
        self._parents: dict[int, tuple[str, int]] = {}
        self._spent: set[int] = set()  # positions from which nothing untried can be reached

    def add(self, source: int, edge: Edge, *, is_start: bool) -> None:
        """The edges come breadth first, so a position's first is on a shortest way to it."""
        self.edges[source].append(edge)
        self.untried[source].append(edge)
        if not is_start:
            self._parents.setdefault(edge[1], (edge[0], source))

    def path_to(self, position: int) -> tuple[int, list[str]]:
        return _back(self._parents, position)

    def walk_from(self, position: int) -> list[str]:
        """Make untried moves, going to the nearest when there is none, and then go to an end."""
        moves: list[str] = []
        while len(moves) < _LONGEST_WALK and (way := self._nearest(position, untried=True)):
            move, position = self.untried[way[0]].pop()
            moves += [*way[1], move]
        way = self._nearest(position, untried=False)
        return moves + (way[1] if way else [])

    def _nearest(self, position: int, *, untried: bool) -> tuple[int, list[str]] | None:
        """The nearest position with an untried move, or else with no move, and the way there."""
        parents: dict[int, tuple[str, int]] = {}
        queue = deque([position])
        while queue:
            at = queue.popleft()
            if self.untried[at] if untried else not self.edges[at]:
                return at, _back(parents, at)[1]
            for move, target in self.edges[at]:
                is_new = target != position and target not in parents
                if is_new and not (untried and target in self._spent):
                    parents[target] = move, at
                    queue.append(target)
        if untried:
            self._spent.update([position, *parents])
        return None


def _back(parents: dict[int, tuple[str, int]], position: int) -> tuple[int, list[str]]:
    moves = []
    while position in parents:
        move, position = parents[position]
        moves.append(move)
    return position, moves[::-1]
