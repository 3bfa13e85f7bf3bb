"""`can-finish`: from every position, some play leads to an end."""

from dataclasses import replace
from itertools import islice

from rulespec import System
from rulespec._core.nodes import not_
from verify._check.endless import can_circle, find_circle, first_hopeless
from verify._check.traps import Trap, TrapFinder
from verify._exhaustion import Graph
from verify._findings import Figure, Finding
from verify._inquiry import COMPUTED_STATES, OUT_OF_TIME, Answer, Inquiry
from verify._native.playouts import Status
from verify._statistics import share
from verify._witness import Witness, confirm
from verify._wording import counted

NAME = "can-finish"
HOPELESS = "The game can reach a position from which it can never end."
HALTS = "The game can stop short of its end: see {}."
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
        answer = _by_exhaustion(graph, inquiry.system)
    elif bounded and all(halt.verdict == "proved" for halt in halts.values()):
        answer = Answer("proved", "induction", "the ranking")
    elif halts["never-stuck"].verdict == "unknown":
        answer = halts["never-stuck"]
    else:
        answer = _by_playouts(inquiry)
    if answer.witness:
        halting = any(halt.witness for halt in halts.values())
        frequency = _never_ending(inquiry, halting)
        return replace(inquiry.finding(NAME, answer, HOPELESS), frequency=frequency)
    for name, halt in halts.items():
        if halt.witness:
            return inquiry.finding(NAME, halt, HALTS.format(name))
    return inquiry.finding(NAME, answer, _FINE)


def _by_exhaustion(graph: Graph, system: System) -> Answer:
    basis = f"all {graph.states:,} positions"
    index = first_hopeless(graph, system)
    if index is None:
        return Answer("proved", "exhaustion", basis)
    witness = confirm(graph.trace(index), not_(system.over), "moves")
    return Answer("violated", "exhaustion", basis, witness)


def _by_playouts(inquiry: Inquiry) -> Answer:
    effort, samples = inquiry.effort, list(inquiry.samples())
    trap = TrapFinder(samples, effort.level, effort.budget).find() if samples else None
    if isinstance(trap, Trap):
        proof = f"Proved by visiting all that can follow: {counted(trap.positions, 'position')}."
        return Answer("violated", "playouts", witness=Witness(trap.trace), details=(proof,))
    if effort.budget.expired:
        return Answer("unknown", "playouts", details=(OUT_OF_TIME,))
    if trap:
        doubt = "Some games would not end, but too many positions follow for a proof. Try --deep."
        return Answer("unknown", "playouts", details=(doubt,))
    return Answer("tested", "playouts", f"{inquiry.games_played:,} plays")


def _never_ending(inquiry: Inquiry, halting: bool) -> Figure | None:
    """The share of random games that go on and on. Computing it would count halted ones too."""
    if inquiry.graph and inquiry.graph.complete and not halting:
        from verify._odds.figures import computed_figures

        if figures := computed_figures(
            inquiry.system, "uniform", inquiry.effort.budget, COMPUTED_STATES
        ):
            return figures.unfinished
    for sample in inquiry.samples():
        unfinished = int((sample.batch.status == Status.CAPPED).sum())
        return share(unfinished, sample.games) if unfinished else None
    return None


def _by_choice(inquiry: Inquiry, finding: Finding) -> tuple[bool | None, tuple[str, ...]]:
    graph = inquiry.graph
    circles = can_circle(graph, inquiry.system) if graph and graph.complete else None
    if circles is False:
        return False, _NO_CIRCLES
    starts = [sample.play(0, _OPENING).states() for sample in islice(inquiry.samples(), 1)]
    if finding.witness:
        starts.append(iter([finding.witness.trace.final]))
    for near in starts:
        if loop := find_circle(near):
            example = ", ".join(loop[:8]) + ", ..." * (len(loop) > 8)
            return True, (f"Players can go on for ever by choice, such as by repeating {example}.",)
    return circles, ("Players can go on for ever by choice.",) if circles else ()
