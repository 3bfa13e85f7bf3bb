"""Whether what a player may do depends on something that they cannot see.

It does if two positions look the same to the mover and yet allow different moves.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from random import Random

import numpy as np

from rulespec import State, System, Trace, random_deal, start
from rulespec._core import deals, nodes
from rulespec._core.nodes import FALSE, TRUE, Node, and_, eq, ne, or_
from rulespec._display.words import move_in_words, place_in_words, series
from verify._analyses.answers import as_finding
from verify._engines.bots import pick_evenly, play_on
from verify._engines.graph.found import Found
from verify._engines.graph.origins import Origin
from verify._results.findings import Finding, Method, Verdict
from verify._results.witness import Witness, disagreement
from verify._runtime.budget import Budget, Limit
from verify._search.inquiry import Answer, Ground, Inquiry

_IGNORES_MEMORY = (
    "Only what is in view counts here. A player who remembers earlier moves may know more."
)
_MOVES_COMPARED = 60
_TRIALS_PER_EFFORT = 400
_OPERATIONS_PER_EFFORT = 600_000  # trials times the size of the system
_LARGEST_GRAPH = 20_000_000  # states times things to see


def no_peeking(inquiry: Inquiry) -> Finding:
    answer = _answer(inquiry)
    if not (answer.witness and answer.witness.twin):
        return as_finding(
            inquiry, "no-peeking", answer, "What a player may do depends only on what they see."
        )
    one, other = answer.witness.trace.final, answer.witness.twin.final
    moves = sorted(set(one.legal_moves) ^ set(other.legal_moves))
    ours, theirs = one.view(), other.view()
    secrets = [place_in_words(one.game, name) for name in ours if ours[name] != theirs[name]]
    rules = {move.rule for move in one.game.moves if move.name in moves}
    named = series([f"“{move_in_words(one.game, move)}”" for move in moves], 3)
    summary = (
        f"Whether seat {one.mover} may play {named} depends on what they cannot see. "
        f"Two positions that look alike to them differ in {series(secrets, 4)}."
    )
    cites = one.game.about.cites_of(*rules)
    finding = as_finding(inquiry, "no-peeking", answer, summary)
    return replace(finding, cites=cites, details=(_IGNORES_MEMORY, *finding.details))


def _answer(inquiry: Inquiry) -> Answer:
    system, effort = inquiry.system, inquiry.effort
    if twin_condition(system, ()) is FALSE:
        return Answer("proved", Method.DEPENDENCIES, Ground.BLIND_GUARDS)
    graph = inquiry.graph
    if graph and graph.complete and _fits(graph, system):
        witness = _twins_in(graph, inquiry.origin)
        verdict: Verdict = "violated" if witness else "proved"
        return Answer(verdict, Method.EXHAUSTION, Ground.POSITIONS, graph.states, witness)
    if inquiry.prover.satisfiable(twin_condition(system, ())) is False:
        return Answer("proved", Method.DEPENDENCIES, Ground.LOOK_ALIKES)
    affordable = max(_OPERATIONS_PER_EFFORT // max(system.size, 1), 1)
    trials = effort.level * min(_TRIALS_PER_EFFORT, affordable)
    if witness := _twins_by_trial(system, trials, effort.seed, effort.budget):
        return Answer("violated", Method.PLAYOUTS, witness=witness)
    if inquiry.prover.satisfiable(twin_condition(system, inquiry.lemmas())) is False:
        return Answer("proved", Method.INDUCTION)
    if effort.budget.expired:
        return Answer("unknown", Method.PLAYOUTS, limit=Limit("time"))
    return Answer("tested", Method.PLAYOUTS, Ground.PAIRS_OF_PLAYS, trials)


def twin_condition(system: System, lemmas: Sequence[Node]) -> Node:
    """A condition on two copies of the state that can hold only if the game peeks."""
    public = {sight.value for sight in system.sights if all(seen is TRUE for seen in sight.seen)}
    twin = {n: nodes.own(f"twin.{n.name}", n.low, n.high) for n in system.nodes if n not in public}
    view, possible = system.movers_view, and_(system.deciding, *lemmas)
    look_alike = map(eq, view, nodes.substitute(view, twin))
    twin |= {node: node for node in public}  # a shown value is equal in both: spare z3 the work
    guards = [move.guard for move in system.moves if not move.chance]
    parts = nodes.walk(guards)
    copy = dict(zip(parts, nodes.substitute(parts, twin), strict=True))
    differ = or_(*(ne(guard, copy[guard]) for guard in guards))
    # Equal operands give equal results. z3 would have to find that out case by case.
    congruent = [
        nodes.implies(and_(*(eq(arg, copy[arg]) for arg in part.args)), eq(part, copy[part]))
        for part in parts
        if part.args and part is not copy[part]
    ]
    # What is seen of variables that nothing here reads cannot matter, and only slows z3 down.
    [also_possible] = nodes.substitute([possible], twin)
    read = set(nodes.support([differ, also_possible])).difference(system.nodes)
    relevant = [same for same in look_alike if not read.isdisjoint(nodes.support([same]))]
    return and_(differ, possible, also_possible, *relevant, *congruent)


def _fits(graph: Found, system: System) -> bool:
    return graph.states * (len(system.sights) + len(system.moves)) <= _LARGEST_GRAPH


def _twins_in(graph: Found, origin: Origin) -> Witness | None:
    """The earliest such pair in a whole state graph."""
    system = origin.system
    deciding = np.flatnonzero(graph.evaluate([system.deciding])[0])
    views = graph.evaluate(system.movers_view).T[deciding]
    options = graph.evaluate([move.guard for move in system.moves]).T[deciding]
    _, first, group = np.unique(views, axis=0, return_index=True, return_inverse=True)
    odd = np.flatnonzero((options != options[first[group]]).any(axis=1))
    if not len(odd):
        return None
    one, other = (origin.trace(graph, int(deciding[i])) for i in (first[group[odd[0]]], odd[0]))
    if not _peeks(one.final, other.final):
        raise disagreement(one)
    return Witness(one, twin=other)


def _twins_by_trial(system: System, trials: int, seed: int, budget: Budget) -> Witness | None:
    """Play at random, change one hidden thing, and play the same moves again."""
    random = Random(seed)
    best: Witness | None = None
    for trial in range(trials):
        if budget.expired:
            break
        if trial % 4 == 0:
            play, states = _random_play(
                system, random, len(best.moves) - 1 if best else _MOVES_COMPARED
            )
        twin = _altered(play, states, random)
        for at, (ours, theirs) in enumerate(zip(states, _states(twin), strict=False)):
            if _peeks(ours, theirs) and not (best and len(best.moves) <= at):
                best = Witness(play._up_to(at), twin=twin._up_to(at))
    return best


def _peeks(a: State, b: State) -> bool:
    return (
        a.legal_moves != b.legal_moves
        and a.mover == b.mover is not None
        and a.view(a.mover) == b.view(a.mover)
    )


def _random_play(system: System, random: Random, length: int) -> tuple[Trace, list[State]]:
    deal = random_deal(system, random.getrandbits(32))
    first = start(system, deal=deal)
    played = list(play_on(first, pick_evenly, random, length, until=system.any_fault))
    states = [first, *(step.after for step in played if step.after)]
    return Trace(system, [step.move for step in played], deal), states


def _altered(play: Trace, states: Sequence[State], random: Random) -> Trace:
    """The play with two dealt items swapped, or with one move replaced by another."""
    system, moves = play.game, list(play.moves)
    if moves and (not system.deals or random.random() < 0.3):
        at = random.randrange(len(moves))
        moves[at] = random.choice(states[at].legal_moves)
    elif system.deals:
        return Trace(system, moves, deals.swapped(system, play.deal, random))
    return Trace(system, moves, play.deal)


def _states(play: Trace) -> Iterator[State]:
    return takewhile(lambda state: not state._holds(play.game.faulty), play._legal_states())
