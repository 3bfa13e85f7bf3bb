"""`can-finish`: from every position, some play leads to an end."""

from dataclasses import replace
from functools import cache, partial
from itertools import islice

from rulespec import System
from rulespec._core.nodes import not_, or_
from rulespec._display.words import moves_in_words
from rulespec._language.policy import UNIFORM
from verify._analyses.answers import as_finding
from verify._engines.graph.found import Found
from verify._engines.graph.structure import hopeless
from verify._results.figures import share
from verify._results.findings import Cause, Finding, Method
from verify._results.witness import Witness
from verify._runtime.budget import Limit
from verify._search.endless import circles, circles_near
from verify._search.inquiry import COMPUTED_STATES, Answer, Ground, Inquiry
from verify._search.rankings import inferred_ranking
from verify._search.traps import Trap, TrapFinder
from .reasons import with_reason
from .sticking import with_near_misses
from .supplies import what_runs_out

NAME = "can-finish"
_HOPELESS = "The game can reach a position from which it can never end."
_STUCK = "The game can stop short of its end: see never-stuck."
_FAULT_FIRST = "A fault may bar the way to an end, so this is open until in-range is mended."
_FINE = "From every position, some play leads to an end."
_RESTS_ON = "It is proved that every play stops. That it stops at an end rests on {}."
_NO_CIRCLES = ("Players cannot go round in circles by choice.",)
_MOST_NAMED = 4  # moves of a circle
_OPENING = 40  # moves, near which a circle is looked for


def can_finish(inquiry: Inquiry) -> Finding:
    rankings = [p.name for p in inquiry.system.properties if p.kind == "ranking"]
    bounded = any(inquiry.answer(name).verdict == "proved" for name in rankings)
    inferred = None if bounded else inferred_ranking(inquiry)
    ranking = Ground.RANKING if bounded else Ground.INFERRED_RANKING if inferred else None
    finding = _finding(inquiry, ranking)
    if finding._cause is Cause.HOPELESS:
        finding = with_reason(finding, inquiry.effort.budget)
    elif finding.witness:
        finding = with_near_misses(finding)
    runs_out = (what_runs_out(inquiry.system, inferred),) if inferred else _NO_CIRCLES
    endless, note = (False, runs_out) if ranking else _by_choice(inquiry, finding)
    if finding._cause is Cause.HOPELESS:  # the note would read as the trap's cause
        note = ()
    return replace(finding, endless_by_choice=endless, details=(*finding.details, *note))


def _finding(inquiry: Inquiry, ranking: Ground | None) -> Finding:
    graph, by_playouts = inquiry.graph, cache(partial(_by_playouts, inquiry))
    is_sampled = not (graph and (graph.complete or inquiry.effort.engine != "auto"))
    if is_sampled and not ranking:  # a trap makes the proofs of the other two needless
        answer = by_playouts(may_stick=True)
        if answer and answer.witness:
            return _trap(inquiry, answer, halting=False)
    stuck, fault = inquiry.answer("never-stuck"), inquiry.answer("in-range", polish=False)
    if graph and graph.complete:
        answer = _by_exhaustion(graph, inquiry)
    elif ranking and stuck.verdict == fault.verdict == "proved":
        answer = Answer("proved", Method.INDUCTION, ranking)
    elif stuck.verdict == "unknown":
        answer = stuck
    else:
        answer = by_playouts(may_stick=stuck.verdict != "tested")
    if answer and answer.witness:
        return _trap(inquiry, answer, halting=bool(stuck.witness or fault.witness))
    if stuck.witness:
        return replace(as_finding(inquiry, NAME, stuck, _STUCK), _cause=Cause.HALTS)
    if not answer or (
        fault.witness
        and not (graph and graph.complete and _ends_all_the_same(graph, inquiry.system))
    ):
        return as_finding(inquiry, NAME, Answer("unknown", fault.method), _FAULT_FIRST)
    finding = as_finding(inquiry, NAME, answer, _FINE)
    if ranking and answer.verdict == "tested":
        open_claim = "in-range" if stuck.verdict == "proved" else "never-stuck"
        return replace(finding, details=(_RESTS_ON.format(open_claim), *finding.details))
    return finding


def _ends_all_the_same(graph: Found, system: System) -> bool:
    """Whether, for all its faults, each sound position has a way to a real end."""
    lost = hopeless(graph, system.over)
    return not (lost.all() or (lost & (graph.evaluate([system.faulty])[0] == 0)).any())


def _by_exhaustion(graph: Found, inquiry: Inquiry) -> Answer:
    system = inquiry.system
    answer = Answer("proved", Method.EXHAUSTION, Ground.POSITIONS, graph.states)
    lost = hopeless(graph, or_(system.over, system.stuck, system.any_fault))
    if not lost.any():
        return answer
    witness = inquiry.origin.witness(graph, int(lost.argmax()), not_(system.over))
    return replace(answer, verdict="violated", witness=witness)


def _by_playouts(inquiry: Inquiry, *, may_stick: bool) -> Answer | None:
    """None if a fault is in the way. A stuck game is no trap, if `never-stuck` tells of one."""
    system, effort, samples = inquiry.system, inquiry.effort, list(inquiry.samples())
    ends = or_(system.over, system.stuck) if may_stick else system.over
    hasty = not effort.seeks_shortest
    finder = (
        TrapFinder(samples, ends, effort.level, effort.budget, hasty=hasty) if samples else None
    )
    trap = finder.find() if finder else None
    if trap == "fault":
        return None
    if isinstance(trap, Trap):
        return Answer("violated", Method.PLAYOUTS, Ground.TRAP, trap.positions, Witness(trap.trace))
    if effort.budget.expired:
        if any(sample.capped for sample in samples):
            return Answer("unknown", Method.PLAYOUTS, limit=Limit("time"))
        return inquiry.out_of_time()
    if trap:
        return Answer("unknown", Method.PLAYOUTS, Ground.TRAP)
    return Answer("tested", Method.PLAYOUTS, Ground.PLAYS, inquiry.games_played)


def _trap(inquiry: Inquiry, answer: Answer, *, halting: bool) -> Finding:
    """With the share of random games that go on and on. Computing it would count halted ones."""
    finding = replace(as_finding(inquiry, NAME, answer, _HOPELESS), _cause=Cause.HOPELESS)
    if inquiry.graph and inquiry.graph.complete and not halting:
        from verify._search.computing import computed_figures

        system, budget = inquiry.system, inquiry.effort.budget
        if figures := computed_figures(system, UNIFORM, budget, COMPUTED_STATES):
            return replace(finding, frequency=figures.unfinished)
    for sample in islice(inquiry.samples(), 1):
        if sample.capped:
            cap = f"The games counted are those still going after {sample.cap:,} moves."
            frequency = share(len(sample.capped), sample.games)
            return replace(finding, frequency=frequency, details=(cap, *finding.details))
    return finding


def _by_choice(inquiry: Inquiry, finding: Finding) -> tuple[bool | None, tuple[str, ...]]:
    system, graph = inquiry.system, inquiry.graph
    if graph and graph.complete:
        if not (circle := next(circles(graph, system), None)):
            return False, _NO_CIRCLES
    elif inquiry.effort.budget.expired:
        return None, ()
    else:
        plays = islice(inquiry.samples(), 1)
        near = [state for sample in plays for state in sample.play(0, _OPENING)._sound_states()]
        near += [finding.witness.trace.final] if finding.witness else []
        if not (circle := next(circles_near(system, near, inquiry.effort.budget), None)):
            return None, ()
    example = moves_in_words(system, circle.moves, _MOST_NAMED)
    return True, (f"Players can go on for ever by choice, such as by repeating {example}.",)
