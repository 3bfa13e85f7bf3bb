"""Running tasks in this process, in worker processes, on any executor or on a Dask cluster."""

import ctypes
import gc
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from rulespec import LimitError, RulespecError
from . import pipes
from .budget import OVERHEAD, Budget

T = TypeVar("T")

_SECONDS_TO_CONNECT = 10
_TRIES = 2
_SECONDS_BETWEEN_TIDYING = 4
_LONGEST_WAIT = 0.2  # seconds; a Ctrl-C that another thread catches does not end a wait

DIED = "A worker process died, perhaps for lack of memory"


class _Died(LimitError):
    pass


def is_lost(future: Future[Any]) -> bool:
    """Whether a task's worker died, and no further try is to be had."""
    error = future.exception()
    return isinstance(error, _Died | BrokenExecutor) or type(error).__name__ == "KilledWorker"


class Workers:
    """Tasks are module-level functions, and their arguments and results can be pickled."""

    def __init__(self, executor: Executor | None, count: int) -> None:
        self.count = count
        """How many tasks run at a time, as far as that is known."""
        self._executor = executor
        self._unfinished: set[Future[Any]] = set()
        self._news: SimpleQueue[None] = SimpleQueue()

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        """Without an executor, the task is run before this returns."""
        future: Future[T] = Future()
        if self._executor is None:
            try:
                future.set_result(function(*args))
            except Exception as error:
                future.set_exception(error)
            return future
        try:
            future = self._executor.submit(function, *args)
        except BrokenExecutor as error:
            future.set_exception(error)
        self._unfinished.add(future)
        future.add_done_callback(self._finished)
        return future

    def wait(self, futures: Collection[Future[T]], timeout: float | None = None) -> list[Future[T]]:
        """Those of the futures that are done, as soon as any is. None are, after a timeout."""
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while futures and not any(future.done() for future in futures):
            if (left := deadline - time.monotonic()) <= 0:
                break
            with suppress(Empty):
                self._news.get(timeout=min(left, _LONGEST_WAIT))
        return [future for future in futures if future.done()]

    def cancel(self) -> None:
        for future in list(self._unfinished):
            future.cancel()

    def _finished(self, future: Future[Any]) -> None:
        self._unfinished.discard(future)
        self._news.put(None)


@contextmanager
def workers(
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    *,
    threads: bool = False,
    budget: Budget | None = None,
) -> Iterator[Workers]:
    """By default, a process for each core that the budget has memory for. Leaving kills them.

    With `threads`, leaving waits for the running tasks, so give them a way to be told to stop.
    """
    if jobs is not None and jobs < 1:
        raise RulespecError("The number of jobs must be at least 1.")
    if executor and scheduler:
        raise RulespecError("Give an executor or a scheduler, not both.")
    count = jobs or cores()
    if budget and budget.caps_memory and not (jobs or executor or scheduler):
        count = max(min(count, budget.memory // (2 * OVERHEAD)), 1)
    with ExitStack() as stack:
        if scheduler is not None:
            executor = stack.enter_context(_dask_client(scheduler))
        if hasattr(executor, "get_executor"):  # a Dask client, whose own futures are different
            client: Any = executor
            count = jobs or sum(client.nthreads().values()) or count
            executor = client.get_executor(pure=False)
        elif executor is None and count > 1:
            executor = stack.enter_context((ThreadPoolExecutor if threads else _Processes)(count))
        pool = Workers(executor, count)
        stack.callback(pool.cancel)
        yield pool


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise RulespecError("A scheduler needs Dask: pip install 'rulespec[dask]'.") from None
    try:
        client: Any = Client
        return client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise RulespecError(f"No Dask scheduler answers at {address!r}: {error}") from None


class _Processes(ThreadPoolExecutor):
    """Each thread hands its tasks to a process of its own."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._starting = threading.Lock()
        self._closed = False

    def submit(self, fn: Callable[..., T], /, *args: Any, **_: Any) -> Future[T]:
        return super().submit(self._delegate, fn, args)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        with self._starting:
            self._closed = True
            processes = list(self._processes.values())
        for process in processes:
            process.kill()
        super().shutdown(cancel_futures=True)
        for process in processes:
            pipes.bury(process)

    def _delegate(self, function: Callable[..., T], args: tuple[Any, ...]) -> T:
        task = pickle.dumps((function, args))
        for _ in range(_TRIES):
            if reply := self._ask(task):
                result: T
                result, error = pickle.loads(reply)
                if error:
                    raise error
                return result
        raise _Died(f"{DIED}.")

    def _ask(self, task: bytes) -> bytes | None:
        process = self._own_process()
        assert process.stdin and process.stdout
        try:
            pipes.send(task, process.stdin)
            return bytes(pickle.load(process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            with self._starting:
                pipes.bury(self._processes.pop(threading.get_ident()))
            return None

    def _own_process(self) -> "subprocess.Popen[bytes]":
        with self._starting:
            if self._closed:
                raise LimitError("The workers were stopped.")
            if threading.get_ident() not in self._processes:
                process = pipes.launch(serve, {"OPENBLAS_NUM_THREADS": "1"})
                self._processes[threading.get_ident()] = process
            return self._processes[threading.get_ident()]


def serve() -> None:
    """A worker's life."""
    tasks, replies = pipes.attend()
    tidied = 0.0
    gc.freeze()  # what is there by now stays, and need not be looked at again and again
    while True:
        with suppress(BrokenPipeError):
            pipes.send(_reply_to(tasks.get()), replies)
        if time.process_time() > tidied + _SECONDS_BETWEEN_TIDYING:
            _give_back_memory()
            tidied = time.process_time()


def _reply_to(task: bytes) -> bytes:
    try:
        function, args = pickle.loads(task)
        return pickle.dumps((function(*args), None))
    except Exception as error:
        return pickle.dumps((None, pipes.with_stack(error)))


def _give_back_memory() -> None:
    """Otherwise a worker stays as large as its largest task, and each of them gets a large one."""
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has it
            ctypes.CDLL(None).malloc_trim(0)
