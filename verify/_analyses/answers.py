"""An inquiry's answers in a designer's words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulespec import System
from rulespec._base.errors import counted, listing
from rulespec._core.system import spell
from rulespec._language.policy import UNIFORM
from verify._results.findings import Cause, Finding, Method
from verify._results.wording import the_limit
from verify._search.inquiry import Answer, Ground, Inquiry

if TYPE_CHECKING:
    from verify._engines.smt.proofs import Proof

_BASES = {
    Ground.POSITIONS: "all {:,} positions",
    Ground.PLAYS: "{:,} plays",
    Ground.GUIDED_SEARCH: "guided search",
    Ground.EVERY_PLAY: "every play, to its end",
    Ground.TRAP: "",
    Ground.RANKING: "the ranking",
    Ground.INFERRED_RANKING: "something runs out",
    Ground.BLIND_GUARDS: "no rule's condition reads anything hidden",
    Ground.LOOK_ALIKES: "any two positions that look alike, by z3",
    Ground.PAIRS_OF_PLAYS: "{:,} pairs of plays",
}
_SETBACKS = {
    "time": "was not decided within the time limit",
    "work": "was not decided within the limit on z3's work",
    "set-up": "can fail straight after the set-up",
    "sibling": "is part of a larger property, which was not proved",
}


def as_finding(inquiry: Inquiry, name: str, answer: Answer, summary: str) -> Finding:
    """`summary` says what holds, or what the witness shows."""
    is_counted = answer.witness and name in inquiry.goals
    frequency, policy = inquiry.frequency(name) if is_counted else (None, UNIFORM)
    details = remarks(answer)
    if answer.verdict == "tested":
        summary = f"Nothing was found against this: {summary[0].lower()}{summary[1:]}"
    if answer.verdict == "unknown" and details:
        summary, *details = details
    return Finding(
        name, answer.verdict, answer.method, summary, (inquiry.system.players,), basis(answer),
        answer.witness, frequency, policy, inquiry.system.about.rival_readings, tuple(details),
        _cause=Cause.LIMIT if answer.limit and answer.verdict == "tested" else None,
    )  # fmt: skip


def unsettled(system: System, name: str, why: str) -> Finding:
    """For a property whose check was stopped from outside."""
    summary, readings = f"{why} before there was an answer.", system.about.rival_readings
    return Finding(name, "unknown", Method.PLAYOUTS, summary, (system.players,), readings=readings)


def basis(answer: Answer) -> str:
    searched = f" and every play of up to {answer.depth} moves" * (answer.depth > 0)
    return _BASES[answer.ground].format(answer.amount) + searched if answer.ground else ""


def remarks(answer: Answer) -> list[str]:
    """Why there is no proof, or what the proof of a trap rests on."""
    if answer.limit and answer.method is Method.EXHAUSTION:
        stopped = f"The search stopped after {answer.amount:,} positions: {the_limit(answer.limit)}"
        return [f"{stopped}. Try without --engine, or a smaller game."]
    if answer.limit:
        if answer.verdict == "tested":
            return ["A limit was hit before there was a proof."]
        return ["The time limit ran out before there was an answer. Raise --time-limit."]
    if answer.ground is Ground.TRAP and not answer.witness:
        return ["Some games would not end, but too many positions follow for a proof. Try --deep."]
    if answer.ground is Ground.TRAP:
        return [f"Proved by visiting all that can follow: {counted(answer.amount, 'position')}."]
    return why_unproved(answer.proof) if answer.proof else []


def why_unproved(proof: Proof) -> list[str]:
    if not (step := proof.step):
        return [f'No proof was found: "{proof.clause}" {_SETBACKS[str(proof.setback)]}.']
    values = [(name, spell(old), spell(step.after[name])) for name, old in step.before.items()]
    changes = [f"{name}: {old} → {new}" for name, old, new in values if old != new]
    unchanged = [f"{name}={old}" for name, old, new in values if old == new]
    return [
        f'{step.move} breaks "{proof.clause}" from a position that may be unreachable.',
        *[f"It changes {listing(changes, 8)}"] * bool(changes),
        *[f"while {listing(unchanged, 12)}"] * bool(unchanged),
    ]
