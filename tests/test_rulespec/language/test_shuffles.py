"""A shuffle is fair, finishes before anything else, and acts on what its move named."""

from fractions import Fraction
from itertools import permutations

import pytest

from rulespec import FaultError, SpecError, start, when
from tests.small_games import built, contents, items, odds_of, play


def test_a_step_waits_for_the_shuffle():
    @built
    def game(game):
        deck = game.pile("deck", of=range(3), holds=3, start=range(3))
        due, shown = game.variable("due", of=bool), game.variable("shown", of=[None, 0, 1, 2])
        mix = game.shuffle("mix", deck)

        @game.rule()
        def go():
            return when().then(mix, due.set(True))

        @game.chance()
        def show():
            return when(due).then(deck.give_top(to=shown), due.set(False))

    assert odds_of(play(game, "go"), lambda s: s["shown"]) == dict.fromkeys(
        range(3), Fraction(1, 3)
    )


@pytest.mark.parametrize(("at_once", "chance"), [(False, Fraction(1, 4)), (True, 1)])
def test_so_does_an_ending_unless_it_is_at_once(at_once, chance):
    @built
    def game(game):
        deck = game.pile("deck", of=range(4), holds=4, start=range(4))
        done, mix = game.variable("done", of=bool), game.shuffle("mix", deck)

        @game.rule()
        def go():
            return when().then(mix, done.set(True))

        game.ending("over", when=done, winners=deck.top == 0, at_once=at_once)

    assert odds_of(play(game, "go"), lambda state: state.result.winners)[0,] == chance


def test_two_shuffles_of_one_pile_are_fair_together():
    @built
    def game(game):
        deck = game.pile("deck", of=range(3), holds=3, start=range(3))
        both = [game.shuffle("one", deck), game.shuffle("other", list(deck)[::-1])]

        @game.rule()
        def go():
            return when().then(both)

    assert all(move.startswith("one") for move in play(game, "go").legal_moves)
    orders = odds_of(play(game, "go"), lambda state: tuple(items(state, "deck")))
    assert orders == dict.fromkeys(permutations(range(3)), Fraction(1, 6))


def test_the_movers_pile_is_shuffled_with_its_new_card_though_the_turn_has_passed():
    @built(players=2)
    def game(game):
        piles = game.piles("pile", of=range(3), holds=2)
        game.deal([0, 1], into=[piles[0].top, piles[1].top])
        mix = game.shuffle("mix", piles[game.mover])

        @game.rule()
        def add():
            return when().then(piles[game.mover].put(2), mix, game.end_turn)

    state = play(game, "add", deal={"pile": [0, 1]})
    orders = odds_of(state, lambda end: tuple(contents(end, "pile")))
    assert orders == {(2, 0, 1, None): Fraction(1, 2), (0, 2, 1, None): Fraction(1, 2)}
    assert set(state.view(0)) == {
        "mover",
        "mix.left",
        *(f"pile[{s}][{d}]" for s in "01" for d in "01"),
    }


def test_a_shuffle_may_move_its_own_key():
    @built
    def game(game):
        cells = game.array("cell", per=range(4), of=range(4), start={0: 3, 1: 1, 2: 2, 3: 0})
        mix = game.shuffle("mix", [cells[cells[0]], cells[1], cells[0]])

        @game.rule()
        def go():
            return when().then(mix)

    orders = odds_of(play(game, "go"), lambda state: tuple(contents(state, "cell")))
    assert orders == {(a, b, 2, c): Fraction(1, 6) for a, b, c in permutations([0, 1, 3])}


def test_a_bad_key_is_the_fault_of_the_move_that_names_it():
    @built
    def game(game):
        piles = game.piles("pile", per=range(2), of=range(2), holds=2)
        mix = game.shuffle("mix", piles[game.variable("which", of=range(3), start=2)])

        @game.rule()
        def go():
            return when().then(mix)

    with pytest.raises(FaultError, match="no such index in go"):
        play(game, "go")


def test_neither_swaps_nor_moves_that_are_never_legal_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr("rulespec._language.rules.MOST_MOVES", 10)

    def rules(game, legal=10):
        mix = game.shuffle("mix", game.pile("deck", of=range(2), holds=8))

        @game.rule(over={"n": range(30)})
        def go(n):
            return when(n < legal).then(mix)

    assert len(start(built(rules)).legal_moves) == 10
    with pytest.raises(SpecError, match="at most 10 moves"):
        built(lambda game: rules(game, 11))


def test_a_shuffle_of_too_many_places_is_refused():
    with pytest.raises(SpecError, match="632 places"):
        built(lambda game: game.shuffle("mix", game.pile("deck", of=range(2), holds=633)))
