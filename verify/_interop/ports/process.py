"""A port that is another program: asking it, not waiting for ever, and leaving nothing behind."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

import psutil

from rulespec import RulespecError
from verify._runtime.budget import Budget
from verify._runtime.shell import program
from .protocol import LONGEST_LINE, Message
from .replies import BrokenPortError, excerpt

_LOG_BYTES = 4000
_LOG_LINES = 20
_GRACE_SECONDS = 0.5
_GLANCE_SECONDS = 0.25
_LOGS_GO_ELSEWHERE = "Standard output is for replies only; write logs to standard error."


class Process:
    """Threads do the reading and writing, since either can block and pipes have no time-out."""

    def __init__(self, command: Sequence[str], reply_limit: float, budget: Budget) -> None:
        pipe, words = subprocess.PIPE, [program(command[0]), *command[1:]]
        try:
            self._child = subprocess.Popen(
                words, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            advice = " Give its words separately, without quotes." * (" " in command[0])
            raise RulespecError(f"Cannot run {command[0]}: {error.strerror}.{advice}") from None
        self._reply_limit, self._budget = reply_limit, budget
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._log = b""
        self._family: set[psutil.Process] = set()
        self._closed = False
        self._logger = Thread(target=self._keep_log, args=[self._child.stderr], daemon=True)
        self._logger.start()
        Thread(target=self._talk, args=[self._child.stdin, self._child.stdout], daemon=True).start()

    def __call__(self, request: Message) -> Any:
        self._requests.put(json.dumps(request).encode() + b"\n")
        line = self._next_line()
        if request["op"] == "hello":
            self._note_family()
        if len(line) > LONGEST_LINE:
            raise BrokenPortError(
                "protocol", f"The port printed over {LONGEST_LINE // 10**6} MB without a line end."
            )
        try:
            return json.loads(line.decode("utf-8-sig"))
        except (ValueError, RecursionError):
            junk = excerpt(line[:400].decode(errors="replace").rstrip())
            raise BrokenPortError(
                "protocol", f"The port printed {junk}, which is not JSON. {_LOGS_GO_ELSEWHERE}"
            ) from None

    def check_silence(self) -> None:
        """A line too many puts all later replies out of step. This is the last thing to ask."""
        self._requests.put(b"")
        with suppress(Empty):
            if self._lines.get(timeout=0.05).strip():
                raise BrokenPortError(
                    "protocol", f"The port printed more lines than replies. {_LOGS_GO_ELSEWHERE}"
                )

    def close(self, *, politely: bool = False) -> str:
        """End the port and all that it started. Returns the last of its standard error."""
        if not self._closed:
            self._closed = True
            try:
                self._note_family()
                self._requests.put(None)
                if politely:  # so that it can write, say, a coverage report
                    self._exit_code(4 * _GRACE_SECONDS)
            finally:
                self._kill()
            self._logger.join(_GRACE_SECONDS)
        return "\n".join(self._log.decode(errors="replace").rstrip().splitlines()[-_LOG_LINES:])

    def _next_line(self) -> bytes:
        deadline = time.monotonic() + self._reply_limit
        while True:
            has_failed = self._child.poll()  # a child of its may still hold the pipe open
            with suppress(Empty):
                if line := self._lines.get(timeout=min(_GLANCE_SECONDS, self._reply_limit)):
                    return line
                break
            if has_failed:
                break
            self._budget.keep_going()
            if time.monotonic() > deadline:
                if self._child.poll() is not None:
                    break
                raise BrokenPortError(
                    "hang",
                    f"The port gave no reply within {self._reply_limit:g} s. Does it end each "
                    "reply with a newline, and flush it? If it is just slow, raise --reply-limit.",
                )
        code = self._exit_code(_GRACE_SECONDS)
        if code is None:
            raise BrokenPortError("crash", "The port closed its output instead of replying.")
        how = f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}"
        raise BrokenPortError("crash", f"The port {how} instead of replying.")

    def _exit_code(self, patience: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._child.wait(patience)
        return None

    def _note_family(self) -> None:
        """Children that leave the process group can be found only while their parent lives."""
        if self._child.poll() is None:
            with suppress(psutil.Error):
                self._family.update(psutil.Process(self._child.pid).children(recursive=True))

    def _kill(self) -> None:
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        for member in self._family:
            with suppress(psutil.Error):
                member.kill()
        self._child.kill()
        self._child.wait()

    def _talk(self, to_port: IO[bytes], from_port: IO[bytes]) -> None:
        with from_port, suppress(OSError), to_port:
            while (request := self._requests.get()) is not None:
                with suppress(OSError):  # it has gone, but what it last printed may say why
                    to_port.write(request)
                    to_port.flush()
                self._lines.put(from_port.readline(LONGEST_LINE + 1))

    def _keep_log(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := os.read(stream.fileno(), 1 << 16):
                self._log = (self._log + chunk)[-_LOG_BYTES:]
