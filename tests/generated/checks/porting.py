"""Version 2 of the protocol, and logs: what an app is told must be enough to play the game."""

from rulespec import random_deal, start
from tests.generated.model.graph import Unfit
from verify import serve
from verify._interop.ports.exchanges import Grain, by_decision
from verify._interop.ports.following import Entry, Follower
from verify._interop.ports.plays import Play, is_sound, wander
from verify._interop.ports.session import Session
from verify._interop.ports.spelling import word
from verify._runtime.budget import Budget


def decisions(case):
    game, deal = case.game, random_deal(case.game, case.seed)
    if not is_sound(state := start(game, deal=deal)):
        raise Unfit
    play = Play(deal, tuple(wander(state, case.random(), 30)))
    _, exchanges = by_decision(game, play, Grain())
    if not exchanges or exchanges[-1].state._fault or len(exchanges[-1].state.legal_moves) == 1:
        raise Unfit  # a log would go on from there
    with Session(game, serve(game, protocol=2), 1, Budget.of()) as session:
        assert session.check(game, play) is None
    entries = [entry for exchange in exchanges for entry in _logged(exchange.request)]
    assert Follower(game, entries, automatic=False).follow(deal) == exchanges[-1].state


def _logged(request):
    """By faces, cards and orders alone, and not by the names of the spec's own moves."""
    if "move" in request:
        yield Entry("move", request["move"])
    for outcome in request["chance"]:
        if outcome["kind"] == "shuffle":
            yield Entry("order", list(map(word, outcome["order"])))
        elif outcome["kind"] == "roll":
            yield Entry("face", word(outcome["face"]))
        elif outcome["kind"] == "pick":
            yield Entry("move", *outcome["moves"])
        elif outcome["kind"] == "draw":
            yield Entry("card", word(outcome["card"]))
