"""`export`: a game or a play in another tool's format."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any, Literal, get_args

from rulespec import RulespecError, State, System, Trace, random_deal, start
from rulespec._base.errors import require
from rulespec._base.files import StrPath, check_writable, write_together
from rulespec._loading import GameRef
from verify._analyses.explore.graphs import MOST_STATES, whole_graph
from verify._analyses.opening import game_and_opening, origin_of
from verify._engines.bots import play_on
from verify._engines.graph.searching import Engine
from verify._results.encoding import Encoded
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import within
from .graphs import to_dot, to_graphml

Format = Literal["graphml", "dot", "smtlib", "prism", "itf", "html", "javascript"]
FORMATS: tuple[str, ...] = get_args(Format)

RANDOM_MOVES = 200


@dataclass(frozen=True)
class Export(Encoded):
    """The result of :func:`export`."""

    game: System
    format: str
    text: str
    file: str | None
    """Where the text was written, if it was."""
    warnings: tuple[str, ...] = ()
    """What the export had to leave out, and why."""
    declarations: str | None = None
    """For `javascript`, the module's types for TypeScript."""
    declarations_file: str | None = None
    """Where those were written, if they were."""

    def _added(self) -> dict[str, Any]:
        return {"text": None, "declarations": None} if self.file else {}  # left out once saved


def export(
    game: GameRef | Trace,
    *,
    to: Format,
    out: StrPath | None = None,
    overwrite: bool = False,
    trace: Trace | StrPath | None = None,
    seed: int | None = None,
    policy: str | Sequence[str] = (),
    engine: Engine = "auto",
    max_states: int = MOST_STATES,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> Export:
    """The state graph (`graphml`, `dot`), the proof obligations (`smtlib`), the model (`prism`) or
    one play (`itf`) as text, also written to `out` if that is given. `html` is a page to play on.
    `javascript` is an ES module, whose declarations for TypeScript are written beside it.

    `trace` is the play for `itf`, and a graph begins at its end. It may stand in place of the
    game. Without one, `itf` gives a random play from `seed`. `policy` is for `prism`.
    """
    require("format", [to], FORMATS)
    if is_trace(game) and trace is not None:
        raise RulespecError("Give the trace once: in place of the game, or with --trace.")
    if trace is not None and to in ("smtlib", "prism", "html", "javascript"):
        raise RulespecError(f"The format {to} is for the whole game, so it takes no trace.")
    if policy and to != "prism":
        raise RulespecError("Only the format prism takes a policy.")
    file = None if out is None else os.fspath(out)
    beside = _declarations_file(file) if file is not None and to == "javascript" else None
    for path in (file, beside):
        if path is not None:
            check_writable(path, overwrite=overwrite)
    budget = Budget.of(time_limit, memory_limit)
    with budget.in_force():
        work = partial(_made, game, to, trace, seed, policy, engine, max_states, progress=progress)
        made = within(budget, work, "before the export was whole")
    texts = {file: made.text, beside: made.declarations or ""}
    # Files are written here, where nothing is killed.
    write_together({path: texts[path] for path in texts if path is not None}, overwrite=overwrite)
    return replace(made, file=file, declarations_file=beside)


def _declarations_file(module: str) -> str:
    """The name by which TypeScript looks for them."""
    stem, suffix = os.path.splitext(module)
    if suffix.lower() not in (".mjs", ".js"):
        raise RulespecError(f"The name of a module ends in .mjs or .js, unlike {module}.")
    return f"{stem}.d.mts" if suffix.lower() == ".mjs" else f"{stem}.d.ts"


def _made(
    game: GameRef | Trace,
    to: Format,
    trace: Trace | StrPath | None,
    seed: int | None,
    policy: str | Sequence[str],
    engine: Engine,
    max_states: int,
    progress: Progress | None,
) -> Export:
    budget = Budget.of(progress=progress)
    if is_trace(game):
        trace = game if isinstance(game, Trace) else Trace.load(str(game))
        game = trace.game
    assert not isinstance(game, Trace)
    system, play = game_and_opening(game, trace)

    if to == "html":
        from .page import to_page

        text, warnings = to_page(system)
        return Export(system, to, text, None, warnings)
    if to == "javascript":
        from .javascript import with_declarations

        budget.keep_going("writing the rules as JavaScript")
        text, declarations = with_declarations(system)
        return Export(system, to, text, None, declarations=declarations)
    if to == "smtlib":
        from verify._engines.smt.smtlib import to_smtlib

        text = to_smtlib(system, budget)
    elif to == "prism":
        from .prism import to_prism

        text = to_prism(system, policy=policy or None)
    elif to == "itf":
        from .itf import to_itf

        text = to_itf(play or _random_play(system, seed or 0))
    else:
        found = whole_graph(origin_of(system, play, seed), budget, engine, max_states)
        text = (to_dot if to == "dot" else to_graphml)(system, found, budget)
    return Export(system, to, text, None)


def is_trace(game: object) -> bool:
    named = isinstance(game, str | os.PathLike) and str(game).lower().endswith(".json")
    return named or isinstance(game, Trace)


def _random_play(system: System, seed: int) -> Trace:
    def choose(state: State, random: Random) -> str:
        return random.choices(state.legal_moves, list(state.chances.values()) or None)[0]

    state, random = start(system, seed=seed), Random(f"moves {seed}")
    played = play_on(state, choose, random, RANDOM_MOVES, until=system.any_fault)
    return Trace(system, [step.move for step in played], random_deal(system, seed))
