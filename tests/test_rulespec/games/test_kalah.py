"""Short plays of Kalah, worked out from the rules. A side is its houses, then its store."""

from functools import cache

import pytest

from rulespec import load
from tests.small_games import contents, play
from verify import check, simulate


@cache
def game(houses=6, seeds=4, **readings):
    readings = {name.replace("_", "-"): reading for name, reading in readings.items()}
    return load("kalah", parameters={"houses": houses, "seeds": seeds}, readings=readings)


def sown(game, *houses):
    return play(game, *(f"sow({house})" for house in houses))


def sides(state):
    houses = contents(state, "house")
    half = len(houses) // 2
    return [*houses[:half], state["store[0]"]], [*houses[half:], state["store[1]"]]


def test_a_last_seed_in_the_store_earns_another_move():
    again = sown(game(), 3)
    assert (sides(again), again.mover) == (([4, 4, 0, 5, 5, 5, 1], [4, 4, 4, 4, 4, 4, 0]), 0)
    assert "sow(3)" not in again.legal_moves
    after = again.apply("sow(6)")
    assert (sides(after), after.mover) == (([4, 4, 0, 5, 5, 0, 2], [5, 5, 5, 5, 4, 4, 0]), 1)


def test_a_long_sowing_skips_the_other_store_and_refills_its_own_house():
    assert sides(sown(game(2, 6), 1)) == ([1, 8, 1], [7, 7, 0])


def test_exactly_one_lap_ends_in_the_emptied_house_and_captures():
    assert sides(sown(game(2, 5), 1)) == ([0, 6, 8], [6, 0, 0])


@pytest.mark.parametrize(("reading", "side"), [("stays", [0, 1, 0, 3]), ("stored", [0, 0, 0, 4])])
def test_a_last_seed_opposite_an_empty_house(reading, side):
    # Seat 0 goes 1 1 1, 1 1 0, 1 0 0 with a capture; seat 1 then empties its middle house.
    state = sown(game(3, 1, empty_opposite=reading), 3, 2, 2, 1)
    assert sides(state) == (side, [0, 0, 2, 0])


@pytest.mark.parametrize(
    ("reading", "scores", "winners"),
    [("owner", (1, 3), (1,)), ("opponent", (4, 0), (0,)), ("nobody", (1, 0), (0,))],
)
def test_the_seeds_that_remain(reading, scores, winners):
    result = sown(game(1, 2, leftovers=reading), 1).result
    assert (result.scores, result.winners) == (scores, winners)


def test_a_player_who_has_run_out_may_be_fed_if_only_the_movers_row_counts():
    state = sown(game(1, 2, end="mover"), 1)
    assert (sides(state), state.legal_moves) == (([0, 1], [3, 0]), ("sow(1)",))
    assert sides(state.apply("sow(1)")) == ([0, 1], [0, 3])


def test_equal_scores_are_a_draw():
    result = sown(game(1, 1), 1).result
    assert (result.scores, result.winners) == ((1, 1), ())


def test_a_small_board_keeps_its_seeds_and_always_ends():
    results = check(game(3, 2), properties=["seeds-conserved", "can-finish"]).to_json()["results"]
    assert [result["verdict"] for result in results] == ["proved"] * 2


def test_random_games_finish():
    figures = simulate(game(), games=500, seed=1, jobs=1).to_json()
    assert (figures["stuck"], figures["unfinished"]) == (0, 0)


def test_every_sentence_is_cited():
    about = load("kalah").about
    assert about.spec.rulebook.uncited(citation.span for citation in about.citations) == []
