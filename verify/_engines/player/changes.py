"""Random changes to scripts."""

import numpy as np
from numpy.typing import NDArray

from verify._engines.native.circuit import LANES
from .scripts import EVERY_LANE, Chosen, Genes
from .shuffles import Shuffles


class Changes:
    """Genes of one group can trade places, and a move can be left to chance.

    For each gene, `doubts` says how likely it is to be unseen. Moves begin at the row `first`.
    While they are changed, the order of each shuffle stands below the genes, like one more deal.
    """

    def __init__(
        self, genes: Genes, groups: list[int], doubts: list[float], first: int, any_move: int,
        shuffles: Shuffles, random: np.random.RandomState,
    ) -> None:  # fmt: skip
        self._any_move, self._shuffles, self._random = any_move, shuffles, random
        self._mixed = list(shuffles.finished(genes, first))
        sizes = [len(rows) + 1 for _, rows in self._mixed]
        self._tops = np.cumsum([len(genes), *sizes])[:-1].tolist()
        orders = [-1 - number for number, size in enumerate(sizes) for _ in range(size)]
        self._groups = np.array(groups + orders)
        self._doubts = np.array(doubts + [1.0] * len(orders))
        self._doubts[[row for _, rows in self._mixed for row in rows]] = 0
        self._is_move = np.isin(range(len(self._groups)), range(first, len(genes)))
        self._loose = np.zeros(any_move + 1 + len(self._groups), np.bool_)  # by a gene's value
        self._touched = np.zeros((2, LANES), np.int32)

    def changed(self, genes: Genes, *, much: bool) -> Genes:
        mixed = [(*each, top) for each, top in zip(self._mixed, self._tops, strict=True)]
        shuffles, least = self._shuffles, self._any_move + 1
        new = np.vstack([genes, *(shuffles.order(genes[r]) + least + top for _, r, top in mixed)])
        if self._doubts.any():
            (self._stir if much else self._nudge)(new)
        for rule, rows, top in mixed:
            new[rows] = shuffles.swaps(rule, new[top : top + len(rows) + 1] - least - top)
        return new[: len(genes)]

    def learn(self, lanes: Chosen) -> None:
        """In these lanes the last small change made a difference, and it did not show."""
        self._loose[self._touched[:, lanes]] = True

    def _nudge(self, genes: Genes) -> None:
        """Change one gene in each lane, or let two trade places."""
        rows = self._groups.argsort(kind="stable")
        groups, ends = self._groups[rows], self._doubts[rows].cumsum()
        begins = ends - self._doubts[rows]

        def between(low: NDArray[np.float64], high: NDArray[np.float64]) -> NDArray[np.intp]:
            return ends.searchsorted(self._random.uniform(low, high, LANES)).clip(0, len(ends) - 1)

        first = between(begins[0], ends[-1])
        low, high = groups.searchsorted(groups[first]), groups.searchsorted(groups[first], "right")
        one, other = rows[first], rows[between(begins[low], ends[high - 1])]
        afresh = self._is_move[one] & self._half()
        other[afresh] = one[afresh]
        self._touched = genes[[one, other], EVERY_LANE]
        genes[[other, one], EVERY_LANE] = self._touched
        genes[one[afresh], afresh] = self._any_move

    def _stir(self, genes: Genes) -> None:
        """Change many of the genes that small changes have shown to be loose."""
        doubtful, random = np.flatnonzero(self._doubts == 1), self._random
        lanes, places = np.nonzero(self._loose[genes[doubtful]].T)
        taken = random.rand(len(lanes)) < (0.5 ** random.randint(4, size=LANES))[lanes]
        lanes, rows = lanes[taken], doubtful[places[taken]]
        kinds = self._groups[rows] * LANES + lanes
        to, source = kinds.argsort(kind="stable"), (kinds + random.rand(len(kinds))).argsort()
        genes[rows[to], lanes[to]] = genes[rows[source], lanes[source]]
        afresh = self._is_move[rows] & self._half()[lanes]
        genes[rows[afresh], lanes[afresh]] = self._any_move

    def _half(self) -> Chosen:
        return self._random.rand(LANES) < 0.5
