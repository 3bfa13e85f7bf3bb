"""The outcome of testing a port, and the report that it prints as."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from rulespec import RulespecError, System
from rulespec._base.errors import counted, listing
from rulespec._base.tiles import width
from verify._results.encoding import Displayed
from verify._results.witness import Witness
from verify._runtime.budget import OUT_OF_TIME
from verify._runtime.shell import quoted
from .coverage import Coverage
from .differing import Discrepancy
from .fairness.examining import Fairness

_MOST_MOVES_SHOWN = 60
_MOST_ROWS = 12


@dataclass(frozen=True)
class Mismatch:
    """What a port got wrong."""

    kind: str
    """`result`, `mover`, `legal moves`, `chances`, `view`, `refusal`, `fairness`, `crash`, `hang`
    or `protocol`."""
    message: str
    cites: tuple[str, ...] = ()
    """Sentences of the rulebook."""
    attempts: tuple[str, ...] = ()
    """The moves sent to the port: the witness's, and any illegal ones that matter."""
    stderr: str = ""
    """The last of the port's standard error, or of a Python port's traceback."""
    differences: tuple[Discrepancy, ...] = ()
    """All that differs in the position. Each has `what`, `port` and `rules`, as text."""


@dataclass(frozen=True)
class Conformance(Displayed):
    """The outcome of testing a port. `str()` of it is the report."""

    game: System
    """With the number of players at which the port failed, if it did."""
    conforms: bool | None
    """True means that it passed every play, which is not a proof. None: a limit was hit."""
    passed: int
    """How many plays it passed."""
    compared: tuple[str, ...] = ()
    coverage: Coverage | None = None
    """What was tested, if the port conforms."""
    mismatch: Mismatch | None = None
    witness: Witness | None = None
    """A short play to where the port goes wrong."""
    explanations: tuple[tuple[str, ...], ...] = ()
    """Each smallest set of other readings under which the port passes the whole test."""
    complete: bool = True
    """False if a limit cut the test, the shrinking or the explaining short."""
    _setback: str = field(default=OUT_OF_TIME, repr=False)  # why, if it is not complete
    fairness: Fairness | None = None
    """What was tested of the port's own shuffles and dice, if it offers them and conforms."""
    closest: tuple[str, ...] = ()
    """If no readings explain everything, those under which the port is right most often."""
    other_counts: Mapping[int, Coverage] = field(default_factory=dict, hash=False)
    """The other numbers of players with which the port has passed, and what was tested."""

    @property
    def explained_by(self) -> tuple[str, ...]:
        """The readings in :attr:`explanations`, each as `ambiguity=reading`."""
        return tuple(dict.fromkeys(name for names in self.explanations for name in names))

    _omitted = ("game",)

    def _added(self) -> dict[str, Any]:
        game = self.game
        return {"explained_by": self.explained_by, "players": game.players, "notes": game.notes}

    def __str__(self) -> str:
        if self.coverage:
            return "\n  ".join(self._success(self.coverage))
        if not self.mismatch:
            return f"{self._setback}. The port had passed {self.passed:,} plays."
        lines = ["The port does not conform.", *self._failure(self.mismatch)]
        return "\n".join([lines[0], *(f"  {line}".rstrip() for line in lines[1:])])

    def _success(self, coverage: Coverage) -> Iterator[str]:
        if coverage.exhausted:
            yield (
                "The port conforms: the game is exhausted. Every legal move was made in each of "
                f"its {counted(coverage.positions, 'position')}."
            )
        else:
            yield "The port conforms: tested, not proved."
        yield f"Compared: {', '.join(self.compared)}."
        yield from coverage.lines()
        if self.fairness:
            yield str(self.fairness)
        for players, other in self.other_counts.items():
            yield f"With {counted(players, 'player')}: {other._brief()}"
        tested = (self.game.players, *self.other_counts)
        if rest := [count for count in self.game.about.spec.players if count not in tested]:
            yield f"Numbers of players not tested: {listing(rest)}."

    def _failure(self, mismatch: Mismatch) -> Iterator[str]:
        if self.other_counts:
            passed, failed = listing(self.other_counts), counted(self.game.players, "player")
            yield f"With {failed}, though it passed with {passed}."
        if self.witness:
            yield from _scene(self.witness)
        yield mismatch.message
        if len(mismatch.differences) > 1:
            yield from _table(mismatch.differences)
        yield from (f"{self.game.about.spec.says}: {sentence}" for sentence in mismatch.cites)
        if self.explanations:
            follows = ", or ".join(" and ".join(names) for names in self.explanations)
            yield f"This port follows {follows}. It passes every test when read that way."
        if self.closest:
            options = " ".join(quoted("--reading", name) for name in self.closest)
            yield (
                "No reading was found that explains everything. The closest is "
                f"{' and '.join(self.closest)}: test with {options} to see what remains."
            )
        meanings = {
            f"{ambiguity.name}={name}": meaning
            for ambiguity in self.game.ambiguities
            for name, meaning in ambiguity.readings.items()
        }
        yield from (f"  {n}: {meanings.get(n, '')}" for n in self.explained_by + self.closest)
        if mismatch.stderr:
            yield "Its last standard error:"
            yield from (f"  {line}" for line in mismatch.stderr.splitlines())
        if not self.complete:
            yield f"{self._setback}, so there may be a shorter play, or a reading that fits."


def _scene(witness: Witness) -> Iterator[str]:
    """The way to the position, and the position as the rules have it."""
    for name, cards in witness.trace.deal.items():
        yield f"Deal {name}: {', '.join(map(str, cards))}"
    if moves := witness.moves:
        shown = ["..."] * (len(moves) > _MOST_MOVES_SHOWN) + [*moves[-_MOST_MOVES_SHOWN:]]
        yield f"After {counted(len(moves), 'move')}, in turn {witness.turns}: {', '.join(shown)}"
    else:
        yield "At the start:"
    with suppress(RulespecError):  # a fault in the spec's picture must not hide the port's
        picture = str(witness.trace.final.draw())
        yield from (f"  {line}" for line in ("", *picture.splitlines(), ""))


def _table(differences: Sequence[Discrepancy]) -> Iterator[str]:
    rows = [("What differs", "The port", "The rules")]
    rows += [(each.what, each.port, each.rules) for each in differences[:_MOST_ROWS]]
    widths = [max(map(width, column)) + 3 for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "".join(c + " " * (w - width(c)) for c, w in zip(row, widths, strict=True))
    if len(differences) > _MOST_ROWS:
        yield f"  and {len(differences) - _MOST_ROWS:,} more"
