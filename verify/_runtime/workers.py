"""Running tasks in this process, in worker processes, on any executor or on a Dask cluster."""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar

from rulespec import LimitError, RulespecError

T = TypeVar("T")

_SECONDS_TO_CONNECT = 10
_SERVE = (
    "import sys; sys.path[:] = sys.argv[1:]; from verify._runtime.workers import serve; serve()"
)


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
        if self._executor is None:
            future: Future[T] = Future()
            try:
                future.set_result(function(*args))
            except Exception as error:
                future.set_exception(error)
            return future
        future = self._executor.submit(function, *args)
        self._unfinished.add(future)
        future.add_done_callback(self._finished)
        return future

    def wait(self, futures: Collection[Future[T]], timeout: float | None = None) -> list[Future[T]]:
        """Those of the futures that are done, as soon as any is. None are, after a timeout."""
        while futures and not any(future.done() for future in futures):
            try:
                self._news.get(timeout=None if timeout is None else min(timeout, 3600))
            except Empty:
                break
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
) -> Iterator[Workers]:
    """By default, a process for each core. Leaving the context kills them.

    With `threads`, leaving waits for the running tasks, so give them a way to be told to stop.
    """
    if jobs is not None and jobs < 1:
        raise RulespecError("The number of jobs must be at least 1.")
    if executor and scheduler:
        raise RulespecError("Give an executor or a scheduler, not both.")
    count = jobs or cores()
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
    """Each thread hands its tasks to a process of its own.

    `multiprocessing` would run the user's script again in each worker, and could not stop a task.
    """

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
            _bury(process)

    def _delegate(self, function: Callable[..., T], args: tuple[Any, ...]) -> T:
        task, process = pickle.dumps((function, args)), self._own_process()
        assert process.stdin and process.stdout
        try:
            _send(task, process.stdin)
            reply = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            with self._starting:
                _bury(self._processes.pop(threading.get_ident()))
            raise LimitError("A worker process died, perhaps for lack of memory.") from None
        result: T
        result, error = pickle.loads(reply)
        if error:
            raise error
        return result

    def _own_process(self) -> "subprocess.Popen[bytes]":
        with self._starting:
            if self._closed:
                raise LimitError("The workers were stopped.")
            if threading.get_ident() not in self._processes:
                self._processes[threading.get_ident()] = subprocess.Popen(
                    [sys.executable, "-c", _SERVE, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
                    start_new_session=True,  # Ctrl-C is for the parent, which then kills this
                )
            return self._processes[threading.get_ident()]


def _bury(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()


def _send(message: bytes, pipe: IO[bytes]) -> None:
    # Pickled twice, so that a message that cannot be read does not upset those after it.
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    """A worker's life. It ends with its standard input, so it cannot outlive its parent."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a task prints must not get among the replies
    tasks: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            function, args = pickle.loads(tasks.get())
            reply = pickle.dumps((function(*args), None))
        except Exception as error:
            if not isinstance(error, RulespecError):
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
            reply = pickle.dumps((None, error))
        with suppress(BrokenPipeError):
            _send(reply, replies)
