"""Must, never and may."""

import pytest

from rulespec import IllegalMoveError, load, start, when
from tests.small_games import built


def legal(declare, held=(1, 2, 3, 8)):
    @built
    def game(game):
        hand = game.hand("hand", of=range(1, 9), start=held)

        @game.rule(over={"card": range(1, 9)})
        def play(card):
            return when(hand.has(card)).then(hand.remove(card))

        @game.rule()
        def wait():
            return when().then(game.end_turn)

        declare(game, play, wait, hand)

    return [int(move[5]) if move != "wait" else move for move in start(game).legal_moves]


def even(card):
    return card % 2 == 0


def test_never_forbids_only_what_it_names():
    assert legal(lambda game, play, *_: game.never(play, even)) == [1, 3, "wait"]
    assert legal(lambda game, _, wait, hand: game.never(wait, hand.has(1))) == [1, 2, 3, 8]


def test_must_forbids_all_else():
    assert legal(lambda game, play, *_: game.must(play, even)) == [2, 8]
    assert legal(lambda game, play, *_: game.must(play, even), held=[1]) == []


def test_must_applies_only_when_and_if_able():
    def when_seven(game, play, _, hand):
        game.must(play, even, when=hand.has(7), if_able=True)

    assert legal(when_seven, held=[1, 2]) == [1, 2, "wait"]
    assert legal(when_seven, held=[1, 2, 7]) == [2]
    assert legal(when_seven, held=[1, 7]) == [1, 7, "wait"]


def test_a_forbidden_move_does_not_make_one_able_whichever_is_said_first():
    def declare(game, play, *_):
        game.must(play, even, if_able=True)
        game.never(play, lambda card: card == 2)

    assert legal(declare, held=[1, 2]) == [1, "wait"]


def test_a_second_must_chooses_among_what_the_first_left():
    def declare(game, play, *_):
        game.must(play, even, if_able=True)
        game.must(play, lambda card: card > 2, if_able=True)

    assert legal(declare) == [8]
    assert legal(declare, held=[2, 3]) == [2]
    assert legal(declare, held=[1, 3]) == [3]


def test_may_overrides_only_the_sentence_that_it_names():
    def declare(game, play, *_):
        ban = game.never(play, even)
        game.never(play, lambda card: card == 2)
        game.may(play, despite=ban)

    assert legal(declare) == [1, 3, 8, "wait"]


def test_may_excuses_from_a_must_and_gives_no_move_that_the_rule_lacks():
    def declare(game, play, *_):
        duty = game.must(play, lambda card: card == 1, if_able=True)
        game.may(play, lambda card: card >= 7, despite=duty)

    assert legal(declare) == [1, 8]


def test_where_may_name_only_the_parameters_that_it_needs():
    @built
    def game(game):
        @game.rule(over={"seat": [0, 1], "guess": ["x", "y"]})
        def ask(seat, guess):
            return when().then(game.end_turn)

        game.never(ask, lambda guess: guess == "x")

    assert start(game).legal_moves == ("ask(0, y)", "ask(1, y)")


def test_a_refusal_quotes_the_whole_sentence(tmp_path):
    (tmp_path / "rules.md").write_text("Take one or two. Never take two on the first turn.\n")
    (tmp_path / "take.py").write_text("""
from rulespec import spec, when

@spec(players=2, rulebook="rules.md")
def taking(game):
    taken = game.variable("taken", of=range(9))

    @game.rule(over={"n": [1, 2]}, cites="Take one or two")
    def take(n):
        return when().then(taken.add(n), game.end_turn)

    game.never(take, lambda n: (n == 2) & (taken == 0), cites="Never take two")
""")
    with pytest.raises(IllegalMoveError, match=r"Never take two on the first turn\.") as caught:
        start(load(tmp_path / "take.py")).apply("take(2)")
    assert "one or two" not in str(caught.value)
