"""What card and bidding games ask of the language: fields, the best of several, tied bids."""

from collections import namedtuple
from itertools import product

import pytest

from rulespec import FaultError, Trace, largest, smallest, spec, when
from tests.small_games import built, play

Card = namedtuple("Card", "suit rank")
CARDS = [Card("hearts", 7), Card("clubs", 2)]


@built
def cards(game):
    held = game.variable("held", of=[None, *CARDS])
    rank = game.variable("rank", of=range(8))
    suit = game.variable("suit", of=[None, "clubs", "hearts"])

    @game.rule(over={"card": CARDS})
    def take(card):
        return when().then(held.set(card))

    @game.rule()
    def read():
        return when().then(rank.set(held.rank), suit.set(held.suit))


@pytest.mark.parametrize("card", CARDS)
def test_an_expression_has_the_fields_of_its_values(card):
    state = play(cards, f"take({card.suit}-{card.rank})", "read")
    assert (state["suit"], state["rank"]) == card


def test_a_field_of_an_empty_cell_is_a_fault():
    with pytest.raises(FaultError, match="an empty value is used"):
        play(cards, "read")


@built(players=3)
def auction(game):
    bids = game.secret_choices("bid", of=range(3))
    seats = {"ann": 0, "bo": 1, "cy": 2}
    game.show("highest", largest(game.seats, key=lambda seat: bids[seat]), when=bids.all_made)
    game.show("lowest", smallest(seats, key=lambda name: bids[seats[name]]), when=bids.all_made)
    game.show("level", bids.count(largest(bids)), when=bids.all_made)

    @game.rule(over={"amount": range(3)})
    def bid(amount):
        return when(bids.is_pending).then(bids.commit(amount))


def test_the_best_by_a_key_is_the_first_as_in_python():
    for bids in product(range(3), repeat=3):
        view = Trace(auction, [f"bid({amount})" for amount in bids]).final.view()
        assert view["highest"] == bids.index(max(bids))
        assert view["lowest"] == ["ann", "bo", "cy"][bids.index(min(bids))]
        assert view["level"] == bids.count(max(bids))


@pytest.mark.parametrize("counts", [[3], [2, 3], (4, 2), [2, 4, 6], range(2, 5)])
def test_player_counts_may_be_listed(counts):
    assert list(spec(players=counts)(lambda game: None).players) == sorted(counts)
