"""A process and all that it has started."""

import os
import signal
import time
from contextlib import suppress

import psutil

_SECONDS_BETWEEN_COUNTS = 0.2  # finding children means reading the whole table of processes


class Family:
    """Members are remembered, since a child can be found only while its parent lives."""

    def __init__(self, pid: int) -> None:
        self._head = psutil.Process(pid)
        self._others: set[psutil.Process] = set()
        self._due = 0.0

    def memory(self) -> int:
        """Resident bytes, added up."""
        if time.monotonic() > self._due:
            self._count()
        total = 0
        for member in (self._head, *self._others):
            with suppress(psutil.Error):
                total += member.memory_info().rss
        return total

    def kill(self) -> None:
        """The head goes last, as it may be this process."""
        if self._head.pid != os.getpid():
            with suppress(psutil.Error):
                self._head.suspend()  # or it might start another meanwhile
        self._count()
        for member in (*self._others, self._head):
            with suppress(psutil.Error, OSError):
                if hasattr(os, "killpg") and os.getpgid(member.pid) == member.pid:
                    if member.is_running():  # its number may have passed to another
                        os.killpg(member.pid, signal.SIGKILL)
                else:
                    member.kill()

    def _count(self) -> None:
        self._due = time.monotonic() + _SECONDS_BETWEEN_COUNTS
        with suppress(psutil.Error):
            self._others.update(self._head.children(recursive=True))
        self._others = {member for member in self._others if member.is_running()}
