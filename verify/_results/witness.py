"""A play that shows something, once the interpreter has confirmed that it does."""

from dataclasses import dataclass
from typing import Any, Literal

from rulespec import Trace
from rulespec._core.nodes import Node
from .encoding import Displayed


@dataclass(frozen=True)
class Witness(Displayed):
    """A play from a real set-up, replayed by the interpreter."""

    trace: Trace
    fewest: Literal["moves", "turns"] | None = None
    """What no other such play has fewer of, if that was proved."""
    twin: Trace | None = None
    """A second play to set beside it: under the other reading, or with other hidden cards."""

    @property
    def moves(self) -> tuple[str, ...]:
        """The moves' names."""
        return tuple(self.trace.moves)

    @property
    def turns(self) -> int:
        """The turn in which the thing happens."""
        return self.trace.turns

    @property
    def shortest(self) -> bool:
        """Whether it was proved shortest, in the sense of :attr:`fewest`."""
        return self.fewest is not None

    _omitted = ("trace", "twin")

    def _added(self) -> dict[str, Any]:
        deal = self.trace.deal
        return {"moves": self.moves, "turns": self.turns, "shortest": self.shortest, "deal": deal}


def confirm(trace: Trace, goal: Node, fewest: Literal["moves", "turns"] | None = None) -> Witness:
    """Replay an engine's play, and make sure that it ends where the engine says."""
    if not trace.final._holds(goal):
        raise disagreement(trace)
    return Witness(trace, fewest)


def disagreement(about: object) -> AssertionError:
    return AssertionError(f"An engine and the interpreter disagree about {about!r}.")
