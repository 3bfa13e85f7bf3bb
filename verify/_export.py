"""`export`: a game or a play in another tool's format."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Literal, get_args

from rulespec import RulespecError, System, Trace, random_deal
from rulespec._errors import unknown
from rulespec._files import StrPath, check_writable, write_text
from rulespec._loading import GameRef
from verify._budget import Budget, Progress
from verify._findings import heading
from verify._graph.formats import to_dot, to_graphml
from verify._graph.graphs import MOST_STATES, whole_graph
from verify._graph.searching import Engine, game_and_opening, origin_of
from verify._witness import holds

Format = Literal["graphml", "dot", "smtlib", "prism", "itf"]
FORMATS: tuple[str, ...] = get_args(Format)

RANDOM_MOVES = 200


@dataclass(frozen=True)
class Export:
    """The result of :func:`export`."""

    game: System
    format: str
    text: str
    file: str | None
    """Where the text was written, if it was."""

    def to_json(self) -> dict[str, Any]:
        """The result as the command line's `--json` gives it. The text is left out once saved."""
        text = None if self.file else self.text
        return {**heading(self.game), "format": self.format, "file": self.file, "text": text}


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
    one play (`itf`) as text, also written to `out` if that is given.

    `trace` is the play for `itf`, and a graph begins at its end. It may stand in place of the
    game. Without one, `itf` gives a random play from `seed`. `policy` is for `prism`.
    """
    if to not in FORMATS:
        raise RulespecError(unknown("format", to, FORMATS))
    if is_trace(game):
        if trace is not None:
            raise RulespecError("Give the trace once: in place of the game, or with --trace.")
        trace = game if isinstance(game, Trace) else Trace.load(str(game))
        game = trace.game
    elif trace is not None and to in ("smtlib", "prism"):
        raise RulespecError(f"The format {to} is for the whole game, so it takes no trace.")
    if policy and to != "prism":
        raise RulespecError("Only the format prism takes a policy.")
    if out is not None:
        check_writable(out, overwrite=overwrite)
    budget = Budget.of(time_limit, memory_limit, progress)
    assert not isinstance(game, Trace)
    system, play = game_and_opening(game, trace)

    if to == "smtlib":
        from verify._smt.smtlib import to_smtlib

        text = to_smtlib(system, budget)
    elif to == "prism":
        from verify._odds.prism import to_prism

        text = to_prism(system, policy=policy or None)
    elif to == "itf":
        from verify._ports.itf import to_itf

        text = to_itf(play or _random_play(system, seed or 0))
    else:
        found = whole_graph(origin_of(system, play, seed), budget, engine, max_states)
        text = (to_dot if to == "dot" else to_graphml)(system, found, budget)
    if out is not None:
        write_text(out, text, overwrite=overwrite)
    return Export(system, to, text, None if out is None else os.fspath(out))


def is_trace(game: object) -> bool:
    named = isinstance(game, str | os.PathLike) and str(game).lower().endswith(".json")
    return named or isinstance(game, Trace)


def _random_play(system: System, seed: int) -> Trace:
    deal, random = random_deal(system, seed), Random(f"moves {seed}")
    state = Trace(system, (), deal).final
    moves: list[str] = []
    while len(moves) < RANDOM_MOVES and not holds(system.any_fault, state) and state.legal_moves:
        moves += random.choices(state.legal_moves, list(state.chances.values()) or None)
        state = state.apply(moves[-1])
    return Trace(system, moves, deal)
