"""The reference interpreter, and loading a game for it."""

from dataclasses import FrozenInstanceError
from fractions import Fraction

import pytest

from rulespec import IllegalMoveError, Result, RulespecError, Trace, load, start, when
from tests.small_games import built, play

TIC_TAC_TOE = load("tic-tac-toe")
X_WINS = ["mark(a1)", "mark(a2)", "mark(b1)", "mark(b2)", "mark(c1)"]


def test_states_are_values():
    one = play(TIC_TAC_TOE, "mark(a1)", "mark(b2)", "mark(c3)")
    other = play(TIC_TAC_TOE, "mark(c3)", "mark(b2)", "mark(a1)")
    assert len({one, other, one.apply("mark(a2)")}) == 2
    assert one["board[a2]"] is None
    with pytest.raises(FrozenInstanceError):
        one.game = None


def test_nobody_moves_once_the_game_is_over():
    assert play(TIC_TAC_TOE, *X_WINS[:-1]).result is None
    won = play(TIC_TAC_TOE, *X_WINS)
    assert (won.result, won.mover, won.legal_moves) == (
        Result("three-in-a-line", (0,), ()),
        None,
        (),
    )


def test_the_first_ending_that_applies_counts():
    fields = ["a1", "b1", "c1", "a2", "b2", "c2", "b3", "a3", "c3"]
    assert play(TIC_TAC_TOE, *(f"mark({f})" for f in fields)).result.ending == "three-in-a-line"


def test_scores_are_by_seat():
    state = play(load("kuhn-poker"), "check", "bet", "call", deal={"card": ["jack", "king"]})
    assert state.result == Result("showdown", (1,), (-2, 2))


def test_chance_moves_before_any_player():
    rolled = play(load("pig"), "roll")
    assert rolled.mover is None
    assert rolled.chances == {f"shows({face})": Fraction(1, 6) for face in range(1, 7)}
    assert [rolled.apply(f"shows({face})").mover for face in (1, 2)] == [1, 0]


@pytest.mark.parametrize(
    ("game", "moves", "message"),
    [
        (
            "tic-tac-toe",
            ["mark(a1)"] * 2,
            "mark(a1) is not legal: `board[field].is_empty` does not hold.",
        ),
        ("tic-tac-toe", [*X_WINS, "mark(c3)"], "mark(c3) is not legal: the game is over."),
        ("pig", ["roll", "roll"], "roll is not legal: chance is to move."),
        ("pig", ["shows(3)"], "shows(3) is not legal: `die.rolling` does not hold."),
        ("pig", ["rol"], "There is no move 'rol'. Did you mean roll?"),
        (
            "sliding-board",
            ["slide(a1, c3)"],
            "slide(a1, c3) is not legal: `board.can_slide(source, target)` does not hold. "
            'The rulebook, as restated, says "slides a neighbouring pyramid into the empty field".',
        ),
    ],
)
def test_an_illegal_move_names_the_condition_and_the_rulebooks_phrase(game, moves, message):
    with pytest.raises(IllegalMoveError) as caught:
        play(load(game), *moves)
    assert str(caught.value) == message


def test_the_first_condition_that_fails_is_the_one_named():
    @built
    def game(game):
        n = game.variable("n", of=range(3))

        @game.rule()
        def go():
            return when(
                n < 2,
                n > 0,
                6 // n == 1,
            ).then()

    with pytest.raises(IllegalMoveError, match="`n > 0` does not hold"):
        play(game, "go")


def test_turns_count_to_the_turn_of_the_last_move():
    moves = ["roll", "shows(3)", "hold", "roll", "shows(1)", "roll"]
    pig = load("pig")
    assert [Trace(pig, moves[:n]).turns for n in range(7)] == [0, 1, 1, 1, 2, 2, 3]
    assert Trace(load("hanoi"), ["move(1, 2)", "move(1, 3)"]).turns == 2


def test_unknown_variables_and_seats_are_refused():
    with pytest.raises(RulespecError, match=r"Did you mean board\["):
        start(TIC_TAC_TOE)["board[d1]"]
    with pytest.raises(RulespecError, match="no seat '2'"):
        start(TIC_TAC_TOE).view(2)


def test_a_variant_keeps_what_it_does_not_change():
    game = load("pig", players=3, parameters={"goal": " 50"}, readings={"first-roll": "optional"})
    variant = load(game, parameters={"hold": 7})
    assert (variant.players, variant.parameters) == (3, {"goal": 50, "hold": 7})
    assert start(variant).legal_moves == ("roll", "hold")


@pytest.mark.parametrize(
    ("game", "settings", "message"),
    [
        ("pgi", {}, "Did you mean pig"),
        ("lost.py", {}, "Cannot read lost.py"),
        (start, {}, "is not a game"),
        ("pig", {"players": 5}, "for 2, 3 or 4 player"),
        ("pig", {"parameters": {"gaol": 5}}, "Did you mean goal"),
        ("pig", {"parameters": {"goal": 0}}, "from 1 to 10000, not 0"),
        ("pig", {"parameters": {"goal": "1.5"}}, "a whole number, not '1.5'"),
        ("mummy", {"parameters": {"forget": "2"}}, "a probability from 0 to 1"),
        ("pig", {"readings": {"first-rol": "optional"}}, "Did you mean first-roll"),
        ("pig", {"readings": {"first-roll": "optinal"}}, "Did you mean optional"),
    ],
)
def test_wrong_settings_are_refused_with_the_nearest_names(game, settings, message):
    with pytest.raises(RulespecError, match=message):
        load(game, **settings)
