from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import chisquare

from rulespec import FaultError, LimitError, RulespecError, Trace, load, start, when
from rulespec._core import nodes
from rulespec._loading import with_policies
from tests.generated import game_from_seed
from tests.small_games import built
from verify._engines.native import playouts
from verify._engines.native.playouts import Playouts
from verify._engines.native.status import Status

BY_GAME = ("status", "ending", "winners", "moves", "turns")


def table(batch):
    return np.array([getattr(batch, name) for name in BY_GAME])


def judged(trace):
    """What the interpreter makes of a play, in the order of `BY_GAME`."""
    status, ending, winners = Status.FAULT, -1, 0
    try:
        status = Status.CAPPED if trace.final.legal_moves else Status.STUCK
        if result := trace.final.result:
            status, winners = Status.FINISHED, sum(1 << seat for seat in result.winners)
            ending = [each.name for each in trace.game.endings].index(result.ending)
    except FaultError:
        status = Status.FAULT
    return [status, ending, winners, len(trace.moves), trace.turns]


@pytest.mark.parametrize("seed", range(16))
def test_the_interpreter_agrees_with_each_game_of_a_generated_spec(seed):
    engine = Playouts(game_from_seed(seed), quick=seed % 2 == 0)
    played = table(engine.run(seed, 0, 700, cap=12))
    for number in range(0, 700, 50):
        assert judged(engine.trace(seed, number, cap=12)) == played[:, number].tolist()


@pytest.mark.parametrize("name", ["clears-up", "whats-where", "mummy", "gizeh"])
def test_games_under_a_forgetful_policy_are_legal_games(name):
    game = load(name, players=4, parameters={"forget": "1/10"})
    engine = Playouts(with_policies(game, "memory"), quick=True)
    played, trace = engine.run(3, 290, 20, cap=2000), engine.trace(3, 300, cap=2000)
    assert judged(Trace(game, trace.moves, trace.deal)) == table(played)[:, 10].tolist()


def test_a_game_depends_only_on_the_seed_and_its_number():
    game = load("whats-where")
    plain, watching = Playouts(game, quick=True), Playouts(game, [game.stuck], tally=[[0]])
    whole = table(plain.run(7, 0, 1000, cap=300))
    parts = [
        table(watching.run(7, first, n, cap=300)) for first, n in [(0, 1), (1, 600), (601, 399)]
    ]
    assert (np.hstack(parts) == whole).all()
    assert (table(plain.run(8, 0, 1000, cap=300)) != whole).any()


def test_fusing_in_the_middle_of_a_run_changes_no_game(monkeypatch):
    game = load("ludo")
    expected = table(Playouts(game, quick=True).run(7, 0, 600, cap=500))
    for name, value in [("_FUSED_AT_ONCE", 0), ("_WORTH_FUSING", 200), ("_WORK_BETWEEN_CHECKS", 0)]:
        monkeypatch.setattr(playouts, name, value)
    engine = Playouts(game)
    assert not engine._fused
    assert (table(engine.run(7, 0, 600, cap=500)) == expected).all()
    assert engine._fused


def test_watches_give_the_move_and_turn_of_their_first_hit_and_can_stop_the_game():
    game = load("tic-tac-toe")
    watch = [nodes.TRUE, nodes.eq(game.mover, nodes.TRUE), nodes.FALSE, game.over]
    engine = Playouts(game, watch, quick=True)
    played = engine.run(0, 0, 500, cap=9)
    expected = [[0] * 500, [1] * 500, [-1] * 500, played.moves.tolist()]
    assert played.hit_move.tolist() == played.hit_turn.tolist() == expected
    assert set(played.status) == {Status.FINISHED}
    stopped = engine.run(0, 0, 500, cap=9, stop=1)
    assert (set(stopped.status), set(stopped.moves)) == ({Status.STOPPED}, {1})


def test_moves_are_counted_in_all_and_by_game():
    game = load("pig")
    played = Playouts(game, quick=True, tally=[[0], range(len(game.moves))]).run(0, 0, 300, cap=50)
    assert played.tallies[0].sum() == played.fired[0]
    assert (played.tallies[1] == played.moves).all()
    assert played.fired.sum() == played.moves.sum()


def test_games_can_begin_in_a_given_position():
    game = load("tic-tac-toe")
    state = start(game)
    for field in ("a1", "b1", "c1", "b2", "a2", "c2", "b3", "a3"):
        state = state.apply(f"mark({field})")
    engine = Playouts(game, quick=True)
    assert set(engine.run(0, 0, 300, cap=9, start=state._values).moves) == {1}
    assert engine.trace(0, 0, cap=9, start=state._values).moves == ("mark(c3)",)


@pytest.mark.parametrize("scale", [1, 10**6, 10**17])
def test_chance_follows_its_weights_however_large(scale):
    @built
    def loaded(game):
        @game.chance(over={"face": [1, 2, 5]})
        def roll(face):
            return when(True).then(game.end_turn).weighted(face * scale + 1)

    fired = Playouts(loaded).run(0, 0, 1000, cap=40).fired
    weights = [Fraction(face * scale + 1, 8 * scale + 3) for face in (1, 2, 5)]
    assert chisquare(fired, [float(40_000 * weight) for weight in weights]).pvalue > 0.001


def dealt(such_that):
    @built
    def three_cards(game):
        cards = game.array("cards", per=range(3), of=range(4))
        game.deal([0, 1, 2, 3], into=cards, such_that=such_that(cards))

    return three_cards


def test_every_acceptable_deal_is_equally_likely():
    game = dealt(lambda cards: cards[0] < cards[1])
    cards = game.nodes[1:]
    hands = [(a, b, c) for a in range(4) for b in range(4) for c in range(4)]
    watch = [nodes.and_(*map(nodes.eq, cards, map(nodes.const, hand))) for hand in hands]
    played = Playouts(game, watch, quick=True).run(0, 0, 12_000, cap=1)
    counts = Counter(hands[i] for i in played.hit_move.argmax(axis=0))
    assert set(counts) == {hand for hand in hands if len(set(hand)) == 3 and hand[0] < hand[1]}
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_a_card_may_take_more_than_a_byte():
    @built
    def one_card(game):
        game.deal(range(300), into=game.variable("card", of=range(300)))

    engine = Playouts(one_card, [nodes.lt(nodes.const(255), one_card.nodes[1])], quick=True)
    is_high = engine.run(0, 0, 40, cap=1).hit_move[0] == 0
    assert is_high.any()
    assert is_high.tolist() == [engine.trace(0, n, cap=1).final["card"] > 255 for n in range(40)]


def test_a_deal_that_is_never_acceptable_is_refused(monkeypatch):
    monkeypatch.setattr(playouts, "MOST_REDEALS", 1000)
    with pytest.raises(RulespecError, match="None of 1,000 deals"):
        Playouts(dealt(lambda cards: cards[0] == cards[1]), quick=True).run(0, 0, 300, cap=1)


def test_a_long_run_can_be_cancelled():
    with pytest.raises(LimitError):
        Playouts(load("hanoi"), quick=True).run(0, 0, 10, cap=10**9, cancelled=lambda: True)
