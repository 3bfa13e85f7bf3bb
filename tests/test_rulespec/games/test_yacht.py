"""Throws and whole games of Yacht, scored from the rules."""

from functools import cache
from random import Random

import pytest

from rulespec import IllegalMoveError, load, start

# A throw for each box, in the sheet's order. They score 63 and then 28 + 24 + 30 + 30 + 29 + 50.
GOOD_GAME = {
    "ones": "11123", "twos": "22213", "threes": "33312",
    "fours": "44412", "fives": "55512", "sixes": "66612",
    "full-house": "66655", "four-of-a-kind": "66661", "little-straight": "12345",
    "big-straight": "23456", "choice": "66665", "yacht": "11111",
}  # fmt: skip


@cache
def yacht(players=1, **readings):
    readings = {name.replace("_", "-"): reading for name, reading in readings.items()}
    return load("yacht", players=players, readings=readings)


def throw(state, faces):
    for face in faces:
        state = state.apply(f"dice_show({face})")
    return state


def result(*sheets, **readings):
    state = start(yacht(len(sheets), **readings))
    for box in GOOD_GAME:
        for sheet in sheets:
            state = throw(state, sheet[box]).apply(f"score({box})")
    return state.result


@pytest.mark.parametrize(
    ("faces", "box", "readings", "points"),
    [
        ("41424", "fours", {}, 12),
        ("41424", "sixes", {}, 0),
        ("41424", "choice", {}, 15),
        ("25255", "full-house", {}, 19),
        ("25251", "full-house", {}, 0),
        ("25255", "full-house", {"full_house": "fixed"}, 25),
        ("33333", "full-house", {}, 0),
        ("33333", "full-house", {"five_alike": "house"}, 15),
        ("44244", "four-of-a-kind", {}, 16),
        ("33333", "four-of-a-kind", {}, 12),
        ("44244", "four-of-a-kind", {"four_of_a_kind": "all-dice"}, 18),
        ("44224", "four-of-a-kind", {"four_of_a_kind": "all-dice"}, 0),
        ("53142", "little-straight", {}, 30),
        ("53642", "little-straight", {}, 0),
        ("53642", "big-straight", {}, 30),
        ("53142", "big-straight", {}, 0),
        ("53142", "little-straight", {"straights": "sum"}, 15),
        ("53642", "big-straight", {"straights": "sum"}, 20),
        ("63454", "little-straight", {"straights": "any-run"}, 15),
        ("12356", "little-straight", {"straights": "any-run"}, 0),
        ("53142", "big-straight", {"straights": "any-run"}, 30),
        ("22222", "yacht", {}, 50),
        ("22221", "yacht", {}, 0),
    ],
)
def test_what_a_box_scores(faces, box, readings, points):
    state = throw(start(yacht(**readings)), faces)
    assert state.view(0)[f"worth[{box}]"] == points
    assert state.apply(f"score({box})")[f"sheet[0-{box}]"] == points


def test_any_dice_may_be_thrown_again_twice():
    state = throw(start(yacht()), "12345")
    assert len(state.legal_moves) == 31 + 12
    state = throw(throw(state.apply("reroll(0-3)"), "66").apply("reroll(3)"), "1")
    assert [state[f"dice[{number}]"] for number in range(5)] == [6, 2, 3, 1, 5]
    assert state.legal_moves == tuple(f"score({box})" for box in GOOD_GAME)


def test_a_box_with_a_nought_in_it_is_used():
    state = throw(throw(start(yacht()), "12345").apply("score(yacht)"), "66666")
    with pytest.raises(IllegalMoveError, match="never use a box twice"):
        state.apply("score(yacht)")


def test_top_down_leaves_one_box_to_choose():
    state = throw(throw(start(yacht(box_order="top-down")), "12345").apply("score(ones)"), "66666")
    assert [move for move in state.legal_moves if "score" in move] == ["score(twos)"]


@pytest.mark.parametrize(("bonus", "scores"), [("none", (253, 254)), ("upper", (253, 289))])
def test_the_highest_total_wins_and_the_bonus_needs_63(bonus, scores):
    outcome = result(GOOD_GAME | {"ones": "11223"}, GOOD_GAME, bonus=bonus)
    assert (outcome.scores, outcome.winners) == (scores, (1,))


def test_equal_totals_share_the_win():
    assert result(GOOD_GAME, GOOD_GAME).winners == (0, 1)


def test_the_picture_offers_only_the_empty_boxes():
    state = throw(throw(start(yacht()), "12345").apply("score(choice)"), "66666")
    rows = [line.split() for line in str(state.draw(0)).splitlines()]
    assert ["choice", "15"] in rows
    assert ["yacht", "·", "+50"] in rows


def test_every_sentence_is_cited():
    about = yacht().about
    assert about.spec.rulebook.uncited(citation.span for citation in about.citations) == []


@pytest.mark.parametrize("players", [1, 3, 6])
def test_a_random_game_fills_every_sheet(players):
    state, random = start(yacht(players)), Random(players)
    while not state.result:
        state = state.apply(random.choice(state.legal_moves))
    sums = [sum(state[f"sheet[{seat}-{box}]"] for box in GOOD_GAME) for seat in range(players)]
    assert list(state.result.scores) == sums
