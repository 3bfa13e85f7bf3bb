"""Short plays of Reversi, worked out from the rules."""

from collections import Counter
from functools import cache

import pytest

from rulespec import IllegalMoveError, load
from tests.small_games import play
from verify import simulate

WIPE_OUT = "e6 f4 e3 f6 g5 d6 e7 f5 c5"
BLACK_IS_BLOCKED = "d3 c3 b3 b2 f5 a3 a1 c1"


@cache
def game(**readings):
    return load("reversi", readings={name.replace("_", "-"): r for name, r in readings.items()})


def placed(fields, **readings):
    return play(game(**readings), *(f"place({field})" for field in fields.split()))


def discs(state, colour):
    return {name[6:-1] for name, value in state.view().items() if value == colour}


def open_fields(state):
    return {move[6:-1] for move in state.legal_moves}


def test_the_plays_of_each_length_are_as_many_as_published():
    # The four first moves are reflections of each other, so one stands for them all.
    layer, counts = Counter({placed("d3"): 4}), [len(placed("").legal_moves)]
    for _ in range(5):
        earlier, layer = layer, Counter()
        for state, plays in earlier.items():
            for move in state.legal_moves:
                layer[state.apply(move)] += plays
        counts.append(layer.total())
    counts.append(sum(len(state.legal_moves) * plays for state, plays in layer.items()))
    assert counts == [4, 12, 56, 244, 1_396, 8_200, 55_092]


def test_a_disc_turns_over_what_it_outflanks():
    state = placed("d3 c3")
    assert discs(state, "black") == {"d3", "e4", "d5"}
    assert discs(state, "white") == {"c3", "d4", "e5"}


def test_a_refusal_quotes_the_rule():
    with pytest.raises(IllegalMoveError, match="a disc that outflanks nothing"):
        placed("a1")
    with pytest.raises(IllegalMoveError, match="You must place a disc if you can"):
        placed("").apply("pass_turn")


def test_the_fixed_openings():
    assert open_fields(placed("")) == {"d3", "c4", "f5", "e6"}
    assert open_fields(placed("", opening="parallel")) == {"c3", "d3", "e3", "f3"}


def test_a_free_opening_fills_the_centre_first():
    assert open_fields(placed("d4", opening="free")) == {"e4", "d5", "e5"}
    assert open_fields(placed("d4 d5 e4 e5", opening="free")) == {"c6", "d6", "e6", "f6"}


def test_a_blocked_player_passes_or_the_game_ends():
    state = placed(BLACK_IS_BLOCKED)
    assert (state.mover, state.legal_moves) == (0, ("pass_turn",))
    assert state.apply("pass_turn").mover == 1
    assert placed(BLACK_IS_BLOCKED, end="mover").result.scores == (8, 4)


@pytest.mark.parametrize(("reading", "scores"), [("nobody", (13, 0)), ("winner", (64, 0))])
def test_a_wipe_out_ends_the_game(reading, scores):
    result = placed(WIPE_OUT, empty_squares=reading).result
    assert (result.winners, result.scores) == ((0,), scores)


def test_random_games_finish():
    figures = simulate(game(), games=200, seed=1, jobs=1).to_json()
    assert (figures["stuck"], figures["unfinished"]) == (0, 0)


def test_every_sentence_is_cited():
    about = load("reversi").about
    assert about.spec.rulebook.uncited(citation.span for citation in about.citations) == []
