"""Guesses at how a game has gone, one in each lane, and random changes to them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verify._engines.native.circuit import LANES
from .lanes import Positions

Genes = NDArray[np.int32]
Chosen = NDArray[np.bool_]

_EVERY_LANE = np.arange(LANES)


@dataclass
class Scripts:
    """The last index of each array is the lane."""

    genes: Genes
    """The cards of each deal in their order, and then the moves. No card has a move's number."""
    odds: NDArray[np.float32]
    """For each gene, the logarithm of its chance in random play."""
    positions: Positions
    """Where the script leads."""
    misfits: NDArray[np.int64]
    """How many things look wrong there. All looked right before that."""

    def of(self, lanes: NDArray[np.intp]) -> "Scripts":
        return Scripts(*(array.take(lanes, axis=-1) for array in vars(self).values()))

    def adopt(self, other: "Scripts", lanes: Chosen) -> None:
        for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True):
            np.copyto(ours, theirs, where=lanes)


class Changes:
    """Ways to change genes. Those of a group can trade places, and a move can be left to chance.

    For each gene, `doubts` says how likely it is to be unseen. The first `cards` are no moves.
    """

    def __init__(
        self, groups: list[int], doubts: list[float], cards: int, any_move: int,
        random: np.random.RandomState,
    ) -> None:  # fmt: skip
        self._groups, self._doubts = np.array(groups), np.array(doubts)
        self._cards, self._any_move, self._random = cards, any_move, random
        self._loose = np.zeros(any_move + 1 + cards, np.bool_)
        self._touched = np.zeros((2, LANES), np.int32)

    def nudge(self, genes: Genes) -> None:
        """One small change in each lane."""
        order = self._groups.argsort(kind="stable")
        groups, ends = self._groups[order], self._doubts[order].cumsum()
        begins = ends - self._doubts[order]

        def between(low: NDArray[np.float64], high: NDArray[np.float64]) -> NDArray[np.intp]:
            return ends.searchsorted(self._random.uniform(low, high, LANES)).clip(0, len(ends) - 1)

        first = between(begins[0], ends[-1])
        low, high = groups.searchsorted(groups[first]), groups.searchsorted(groups[first], "right")
        one, other = order[first], order[between(begins[low], ends[high - 1])]
        afresh = (one >= self._cards) & (self._random.randint(2, size=LANES) == 0)
        other[afresh] = one[afresh]
        self._touched = genes[[one, other], _EVERY_LANE]
        genes[[other, one], _EVERY_LANE] = self._touched
        genes[one[afresh], afresh] = self._any_move

    def learn(self, lanes: Chosen) -> None:
        """In these lanes the last nudge made a difference that was not seen."""
        self._loose[self._touched[:, lanes]] = True

    def forget(self) -> None:
        self._loose[:] = False

    def stir(self, genes: Genes) -> None:
        """Change many of the genes that nudges have shown to be loose."""
        doubtful = np.flatnonzero(self._doubts == 1)
        lanes, places = np.nonzero(self._loose[genes[doubtful]].T)
        shares = 0.5 ** self._random.randint(4, size=LANES)
        taken = self._random.random_sample(len(lanes)) < shares[lanes]
        lanes, rows = lanes[taken], doubtful[places[taken]]
        kinds = lanes * (self._groups.max() + 1) + self._groups[rows]
        to, source = kinds.argsort(kind="stable"), (kinds + self._random.rand(len(kinds))).argsort()
        genes[rows[to], lanes[to]] = genes[rows[source], lanes[source]]
        afresh = (rows >= self._cards) & (self._random.randint(2, size=LANES) == 0)[lanes]
        genes[rows[afresh], lanes[afresh]] = self._any_move
