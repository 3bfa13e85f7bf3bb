"""What a student is told."""

from dataclasses import dataclass

from rulespec import System
from verify._results.encoding import Displayed
from verify._results.witness import Witness


@dataclass(frozen=True)
class Feedback(Displayed):
    """The result of :func:`check_exercise`: that an answer is right, or one mistake in it."""

    game: System
    """The answer, with the players and the readings under which the mistake shows."""
    summary: str
    witness: Witness | None = None
    """A play of the answer that shows the mistake."""
    found: str = ""
    """What the answer has at the end of that play."""
    expected: str = ""
    """What the rules have there."""
    cites: tuple[str, ...] = ()
    """The rulebook's sentences to read again."""
    seat: int | None = None
    """The seat whose view is wrong, if that is the mistake."""
    right: bool = False
