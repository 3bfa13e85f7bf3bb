"""A best reply knows neither how a rival's dice will fall, nor what only the rival saw."""

from fractions import Fraction

import pytest

from rulespec import RulespecError, when
from tests.small_games import built
from verify import odds


def guessing(guesses, source):
    """Seat 1 settles on a hand before seat 0 guesses it: by a die, or by a card that it holds."""

    @built(players=2)
    def game(game):
        stage = game.phases("ready", "guess", "open", "over")
        guess, hand = game.variable("guess", of=bool), game.variable("hand", of=bool)
        card = game.variable("card", of=[0, 1], hidden=True)
        game.deal([0, 1], into=card)
        game.reveal(card, to=1)

        @game.rule()
        def wait():
            return when(stage == "ready").then(stage.set("guess"))

        @game.rule(over={"left": guesses})
        def point(left):
            return when(stage == "guess").then(guess.set(left), stage.set("open"), game.end_turn)

        @game.rule()
        def open_hand(left: bool):
            return when(stage == "open").then(hand.set(left), stage.set("over"))

        game.ending("over", when=stage == "over", winners=[guess == hand, guess != hand])

        @game.policy("rival")
        def rival(me):
            if me.seat == 1:
                left = me.variable("left", of=bool)
                luck = card == 1 if source == "card" else me.chance(Fraction(1, 4))
                me.remember(when(stage == "ready").then(left.set(luck)))
                me.prefer(open_hand, lambda side: (luck if source == "fresh" else left) == side)

    return game


def reply(game, **options):
    return odds(game, policy=["best", "rival"], exact=True, **options)


def test_it_does_not_roll_the_rivals_dice():
    assert reply(guessing([True], "die")).wins[0] == Fraction(1, 4)
    assert reply(guessing([True, False], "fresh")).wins[0] == Fraction(3, 4)


@pytest.mark.parametrize(("source", "problem"), [("die", "own dice"), ("card", "see card")])
def test_it_does_not_read_the_rivals_mind_unless_it_is_all_seeing(source, problem):
    game = guessing([True, False], source)
    with pytest.raises(RulespecError, match=problem):
        reply(game)
    seeing = reply(game, all_seeing=True)
    assert (seeing.wins[0], seeing.all_seeing) == (1, True)


def stalling(wrong_guess):
    """Seat 1 gives up, at once if seat 0 guesses its mood."""

    @built(players=2)
    def game(game):
        stage = game.phases("ready", "guess", "answer", "sulk", "over")
        guess = game.variable("guess", of=bool)

        @game.rule()
        def wait():
            return when((stage == "ready") | (stage == "guess")).then(stage.set("guess"))

        @game.rule()
        def point(left: bool):
            return when(stage == "guess").then(guess.set(left), stage.set("answer"), game.end_turn)

        @game.rule()
        def delay():
            again = [stage.set("guess"), game.end_turn]
            return when(stage == "answer").then(
                again if wrong_guess == "again" else stage.set("sulk")
            )

        @game.rule()
        def resign():
            return when((stage == "answer") | (stage == "sulk")).then(stage.set("over"))

        game.ending("over", when=stage == "over", winners=0)

        @game.policy("rival")
        def rival(me):
            if me.seat == 1:
                mood = me.variable("mood", of=bool)
                me.remember(when(stage == "ready").then(mood.set(me.chance(Fraction(1, 2)))))
                me.prefer(delay, mood != guess)
                me.prefer(resign)

    return game


@pytest.mark.parametrize("wrong_guess", ["sulk", "again"])
def test_a_secret_that_changes_only_the_length_is_no_bar_and_the_reply_does_not_stall(wrong_guess):
    found = reply(stalling(wrong_guess))
    assert (found.value, found.wins[0], found.all_seeing) == (1, 1, False)


def test_the_fewest_turns_need_the_secret_only_if_it_costs_a_turn():
    assert reply(stalling("sulk"), aim="turns").value == 2
    with pytest.raises(RulespecError, match="own dice"):
        reply(stalling("again"), aim="turns")
