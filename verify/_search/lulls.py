"""Games in which some rules soon stop being played for good, as they do in a trap."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from random import Random

import numpy as np

from rulespec import RulespecError, System, Trace
from rulespec._core import deals, nodes
from rulespec._core.nodes import FALSE, const
from rulespec._core.system import Domain, Values, Variable
from verify._engines.graph.arrays import Array
from verify._engines.native.playouts import Playouts
from verify._engines.native.status import Status
from verify._runtime.budget import Budget
from verify._search.sampling.hunting import Sample

_DEALS_PER_EFFORT = 100
_GAMES_A_DEAL = 256
_JUDGED_BY = 64  # the games of a deal that fall quiet soonest
_PATIENCE = 8  # a lull lasts the sample's move cap divided by this


class Lulls:
    """A lull is a long run of moves that are all of the `active` rules.

    Each search is given the best play so far, and gives games up to where a lull begins.
    """

    def __init__(
        self, sample: Sample, active: Collection[str], effort: int, budget: Budget
    ) -> None:
        self._sample, self._effort, self._budget = sample, effort, budget
        self._patience = sample.cap // _PATIENCE
        self._playouts = _until_quiet(sample.playouts.system, active, self._patience)
        self._random = Random(sample.seed)

    def in_any_deal(self, best: Trace) -> Iterator[Trace]:
        sample = self._sample
        begins = self._begins(best, 0, sample.games)
        return (sample.play(game, int(begins[game])) for game in _soonest(begins, best))

    def in_deals_like(self, best: Trace) -> Iterator[Trace]:
        """A trap may need a lucky deal. So swap two items at a time, and keep what helps."""
        system, chain = self._sample.system, self._playouts.system
        dealt, least = best.deal, np.inf
        games: list[tuple[int, int, Values, deals.Dealt]] = []
        for trial in range(self._effort * _DEALS_PER_EFFORT):
            if not system.deals or chain.deals != system.deals or self._budget.expired:
                break
            tried = deals.swapped(system, dealt, self._random) if trial else dealt
            try:
                start = deals.set_up(chain, deals.encode(system, tried))
            except RulespecError:  # it does not meet its `such_that`
                continue
            first = self._random.getrandbits(32)
            begins = self._begins(best, first, _GAMES_A_DEAL, start)
            games += [(int(begins[n]), first + n, start, tried) for n in _soonest(begins, best)[:1]]
            if (mean := np.sort(begins)[:_JUDGED_BY].mean()) <= least:
                dealt, least = tried, mean
        for length, game, start, deal in sorted(games, key=lambda game: game[0]):
            played = self._playouts.trace(self._sample.seed, game, cap=length, start=start)
            yield Trace(system, played.moves, deal)

    def _begins(self, best: Trace, first: int, games: int, start: Values | None = None) -> Array:
        """For each game, the moves before its lull, or more than any has if it has none."""
        latest = 2 * len(best.moves)
        batch = self._playouts.run(
            self._sample.seed, first, games, cap=latest + self._patience, start=start, stop=0
        )
        return np.where(batch.status == Status.STOPPED, batch.moves - self._patience, latest + 1)


def _soonest(begins: Array, best: Trace) -> list[int]:
    """A game may be hopeless some moves before its lull, so one that is as long may do."""
    order = np.argsort(begins, kind="stable")
    return list(order[begins[order] <= 2 * len(best.moves)].tolist())


def _until_quiet(chain: System, active: Collection[str], patience: int) -> Playouts:
    """The same games, watched for `patience` moves in a row that are all of the active rules."""
    quiet = nodes.own("moves since another rule", 0, patience)
    done = nodes.eq(quiet, const(patience))
    longer = nodes.ite(done, quiet, nodes.add(quiet, const(1)))
    moves = tuple(
        replace(move, updates=(*move.updates, (quiet, longer if move.rule in active else FALSE)))
        for move in chain.moves
    )
    counter = Variable(quiet, Domain("int", 0, patience), FALSE)
    return Playouts(
        replace(chain, variables=(*chain.variables, counter), moves=moves), [done], quick=True
    )
