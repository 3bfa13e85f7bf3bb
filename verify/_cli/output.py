"""Printing: results go to standard output, and progress to standard error."""

import json
import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from rulespec import System
from rulespec._display.overview import subtitle
from verify._runtime.budget import Progress

VIOLATED = 1
BAD_INPUT = 2
LIMIT_HIT = 3

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LOG_LINES = 10.0


def say(*parts: str | tuple[str, str]) -> None:
    """Print a line of texts and (text, Rich style) pairs. No text is ever read as markup."""
    pairs = [(part, "") if isinstance(part, str) else part for part in parts]
    safe = [(_CONTROL.sub("?", text), style) for text, style in pairs]
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.text import Text

        Console(soft_wrap=True).print(Text.assemble(*safe))
    else:
        print("".join(text for text, _ in safe))


def say_aside(text: str) -> None:
    """Print a line that is no part of the result."""
    print(_CONTROL.sub("?", text), file=sys.stderr, flush=True)


def say_json(document: Any) -> None:
    print(json.dumps(document, indent=1, allow_nan=False))


def say_heading(game: System) -> None:
    """The game, whatever is not as by default, and its caveats."""
    say((game.title, "bold"), f" · {subtitle(game)}")
    for note in game.notes:
        say((f"  {note}", "yellow"))


@contextmanager
def progress() -> Iterator[Progress]:
    """A status line on a terminal, or now and then a plain line. Quick work shows neither."""
    due = time.monotonic() + _QUIET_SECONDS
    status: Any = None
    logged = ""
    with ExitStack() as stack:

        def report(text: str) -> None:
            nonlocal due, status, logged
            if time.monotonic() < due:
                return
            if not sys.stderr.isatty():
                if text != logged:
                    due, logged = time.monotonic() + _SECONDS_BETWEEN_LOG_LINES, text
                    say_aside(text)
                return
            from rich.console import Console
            from rich.text import Text

            status = status or stack.enter_context(Console(stderr=True).status(""))
            status.update(Text(_CONTROL.sub("?", text)))

        yield report
