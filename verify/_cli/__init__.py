"""The `rulespec` command."""

import errno
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

import click

from rulespec import FaultError, LimitError, RulespecError
from rulespec._base.errors import require
from .limits import Unanswered
from .output import BAD_INPUT, LIMIT_HIT, VIOLATED
from .stand_ins import STAND_INS

COMMANDS = (
    "list", "audit", "check", "compare", "explore", "path", "simulate", "odds", "replay", "play",
    "serve", "vectors", "conform", "export", "tables", "new", "examples", "exercise",
)  # fmt: skip

_INTERRUPTED = 130
_PIPE_CLOSED = 141
_UNWRITABLE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF, errno.EAGAIN)


def run() -> int:
    """`main` as a process of its own, where starting and stopping are much of the time."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads only spin
    gc.set_threshold(50_000)
    if sys.stdout is None:
        print("Cannot write to standard output: it is closed.", file=sys.stderr)
        return BAD_INPUT
    if isinstance(sys.stdout.buffer, io.RawIOBase):  # `python -u`, which overlooks a short write
        sys.stdout = open(1, "w", 1, sys.stdout.encoding, closefd=False)  # noqa: SIM115
    try:
        return main()
    finally:
        gc.freeze()  # or Python would collect everything once more on its way out


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors=STAND_INS)
    try:
        try:
            code = application.main(words, prog_name="rulespec", standalone_mode=False)
        finally:
            sys.stdout.flush()
    except click.ClickException as error:
        print(error.format_message(), file=sys.stderr)
        return BAD_INPUT
    except RulespecError as error:
        print(error, file=sys.stderr)
        codes = {LimitError: LIMIT_HIT, Unanswered: LIMIT_HIT, FaultError: VIOLATED}
        return codes.get(type(error), BAD_INPUT)
    except (KeyboardInterrupt, click.Abort):
        print("Interrupted.", file=sys.stderr)
        return _INTERRUPTED
    except (BrokenPipeError, SystemExit) as error:  # Click turns a closed pipe into an exit
        if isinstance(error, SystemExit) and os.environ.get("_RULESPEC_COMPLETE"):
            return int(error.code or 0)  # it exits after shell completion too
        _discard_output()
        return _PIPE_CLOSED
    except OSError as error:
        if error.filename or error.errno not in _UNWRITABLE:
            raise
        _discard_output()
        print(f"Cannot write to standard output: {error.strerror}.", file=sys.stderr)
        return BAD_INPUT
    return int(code or 0)


def _discard_output() -> None:
    """Or Python would fail again, when it flushes on its way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Commands(click.Group):
    """Start-up counts, so only the command asked for is imported."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if ctx.resilient_parsing and cmd_name not in COMMANDS:  # a shell is completing
            return None
        require("command", [cmd_name], COMMANDS)
        module = importlib.import_module(f"verify._cli.commands.{cmd_name}")
        command: click.Command = module.command
        command.short_help = command.get_short_help_str(limit=200)  # or --help would cut it off
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rulespec")
def application() -> None:
    """Write a game's rules down once, and find out what is true of them."""
