"""Guesses at how a game has gone, one in each lane."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verify._engines.native.circuit import LANES
from .lanes import Positions

Genes = NDArray[np.int32]
Chosen = NDArray[np.bool_]

EVERY_LANE = np.arange(LANES)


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
