"""Guided search: plays to goals that blind play misses. Its games say nothing about how often."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from rulespec import System, Trace
from rulespec._core.nodes import FALSE, Node
from verify._engines.native.swarms import Flight, Gauge, Swarms
from verify._runtime.budget import Budget
from verify._transforms.distances import FAR, Distances

WORK_PER_EFFORT = 400_000_000  # gates, for one goal

_PRESSURES = (0.3, 3, 0.03)  # in turn, since a distance may move in steps of any size
_PATIENCE = 120  # moves
_MOST_MOVES = 4000
_MOST_TRIES = 24  # in a row that come no nearer
_SET_UP = 15  # what it costs, in moves
_COMPILING = 100  # what it costs, in moves


@dataclass
class _Way:
    condition: Node
    gauge: Gauge | None = None
    tries: int = 0
    last_try: int = 0
    nearest: int = FAR + 1


class Guide:
    """Looks for one goal after another in a system, which it compiles once, when first needed."""

    def __init__(self, system: System, seed: int, effort: int, budget: Budget) -> None:
        self._system, self._seed, self.effort, self._budget = system, seed, effort, budget
        self.spent = 0
        """The gates that all searches so far have cost."""
        self._plays: dict[Node, Trace | None] = {FALSE: None}

    def play_to(self, goal: Node, share: float = 1) -> Trace | None:
        """A play that ends where the goal first holds, if this share of the effort finds one."""
        if goal not in self._plays:
            play = self._search(goal, int(share * self.effort * WORK_PER_EFFORT))
            self._plays[goal] = play and _up_to(goal, play)
        return self._plays[goal]

    def play_towards(self, distance: Node, share: float, longest: int) -> Trace | None:
        """A play to where the distance is least, as far as this share of the effort finds.

        Each pressure gets a try at least.
        """
        until = self.spent + share * self.effort * WORK_PER_EFFORT
        gauge, cap = self._gauge(distance), min(longest, _MOST_MOVES)
        best, last_gain = self._fly(gauge, 0, 0, cap), 0
        for tries in count(1):
            is_tired = self.spent > until or tries > last_gain + _MOST_TRIES
            if not best.nearest or (is_tired and tries >= len(_PRESSURES)):
                break
            if (flight := self._fly(gauge, tries, tries, cap)).nearest < best.nearest:
                best, last_gain = flight, tries
        return best.play

    @cached_property
    def _swarms(self) -> Swarms:
        return Swarms(self._system)

    @cached_property
    def _distances(self) -> Distances:
        return Distances(self._system)

    def _search(self, goal: Node, work: int) -> Trace | None:
        """The ways to the goal take turns. One has the more tries the farther its distance fell."""
        budget = self._budget
        budget.report(f"{self._system.name}: guided search")
        ways, numbers = deque(map(_Way, self._distances.ways(goal))), count()
        until = self.spent + work
        while ways and self.spent < until and not budget.expired:
            way = ways.popleft()
            if not way.gauge:
                distance = self._distances.to(way.condition)
                if distance.high <= 1:  # which would be blind play again
                    continue
                way.gauge = self._gauge(distance)
            flight = self._fly(way.gauge, next(numbers), way.tries, _MOST_MOVES)
            if flight.nearest == 0:
                return flight.play
            way.tries += 1
            if flight.nearest < way.nearest:
                way.nearest = flight.nearest
                fall = min(flight.first - flight.nearest, _MOST_TRIES)
                way.last_try = way.tries + fall * self.effort
            if way.tries < way.last_try:
                ways.append(way)
        return None

    def _gauge(self, distance: Node) -> Gauge:
        gauge = self._swarms.gauge(distance)
        self.spent += _COMPILING * gauge.cost
        return gauge

    def _fly(self, gauge: Gauge, number: int, tries: int, cap: int) -> Flight:
        flight = self._swarms.fly(
            gauge,
            self._seed,
            number,
            pressure=_PRESSURES[tries % len(_PRESSURES)],
            patience=_PATIENCE * (1 + tries // len(_PRESSURES) % 2 * self.effort),
            cap=cap,
            cancelled=lambda: self._budget.expired,
        )
        self.spent += (flight.moves + _SET_UP) * gauge.cost
        return flight


def _up_to(goal: Node, play: Trace) -> Trace:
    """Another way may have met the goal earlier."""
    moves = next((n for n, state in enumerate(play.states()) if state._holds(goal)), None)
    return play._up_to(moves)
