"""Positions that agree with all that a seat has seen, one in each lane.

This is a particle filter. Each position comes with a script: a deal and moves that lead to it. When
no position fits what is seen next, or too few different ones are left, the scripts are changed at
random and played again from the start. A change is kept if it fits no worse.
"""

import numpy as np
from numpy.typing import NDArray

from verify._engines.native.circuit import LANES
from .changes import Changes
from .lanes import Positions
from .replaying import HOPELESS, Replayer
from .scripts import Genes, Scripts
from .seen import Seen

_MOST_ATTEMPTS = 32  # at one move, in each lane
_CONVINCING = 16  # fits that are all by the same move
_FEWEST_FAMILIES = LANES // 8
_VARYING = False, False, True, True, False, True, True, True  # whether each round changes much
_MOVES_TO_MEND = 20_000  # in each lane, before the seat gives up until its next choice
_MOVES_FOR_A_ROUND = 20  # what a round costs beside its moves
_SEEMS_SEEN = 1 / 16  # the doubt about a move that nothing else could stand in for


class Belief:
    def __init__(self, replayer: Replayer, first: Seen, random: np.random.RandomState) -> None:
        self._replayer, self._random = replayer, random
        self._history = [first]
        self._waiting: list[Seen] = []
        replayer.frame.seed(random)
        game = replayer.game
        self._scripts = replayer.replay(replayer.shuffled(random), self._history)
        self._families = np.zeros(LANES, np.intp)  # lanes that descend from one script
        self._groups = [n for n, deal in enumerate(game.deals) for _ in deal.cards]
        self._doubts = [1.0] * replayer.cards
        rules = list(dict.fromkeys(move.rule for move in game.moves))
        self._group_of = [len(game.deals) + rules.index(move.rule) for move in game.moves]
        self._patience = _MOVES_TO_MEND
        if first.chooses:
            self._catch_up()

    def see(self, seen: Seen) -> None:
        self._waiting.append(seen)
        if seen.chooses:
            self._catch_up()

    def positions(self) -> Positions | None:
        """For the choice that was seen last. None if no script has been found that fits."""
        if self._waiting or self._scripts.misfits.any():
            return None
        return self._scripts.positions

    def _catch_up(self) -> None:
        while self._mend():
            if not self._waiting:
                if len(set(self._families.tolist())) < _FEWEST_FAMILIES:
                    self._vary()
                return
            self._advance(self._waiting.pop(0))

    def _advance(self, seen: Seen) -> None:
        """Make one more move. A script counts by its chance of giving what was seen."""
        replayer = self._replayer
        replayer.frame.start_from(self._scripts.positions)
        moves, likelihoods, doubt = self._explanations(seen)
        if likelihoods.any() and likelihoods.min() < likelihoods.max():
            lanes = self._resample(likelihoods)
            moves = moves[lanes]
            replayer.frame.start_from(self._scripts.positions)
        made, _ = replayer.attempt(moves, seen)
        self._scripts = Scripts(
            np.vstack([self._scripts.genes, np.where(made < 0, moves, made)]),
            np.vstack([self._scripts.odds, replayer.odds]),
            replayer.frame.positions(),
            np.where(made < 0, HOPELESS, replayer.misfits(seen)),
        )
        self._history.append(seen)
        self._groups.append(self._group_of[max(made.max(), 0)])
        self._doubts.append(doubt)

    def _explanations(self, seen: Seen) -> tuple[Genes, NDArray[np.float64], float]:
        """For each lane a move, and how likely what was seen is there. Then the move's doubt."""
        replayer, only = self._replayer, seen.own_move
        moves, fits = np.full(LANES, replayer.any_move, np.int32), np.zeros(LANES)
        if only is None:
            found: set[int] = set()
            for _ in range(_MOST_ATTEMPTS):
                made, fit = replayer.attempt(replayer.any_move, seen)
                moves[fit] = made[fit]
                fits += fit
                found.update(made[fit].tolist())
                if fits.sum() >= (_CONVINCING if len(found) == 1 else LANES):
                    break
            if len(found) != 1:
                return moves, fits, 1.0
            [only] = found
        moves[:] = only
        made, fit = replayer.attempt(moves, seen)
        likelihoods = np.exp(replayer.odds, dtype=float) * (fit & (made == only))
        return moves, likelihoods, _SEEMS_SEEN if seen.own_move is None else 0.0

    def _resample(self, weights: NDArray[np.float64]) -> NDArray[np.intp]:
        """At even steps, so that no script is lost to luck."""
        ends = weights.cumsum()
        marks = (np.arange(LANES) + self._random.uniform(0.01, 0.99)) * ends[-1] / LANES
        lanes: NDArray[np.intp] = ends.searchsorted(marks)
        self._scripts, self._families = self._scripts.of(lanes), self._families[lanes]
        return lanes

    def _mend(self) -> bool:
        """Change the scripts until all fit. Returns False if that takes too long."""
        if not self._scripts.misfits.any():
            return True
        changes = self._changes()
        for turn in range(self._patience // (len(self._history) + _MOVES_FOR_A_ROUND) + 1):
            misfits = self._scripts.misfits
            if not misfits.all():
                self._resample((misfits == 0) * 1.0)
                self._vary()
                self._patience = _MOVES_TO_MEND
                return True
            self._resample(0.5 ** (misfits - misfits.min()))
            self._try(changes, much=turn % 2 == 1)
        self._patience //= 2
        return False

    def _vary(self) -> None:
        changes = self._changes()
        for much in _VARYING:
            self._try(changes, much=much)
        self._families = np.arange(LANES)

    def _changes(self) -> Changes:
        replayer = self._replayer
        return Changes(
            self._scripts.genes, self._groups, self._doubts, replayer.cards, replayer.any_move,
            replayer.shuffles, self._random,
        )  # fmt: skip

    def _try(self, changes: Changes, *, much: bool) -> None:
        """One step of Metropolis and Hastings in each lane."""
        old, random = self._scripts, self._random
        genes = changes.changed(old.genes, much=much)
        if len(self._history) > 1 and self._history[-1].own_move is None:
            genes[-1, (old.misfits > 0) & (random.rand(LANES) < 0.5)] = self._replayer.any_move
        new = self._replayer.replay(genes, self._history)
        kept = new.genes == genes  # the chances of moves that were drawn afresh cancel out
        likely = random.exponential(size=LANES) > ((old.odds - new.odds) * kept).sum(axis=0)
        better = (new.misfits < old.misfits) | (new.misfits == old.misfits) & likely
        better &= new.misfits < HOPELESS
        if not much:
            changes.learn(better & (new.positions != old.positions).any(axis=0))
        old.adopt(new, better)
