"""`rules-used` and the `sometimes` properties, which one play is enough to prove."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from rulespec import System
from rulespec._core.nodes import Node, or_
from verify._analyses.answers import as_finding, basis
from verify._results.findings import Finding, Method, Use, Verdict
from verify._results.wording import players_of
from verify._search.inquiry import Answer, Applies, Claim, Inquiry

NAME = "rules-used"
_USED = "For each rule there is a play in which it applies."


def hopes(system: System) -> dict[Claim, Node]:
    """What should hold in some position: each rule can fire, and each `sometimes`."""
    fires = [
        (Applies(r.name), or_(*(move.guard for move in r.moves)))
        for r in system.about.rules
        if not r.optional
    ]
    return dict([*fires, *system.goals.items()])


def sometimes(inquiry: Inquiry, name: str) -> Finding:
    """The inquiry was about the opposite claim, so its answer is turned round."""
    never = inquiry.answer(name)
    if never.witness:
        met = replace(never, verdict="proved", method=_method(inquiry, [never]))
        return as_finding(inquiry, name, met, "Some play reaches it.")
    if never.verdict == "proved":
        return as_finding(
            inquiry, name, replace(never, verdict="violated"), "No play can reach it."
        )
    summary = f"No play was seen to reach it{_in(never)}, but none was ruled out. Try --deep."
    return as_finding(inquiry, name, Answer("unknown", never.method), summary)


def rules_used(inquiry: Inquiry) -> Finding:
    answers = {hope: inquiry.answer(hope, polish=False) for hope in hopes(inquiry.system)}
    dead = [answer for answer in answers.values() if answer.verdict == "proved"]
    unseen = [answer for answer in answers.values() if not answer.witness]
    if dead:
        answer = replace(dead[0], verdict="violated")
    elif unseen:
        answer = Answer("unknown", unseen[0].method)
    else:
        answer = Answer("proved", _method(inquiry, answers.values()))
    uses = {hope: _use(hope, answer) for hope, answer in answers.items()}
    return _told(as_finding(inquiry, NAME, answer, _USED), uses, inquiry.system)


def excused(
    finding: Finding, system: System, elsewhere: Mapping[int, Mapping[Claim, Verdict]]
) -> Finding:
    """A rule is in use if it is at any player count. `elsewhere` has the other counts' verdicts."""
    uses, details = dict(finding._uses), []
    for hope, use in finding._uses.items():
        others = {count: verdicts.get(hope) for count, verdicts in elsewhere.items()}
        counts = [count for count, verdict in others.items() if verdict == "proved"]
        if use.verdict != "proved" and counts:
            uses[hope] = Use("proved", "")
            details.append(f"{_does(hope, 'only')} with {players_of(counts)}.")
        elif use.verdict == "violated" and "unknown" in others.values():
            here = f"{_does(hope, 'never')} with {players_of(finding.players)}"
            uses[hope] = Use("unknown", f"{here}, and was not seen to with more or fewer.")
    if uses == finding._uses:
        return finding
    told = _told(replace(finding, details=tuple(details)), uses, system)
    return told if told.verdict == "violated" else replace(told, method=Method.PLAYS, basis="")


def _told(finding: Finding, uses: Mapping[Claim, Use], system: System) -> Finding:
    unused = [
        (h, use) for v in ("violated", "unknown") for h, use in uses.items() if use.verdict == v
    ]
    return replace(
        finding,
        verdict=unused[0][1].verdict if unused else "proved",
        summary=" ".join(use.sentence for _, use in unused) or _USED,
        cites=system.about.cites_of(*(h.rule for h, _ in unused if isinstance(h, Applies))),
        _uses=uses,
    )


def _use(hope: Claim, never: Answer) -> Use:
    if never.witness:
        return Use("proved", "")
    if never.verdict == "proved":
        return Use("violated", f"{_does(hope, 'never')}.")
    return Use("unknown", f"{_does(hope, 'never')}{_in(never)}, but was not ruled out.")


def _method(inquiry: Inquiry, answers: Iterable[Answer]) -> Method:
    """A search that was cut short has exhausted nothing: the plays that it found are the proof."""
    if inquiry.graph and inquiry.graph.complete:
        return Method.EXHAUSTION
    methods = {answer.method for answer in answers}
    return Method.PLAYOUTS if Method.PLAYOUTS in methods else Method.PLAYS


def _does(hope: Claim, when: str) -> str:
    if isinstance(hope, Applies):
        return f"The rule {hope.rule} {when} applies"
    return f"The goal {hope} {when} holds"


def _in(answer: Answer) -> str:
    return f" in {basis(answer)}" if answer.ground else ""
