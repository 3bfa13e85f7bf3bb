import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from rulespec import RulespecError, System, Trace
from rulespec._base.files import check_writable
from verify._cli import options
from verify._cli.limits import built, keeps_limits
from verify._cli.output import LIMIT_HIT, VIOLATED, progress, say, say_heading, say_json
from verify._interop.ports.conformance import REPLY_LIMIT, conform
from verify._interop.ports.vectors import Vectors
from verify._runtime.shell import quoted


@click.command("conform")
@keeps_limits(conforms=None, passed=0, witness=None, explained_by=[], complete=False)
@options.game
@click.argument("port", nargs=-1, metavar="-- COMMAND...")
@options.plays
@click.option("--save", metavar="FILE", help="Save the play that fails, as a trace.")
@click.option("--trace", metavar="FILE", help="Test with this saved play only.")
@click.option("--vectors", metavar="FILE", help="Test with the plays in this vectors file only.")
@click.option(
    "--reply-limit", default=REPLY_LIMIT, metavar="SECONDS",
    help=f"How long to wait for each reply. Default: {REPLY_LIMIT:g}.",
)  # fmt: skip
@options.force
@options.effort
@options.one_job
@options.as_json
def command(
    game: System,
    port: tuple[str, ...],
    save: str | None,
    trace: str | None,
    vectors: str | None,
    force: bool,
    as_json: bool,
    **settings: Any,
) -> int:
    """Test a port, written in any language, against the rules."""
    if not port:
        raise RulespecError("Name the port's command: rulespec conform GAME -- node port.js")
    if trace and vectors:
        raise RulespecError("Give --trace or --vectors, not both.")
    if save:
        check_writable(save, overwrite=force)
    plays: Trace | Vectors | None = built(Vectors.load, vectors, game=game) if vectors else None
    if trace:
        plays = built(Trace.load, trace, game=game)
    with progress() as report, _stopping_cleanly():
        outcome = conform(game, port, plays=plays, progress=report, **settings)
    if as_json:
        say_json(outcome.to_json())
    else:
        say_heading(outcome.game)
        verdict, *details = str(outcome).split("\n")
        say((verdict, {True: "green", False: "red", None: "yellow"}[outcome.conforms]))
        for line in details:
            say(line)
    if outcome.witness and save:
        outcome.witness.trace.save(save, overwrite=force)
    if outcome.witness and not as_json:
        hint = "To keep this play for `rulespec replay`, add --save FILE."
        say("  ", f"See it: rulespec replay {quoted(save)}" if save else hint)
    return {True: 0, False: VIOLATED, None: LIMIT_HIT}[outcome.conforms]


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """The port has a session of its own, so a signal that ends us must unwind to end it too."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
