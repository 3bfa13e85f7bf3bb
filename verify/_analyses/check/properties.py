"""Each property as claims for an inquiry, and the inquiry's answers in a designer's words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from rulespec import System, Trace
from rulespec._core.nodes import FALSE, and_, not_
from rulespec._core.system import Property
from rulespec._language.rules import BUILT_IN_PROPERTIES
from verify._analyses.answers import as_finding
from verify._analyses.breaches import breach
from verify._results.findings import Finding
from verify._results.witness import Witness
from verify._search.inquiry import Claim, Clauses, Effort, Inquiry
from verify._transforms.faults import faults_as_states
from verify._transforms.playable import Playable
from .finishing import can_finish
from .peeking import no_peeking
from .sticking import with_near_misses
from .usage import hopes, rules_used, sometimes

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


def invariants(system: System) -> dict[str, Clauses]:
    return {p.name: p.clauses for p in system.properties if p.kind == "always"}


def check_properties(
    playable: Playable,
    names: Sequence[str],
    effort: Effort,
    leads: Mapping[str, Trace] | None = None,
) -> list[Finding]:
    inquiry = inquiry_into(playable, names, effort, leads)
    # Exploring a trap takes the most memory, so it comes before the solvers have taken theirs.
    in_turn = sorted(names, key=lambda name: name != "can-finish")
    found = {name: finding_on(inquiry, name) for name in in_turn}
    return [found[name] for name in names]


def inquiry_into(
    playable: Playable,
    names: Sequence[str],
    effort: Effort,
    leads: Mapping[str, Trace] | None = None,
) -> Inquiry:
    """With all the claims that these properties rest on."""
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
    return Inquiry(playable, claims, effort, invariants(system), leads or {})


def finding_on(inquiry: Inquiry, name: str) -> Finding:
    declared = {p.name: p for p in inquiry.system.properties}
    built_in: dict[str, Callable[[Inquiry], Finding]] = {
        "in-range": _in_range,
        "never-stuck": _never_stuck,
        "can-finish": can_finish,
        "rules-used": rules_used,
        "no-peeking": no_peeking,
    }
    return built_in[name](inquiry) if name in built_in else _declared(inquiry, declared[name])


def _safety(inquiry: Inquiry, name: str, summary: str) -> Finding:
    answer = inquiry.answer(name)
    if answer.witness:
        trace, summary = breach(name, answer.witness.trace)
        answer = replace(answer, witness=replace(answer.witness, trace=trace))
    return as_finding(inquiry, name, answer, summary)


def _never_stuck(inquiry: Inquiry) -> Finding:
    finding = _safety(inquiry, "never-stuck", _HOLDS["never-stuck"])
    return with_near_misses(finding) if finding.witness else finding


def _in_range(inquiry: Inquiry) -> Finding:
    """Once a fault is known, look again with faulty moves counted, and made, like any others."""
    name, system = "in-range", inquiry.system
    first = inquiry.answer(name, polish=False)
    if not (known := first.witness) or system.any_fault is system.faulty:
        return _safety(inquiry, name, _HOLDS[name])
    playable = inquiry.playable.changed(faults_as_states)
    lead = replace(breach(name, known.trace)[0], game=playable.system)
    claims = {name: [(name, not_(playable.system.faulty))]}
    closer = Inquiry(playable, claims, inquiry.effort, inquiry.support, {name: lead})
    answer = closer.answer(name)
    witness = answer.witness or Witness(lead)  # a limit may have cut the second search short
    answer = replace(answer, ground=first.ground) if answer.witness else first
    trace, summary = breach(name, replace(witness.trace, game=system))
    return as_finding(closer, name, replace(answer, witness=replace(witness, trace=trace)), summary)


def _declared(inquiry: Inquiry, claim: Property) -> Finding:
    if claim.kind == "sometimes":
        finding = sometimes(inquiry, claim.name)
    else:
        finding = _safety(inquiry, claim.name, _HOLDS[claim.kind])
    cites = (c.phrase for c in inquiry.system.about.cited_by("property", claim.name))
    return replace(finding, cites=tuple(cites))
