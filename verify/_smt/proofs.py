"""What the prover answers."""

from collections.abc import Mapping
from dataclasses import dataclass

from rulespec._core.system import Value, spell
from rulespec._errors import listing


@dataclass(frozen=True)
class Step:
    """A move that breaks a clause, from a position that may well be unreachable."""

    clause: str
    move: str
    before: Mapping[str, Value]
    """The variables that bear on it."""
    after: Mapping[str, Value]

    def describe(self) -> str:
        changes = [
            f"{name}: {spell(value)} → {spell(self.after[name])}"
            for name, value in self.before.items()
            if value != self.after[name]
        ]
        unchanged = [f"{n}={spell(v)}" for n, v in self.before.items() if v == self.after[n]]
        lines = [f'{self.move} breaks "{self.clause}" from a position that may be unreachable.']
        if changes:
            lines.append(f"It changes {listing(changes, 8)}")
        if unchanged:
            lines.append(f"while {listing(unchanged, 12)}")
        return "\n".join(lines)


@dataclass(frozen=True)
class Proof:
    """The outcome of trying to prove a claim. A failure is never a violation."""

    proved: bool
    depth: int = 0
    """The k of k-induction, or 0 if the claim follows from the lemmas."""
    reason: str = ""
    """Why it was not proved."""
    step: Step | None = None
