"""Positions of Ludo, worked out from the rules.

A pawn's step is 0 in its yard, 1 on its start and 41 to 44 at home. With two players opposite each
other, one's step 25 is the other's step 5.
"""

from functools import cache
from random import Random

import pytest

from rulespec import IllegalMoveError, State, load, start


@cache
def ludo(players=2, **readings):
    readings = {name.replace("_", "-"): reading for name, reading in readings.items()}
    return load("ludo", players=players, readings=readings)


def position(*seats, throw, mover=0, **readings):
    """Each seat's pawns on these steps, and the rest in its yard."""
    game = ludo(max(2, len(seats)), **readings)
    given = {f"pawn[{s}-{n}]": at for s, own in enumerate(seats) for n, at in enumerate(own, 1)}
    given["mover"] = mover
    values = zip(game.variables, start(game)._values, strict=True)
    state = State(game, tuple(given.get(variable.name, value) for variable, value in values))
    return state.apply(f"die_show({throw})")


def steps(state, seat):
    return [state[f"pawn[{seat}-{pawn}]"] for pawn in range(1, 5)]


def thrower(state):
    return state.apply("die_show(1)").mover


@pytest.mark.parametrize(
    ("pawns", "throw", "moves"),
    [
        ([], 5, ["wait"]),
        ([9], 6, ["enter"]),
        ([1, 9], 6, ["advance(1)"]),
        ([1, 4, 9], 3, ["advance(2)", "advance(3)"]),  # the start cannot be cleared
        ([1, 7], 6, ["advance(2)"]),
        ([1, 9, 20, 30], 2, ["advance(1)", "advance(2)", "advance(3)", "advance(4)"]),
        ([40, 41], 4, ["advance(1)"]),
        ([40, 41], 5, ["wait"]),
    ],
)
def test_the_legal_moves(pawns, throw, moves):
    assert list(position(pawns, throw=throw).legal_moves) == moves


def test_a_refusal_quotes_its_sentence():
    with pytest.raises(IllegalMoveError, match="you must clear your start"):
        position([1, 9], throw=2).apply("advance(2)")


def test_only_a_six_earns_another_throw():
    assert thrower(position([], throw=6).apply("enter")) == 0
    assert thrower(position([44, 43, 42, 40], throw=6).apply("wait")) == 0
    assert thrower(position([9], throw=5).apply("advance(1)")) == 1


def test_a_pawn_captures_where_it_lands_and_not_on_the_way():
    assert steps(position([22], [4, 5], throw=3).apply("advance(1)"), 1) == [4, 0, 0, 0]
    assert steps(position([], [21], throw=6).apply("enter"), 1) == [0, 0, 0, 0]
    assert steps(position([2], [], [], [10], throw=2, mover=3).apply("advance(1)"), 0)[0] == 0


def test_nothing_is_captured_at_home_or_from_there():
    assert steps(position([39], [21], throw=2).apply("advance(1)"), 1)[0] == 21
    assert steps(position([20], [42], throw=2).apply("advance(1)"), 1)[0] == 42


def test_the_last_pawn_home_wins_with_no_further_throw():
    assert position([44, 43, 42, 35], throw=6).apply("advance(4)").result.winners == (0,)


@pytest.mark.parametrize(("reading", "left"), [("opposite", [15, 0]), ("adjacent", [0, 5])])
def test_two_players(reading, left):
    state = position([22], [15, 5], throw=3, two_players=reading)
    assert steps(state.apply("advance(1)"), 1)[:2] == left


@pytest.mark.parametrize(("reading", "first"), [("yard", 0), ("start", 1)])
def test_the_first_pawn(reading, first):
    state = start(ludo(first_pawn=reading))
    assert steps(state, 0) == steps(state, 1) == [first, 0, 0, 0]


@pytest.mark.parametrize(("reading", "movers"), [("one", "0101010"), ("three", "0001110")])
def test_tries(reading, movers):
    state = position([], throw=1, tries=reading)
    for mover in movers:
        assert state.mover == int(mover)
        state = state.apply("wait").apply("die_show(1)")
    assert thrower(position([40], throw=5, tries=reading).apply("wait")) == 1


@pytest.mark.parametrize(
    ("reading", "mine", "theirs", "default", "rival"),
    [
        ({"capturing": "compulsory"}, [22, 9], [5], [1, 2], [1]),
        ({"capturing": "compulsory"}, [22, 1], [5], [2], [2]),  # clearing the start comes first
        ({"own_start": "safe"}, [18, 28], [1, 11], [1, 2], [2]),
        ({"home_jumps": "forbidden"}, [40, 41, 37, 38], [], [1, 2], [2]),
    ],
)
def test_house_rules_that_narrow_the_choice(reading, mine, theirs, default, rival):
    for readings, pawns in (({}, default), (reading, rival)):
        moves = position(mine, theirs, throw=3, **readings).legal_moves
        assert list(moves) == [f"advance({pawn})" for pawn in pawns]


def test_the_picture_follows_the_ring_clockwise():
    lines = str(position([1, 11], [], [], [40], throw=2).draw()).splitlines()
    board = [[line[col : col + 4].strip() for col in range(0, 55, 5)] for line in lines[2:]]
    assert (board[4][0], board[0][6], board[10][5]) == ("(R1)", "(R2)", "(Y1)")


def test_every_sentence_is_cited():
    about = ludo().about
    assert about.spec.rulebook.uncited(citation.span for citation in about.citations) == []


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_random_game_ends_with_no_two_pawns_ever_on_one_field(players):
    state, random = start(ludo(players)), Random(players)
    apart = 20 if players == 2 else 10
    while not state.result:
        state = state.apply(random.choice(state.legal_moves))
        out = [(seat, at) for seat in range(players) for at in steps(state, seat) if at]
        assert len({(s, at) if at > 40 else (apart * s + at) % 40 for s, at in out}) == len(out)
    (winner,) = state.result.winners
    assert sorted(steps(state, winner)) == [41, 42, 43, 44]
