"""Running work that comes in rounds, several pieces side by side, on a pool of workers."""

from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .budget import Budget
from .workers import Workers

T = TypeVar("T")


@dataclass(frozen=True)
class Task:
    build: Callable[[], Callable[[], Any]]
    """Makes what a worker is to run. Building waits its turn, so that first results come soon."""
    done: Callable[[Any], None] = lambda _: None
    """Hears of the result at once."""


Rounds = Generator[Mapping[Any, Task], dict[Any, Any], T]
"""Yields tasks by key, and is sent their results. Those that ran out of time are missing."""


@dataclass
class _Piece:
    rounds: Rounds[Any]
    tasks: Mapping[Any, Task] = field(default_factory=dict)
    waiting: list[Any] = field(default_factory=list)
    results: dict[Any, Any] = field(default_factory=dict)
    running: int = 0
    outcome: list[Any] = field(default_factory=list)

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


def run_rounds(work: Sequence[Rounds[T]], pool: Workers, budget: Budget) -> list[T]:
    pieces = [_Piece(rounds) for rounds in work]
    running: dict[Future[Any], tuple[_Piece, Any]] = {}
    finished = 0
    for piece in pieces:
        piece.advance(first=True)
    while not all(piece.outcome for piece in pieces):
        ready = [piece for piece in pieces if piece.waiting]
        if ready and len(running) <= pool.count:  # one more than can run, so that none idles
            piece = min(ready, key=lambda piece: len(piece.tasks) - len(piece.waiting))
            key = piece.waiting.pop(0)
            if not budget.expired:
                running[pool.submit(piece.tasks[key].build())] = piece, key
                piece.running += 1
            piece.advance()
            timeout = 0.0
        else:
            timeout = 1.0
        for future in pool.wait(list(running), timeout):
            piece, key = running.pop(future)
            piece.results[key] = future.result()
            piece.tasks[key].done(piece.results[key])
            piece.running -= 1
            piece.advance()
            finished += 1
        left = len(running) + sum(len(piece.waiting) for piece in pieces)
        budget.report(f"Tasks done: {finished} of {finished + left} so far")
    return [piece.outcome[0] for piece in pieces]
