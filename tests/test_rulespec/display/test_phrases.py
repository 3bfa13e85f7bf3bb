"""Phrases for people, and their defaults."""

import pickle

import pytest

from rulespec import SpecError, load, spec, when
from rulespec._display.words import move_in_words, place_in_words, policy_in_words


def plain(*phrase):
    @spec(players=2)
    def plain(game):
        game.array("score", per=game.seats, of=range(3))
        game.array("lamp", per=range(2), of=bool)
        game.piles("stack", per=[1, 2], of=["cat"], holds=2)
        game.hands("hand", of=["cat"], private=True)
        pot = game.variable("pot", of=range(3))

        @game.rule(over={"chips": [1, 2]})
        def raise_by(chips):
            return when(pot == 0).then(pot.set(chips))

        game.ending("done", when=pot > 0)
        if phrase:
            game.phrase(*phrase)

    return load(plain)


def test_each_kind_of_place_has_a_default():
    expected = {
        "pot": "the pot",
        "score[1]": "seat 1's score",
        "lamp[1]": "lamp 1",
        "stack[2][0]": "the top of stack 2",
        "stack[2][1]": "place 2 of stack 2",
        "hand[0][cat]": "the count of cat in seat 0's hand",
        "hand.size[0]": "the size of seat 0's hand",
    }
    game = plain()
    assert {name: place_in_words(game, name) for name in expected} == expected


def test_phrases_reach_a_worker():
    game = pickle.loads(pickle.dumps(load("whats-where", players=2)))
    assert place_in_words(game, "under[2][0]") == "the top chip under pyramid 2"
    assert move_in_words(game, "put_back(cat)") == "put the cat back"
    assert policy_in_words(game, "memory") == "players who remember what they have seen"


def test_each_seat_may_have_its_policy():
    words = "players who look ahead in seat 0, and who choose at random in seat 1"
    assert policy_in_words(plain(), "search,uniform") == words


@pytest.mark.parametrize(
    ("what", "text", "problem"),
    [
        ("raise_by", "raise by {chip}", "cannot fill in {chip}"),
        ("raise_by", "raise by {chips.real}", "cannot fill in {chips.real}"),
        ("raise_by", "raise by {chips:9}", "a bare name"),
        ("pot", "pot {key}", "It may have no fields"),
        ("pot", "the {pot", "has no partner"),
        ("pto", "the pot", "pto"),
    ],
)
def test_a_bad_phrase_is_an_error_at_its_line(what, text, problem):
    with pytest.raises(SpecError, match=r"test_phrases\.py:\d+") as error:
        plain(what, text)
    assert problem in str(error.value)
