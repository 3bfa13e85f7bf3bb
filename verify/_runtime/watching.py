"""Work in a child process, which this one kills when it is past its time or its memory."""

import os
import sys
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty
from typing import TypeVar

from rulespec import LimitError
from . import pipes
from .budget import GRACE, OUT_OF_MEMORY, OUT_OF_TIME, OVERHEAD, Budget, beside_python
from .courier import Courier
from .family import Family

T = TypeVar("T")

_DIED = "The work's process died, perhaps for lack of memory"
_GLANCE_SECONDS = 0.02
_SECONDS_TO_START = 10


class CannotTravel(Exception):
    """The work or its result cannot be taken from one process to the other."""


def watch(work: "partial[T]", budget: Budget, callbacks: Collection[str], when: str) -> T:
    """The keyword arguments named in `callbacks` stay here, and are called from this thread."""
    courier = Courier()
    listeners = {name: work.keywords[name] for name in callbacks if work.keywords.get(name)}
    keywords = {name: value for name, value in work.keywords.items() if name not in listeners}
    memory = beside_python(budget.memory) if budget.caps_memory else budget.memory
    try:
        share = replace(budget, memory=memory, progress=None)
        order = courier.pack((partial(work.func, *work.args, **keywords), share, list(listeners)))
        child = pipes.launch(serve, {})
    except Exception as error:
        raise CannotTravel from error
    assert child.stdin and child.stdout
    guard = _Guard(child.pid, budget.deadline, memory + OVERHEAD if budget.caps_memory else None)
    so_far: Callable[[str], T] | None = None
    try:
        guard.start()
        parcels = pipes.listen(child.stdout, tuple)
        with suppress(OSError):
            pipes.send(order, child.stdin)
        while True:
            try:
                parcel = parcels.get(timeout=0.1)  # Windows would not hear Ctrl-C in a long wait
            except Empty:
                continue
            if not parcel:
                break
            try:
                kind, *contents = courier.unpack(parcel)
            except Exception as error:
                raise CannotTravel from error
            if kind == "result":
                result: T = contents[0]
                return result
            if kind == "error" and isinstance(contents[0], MemoryError):
                guard.reason = OUT_OF_MEMORY
                break
            if kind == "error":
                raise contents[0]
            if kind == "begun":
                guard.begun = min(guard.begun, time.time())
            elif kind == "so far":
                so_far = contents[0]
            else:
                listeners[kind](*contents)
    finally:
        guard.dismiss()
        pipes.bury(child)
    if so_far is None:
        raise LimitError(f"{guard.reason} {when}.")
    return so_far(guard.reason)


class _Guard(threading.Thread):
    """A thread, so that a slow callback does not keep it from looking."""

    def __init__(self, pid: int, deadline: float, memory: int | None) -> None:
        super().__init__(daemon=True)
        self._family, self._deadline, self._memory = Family(pid), deadline, memory
        self._dismissed = threading.Event()
        self.begun = time.time() + _SECONDS_TO_START
        """Even work that begins after its deadline gets the grace, to say that it knows nothing."""
        self.reason = _DIED

    def run(self) -> None:
        while not self._dismissed.wait(_GLANCE_SECONDS):
            used = self._family.memory()
            if self._memory is not None and used > self._memory:
                self.reason = OUT_OF_MEMORY
                break
            if time.time() > max(self._deadline, self.begun) + GRACE:
                self.reason = OUT_OF_TIME
                break
        self._family.kill()

    def dismiss(self) -> None:
        self._dismissed.set()
        if self.is_alive():
            self.join()


def serve() -> None:
    """The child's life. It does one piece of work, and waits to be killed."""
    orders, replies = pipes.attend(Family(os.getpid()).kill)
    courier, turn = Courier(), threading.Lock()

    def tell(*message: object) -> None:
        with suppress(OSError):
            sys.stdout.flush()  # what a spec has printed
        with turn, suppress(OSError):
            pipes.send(courier.pack(message), replies)

    try:
        work, budget, callbacks = courier.unpack(orders.get())
    except Exception:
        tell("error", CannotTravel())
    else:
        tell("begun")
        try:
            with replace(budget, publish=partial(tell, "so far")).in_force():
                tell("result", work(**{name: partial(tell, name) for name in callbacks}))
        except Exception as error:
            tell("error", pipes.with_stack(error))
    orders.get()
