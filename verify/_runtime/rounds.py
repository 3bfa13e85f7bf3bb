"""Running work that comes in rounds, several pieces side by side, on a pool of workers."""

import time
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rulespec import LimitError
from .budget import GRACE, OUT_OF_TIME, Budget
from .workers import DIED, Workers, is_lost

T = TypeVar("T")


@dataclass(frozen=True)
class Task:
    build: Callable[[], Callable[[], Any]]
    """Makes what a worker is to run. Building waits its turn, so that first results come soon."""
    done: Callable[[Any], None] = lambda _: None
    """Hears of the result at once."""
    unknown: Callable[[str], Any] | None = None
    """Makes a result that says why nothing is known, for when the task's worker has died."""


Tasks = Mapping[Any, Task]
Rounds = Generator[Tasks, dict[Any, Any], T]
"""Yields tasks by key, and is sent their results. Those that ran out of time are missing."""


@dataclass
class _Piece:
    rounds: Rounds[Any]
    tasks: Tasks = field(default_factory=dict)
    waiting: list[Any] = field(default_factory=list)
    results: dict[Any, Any] = field(default_factory=dict)
    running: int = 0
    outcome: list[Any] = field(default_factory=list)

    def keep(self, key: Any, result: Any) -> None:
        self.results[key] = result
        self.tasks[key].done(result)

    def advance(self, first: bool = False) -> None:
        """Go on to the next round that has anything to do."""
        while not (self.waiting or self.running or self.outcome):
            # In the order asked for, whatever the order in which they came.
            results = {key: self.results[key] for key in self.tasks if key in self.results}
            try:
                self.tasks = next(self.rounds) if first else self.rounds.send(results)
            except StopIteration as stop:
                self.outcome.append(stop.value)
            else:
                self.waiting, self.results, first = list(self.tasks), {}, False


def run_rounds(
    work: Sequence[Rounds[T]], pool: Workers, budget: Budget, meanwhile: Callable[[], object]
) -> tuple[list[T], str | None]:
    """The outcomes, and why some tasks are undone, if any are. `meanwhile` follows each task."""
    setback = None
    pieces = [_Piece(rounds) for rounds in work]
    running: dict[Future[Any], tuple[_Piece, Any]] = {}
    finished = 0
    patience = budget.deadline + GRACE / 2  # a task may be stuck, or have no worker to run it
    for piece in pieces:
        piece.advance(first=True)
    while not all(piece.outcome for piece in pieces):
        ready = [piece for piece in pieces if piece.waiting]
        if ready and len(running) <= pool.count:  # one more than can run, so that none idles
            # Short rounds cannot keep all workers busy, so they go while long ones still can.
            piece = min(ready, key=lambda piece: len(piece.waiting))
            key = piece.waiting.pop(0)
            if not budget.expired:
                running[pool.submit(piece.tasks[key].build())] = piece, key
                piece.running += 1
            piece.advance()
            timeout = 0.0
        else:
            timeout = min(max(patience - time.time(), 0.0), 1.0)
        done = pool.wait(list(running), timeout)
        for future in list(running) if time.time() >= patience else done:
            piece, key = running.pop(future)
            task = piece.tasks[key]
            if future in done and is_lost(future):
                setback = DIED
                if task.unknown:
                    piece.keep(key, task.unknown(DIED))
            elif future in done and not (budget.expired and _hit_a_limit(future)):
                piece.keep(key, future.result())
            piece.running -= 1
            piece.advance()
            finished += 1
            meanwhile()
        left = len(running) + sum(len(piece.waiting) for piece in pieces)
        budget.report(f"Tasks done: {finished} of {finished + left} so far")
    return [piece.outcome[0] for piece in pieces], OUT_OF_TIME if budget.expired else setback


def _hit_a_limit(future: Future[Any]) -> bool:
    return isinstance(future.exception(), LimitError)
