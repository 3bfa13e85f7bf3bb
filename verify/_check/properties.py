"""Each property as claims for an inquiry, and the inquiry's answers in a designer's words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from rulespec import System, Trace
from rulespec._core.nodes import FALSE, Node, and_, not_, or_
from rulespec._core.system import Property
from rulespec._language.rules import BUILT_IN_PROPERTIES
from verify._check.finishing import can_finish
from verify._check.peeking import no_peeking
from verify._findings import Finding
from verify._graph.breaches import breach
from verify._hunting import Playable
from verify._inquiry import Answer, Clauses, Effort, Inquiry

_HOLDS = {
    "in-range": "No range is left, and no index or divisor is bad.",
    "never-stuck": "Until the game is over, some rule always applies.",
    "always": "It holds in every position.",
    "ranking": "Every move lowers the ranking, so no game goes on for ever.",
}

_RULE = "rule="  # no property's name has an equals sign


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


def hopes(system: System) -> dict[str, Node]:
    """What should hold in some position: each rule can fire, and each `sometimes`."""
    fires = {
        _RULE + rule.name: or_(*(move.guard for move in rule.moves)) for rule in system.about.rules
    }
    return fires | {p.name: p.holds for p in system.properties if p.kind == "sometimes"}


def invariants(system: System) -> dict[str, Clauses]:
    return {p.name: p.clauses for p in system.properties if p.kind == "always"}


def check_properties(
    playable: Playable,
    names: Sequence[str],
    effort: Effort,
    leads: Mapping[str, Trace] | None = None,
) -> list[Finding]:
    system = playable.system
    needed = set(names)
    if "can-finish" in names:
        needed |= {
            "in-range",
            "never-stuck",
            *(p.name for p in system.properties if p.kind == "ranking"),
        }
    if "rules-used" in names:
        needed |= set(hopes(system))
    never = {name: [(name, not_(goal))] for name, goal in hopes(system).items()}
    claims = {name: c for name, c in (safety_claims(system) | never).items() if name in needed}
    inquiry = Inquiry(playable, claims, effort, invariants(system), leads or {})
    declared = {p.name: p for p in system.properties}
    built_in: dict[str, Callable[[Inquiry], Finding]] = {
        **{
            name: partial(_safety, name=name, summary=_HOLDS[name])
            for name in ("in-range", "never-stuck")
        },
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
    return inquiry.finding(name, answer, summary)


def _declared(inquiry: Inquiry, claim: Property) -> Finding:
    if claim.kind == "sometimes":
        finding = _sometimes(inquiry, claim.name, inquiry.answer(claim.name))
    else:
        finding = _safety(inquiry, claim.name, _HOLDS[claim.kind])
    citations = inquiry.system.about.citations
    cites = (c.phrase for c in citations if (c.kind, c.name) == ("property", claim.name))
    return replace(finding, cites=tuple(cites))


def _sometimes(inquiry: Inquiry, name: str, never: Answer) -> Finding:
    """The inquiry was about the opposite claim, so its answer is turned round."""
    if never.witness:
        return replace(inquiry.finding(name, never, "Some play reaches it."), verdict="proved")
    if never.verdict == "proved":
        return replace(inquiry.finding(name, never, "No play can reach it."), verdict="violated")
    summary = f"No play was seen to reach it{_in(never)}, but none was ruled out. Try --deep."
    return inquiry.finding(name, Answer("unknown", never.method, details=(summary,)), summary)


def _rules_used(inquiry: Inquiry) -> Finding:
    system = inquiry.system
    answers = {name: inquiry.answer(name, polish=False) for name in hopes(system)}
    dead = [name for name, answer in answers.items() if answer.verdict == "proved"]
    unseen = [name for name, a in answers.items() if not a.witness and name not in dead]
    if not dead and not unseen:
        methods = {answer.method for answer in answers.values()}
        found = Answer("proved", "exhaustion" if methods <= {"exhaustion"} else "playouts")
        return inquiry.finding(
            "rules-used", found, "For each rule there is a play in which it applies."
        )
    first = answers[(dead or unseen)[0]]
    lines = [f"{_hope(name)} never {_verb(name)}." for name in dead]
    lines += [
        f"{_hope(n)} never {_verb(n)}{_in(answers[n])}, but was not ruled out." for n in unseen
    ]
    cites = [
        c for rule in system.about.rules if _RULE + rule.name in dead + unseen for c in rule.cites
    ]
    verdict = (
        Answer("violated", first.method, first.basis) if dead else Answer("unknown", first.method)
    )
    return replace(inquiry.finding("rules-used", verdict, " ".join(lines)), cites=tuple(cites))


def _hope(name: str) -> str:
    return f"The rule {name.removeprefix(_RULE)}" if name.startswith(_RULE) else f"The goal {name}"


def _verb(name: str) -> str:
    return "applies" if name.startswith(_RULE) else "holds"


def _in(answer: Answer) -> str:
    return f" in {answer.basis}" if answer.basis else ""
