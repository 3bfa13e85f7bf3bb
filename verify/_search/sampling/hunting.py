"""Looking for conditions by native playouts: how often they arise, and a short play to each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from rulespec import LimitError, System, Trace
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, Node
from verify._engines.native.playouts import Playouts
from verify._engines.native.status import Status
from verify._results.figures import Figure, share
from verify._runtime.budget import Budget
from verify._transforms.playable import Playable

MIXED = "mixed"

_MOVES_PER_EFFORT = 2_500_000
_TYPICAL_NODES = 1500
_CARDS_FOR_A_MOVE = 25  # dealing so many counts as one move
_WORTH_COMPILING = 8

_FEWEST_GAMES = 1000
_PILOT_GAMES = 256
_PILOT_CAP = 3000
_MANY_CUT_OFF = 0.05  # a share of games beyond which they may be long rather than endless
_PATIENT_CAP = 20_000
_CAP_OVER_MEDIAN = 20


class Sample:
    """Games of `chain`, watched for `goals`. Its plays are given as plays of `system`.

    A pilot run sets the move cap and the number of games, so that the cost is about the same for
    any game and does not depend on the machine. It is then divided by `thrift`.
    """

    def __init__(
        self,
        system: System,
        chain: System,
        policy: str,
        goals: Sequence[Node],
        seed: int,
        effort: int,
        budget: Budget,
        thrift: int = 1,
    ) -> None:
        self.system, self.policy, self.seed = system, policy, seed
        self._place = {
            goal: i for i, goal in enumerate(g for g in dict.fromkeys(goals) if g is not FALSE)
        }
        self.playouts = Playouts(chain, list(self._place), quick=effort < _WORTH_COMPILING)
        pilot = self.playouts.run(seed, 0, _PILOT_GAMES, cap=_PILOT_CAP)
        capped = pilot.status == Status.CAPPED
        median = int(np.median(pilot.moves)) if system.endings and not capped.all() else 0
        self.cap = max(_CAP_OVER_MEDIAN * median, 1000)
        is_short = median * _CAP_OVER_MEDIAN < _PILOT_CAP  # or else no game has ended at all
        is_patient = system.endings and not (thrift > 1 and is_short)
        if is_patient and (capped | (pilot.moves > self.cap)).mean() > _MANY_CUT_OFF:
            pilot = self.playouts.run(seed, 0, _PILOT_GAMES, cap=_PATIENT_CAP)
            capped = pilot.status == Status.CAPPED
            self.cap = max(self.cap, 2 * int(pilot.moves[~capped].max(initial=0)))
        cost = np.where(capped, self.cap, pilot.moves).mean() + len(chain.variables) / 4
        rules = (node for move in chain.moves for node in move.expressions)
        cost *= max(len(nodes.walk([*goals, *rules])) / _TYPICAL_NODES, 1)
        cost += pilot.dealt[0] / _PILOT_GAMES / _CARDS_FOR_A_MOVE
        self._all = int(np.clip(effort * _MOVES_PER_EFFORT / cost, _FEWEST_GAMES, effort * 40_000))
        self.games, self.batch = _PILOT_GAMES, pilot
        games = max(self._all // thrift, _PILOT_GAMES)
        if games > _PILOT_GAMES or (capped | (pilot.moves > self.cap)).any():
            self._play(games, budget)

    def fill_up(self, budget: Budget) -> None:
        """Play all the games after all, as far as there is time."""
        if self.games < self._all:
            with suppress(LimitError):
                self._play(self._all, budget)

    def _play(self, games: int, budget: Budget) -> None:
        self.batch = self.playouts.run(
            self.seed, 0, games, cap=self.cap, cancelled=lambda: budget.expired
        )
        self.games = games

    def hits(self, goal: Node) -> int:
        return int((self.batch.hit_move[self._place[goal]] >= 0).sum()) if goal is not FALSE else 0

    @property
    def capped(self) -> list[int]:
        """The games that went on past the move cap."""
        return list(np.flatnonzero(self.batch.status == Status.CAPPED).tolist())

    @property
    def median_moves(self) -> int:
        return int(np.median(self.batch.moves))

    def frequency(self, goal: Node) -> Figure:
        return share(self.hits(goal), self.games)

    def shortest(self, goal: Node) -> Trace | None:
        """Of the games that met the goal, the one that did so in fewest turns, up to there."""
        return next(self.soonest(goal), None)

    def length_to(self, goal: Node) -> tuple[int, int]:
        """The turns and the moves of the `shortest` play, which there must be."""
        moves, turns = (
            self.batch.hit_move[self._place[goal]],
            self.batch.hit_turn[self._place[goal]],
        )
        fewest = turns[moves >= 0].min()
        return int(fewest), int(moves[(moves >= 0) & (turns == fewest)].min())

    def soonest(self, goal: Node) -> Iterator[Trace]:
        """Each game that met the goal, up to there. Those with the fewest turns come first."""
        if not self.hits(goal):
            return
        place = self._place[goal]
        moves, turns = self.batch.hit_move[place], self.batch.hit_turn[place]
        games = np.flatnonzero(moves >= 0)
        for game in games[np.lexsort((moves[games], turns[games]))]:
            yield self.play(int(game), int(moves[game]))

    def play(self, game: int, moves: int) -> Trace:
        found = self.playouts.trace(self.seed, game, cap=max(moves, 1))
        deal = {deal.name: found.deal[deal.name] for deal in self.system.deals}
        return Trace(self.system, found.moves[:moves], deal)


def samples(
    playable: Playable,
    goals: Sequence[Node],
    seed: int,
    effort: int,
    budget: Budget,
    thrift: int = 1,
) -> Iterator[Sample]:
    """A sample under each policy, uniform first, and then one of mixed play."""
    for policy in (*playable.chains, MIXED):
        if budget.expired:
            return
        budget.report(f"{playable.system.name}: playing games ({policy})")
        chain = playable.chains[policy] if policy in playable.chains else playable.mixed()
        try:
            fewer = 1 if policy == MIXED else thrift  # mixed play is the last resort
            sample = Sample(playable.system, chain, policy, goals, seed, effort, budget, fewer)
        except LimitError:
            return
        yield sample


def soonest_of(played: Sequence[Sample], goal: Node) -> Trace | None:
    """The shortest play to the goal in any of the samples."""
    met = [sample for sample in played if sample.hits(goal)]
    return min(met, key=lambda sample: sample.length_to(goal)).shortest(goal) if met else None


def shortest(traces: Sequence[Trace | None]) -> Trace | None:
    found = [trace for trace in traces if trace]
    if len(found) < 2:  # counting turns takes a replay
        return next(iter(found), None)
    return min(found, key=lambda trace: (trace.turns, len(trace.moves)))
