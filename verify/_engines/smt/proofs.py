"""What the prover answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from rulespec import System
from rulespec._core.evaluate import after
from rulespec._core.nodes import Node, support
from rulespec._core.system import Value
from .induction import Obstacle


@dataclass(frozen=True)
class Step:
    """A move that breaks a clause, from a position that may well be unreachable."""

    move: str
    before: Mapping[str, Value]
    """The variables that bear on it."""
    after: Mapping[str, Value]


@dataclass(frozen=True)
class Proof:
    """The outcome of trying to prove a claim. A failure is never a violation."""

    proved: bool
    depth: int = 0
    """The k of k-induction, or 0 if the claim follows from the lemmas."""
    clause: str = ""
    """The first that was not proved."""
    setback: Literal["time", "work", "set-up", "step", "sibling"] | None = None
    """Why not: a limit, an obstacle, or the fall of another clause of a claim that has it."""
    step: Step | None = None


def failed(system: System, name: str, clause: Node, obstacle: Obstacle, too_late: bool) -> Proof:
    """A failed induction."""
    if obstacle.values is None:
        return Proof(False, clause=name, setback="time" if too_late else "work")
    if obstacle.move is None:
        return Proof(False, clause=name, setback="set-up")
    move = obstacle.move
    before = dict(zip(system.nodes + system.noise, obstacle.values, strict=True))
    later = dict(zip(before, after(system, move, obstacle.values), strict=True))
    read = set(support([clause]))
    shown = [v for v in system.variables if v.node in read or before[v.node] != later[v.node]]
    step = Step(
        move.name,
        {v.name: v.domain.decode(before[v.node]) for v in shown},
        {v.name: v.domain.decode(later[v.node]) for v in shown},
    )
    return Proof(False, clause=name, setback="step", step=step)
