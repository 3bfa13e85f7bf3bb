"""The share of planted faults that `conform` catches, of those that change the game.

A faulty port is the reference port of a spec with one fault in its source. Each is tested twice,
with views and without. Whether a fault changes the game is never left to the tester: a failing play
is replayed here on both specs, and a fault that passes goes to the engines of `compare`, which
search both specs in lock-step at a greater effort, or prove them the same.

`python bench_faults.py GAME...` runs some games only, and lists the faults that passed.
"""

import sys
from collections import Counter

from harness import Row
from planting import KINDS, built, faults

from rulespec import RulespecError, load, start
from rulespec._base.shipped import SHIPPED
from rulespec._core.nodes import FALSE, not_
from verify import serve
from verify._interop.ports.session import Session
from verify._interop.ports.steering.planning import plan
from verify._runtime.budget import Budget
from verify._search.inquiry import Effort, Inquiry
from verify._transforms.playable import Playable
from verify._transforms.product import Product

SEED = 0
JUDGES_EFFORT = 4
JUDGES_SECONDS = 6

WITH_VIEWS, WITHOUT = "with views", "without views"
CAUGHT, MISSED, SAME, UNDECIDED = "caught", "missed", "the same game", "undecided"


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

    with Session(game, reference if views else blind, 10, Budget.of()) as session:
        return session.first_failure(game, plays)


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
    if not (clauses := _claims(pair, views)):
        return SAME
    effort = Effort(SEED + 1, JUDGES_EFFORT, Budget.of(JUDGES_SECONDS))
    both = Playable.of(pair.first).changed(pair.attached_to)
    inquiry = Inquiry(both, {"agree": [*clauses, ("in step", pair.in_step)]}, effort)
    verdict = inquiry.answer("agree", polish=False).verdict
    return {"violated": MISSED, "proved": SAME}.get(verdict, UNDECIDED)


def outcomes(name):
    game = load(name)
    plays = list(plan(game, SEED, 1, Budget.of()))
    known = {_rules(game)}
    for fault in faults(name):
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
        return f"{mode} {counts[CAUGHT]} of {changing} ({counts[CAUGHT] / changing:.1%}){rest}"

    return Row(work, f"{share(WITH_VIEWS)}; {share(WITHOUT)}", target=target)


def run(games=SHIPPED):
    everything = []
    for name in games:
        found = list(outcomes(name))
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
