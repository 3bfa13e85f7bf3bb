"""The time and memory that a piece of work may use, and where it reports progress."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from rulespec import LimitError, RulespecError

Progress = Callable[[str], None]
"""Called now and then with one short line on how the work is going."""


class Limit(NamedTuple):
    """What cut a search short."""

    kind: Literal["time", "memory", "states"]
    states: int = 0


@dataclass(frozen=True)
class Budget:
    deadline: float  # by the wall clock, so that it means the same in a worker
    memory: int  # bytes
    progress: Progress | None = None

    @classmethod
    def of(
        cls,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        progress: Progress | None = None,
    ) -> "Budget":
        """By default there is no deadline, and half of the machine's memory may be used."""
        for name, limit in (("time", time_limit), ("memory", memory_limit)):
            if limit is not None and not limit > 0:
                raise RulespecError(f"The {name} limit must be more than 0.")
        deadline = math.inf if time_limit is None else time.time() + time_limit
        return cls(deadline, int(memory_limit or _machine_memory() // 2), progress)

    @property
    def seconds_left(self) -> float:
        return max(self.deadline - time.time(), 0.0)

    @property
    def expired(self) -> bool:
        return time.time() >= self.deadline

    def report(self, text: str) -> None:
        if self.progress:
            self.progress(text)

    def keep_going(self, doing: str = "") -> None:
        """Report what is being done, or give it up if the time is over."""
        if self.expired:
            raise LimitError(f"The time limit was hit{f' while {doing}' * bool(doing)}.")
        if doing:
            self.report(doing[0].upper() + doing[1:])

    def afford(self, size: int, doing: str) -> None:
        if size > self.memory:
            raise LimitError(f"The memory limit was hit while {doing}.")

    def for_worker(self, workers: int = 1) -> "Budget":
        """A picklable share of this budget."""
        return replace(self, memory=self.memory // workers, progress=None)


def _machine_memory() -> int:
    if hasattr(os, "sysconf"):  # psutil takes a while to import
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    import psutil

    return int(psutil.virtual_memory().total)
