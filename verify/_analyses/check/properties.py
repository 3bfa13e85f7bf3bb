"""Each property as claims for an inquiry, and the inquiry's answers in a designer's words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from rulespec import System, Trace
from rulespec._core.nodes import FALSE, Node, and_, not_, or_
from rulespec._core.system import Property
from rulespec._language.rules import BUILT_IN_PROPERTIES
from verify._analyses.answers import as_finding, basis
from verify._analyses.breaches import breach
from verify._results.findings import Finding, Method
from verify._search.inquiry import Answer, Applies, Claim, Clauses, Effort, Inquiry
from verify._transforms.playable import Playable
from .finishing import can_finish
from .peeking import no_peeking

_HOLDS = {
    "in-range": "No range is left, and no index or divisor is bad.",
    "never-stuck": "Until the game is over, some rule always applies.",
    "always": "It holds in every position.",
    "ranking": "Every move lowers the ranking, so no game goes on for ever.",
}


def property_names(system: System) -> list[str]:
    built_in = [name for name in BUILT_IN_PROPERTIES if system.endings or name != "can-finish"]
    return [*built_in, *(declared.name for declared in system.properties)]


def safety_claims(system: System) -> dict[str, Clauses]:
    """What should hold in every position."""
    faults = [(fault.problem, not_(fault.condition)) for fault in system.faults]
    faults += [
        (f"{move.name} has no fault", not_(and_(move.guard, move.faulty)))
        for move in system.moves
        if move.faulty is not FALSE
    ]
    declared = {p.name: p.clauses for p in system.properties if p.kind != "sometimes"}
    return {"in-range": faults, "never-stuck": [("a rule applies", not_(system.stuck))], **declared}


def hopes(system: System) -> dict[Claim, Node]:
    """What should hold in some position: each rule can fire, and each `sometimes`."""
    fires = [(Applies(r.name), or_(*(move.guard for move in r.moves))) for r in system.about.rules]
    return dict([*fires, *system.goals.items()])


def invariants(system: System) -> dict[str, Clauses]:
    return {p.name: p.clauses for p in system.properties if p.kind == "always"}


def check_properties(
    playable: Playable,
    names: Sequence[str],
    effort: Effort,
    leads: Mapping[str, Trace] | None = None,
) -> list[Finding]:
    system = playable.system
    needed: set[Claim] = set(names)
    if "can-finish" in names:
        rankings = (p.name for p in system.properties if p.kind == "ranking")
        needed |= {"in-range", "never-stuck", *rankings}
    if "rules-used" in names:
        needed |= set(hopes(system))
    never = {name: [(str(name), not_(goal))] for name, goal in hopes(system).items()}
    claims = {
        name: c for name, c in [*safety_claims(system).items(), *never.items()] if name in needed
    }
    inquiry = Inquiry(playable, claims, effort, invariants(system), leads or {})
    declared = {p.name: p for p in system.properties}
    built_in: dict[str, Callable[[Inquiry], Finding]] = {
        "in-range": partial(_safety, name="in-range", summary=_HOLDS["in-range"]),
        "never-stuck": partial(_safety, name="never-stuck", summary=_HOLDS["never-stuck"]),
        "can-finish": can_finish,
        "rules-used": _rules_used,
        "no-peeking": no_peeking,
    }
    return [
        built_in[name](inquiry) if name in built_in else _declared(inquiry, declared[name])
        for name in names
    ]


def _safety(inquiry: Inquiry, name: str, summary: str) -> Finding:
    answer = inquiry.answer(name)
    if answer.witness:
        trace, summary = breach(name, answer.witness.trace)
        answer = replace(answer, witness=replace(answer.witness, trace=trace))
    return as_finding(inquiry, name, answer, summary)


def _declared(inquiry: Inquiry, claim: Property) -> Finding:
    if claim.kind == "sometimes":
        finding = _sometimes(inquiry, claim.name, inquiry.answer(claim.name))
    else:
        finding = _safety(inquiry, claim.name, _HOLDS[claim.kind])
    cites = (c.phrase for c in inquiry.system.about.cited_by("property", claim.name))
    return replace(finding, cites=tuple(cites))


def _sometimes(inquiry: Inquiry, name: str, never: Answer) -> Finding:
    """The inquiry was about the opposite claim, so its answer is turned round."""
    if never.witness:
        return replace(as_finding(inquiry, name, never, "Some play reaches it."), verdict="proved")
    if never.verdict == "proved":
        return replace(
            as_finding(inquiry, name, never, "No play can reach it."), verdict="violated"
        )
    summary = f"No play was seen to reach it{_in(never)}, but none was ruled out. Try --deep."
    return as_finding(inquiry, name, Answer("unknown", never.method), summary)


def _rules_used(inquiry: Inquiry) -> Finding:
    system = inquiry.system
    answers = {name: inquiry.answer(name, polish=False) for name in hopes(system)}
    dead = [name for name, answer in answers.items() if answer.verdict == "proved"]
    unseen = [name for name, a in answers.items() if not a.witness and name not in dead]
    if not dead and not unseen:
        methods = {answer.method for answer in answers.values()}
        found = Answer(
            "proved", Method.EXHAUSTION if methods <= {Method.EXHAUSTION} else Method.PLAYOUTS
        )
        return as_finding(
            inquiry, "rules-used", found, "For each rule there is a play in which it applies."
        )
    first = answers[(dead or unseen)[0]]
    lines = [f"{_never(name)}." for name in dead]
    lines += [f"{_never(name)}{_in(answers[name])}, but was not ruled out." for name in unseen]
    cites = system.about.cites_of(*(n.rule for n in dead + unseen if isinstance(n, Applies)))
    verdict = replace(first, verdict="violated") if dead else Answer("unknown", first.method)
    return replace(as_finding(inquiry, "rules-used", verdict, " ".join(lines)), cites=cites)


def _never(hope: Claim) -> str:
    if isinstance(hope, Applies):
        return f"The rule {hope.rule} never applies"
    return f"The goal {hope} never holds"


def _in(answer: Answer) -> str:
    return f" in {basis(answer)}" if answer.ground else ""
