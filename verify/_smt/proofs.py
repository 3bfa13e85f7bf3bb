"""What the prover answers."""

from collections.abc import Mapping
from dataclasses import dataclass

from rulespec import System
from rulespec._core.evaluate import Program
from rulespec._core.nodes import Node, support
from rulespec._core.system import Value, spell
from rulespec._errors import listing
from verify._smt.induction import Obstacle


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


def failed(system: System, name: str, clause: Node, obstacle: Obstacle, too_late: bool) -> Proof:
    """A failed induction, in words."""
    if obstacle.values is None:
        limit = "time limit" if too_late else "limit on z3's work"
        return Proof(False, reason=f'"{name}" was not decided within the {limit}')
    if obstacle.move is None:
        return Proof(False, reason=f'"{name}" can fail straight after the set-up')
    move = obstacle.move
    before = dict(zip(system.nodes + system.noise, obstacle.values, strict=True))
    results = Program([new for _, new in move.updates], list(before))(obstacle.values)
    after = before | dict(zip((old for old, _ in move.updates), results, strict=True))
    read = set(support([clause]))
    shown = [v for v in system.variables if v.node in read or before[v.node] != after[v.node]]
    step = Step(
        name,
        move.name,
        {v.name: v.domain.decode(before[v.node]) for v in shown},
        {v.name: v.domain.decode(after[v.node]) for v in shown},
    )
    return Proof(False, reason=f'the induction on "{name}" fails at {move.name}', step=step)
