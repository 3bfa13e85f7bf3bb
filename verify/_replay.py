"""A saved play, step by step."""

from dataclasses import dataclass
from typing import Any

from rulespec import RulespecError, State, Trace
from rulespec._display.steps import Standing, tell
from rulespec._display.steps import Step as Step
from rulespec._display.view import View
from rulespec._files import StrPath
from rulespec._loading import GameRef
from verify._budget import Progress
from verify._findings import heading
from verify._notebook import Displayed

LAST = 500


@dataclass(frozen=True)
class Replay(Displayed):
    """The result of :func:`replay`."""

    trace: Trace
    seat: int | None
    start: State
    """The position before the first of the steps."""
    steps: tuple[Step, ...]
    standing: Standing
    """How the play ends: `over`, `stuck`, `fault`, or `open` if it could go on."""
    outcome: str
    """The same in a sentence."""

    @property
    def final(self) -> State:
        """The last position that was reached."""
        return self.steps[-1].state if self.steps else self.start

    @property
    def skipped(self) -> int:
        """How many moves came before the steps."""
        return self.steps[0].number - 1 if self.steps else 0

    @property
    def legal_moves(self) -> tuple[str, ...]:
        """The moves open at the end, unless they are not the viewing seat's to know."""
        known = self.standing == "open" and self.seat in (None, self.final.mover)
        return self.final.legal_moves if known else ()

    def to_json(self) -> dict[str, Any]:
        """The result as the command line's `--json` gives it."""
        result = self.final.result if self.standing == "over" else None
        keys = ("number", "turn", "seat", "move", "changes", "out_of_view")
        return {
            **heading(self.trace.game),
            "seat": self.seat,
            "skipped": self.skipped,
            "start": dict(View(self.start, None if self.seat is None else [self.seat])),
            "steps": [{key: getattr(step, key) for key in keys} for step in self.steps],
            "standing": self.standing,
            "outcome": self.outcome,
            "result": result and vars(result),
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
    story = tell(trace, last, None if seat is None else [seat], progress)
    return Replay(trace, seat, story.start, story.steps, story.standing, story.outcome)
