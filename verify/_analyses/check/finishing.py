"""`can-finish`: from every position, some play leads to an end."""

from dataclasses import replace
from itertools import islice

from rulespec._core.nodes import not_, or_
from verify._analyses.answers import as_finding
from verify._engines.graph.found import Found
from verify._engines.graph.structure import hopeless
from verify._results.figures import Figure, share
from verify._results.findings import Cause, Finding, Method
from verify._results.witness import Witness
from verify._runtime.budget import Limit
from verify._search.endless import can_circle, find_circle
from verify._search.inquiry import COMPUTED_STATES, Answer, Ground, Inquiry
from verify._search.traps import Trap, TrapFinder

NAME = "can-finish"
_HOPELESS = "The game can reach a position from which it can never end."
_HALTS = "The game can stop short of its end: see {}."
_FINE = "From every position, some play leads to an end."
_NO_CIRCLES = ("Players cannot go round in circles by choice.",)
_OPENING = 40  # moves, near which a circle is looked for


def can_finish(inquiry: Inquiry) -> Finding:
    rankings = [p.name for p in inquiry.system.properties if p.kind == "ranking"]
    bounded = any(inquiry.answer(name).verdict == "proved" for name in rankings)
    finding = _finding(inquiry, bounded)
    endless, note = (False, _NO_CIRCLES) if bounded else _by_choice(inquiry, finding)
    return replace(finding, endless_by_choice=endless, details=(*finding.details, *note))


def _finding(inquiry: Inquiry, bounded: bool) -> Finding:
    halts = {name: inquiry.answer(name) for name in ("never-stuck", "in-range")}
    graph = inquiry.graph
    if graph and graph.complete:
        answer = _by_exhaustion(graph, inquiry)
    elif bounded and all(halt.verdict == "proved" for halt in halts.values()):
        answer = Answer("proved", Method.INDUCTION, Ground.RANKING)
    elif halts["never-stuck"].verdict == "unknown":
        answer = halts["never-stuck"]
    else:
        answer = _by_playouts(inquiry)
    if answer.witness:
        halting = any(halt.witness for halt in halts.values())
        frequency = _never_ending(inquiry, halting)
        finding = as_finding(inquiry, NAME, answer, _HOPELESS)
        return replace(finding, frequency=frequency, _cause=Cause.HOPELESS)
    for name, halt in halts.items():
        if halt.witness:
            return replace(as_finding(inquiry, NAME, halt, _HALTS.format(name)), _cause=Cause.HALTS)
    return as_finding(inquiry, NAME, answer, _FINE)


def _by_exhaustion(graph: Found, inquiry: Inquiry) -> Answer:
    system = inquiry.system
    answer = Answer("proved", Method.EXHAUSTION, Ground.POSITIONS, graph.states)
    lost = hopeless(graph, or_(system.over, system.stuck, system.any_fault))
    if not lost.any():
        return answer
    witness = inquiry.origin.witness(graph, int(lost.argmax()), not_(system.over))
    return replace(answer, verdict="violated", witness=witness)


def _by_playouts(inquiry: Inquiry) -> Answer:
    effort, samples = inquiry.effort, list(inquiry.samples())
    trap = TrapFinder(samples, effort.level, effort.budget).find() if samples else None
    if isinstance(trap, Trap):
        return Answer("violated", Method.PLAYOUTS, Ground.TRAP, trap.positions, Witness(trap.trace))
    if effort.budget.expired:
        return Answer("unknown", Method.PLAYOUTS, limit=Limit("time"))
    if trap:
        return Answer("unknown", Method.PLAYOUTS, Ground.TRAP)
    return Answer("tested", Method.PLAYOUTS, Ground.PLAYS, inquiry.games_played)


def _never_ending(inquiry: Inquiry, halting: bool) -> Figure | None:
    """The share of random games that go on and on. Computing it would count halted ones too."""
    if inquiry.graph and inquiry.graph.complete and not halting:
        from verify._search.computing import computed_figures

        if figures := computed_figures(
            inquiry.system, "uniform", inquiry.effort.budget, COMPUTED_STATES
        ):
            return figures.unfinished
    for sample in inquiry.samples():
        return share(len(sample.capped), sample.games) if sample.capped else None
    return None


def _by_choice(inquiry: Inquiry, finding: Finding) -> tuple[bool | None, tuple[str, ...]]:
    graph = inquiry.graph
    circles = can_circle(graph, inquiry.system) if graph and graph.complete else None
    if circles is False:
        return False, _NO_CIRCLES
    starts = [sample.play(0, _OPENING)._sound_states() for sample in islice(inquiry.samples(), 1)]
    if finding.witness:
        starts.append(iter([finding.witness.trace.final]))
    for near in starts:
        if loop := find_circle(inquiry.system, near, inquiry.effort.budget):
            example = ", ".join(loop[:8]) + ", ..." * (len(loop) > 8)
            return True, (f"Players can go on for ever by choice, such as by repeating {example}.",)
    return circles, ("Players can go on for ever by choice.",) if circles else ()
