import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import click

from rulespec import RulespecError, System, Trace
from rulespec._base.files import check_writable
from verify._cli import options
from verify._cli.limits import built, keeps_limits
from verify._cli.output import BAD_INPUT, LIMIT_HIT, VIOLATED, progress, say, say_heading, say_json
from verify._interop.ports.conformance import REPLY_LIMIT, conform
from verify._interop.ports.logs import check_logs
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
    "--logs", metavar="FILE...", multiple=True, help="Check these recorded games, and run no port."
)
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
    logs: tuple[str, ...],
    force: bool,
    as_json: bool,
    **settings: Any,
) -> int:
    """Test a port, written in any language, against the rules."""
    if not (port or logs):
        raise RulespecError("Name the port's command: rulespec conform GAME -- node port.js")
    if trace and vectors:
        raise RulespecError("Give --trace or --vectors, not both.")
    if logs and (trace or vectors):
        raise RulespecError("--logs runs no port, so it takes neither --trace nor --vectors.")
    if save:
        check_writable(save, overwrite=force)
    if logs:  # an option takes one word, so the other files stand where a command would
        return _check_logs(game, (*logs, *port), save, force, as_json, settings)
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


def _check_logs(
    game: System,
    paths: Sequence[str],
    save: str | None,
    force: bool,
    as_json: bool,
    settings: Mapping[str, Any],
) -> int:
    limits = {name: settings[name] for name in ("time_limit", "memory_limit")}
    with progress() as report:
        outcome = check_logs(game, *paths, progress=report, **limits)
    if as_json:
        say_json(outcome.to_json())
    else:
        say_heading(game)
        verdict, *details = str(outcome).split("\n")
        say((verdict, {True: "green", False: "red", None: "yellow"}[outcome.conforms]))
        for line in details:
            say(line)
    if save and (first := next((line.witness for line in outcome.wrong if line.witness), None)):
        first.trace.save(save, overwrite=force)
        if not as_json:
            say(f"  See the first: rulespec replay {quoted(save)}")
    if outcome.errors:
        return BAD_INPUT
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
