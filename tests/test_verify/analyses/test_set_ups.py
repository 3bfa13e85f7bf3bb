"""Deals differ only if the set-ups or their chances do, however they are written."""

import pytest

from rulespec import load, spec, when
from verify._analyses.compare.survey import Order, survey
from verify._runtime.budget import Budget
from verify._search.inquiry import Effort
from verify._transforms.playable import Playable


def dealing(size, deal):
    @spec(players=1)
    def dealing(game):
        cards = list(range(size))
        a, b = (game.variable(name, of=cards) for name in "ab")
        deal(game, cards, a, b, game.pile("rest", of=cards, holds=size - 2))
        played = game.variable("played", of=bool)

        @game.rule()
        def swap():
            return when(~played).then(a.swap(b), played.set(True))

        game.ending("over", when=played, winners=a > b)

    return load(dealing)


def compared(first, second):
    order = Order(Playable.of(second), Effort(0, 1, Budget.of()), first, ("first", "second"))
    return survey(order).pair


def usual(game, cards, a, b, rest):
    game.deal(cards, into=[a, b, rest], such_that=a + b > 1)


def reordered(game, cards, a, b, rest):
    game.deal(cards[::-1], into=[rest, b, a], such_that=1 < b + a)


def stricter(game, cards, a, b, rest):
    game.deal(cards, into=[b, a, rest], such_that=a + b > 2)


def with_a_twin(game, cards, a, b, rest):
    game.deal([*cards[:-1], 0], into=[a, b, rest], such_that=a + b > 1)


@pytest.mark.parametrize("size", [4, 12], ids=["few deals", "too many to list"])
def test_the_order_of_cards_places_and_operands_does_not_matter(size):
    first = dealing(size, usual)
    assert compared(first, dealing(size, reordered)).verdict == "same"
    for other in (stricter, with_a_twin):
        pair = compared(first, dealing(size, other))
        assert (pair.verdict, pair.differences[0].aspect) == ("differ", "set-up")
        assert pair.witness.trace.final.view() != pair.witness.twin.final.view()


def test_two_deals_may_be_one():
    def apart(game, cards, a, b, rest):
        game.deal([0, 1], into=a)
        game.deal([2, 3], into=b)

    def together(game, cards, a, b, rest):
        game.deal(cards, into=[b, a], such_that=(a < 2) & (b >= 2))

    assert compared(dealing(4, apart), dealing(4, together)).verdict == "same"


def test_the_same_set_ups_with_other_chances_differ():
    first, second = (
        dealing(4, lambda game, cards, a, b, rest, n=n: game.deal([0, *[1] * n], into=a))
        for n in (1, 2)
    )
    [found] = compared(first, second).differences
    assert (found.first, found.second) == ("a=0: chance 1/2", "a=0: chance 1/3")


def test_a_later_parting_is_shown_from_one_set_up_under_each_ones_own_deal():
    def and_a_tie(game, cards, a, b, rest):
        reordered(game, cards, a, b, rest)
        game.ending("early", when=a == 3)

    witness = compared(dealing(4, usual), dealing(4, and_a_tie)).witness
    assert (list(witness.trace.deal), list(witness.twin.deal)) == (["a"], ["rest"])
    assert witness.trace.final.view() == witness.twin.final.view()


def starting(of, cards):
    """`x` starts as "b": set there, or dealt from these cards."""

    @spec(players=1)
    def starting(game):
        x = game.variable("x", of=of, start=None if cards else "b")
        if cards:
            game.deal(cards, into=x, such_that=x == "b")
        game.ending("over", when=True, winners=x == "b")

    return load(starting)


@pytest.mark.parametrize("cards", ["", "cb", "cba"])
@pytest.mark.parametrize("of", ["abc", "cab"], ids=["same codes", "other codes"])
def test_a_place_may_be_dealt_under_one_and_fixed_under_the_other(of, cards):
    one, other = starting(list("abc"), list("abc")), starting(list(of), list(cards))
    assert compared(one, other).verdict == compared(other, one).verdict == "same"


def test_a_card_may_be_taken_out_or_dealt_again():
    def holding(cards):
        @spec(players=1)
        def holding(game):
            hand = game.hand("hand", of=["a", "b", "joker"], most=1)
            game.deal(cards, into=hand, each=1, such_that=~hand.has("joker"))
            game.ending("over", when=True, winners=hand.has("a"))

        return load(holding)

    without, redealt = holding(["a", "b"]), holding(["a", "b", "joker"])
    assert compared(without, redealt).verdict == compared(redealt, without).verdict == "same"
