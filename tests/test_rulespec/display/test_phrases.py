"""Phrases for people, and their defaults."""

import pickle
from inspect import signature

import pytest

from rulespec import SpecError, Trace, load, spec, when
from rulespec._display.conditions import condition_in_words
from rulespec._display.words import (
    move_in_words,
    moves_in_words,
    place_in_words,
    play_in_words,
    policy_in_words,
    runs_in_words,
)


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
        "lamp[1]": "“lamp” for 1",
        "stack[2][0]": "the top of stack 2",
        "stack[2][1]": "place 2 of stack 2",
        "hand[0][cat]": "the count of cat in seat 0's hand",
        "hand.size[0]": "the size of seat 0's hand",
    }
    game = plain()
    assert {name: place_in_words(game, name) for name in expected} == expected


@spec(players=2)
def table(game):
    """One of each component, and no phrases."""
    deck = game.deck("stock", ["ace", "king", "queen"])
    hands = game.hands("hand", of=deck)
    turned = game.variable("turned", of=deck, hidden=True)
    game.piles("under", per=[1, 2], of=["cat"], holds=2)
    game.array("fruit", per=["red"], of=range(3))
    game.array("coins", per=[7], of=range(3))
    game.array("peg", per=[7], of=range(3))
    game.variable("named-suit", of=range(3))
    game.grid("board", rows=1, cols=2, of=range(3))
    road = game.track("road", 3, of=range(3))
    dice, coin = game.dice("cubes", 2), game.die("coin", faces=["heads", "tails"])
    mix = game.shuffle("mix", road)

    @game.rule()
    def begin():
        return when().then(deck.draw(2, to=hands[1]), deck.draw(to=turned))

    @game.rule()
    def stir():
        return when().then(mix, game.look(turned))

    @game.rule()
    def throw():
        return when().then(dice.roll)

    @coin.lands()
    def falls(face):
        return []


def test_components_and_their_bookkeeping_have_defaults():
    expected = {
        "turned": "“turned”",
        "under[2][0]": "the top of “under” pile 2",
        "fruit[red]": "the fruit for red",
        "coins[7]": "the coins for 7",
        "peg[7]": "peg 7",
        "named-suit": "the named suit",
        "board[b1]": "field b1",
        "road[2]": "place 2 of the road",
        "cubes[1]": "die 1 of the cubes",
        "stock.size": "the size of the stock",
        "coin.rolling": "“the coin is being thrown”",
        "mix.left": "the number of swaps left in the shuffle “mix”",
        "turned.seen-by[1]": "“seat 1 has seen ‘turned’”",
        "=stock.owes[hand][1]": "the number of cards still to be drawn to seat 1's hand",
    }
    game = load(table)
    assert {name: place_in_words(game, name) for name in expected} == expected
    assert move_in_words(game, "falls(heads)") == "a throw of the coin gives heads"


def test_a_draw_a_shuffle_and_a_throw_are_each_one_sentence():
    draws = ["stock_gives(king)", "stock_gives(ace)", "stock_gives(queen)"]
    moves = ["begin", *draws, "stir", "mix(2, 0)", "mix(1, 1)", "throw"]
    trace = Trace(load(table), [*moves, "cubes_show(4)", "cubes_show(2)"])
    assert dict(runs_in_words(trace)) == {
        0: "Seat 0: begin.",
        1: "By chance: draw king and ace from the stock to seat 1's hand; queen to “turned”.",
        4: "Seat 0: stir.",
        5: "By chance: shuffle the road.",
        7: "Seat 0: throw.",
        8: "By chance: a throw of the cubes gives 4 and 2.",
    }
    assert play_in_words(trace)[5:7] == [
        "By chance: shuffle the road, swapping the 1st and the 3rd.",
        "By chance: shuffle the road, leaving the 2nd.",
    ]


@pytest.mark.parametrize(
    ("rule", "arguments", "words"),
    [
        (lambda source, target: 0, ["b2", "c2"], "go from b2 to c2"),
        (lambda target: 0, [1], "go target 1"),
        (lambda card, to: 0, ["ace", 2], "go ace to 2"),
        (lambda card, suit: 0, ["eight", "clubs"], "go eight, suit clubs"),
        (lambda x, y: 0, [1, 2], "go x 1, y 2"),
        (lambda n: 0, [3], "go 3"),
        (lambda steps: 0, [1], "go 1 step"),
        (lambda steps, guide: 0, [2, False], "go 2 steps without guide"),
        (lambda guide: 0, [None], "go no guide"),
        (lambda dice: 0, [(0, 2)], "go (0, 2)"),
    ],
)
def test_a_value_that_does_not_speak_for_itself_gets_its_parameters_name(rule, arguments, words):
    @spec(players=1)
    def one_move(game):
        def go(*_):
            return when().then()

        go.__signature__ = signature(rule)
        over = zip(go.__signature__.parameters, arguments, strict=True)
        game.rule(over={name: [value] for name, value in over})(go)

    game = load(one_move)
    assert move_in_words(game, game.moves[0].name) == words


def test_a_phrase_may_use_the_parts_of_a_key():
    assert place_in_words(load("yacht"), "sheet[0-full-house]") == "seat 0's box for full-house"


def test_moves_that_share_their_words_are_told_apart_by_name():
    game = plain("raise_by", "raise")
    assert moves_in_words(game, ["raise_by(2)"], 3) == "“raise” [raise_by(2)]"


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
        ("score", "seat {key[0]}", "It may have {key}."),
        ("pto", "the pot", "pto"),
    ],
)
def test_a_bad_phrase_is_an_error_at_its_line(what, text, problem):
    with pytest.raises(SpecError, match=r"test_phrases\.py:\d+") as error:
        plain(what, text)
    assert problem in str(error.value)


@pytest.mark.parametrize("copies", [1, 3])
def test_a_hand_is_said_to_have_an_item_or_not(copies):
    @spec(players=1)
    def pets(game):
        basket = game.hand("basket", of=["cat", "dog"], most=copies)

        @game.rule()
        def stroke():
            return when(basket.has("cat")).then(game.end_turn)

    game = load(pets)
    [has_cat] = game.named["stroke"].conditions
    assert condition_in_words(game, has_cat) == "cat is in the basket"
    assert condition_in_words(game, has_cat, holds=False) == "cat is not in the basket"
