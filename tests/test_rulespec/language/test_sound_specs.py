"""Specs that are sound load, and mean what they say."""

from enum import IntEnum

import pytest

from rulespec import FaultError, Field, SpecError, choose, start, when
from tests.small_games import built, contents, play


def test_two_cells_that_the_guard_keeps_apart_can_both_be_written():
    @built(players=2)
    def game(game):
        owes = game.grid("owes", rows=2, cols=2, of=range(3))

        @game.rule(over={"to": game.seats, "careful": bool})
        def lend(to, careful):
            me = game.mover
            return when((me != to) | (not careful)).then(owes[to, me].set(1), owes[me, to].set(2))

    assert contents(play(game, "lend(1, true)"), "owes") == [0, 2, 1, 0]
    with pytest.raises(FaultError, match="written twice"):
        play(game, "lend(0, false)")


def test_one_cell_written_twice_is_still_refused():
    def rules(game):
        score = game.array("score", per=game.seats, of=range(9))

        @game.rule()
        def go():
            return when().then(score[game.mover].add(1), score[game.mover].add(2))

    with pytest.raises(SpecError, match="written twice"):
        built(rules, players=2)


def test_a_tuple_with_expressions_in_it_is_a_key_a_value_and_a_card():
    cards = [(0, "a"), (0, "b"), (1, "a")]

    @built(players=2)
    def game(game):
        times = game.array("times", per=cards, of=range(3))
        last, hand = game.variable("last", of=[None, *cards]), game.hand("hand", of=cards)
        board = game.grid("board", rows=2, cols=1, of=bool)

        @game.rule(over={"letter": ["a", "b"]})
        def take(letter):
            card = (game.mover, letter)
            return when(last != card, ~hand.has(card)).then(
                times[card].add(1), last.set(card), hand.put(card),
                board[Field(game.mover, 0)].set(True), game.end_turn,
            )  # fmt: skip

    state = play(game, "take(b)", "take(a)")
    assert contents(state, "times") == contents(state, "hand") == [0, 1, 1]
    assert (state["last"], state.legal_moves) == ("1-a", ("take(a)",))
    with pytest.raises(FaultError, match="no such index"):
        play(game, "take(b)", "take(b)")


def test_members_of_an_int_enum_are_numbers():
    Rank = IntEnum("Rank", {"TEN": 10, "ACE": 14, "TWO": 2, "JACK": 11})

    @built
    def game(game):
        rank = game.variable("rank", of=Rank)

        @game.rule()
        def promote():
            return when(rank < Rank.JACK).then(rank.set(rank + 1))

        game.show("pips", rank * 2)

    state = play(game, "promote")
    assert (state["rank"], state.view()["pips"], state.legal_moves) == ("jack", 22, ())


@pytest.mark.parametrize(("seat", "winners"), [(1, (1,)), (None, ()), (2, None), (-1, None)])
def test_a_winner_is_a_seat_or_nobody(seat, winners):
    @built(players=2)
    def game(game):
        game.ending("over", when=True, winners=choose(game.mover == 0, seat, 0))

    if winners is None:
        with pytest.raises(FaultError, match="no such seat"):
            _ = start(game).result
    else:
        assert start(game).result.winners == winners


def test_nothing_is_shown_to_a_seat_that_is_not_there():
    @built(players=2)
    def game(game):
        game.reveal(game.variable("card", of=bool, hidden=True), to=game.mover + 1)

        @game.rule()
        def go():
            return when().then(game.end_turn)

    assert "card" in start(game).view(1)
    with pytest.raises(FaultError, match="no such seat"):
        _ = play(game, "go").legal_moves
