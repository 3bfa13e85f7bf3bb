"""How a random game stands."""

from enum import IntEnum


class Status(IntEnum):
    """Why a game is no longer being played."""

    FINISHED = 0
    STUCK = 1
    FAULT = 2
    CAPPED = 3
    STOPPED = 4
