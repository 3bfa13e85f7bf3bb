"""What players can force, on a state graph or on the part of one that was explored.

Where the graph stops short, or a move has a fault, the worst is assumed. So all that is found to
be forced is forced in the whole game.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import Node, const
from rulespec._core.sides import side_of
from .arrays import Array, ranks
from .found import Found
from .structure import sources_of

CHANCE = -1


class Contest:
    """Sets of states are arrays of Booleans, and `ours` is the set in which we choose the move."""

    def __init__(self, found: Found, system: System) -> None:
        self._found, self._system = found, system
        self._offsets, self.targets, self._moves = found.edges
        self.sources, self._degrees = sources_of(found), np.diff(self._offsets)
        sides = (const(side_of(system.sides, seat)) for seat in range(system.players))
        chooser = nodes.ite(system.chance_to_move, const(CHANCE), nodes.pick(system.mover, *sides))
        choosers, over, faulty = found.evaluate([chooser, system.over, system.any_fault])
        self.chooser, self.over, self._sound = choosers.astype(np.int8), over != 0, faulty == 0
        self.open = self._degrees > 0
        """The states whose moves are in the graph."""

    def where(self, condition: Node) -> Array:
        return np.asarray(self._found.evaluate([condition])[0] != 0)

    def kept(self, inside: Array, ours: Array) -> Array:
        """The states from which we can keep play inside, whatever the others and chance do."""
        known = self.over | self.open & (ours | self._sound)
        needed = np.where(ours, np.maximum(self._degrees, 1), 1) * (inside & known)
        return ranks(self.sources, self.targets, needed) < 0

    def kept_by_sight(self, inside: Array, ours: Array) -> Array:
        """Some of the `kept` states: in all that look alike to the mover, one move will do."""
        kept = self.kept(inside, ours)
        while not self._system.hides_nothing and (kept & ours).any():
            stays = np.flatnonzero((kept & ours)[self.sources] & kept[self.targets])
            looks = self._looks[self.sources[stays]]
            choices = looks * len(self._system.moves) + self._moves[stays]
            _, choice, states = np.unique(choices, return_inverse=True, return_counts=True)
            always = states[choice] == np.bincount(self._looks[kept & ours])[looks]
            unsure = kept & ours & ~np.isin(self._looks, looks[always])
            if not unsure.any():
                break
            kept = self.kept(kept & ~unsure, ours)
        return kept

    @cached_property
    def _looks(self) -> Array:
        """A number for each state, which is the same for those that look alike to the mover."""
        digest = self._found.evaluate([nodes.digest(self._system.movers_view)])[0]
        return np.asarray(np.unique(digest, return_inverse=True)[1])

    def steps_to(self, goal: Array, ours: Array, starts: int) -> Array | None:
        """If we can reach the goal from every start with probability 1: how far each state is.

        It is -1 where we cannot.
        """
        is_luck = self.chooser == CHANCE
        needed = np.where(goal, 0, np.where(ours | is_luck, 1, np.maximum(self._degrees, 1)))
        region = goal | self.open & (ours | self._sound)
        while region[:starts].all():
            within = region[self.sources] & region[self.targets]
            steps = ranks(self.sources[within], self.targets[within], needed)
            if not (steps[:starts] >= 0).all():
                return None
            # Luck may lead towards the goal, but must never lead out of its reach.
            safe = self.kept(steps >= 0, ours) if is_luck.any() else steps >= 0
            if (safe == (steps >= 0)).all():
                return steps
            region = safe
        return None

    def distances(self, goal: Array, inside: Array) -> Array:
        """The fewest moves to the goal by any play that stays inside, or -1."""
        within = inside[self.sources] & inside[self.targets]
        return ranks(self.sources[within], self.targets[within], ~goal)

    def walk(self, state: int, costs: Array) -> Iterator[tuple[str, int]]:
        """Each move and the state that it leads to, always to the cheapest, until play is over."""
        while self.open[state]:
            edges = slice(self._offsets[state], self._offsets[state + 1])
            best = int(costs[self.targets[edges]].argmin())
            state = int(self.targets[edges][best])
            yield self._system.moves[self._moves[edges][best]].name, state

    def circle(self, state: int, inside: Array) -> tuple[list[str], list[str]]:
        """For a state that is `kept` inside and not over: the moves to a circle, and round it."""
        costs = np.where(inside, np.arange(len(inside)), len(inside))
        visited, moves = {state: 0}, []
        for move, reached in self.walk(state, costs):
            moves.append(move)
            if (first := visited.setdefault(reached, len(moves))) < len(moves):
                return moves[:first], moves[first:]
        raise AssertionError("The play left the states in which it can be kept.")
