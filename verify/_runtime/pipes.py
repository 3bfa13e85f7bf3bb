"""Both ends of the pipes to a Python process of our own.

`multiprocessing` would run the user's script again in each process, and could not stop a task.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

from rulespec import RulespecError


def launch(serve: Callable[[], None], environment: Mapping[str, str]) -> "subprocess.Popen[bytes]":
    """A process that runs `serve`. The user's own environment variables come before these."""
    code = f"import sys; sys.path[:] = sys.argv[1:]; from {serve.__module__} import serve; serve()"
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**environment, **os.environ},
        # Ctrl-C is for the parent, which then kills this.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def bury(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()


def send(message: bytes, pipe: IO[bytes]) -> None:
    # Pickled twice, so that a message that cannot be read does not upset those after it.
    pickle.dump(message, pipe)
    pipe.flush()


def listen(pipe: IO[bytes], at_end: Callable[[], object]) -> SimpleQueue[bytes]:
    """The messages as they come, and then an empty one."""
    messages: SimpleQueue[bytes] = SimpleQueue()

    def read() -> None:
        try:
            with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
                while True:
                    messages.put(pickle.load(pipe))
        finally:
            at_end()
            messages.put(b"")

    threading.Thread(target=read, daemon=True).start()
    return messages


def attend(last_act: Callable[[], object] = tuple) -> tuple[SimpleQueue[bytes], IO[bytes]]:
    """The parent's messages, and the pipe for replies. This process ends when the parent does."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # On Windows, loading a library waits for any thread that is reading descriptor 0.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)  # whatever a task prints must not get among the replies
    gc.set_threshold(50_000)  # systems are made of very many small objects

    def leave() -> None:
        try:
            last_act()
        finally:
            os._exit(0)

    return listen(requests, leave), replies


def with_stack(error: Exception) -> Exception:
    """A pickled error loses its traceback, which a bug's report needs."""
    if not isinstance(error, RulespecError):
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
    return error
