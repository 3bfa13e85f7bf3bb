"""The share of planted faults that `conform` catches, of those that change the game.

A faulty port is the reference port of a spec with one fault in its source. Each is tested twice,
with views and without. Whether a fault changes the game is never left to the tester: a failing play
is replayed here on both specs, and a fault that passes goes to the engines of `compare`, which
look for that very difference, in all positions or else in millions of moves and by guided search.

`python bench_faults.py GAME...` runs some games only, and lists the faults that passed.
"""

import sys
from collections import Counter
from functools import cache
from itertools import islice
from random import Random
from unittest.mock import patch

from harness import Row
from planting import KINDS, built, faults

from rulespec import RulespecError, load, start
from rulespec._base.shipped import SHIPPED
from rulespec._core.nodes import FALSE, not_
from verify import serve
from verify._interop.ports import session
from verify._interop.ports.plays import Play
from verify._interop.ports.steering.planning import plan
from verify._runtime.budget import Budget
from verify._search.inquiry import Effort, Inquiry
from verify._transforms.playable import Playable
from verify._transforms.product import Product

SEED = 0
JUDGES_EFFORT = 2
FAULTS_IN_A_GAME = 25

WITH_VIEWS, WITHOUT = "with views", "without views"
CAUGHT, MISSED, SAME, UNDECIDED = "caught", "missed", "the same game", "not seen to differ"


def verdicts(game, faulty, plays):
    """What became of one fault, in a port with views and in one without."""
    pair = Product(game, faulty)
    failure = _first_failure(game, faulty, plays, views=True) if _claims(pair, True) else None
    if not failure:
        seen = _judged(pair, views=True)
        return {WITH_VIEWS: seen, WITHOUT: _judged(pair, views=False) if seen == MISSED else seen}
    _confirm(game, faulty, failure.play, views=True)
    if failure.kind == "view":
        failure = _claims(pair, False) and _first_failure(game, faulty, plays, views=False)
        if not failure:
            return {WITH_VIEWS: CAUGHT, WITHOUT: _judged(pair, views=False)}
        _confirm(game, faulty, failure.play, views=False)
    return {WITH_VIEWS: CAUGHT, WITHOUT: CAUGHT}


def _first_failure(game, faulty, plays, *, views):
    """The test that `conform` makes, without the shrinking and explaining that follow."""
    reference = serve(faulty)

    def blind(request):
        return reference(request) | {"views": None}

    with session.Session(game, reference if views else blind, 10, Budget.of()) as tester:
        return tester.first_failure(game, plays)


def _confirm(game, faulty, play, *, views):
    """The two specs really part on this play."""

    def story(system):
        told = []
        try:
            state = start(system, deal=play.deal)
            for move in (None, *play.attempts):
                if move in state.legal_moves:
                    state = state.apply(move)
                seen = [state.view(seat) for seat in range(system.players * views)]
                told.append(
                    (set(state.legal_moves), state.mover, state.result, state.chances, seen)
                )
        except RulespecError:  # a value left its range
            told.append(None)
        return told

    if story(game) == story(faulty):
        raise SystemExit(f"A false alarm in {game.name}: {play}")


def _claims(pair, views):
    """That the two agree on all that a port reports. It does not report where turns end."""
    unseen = {"turn"} if views else {"turn", "view"}
    aspects = [(name, node) for name, node in pair.aspects.items() if name not in unseen]
    return [(name, not_(node)) for name, node in aspects if node is not FALSE]


def _judged(pair, *, views):
    """By a search of the two specs in lock-step. A small game is searched whole."""
    if not (clauses := _claims(pair, views)):
        return SAME
    both = Playable.of(pair.first).changed(pair.attached_to)
    inquiry = Inquiry(both, {"agree": clauses}, Effort(SEED + 1, JUDGES_EFFORT, Budget.of()))
    parted, graph = inquiry.goals["agree"], inquiry.graph
    if graph and (graph.complete or graph.hits[0] is not None):
        return SAME if graph.hits[0] is None else MISSED
    is_met = any(sample.hits(parted) for sample in inquiry.samples())
    return MISSED if is_met or inquiry.guided("agree", polish=False) else UNDECIDED


def outcomes(name):
    game = load(name)
    # These ports refuse just what they do not list, so illegal moves would only cost time.
    plays = [Play(p.deal, p.trace(game).moves) for p in plan(game, SEED, 1, Budget.of())]
    planted, known = list(faults(name)), {_rules(game)}
    Random(SEED).shuffle(planted)
    for fault in planted:
        faulty = built(name, fault)
        # A fault in a reading that is not in force changes nothing, and two edits may be one fault.
        if faulty and _rules(faulty) not in known:
            known.add(_rules(faulty))
            yield fault, verdicts(game, faulty, plays)


def _rules(game):
    moves = tuple((move.name, move.guard, move.updates, move.weight) for move in game.moves)
    return moves, game.variables, game.endings, game.sights


def _row(work, found, target=""):
    def share(mode):
        counts = Counter(each[mode] for _, each in found)
        changing = counts[CAUGHT] + counts[MISSED]
        rest = "".join(f", {counts[v]} {v}" for v in (SAME, UNDECIDED) if counts[v])
        caught = counts[CAUGHT]
        return f"{mode} {caught} of {changing} ({caught / max(changing, 1):.1%}){rest}"

    return Row(work, f"{share(WITH_VIEWS)}; {share(WITHOUT)}", target=target)


def run(games=SHIPPED):
    everything = []
    for name in games:
        answers = cache(session.expected.__wrapped__)  # the same for all of a game's ports
        with patch.object(session, "expected", answers):
            found = list(islice(outcomes(name), FAULTS_IN_A_GAME))
        for fault, each in found:
            if {MISSED, UNDECIDED} & {*each.values()}:
                print(f"{name}, {fault}: {each}", file=sys.stderr)
        everything += found
        yield _row(f"Faults caught in {name}", found)
    for kind in KINDS:
        if found := [pair for pair in everything if pair[0].kind == kind]:
            yield _row(f"All games, {kind}", found)
    yield _row("All games", everything, "98%")


if __name__ == "__main__":
    for row in run(sys.argv[1:] or SHIPPED):
        print(f"{row.work}: {row.ours}", flush=True)
