"""A saved play, step by step."""

from dataclasses import dataclass
from typing import Any

from rulespec import RulespecError, Trace
from rulespec._base.files import StrPath
from rulespec._display.steps import Step as Step
from rulespec._display.steps import Story, tell
from rulespec._interpreter.view import View
from rulespec._loading import GameRef
from verify._results.encoding import Displayed, heading
from verify._runtime.budget import Progress

LAST = 500


@dataclass(frozen=True)
class Replay(Story, Displayed):
    """The result of :func:`replay`."""

    trace: Trace
    seat: int | None

    @property
    def legal_moves(self) -> tuple[str, ...]:
        """The moves open at the end, unless they are not the viewing seat's to know."""
        known = self.standing == "open" and self.seat in (None, self.final.mover)
        return self.final.legal_moves if known else ()

    _omitted = ("trace",)

    def _added(self) -> dict[str, Any]:
        keys = ("number", "turn", "seat", "move", "changes", "out_of_view")
        return {
            **heading(self.trace.game),
            "skipped": self.skipped,
            "start": View(self.start, None if self.seat is None else [self.seat]),
            "steps": [{key: getattr(step, key) for key in keys} for step in self.steps],
            "result": self.final.result if self.standing == "over" else None,
            "legal_moves": self.legal_moves,
        }


def replay(
    trace: Trace | StrPath,
    *,
    game: GameRef | None = None,
    seat: int | None = None,
    last: int = LAST,
    progress: Progress | None = None,
) -> Replay:
    """Play a trace on the interpreter, and describe its `last` moves as a seat sees them.

    Without a seat, hidden things are told too. `game` replaces the spec that a file names.
    """
    if last < 1:
        raise RulespecError("Replay at least the last move.")
    if not isinstance(trace, Trace):
        trace = Trace.load(trace, game=game)
    elif game is not None:
        raise RulespecError("Only a trace that is read from a file can be given another game.")
    playable = trace
    if trace._outdated:  # its note says why the rest is not shown
        made = sum(1 for _ in trace._legal_states()) - 1
        playable = Trace(trace.game, trace.moves[:made], trace.deal)
    story = tell(playable, last, None if seat is None else [seat], progress)
    return Replay(trace=trace, seat=seat, **vars(story))
