"""Short plays of Hex, worked out from the rules."""

from functools import cache

import pytest

from rulespec import load
from tests.small_games import play
from verify import check, simulate


@cache
def game(size=3, swap="colours"):
    return load("hex", parameters={"size": size}, readings={"swap": swap})


def played(moves, **settings):
    return play(game(**settings), *(m if m == "swap" else f"place({m})" for m in moves.split()))


def stones(state):
    return {name[6:-1]: v for name, v in state.view().items() if v in ("red", "blue")}


def test_only_the_short_diagonal_is_a_chain():
    assert played("c1 a1 b2 a2 a3").result.winners == (0,)
    assert played("a1 c1 b2 a2 c3").result is None


def test_each_colour_has_its_own_edges():
    assert played("a1 a2 b1 b2 c1").result is None
    result = played("a1 a2 b1 b2 c1 c2").result
    assert (result.ending, result.winners) == ("blue-chain", (1,))


def test_after_an_exchange_of_colours_the_second_player_wins_as_red():
    state = played("b1 swap a1")
    assert (stones(state), state.mover) == ({"b1": "red", "a1": "blue"}, 1)
    assert "seat 1 ◂ R top to bottom" in str(state.draw())
    result = played("b1 swap a1 b2 a2 b3").result
    assert (result.ending, result.winners) == ("red-chain", (1,))


def test_a_mirrored_stone_changes_colour_and_the_players_do_not():
    state = played("b1 swap b1", swap="mirror")
    assert (stones(state), state.mover) == ({"a2": "blue", "b1": "red"}, 1)
    assert stones(played("b2 swap", swap="mirror")) == {"b2": "blue"}


def test_a_swap_answers_only_the_first_stone():
    plays = ["", "b1", "b1 swap", "b1 a1"]
    assert ["swap" in played(moves).legal_moves for moves in plays] == [False, True, False, False]
    assert "swap" not in played("b1", swap="never").legal_moves


@pytest.mark.parametrize("size", [2, 3])
def test_no_game_on_a_small_board_is_drawn(size):
    results = check(game(size), properties=["no-draws", "never-stuck"]).to_json()["results"]
    assert [result["verdict"] for result in results] == ["proved"] * 2


def test_every_random_game_on_the_full_board_has_one_winner():
    figures = simulate(game(11), games=500, seed=1, jobs=1).to_json()
    assert (figures["ties"], figures["stuck"], figures["unfinished"]) == (0, 0, 0)
    assert sum(figures["wins"]) == pytest.approx(1)


def test_every_sentence_is_cited():
    about = load("hex").about
    assert about.spec.rulebook.uncited(citation.span for citation in about.citations) == []
