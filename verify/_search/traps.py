"""Finding a position with no way to an end, in a game too large to exhaust."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice
from typing import Literal

from rulespec import System, Trace
from rulespec._core.evaluate import after
from rulespec._core.nodes import Node
from rulespec._core.system import Values
from verify._engines.graph.origins import Origin
from verify._engines.graph.searching import search
from verify._engines.native.playouts import Batch
from verify._engines.native.status import Status
from verify._runtime.budget import Budget
from verify._search.sampling.hunting import MIXED, Sample
from verify._transforms.slicing import sliced
from .lulls import Lulls

_GAMES_PER_PROBE = 255
_REPLAYED_MOVES_PER_EFFORT = 15_000
_SUSPECTS_TRIED = 25
_BREEDINGS = 3
_PROOFS_TRIED = 2
_MOST_STATES = 16_000_000
_HASTY_STATES = 500_000

Doubt = Literal["too large", "fault"]
"""Why it is open whether a position can finish."""


@dataclass(frozen=True)
class Trap:
    trace: Trace  # up to the first position from which no end can be reached
    positions: int  # all that can be reached from there


class TrapFinder:
    """Knows nothing of what traps look like.

    Playouts from a position show cheaply that it can finish. Only exploring everything that
    follows from it shows that it cannot, so that is kept for the earliest suspect.
    """

    def __init__(
        self,
        samples: Sequence[Sample],
        ends: Node,
        effort: int,
        budget: Budget,
        *,
        hasty: bool = False,
    ) -> None:
        """If `hasty`, any trap will do, however late, and only a small one is explored."""
        self._hasty = hasty
        self._samples, self._ends, self._effort, self._budget = samples, ends, effort, budget
        self._uniform, self._system = samples[0], samples[0].system

    def finds_any(self) -> bool:
        """Whether a trap is proved. Where it begins is not looked for."""
        if not (found := self._first_suspect()):
            return False
        sample, game, play = found
        positions = self._hopeless(self._states(play)[-1])
        if not (isinstance(positions, int) and positions) and len(play.moves) < sample.cap:
            positions = self._hopeless(self._states(sample.play(game, sample.cap))[-1])
        return isinstance(positions, int) and positions > 0

    def find(self) -> Trap | Doubt | None:
        """None means that every game that went on too long could still have finished."""
        if not (found := self._first_suspect()):
            return None
        sample, game, play = found
        suspect = self._first_hopeless(play) or play
        further = sample.play(game, min(len(suspect.moves) + sample.cap // 4, sample.cap))
        well_inside = self._states(further)[-1]
        for play in [suspect] if self._hasty else self._sooner(suspect, well_inside):
            positions = self._hopeless(play.final._values)
            if isinstance(positions, int) and positions:
                return Trap(play, positions)
        # The playouts missed a way out, or too much can follow. Later on there is less of both.
        play = sample.play(game, sample.cap)
        states = self._states(play)
        positions = self._hopeless(states[-1])
        if isinstance(positions, str):
            return positions
        return self._walk_back(play, states, len(suspect.moves), positions) if positions else None

    def _first_suspect(self) -> tuple[Sample, int, Trace] | None:
        """A game that hit the move cap, up to a position from which no playout ends."""
        capped = sorted(
            (rank, place, game)
            for place, sample in enumerate(self._samples)
            for rank, game in enumerate(sample.capped)
        )
        steps = self._effort * _REPLAYED_MOVES_PER_EFFORT
        for _, place, game in capped:
            sample = self._samples[place]
            for length in (sample.cap // 16, sample.cap):
                if steps < 0 or self._budget.expired:
                    return None
                steps -= length
                play = sample.play(game, length)
                if self._probe(self._states(play)[-1]):
                    return sample, game, play
        return None

    def _sooner(self, best: Trace, inside: Values) -> list[Trace]:
        """Some rules never apply in the trap. Try the games in which those fall quiet soonest.

        Gives the soonest suspects, and then one from which less can follow, as its lull has begun.
        """
        suspects, settled = [best], best
        probe, moves = self._probe(inside), self._system.moves
        fired = zip(moves, probe.fired if probe else (), strict=True)
        active = {move.rule for move, times in fired if times}
        trapped = [sample for sample in self._samples if sample.capped and sample.policy != MIXED]
        # Where games are short, they get to the trap soon and tell soon that they are in it.
        quickest = min(trapped or self._samples, key=lambda sample: sample.cap)
        lulls = Lulls(quickest, active, self._effort, self._budget)
        for look in (lulls.in_any_deal, *[lulls.in_deals_like] * _BREEDINGS):
            if self._budget.expired or not best.moves:
                break
            for play in islice(look(best), self._effort * _SUSPECTS_TRIED):
                shorter = replace(play, moves=play.moves[: len(best.moves) - 1])
                if (found := self._first_hopeless(shorter)) and found.turns <= best.turns:
                    best = found
                    suspects.insert(0, found)
                    settled = min(settled, play, key=lambda trace: len(trace.moves))
        return suspects[:_PROOFS_TRIED] + [settled] * (settled not in suspects[:_PROOFS_TRIED])

    def _walk_back(self, play: Trace, states: list[Values], hopeful: int, positions: int) -> Trap:
        """Once a play is hopeless it stays so, so halve the stretch in which that begins."""
        hopeless = len(states) - 1
        while hopeless - hopeful > 1:
            middle = (hopeful + hopeless) // 2
            answer = self._hopeless(states[middle])
            if isinstance(answer, int) and answer:
                hopeless, positions = middle, answer
            else:
                hopeful = middle
        return Trap(Trace(self._system, play.moves[:hopeless], play.deal), positions)

    def _first_hopeless(self, play: Trace) -> Trace | None:
        """The play up to the first position from which no playout ends, if it gets to one."""
        states = self._states(play)
        if self._probe(states[-1]) is None:
            return None
        first = bisect_left(states, True, key=lambda state: self._probe(state) is not None)
        return Trace(self._system, play.moves[:first], play.deal)

    def _probe(self, values: Values) -> Batch | None:
        """Playouts from a position, unless one of them comes to an end."""
        sample = self._uniform
        for first, games in ((0, 1), (1, _GAMES_PER_PROBE)):
            batch = sample.playouts.run(
                sample.seed, first, games, cap=sample.cap // 4, start=values
            )
            if (batch.status != Status.CAPPED).any():
                return None
        return batch

    def _hopeless(self, values: Values) -> int | Doubt:
        """How many positions follow, if none of them ends the play; else 0."""
        self._budget.report(f"{self._system.name}: exploring a position that may never end")
        small, kept = self._sliced
        origin = Origin.at(small, [tuple(values[place] for place in kept)])
        deeper = (self._effort + 1) // 2  # only --deep may take more than a gigabyte
        most = self._effort * _HASTY_STATES if self._hasty else deeper * _MOST_STATES
        watch = [self._ends, small.any_fault]
        found = search(origin, watch, self._budget, max_states=most, stop=True, quick=None)
        ends, faults = (hit is not None for hit in found.hits)
        return 0 if ends else "fault" if faults else found.states if found.complete else "too large"

    @cached_property
    def _sliced(self) -> tuple[System, list[int]]:
        small = sliced(self._system)
        place = {node: i for i, node in enumerate(self._system.nodes)}
        return small, [place[node] for node in small.nodes]

    @staticmethod
    def _states(play: Trace) -> list[Values]:
        """Without the costly test that each move is legal: only the witness needs that."""
        game, moves = play.game, (play.game.named[move] for move in play.moves)
        start = next(play.states())._values
        return list(accumulate(moves, lambda now, move: after(game, move, now), initial=start))
