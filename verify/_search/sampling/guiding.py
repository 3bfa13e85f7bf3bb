"""Guided search: plays to goals that blind play misses. Its games say nothing about how often."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from rulespec import System, Trace
from rulespec._core.nodes import FALSE, Node
from verify._engines.native.swarms import Gauge, Swarms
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
        self._system, self._seed, self._effort, self._budget = system, seed, effort, budget
        self._plays: dict[Node, Trace | None] = {FALSE: None}

    def play_to(self, goal: Node, share: float = 1) -> Trace | None:
        """A play that ends where the goal first holds, if this share of the effort finds one."""
        if goal not in self._plays:
            play = self._search(goal, int(share * self._effort * WORK_PER_EFFORT))
            self._plays[goal] = play and _up_to(goal, play)
        return self._plays[goal]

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
        while ways and work > 0 and not budget.expired:
            way = ways.popleft()
            if not way.gauge:
                distance = self._distances.to(way.condition)
                if distance.high <= 1:  # which would be blind play again
                    continue
                way.gauge = self._swarms.gauge(distance)
                work -= _COMPILING * way.gauge.cost
            flight = self._swarms.fly(
                way.gauge,
                self._seed,
                next(numbers),
                pressure=_PRESSURES[way.tries % len(_PRESSURES)],
                patience=_PATIENCE * (1 + way.tries // len(_PRESSURES) % 2 * self._effort),
                cap=_MOST_MOVES,
                cancelled=lambda: budget.expired,
            )
            if flight.play:
                return flight.play
            work -= (flight.moves + _SET_UP) * way.gauge.cost
            way.tries += 1
            if flight.nearest < way.nearest:
                way.nearest = flight.nearest
                fall = min(flight.first - flight.nearest, _MOST_TRIES)
                way.last_try = way.tries + fall * self._effort
            if way.tries < way.last_try:
                ways.append(way)
        return None


def _up_to(goal: Node, play: Trace) -> Trace:
    """Another way may have met the goal earlier."""
    moves = next((n for n, state in enumerate(play.states()) if state._holds(goal)), None)
    return Trace(play.game, play.moves[:moves], play.deal)
