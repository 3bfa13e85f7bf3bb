"""A seat sees what the spec says, and its policy knows no more."""

from fractions import Fraction

import pytest

from rulespec import RulespecError, SpecError, load, start, when
from rulespec._core.evaluate import Program
from rulespec._loading import with_policies
from tests.small_games import built, play


@built(players=2)
def guessing(game):
    """Seat 1 may peek at a secret number. Seat 0 is only ever told whether it is odd."""
    secret = game.variable("secret", of=range(4), hidden=True)
    peeking = game.variable("peeking", of=bool)
    game.deal(range(4), into=secret)
    game.reveal([secret], to=1, when=peeking)
    game.show("odd", secret % 2, to=0)

    @game.rule(over={"number": range(4)})
    def guess(number):
        return when().then(game.end_turn)

    @game.rule()
    def toggle():
        return when().then(peeking.set(~peeking))

    @game.policy("cheat")
    def cheat(me):
        me.prefer(guess, lambda number: secret == number)

    @game.policy("parity")
    def parity(me):
        me.prefer(guess, lambda number: secret % 2 == number % 2)

    @game.policy("recall")
    def recall(me):
        known = me.variable("known", of=[None, *range(4)])
        me.remember(when(me.sees(secret)).then(known.set(secret)))
        me.prefer(toggle, known.is_empty | peeking)
        me.prefer(guess, lambda number: known == number)

    @game.policy("coin")
    def coin(me):
        me.prefer(toggle, me.chance(Fraction(1, 3)))
        picked = me.pick({n: peeking | (n > 1) for n in range(4)})
        me.prefer(guess, lambda number: picked == number)


def test_views_follow_the_seat_and_the_state():
    state = start(guessing, deal={"secret": [3]})
    assert state.view(0) == {"mover": 0, "peeking": False, "odd": 1}
    assert state.view(1) == {"mover": 0, "peeking": False}
    assert state.apply("toggle").view(1) == {"mover": 0, "peeking": True, "secret": 3}
    assert "secret" not in state.apply("toggle").view(0)


def test_a_policy_cannot_use_what_its_seat_never_sees():
    with pytest.raises(SpecError, match="Seat 0 never sees `secret`"):
        with_policies(guessing, "cheat")


def test_a_policy_acts_alike_whatever_is_hidden_just_then():
    chain = with_policies(guessing, ["uniform", "cheat"])
    for secret in range(4):
        deal = {"secret": [secret]}
        assert play(chain, "guess(0)", deal=deal).legal_moves == ("guess(0)",)
        assert play(chain, "toggle", "guess(0)", deal=deal).legal_moves == (f"guess({secret})",)


def test_a_shown_value_helps_only_the_seat_that_it_is_shown_to():
    chain = with_policies(guessing, "parity")
    state = start(chain, deal={"secret": [3]})
    assert state.legal_moves == ("guess(1)", "guess(3)")
    assert state.apply("guess(1)").legal_moves == ("guess(0)", "guess(2)")


def test_a_policy_remembers_what_it_saw():
    state = play(with_policies(guessing, ["uniform", "recall"]), "guess(0)", deal={"secret": [2]})
    for expected in ("toggle", "toggle", "guess(2)"):
        assert state.legal_moves == (expected,)
        state = state.apply(expected)


def test_a_policys_dice_give_exact_odds():
    chain = with_policies(guessing, ["coin", "uniform"])
    guards = Program([move.guard for move in chain.moves], [*chain.nodes, *chain.noise])
    first, second = (range(die.high + 1) for die in chain.noise)
    rolls = [guards([0, 0, 0, a, b]) for a in first for b in second]
    third = Fraction(1, 3)
    shares = [Fraction(sum(legal), len(rolls)) for legal in zip(*rolls, strict=True)]
    assert shares == [0, 0, third, third, third]


def test_a_policy_cannot_change_the_game():
    @built
    def game(game):
        score = game.variable("score", of=range(9))
        game.policy("greedy")(lambda me: me.remember(score.set(8)))

    with pytest.raises(SpecError, match="A policy cannot change `score`"):
        with_policies(game, "greedy")


@pytest.mark.parametrize(
    ("policies", "message"),
    [("hold", "Did you mean hold-at"), (3 * ["uniform"], "one for each of the 2 seats")],
)
def test_wrong_policies_are_refused(policies, message):
    with pytest.raises(RulespecError, match=message):
        with_policies(load("pig"), policies)
