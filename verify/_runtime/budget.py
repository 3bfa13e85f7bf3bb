"""The time and memory that a piece of work may use, and where it reports progress."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, NamedTuple

from rulespec import LimitError, RulespecError

Progress = Callable[[str], None]
"""Called now and then with one short line on how the work is going."""

GRACE = 1.0
"""The seconds that work has after its deadline, to end by itself, before it is killed."""
OVERHEAD = 150 * 2**20
"""The bytes that a process needs for Python and the libraries, which no engine counts."""

OUT_OF_TIME = "The time limit was hit"
OUT_OF_MEMORY = "The memory limit was hit"

_in_force: ContextVar["Budget | None"] = ContextVar("budget", default=None)


class Limit(NamedTuple):
    """What cut a search short."""

    kind: Literal["time", "memory", "states"]
    states: int = 0


@dataclass(frozen=True)
class Budget:
    deadline: float  # by the wall clock, so that it means the same in a worker
    memory: int  # bytes
    progress: Progress | None = None
    caps_memory: bool = False  # the user chose `memory`, so it is for whole processes
    publish: Callable[[Callable[[str], Any]], None] | None = None  # to whoever watches this work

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
        if outer := _in_force.get():
            return replace(outer, deadline=min(deadline, outer.deadline), progress=progress)
        memory = int(memory_limit or _machine_memory() // 2)
        return cls(deadline, memory, progress, caps_memory=memory_limit is not None)

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Each budget that is made meanwhile is a part of this one."""
        token = _in_force.set(self)
        try:
            yield
        finally:
            _in_force.reset(token)

    @property
    def needs_watching(self) -> bool:
        return self.publish is None and (self.caps_memory or self.deadline < math.inf)

    def so_far(self, answer: Callable[..., object], *args: object) -> None:
        """If the work is killed from now on, its result is `answer(*args, why)`.

        All of them can be pickled. `why` is a sentence without its full stop, as `OUT_OF_TIME` is.
        """
        if self.publish:
            self.publish(partial(answer, *args))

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
            raise LimitError(f"{OUT_OF_TIME}{f' while {doing}' * bool(doing)}.")
        if doing:
            self.report(doing[0].upper() + doing[1:])

    def afford(self, size: int, doing: str) -> None:
        if size > self.memory:
            raise LimitError(f"{OUT_OF_MEMORY} while {doing}.")

    def for_worker(self, workers: int = 1) -> "Budget":
        """A picklable share of this budget."""
        share = self.memory // workers
        if self.caps_memory and workers > 1:
            share = beside_python(share)
        return replace(self, memory=share, progress=None, publish=None)


def beside_python(memory: int) -> int:
    """What is left for the engines. A small limit still leaves them something."""
    return max(memory - OVERHEAD, (memory + 1) // 2)


def _machine_memory() -> int:
    if hasattr(os, "sysconf"):  # psutil takes a while to import
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    import psutil

    return int(psutil.virtual_memory().total)
