"""Finding a position with no way to an end, in a game too large to exhaust."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Literal

import numpy as np

from rulespec import System, Trace
from rulespec._core import nodes
from rulespec._core.evaluate import after
from rulespec._core.nodes import FALSE, Node, const
from rulespec._core.system import Domain, Values, Variable
from verify._engines.graph.origins import Origin
from verify._engines.graph.searching import search
from verify._engines.native.playouts import Batch, Playouts
from verify._engines.native.status import Status
from verify._runtime.budget import Budget
from verify._search.sampling.hunting import Sample
from verify._transforms.slicing import sliced

_GAMES_PER_PROBE = 64
_REPLAYED_MOVES_PER_EFFORT = 15_000
_QUIET_MOVES_PER_EFFORT = 10_000_000
_SUSPECTS_TRIED = 50
_PROOFS_TRIED = 3
_STATES_PER_EFFORT = 16_000_000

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

    def __init__(self, samples: Sequence[Sample], ends: Node, effort: int, budget: Budget) -> None:
        self._samples, self._ends, self._effort, self._budget = samples, ends, effort, budget
        self._uniform, self._system = samples[0], samples[0].system

    def find(self, *, soonest: bool = True) -> Trap | Doubt | None:
        """None means that every game that went on too long could still have finished."""
        found = self._first_suspect()
        if not found:
            return None
        sample, game, suspect = found
        further = sample.play(game, min(len(suspect.moves) + sample.cap // 4, sample.cap))
        well_inside = self._states(further)[-1]
        for play in self._sooner(suspect, well_inside)[:_PROOFS_TRIED] if soonest else [suspect]:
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
        """A game that hit the move cap, up to where no playout from it ends."""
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
                if suspect := self._first_hopeless(sample.play(game, length)):
                    return sample, game, suspect
        return None

    def _sooner(self, best: Trace, inside: Values) -> list[Trace]:
        """Some rules never apply in the trap. Try the games in which those fall quiet soonest.

        Gives ever later suspects, ending with the one given.
        """
        suspects = [best]
        probe, moves = self._probe(inside), self._system.moves
        active = {
            move.rule for move, n in zip(moves, probe.fired if probe else (), strict=True) if n
        }
        for sample in (*self._samples, *self._samples[1:]):  # a sooner best makes games cheaper
            if self._budget.expired or not best.moves:
                break
            patience = max(min(len(best.moves), sample.cap // 20), 8)
            cap = len(best.moves) + patience
            games = min(self._effort * _QUIET_MOVES_PER_EFFORT // cap, 20 * sample.games)
            playouts = _until_quiet(sample.playouts.system, active, patience)
            batch = playouts.run(sample.seed, 0, games, cap=cap, stop=0)
            stopped = np.flatnonzero(batch.status == Status.STOPPED)
            quietest = stopped[np.argsort(batch.moves[stopped], kind="stable")]
            # Quiet may be only a habit of play, so the games that hit the cap are tried too.
            most = self._effort * _SUSPECTS_TRIED
            for game in [*quietest[:most], *sample.capped[:most]]:
                shorter = sample.play(int(game), max(len(best.moves) - 1, 0))
                if (found := self._first_hopeless(shorter)) and found.turns <= best.turns:
                    best = found
                    suspects.insert(0, found)
        return suspects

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
        most = self._effort * _STATES_PER_EFFORT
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
