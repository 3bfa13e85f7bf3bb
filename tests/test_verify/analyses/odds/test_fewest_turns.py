"""Best play that aims at the fewest turns."""

import math
from fractions import Fraction
from functools import cache

import pytest

from rulespec import RulespecError, load, spec, start, when
from verify import best_play, odds


@spec(players=1)
def solitaire_pig(game):
    goal = game.parameter("goal", 100)
    score = game.variable("score", of=range(goal))
    total = game.variable("total", of=range(goal + 6))
    die = game.die("die")

    @game.rule()
    def roll():
        return when().then(die.roll)

    @game.rule()
    def hold():
        return when().then(score.add(total), total.set(0), game.end_turn)

    @die.lands()
    def shows(face):
        return [total.set(0), game.end_turn] if face == 1 else total.add(face)

    game.ending("reached", when=score + total >= goal, winners=True)


@spec(players=range(1, 4))
def crossing(game):
    """Walk three steps, a turn each, or leap, and fall in one time in two. Pacing is free."""
    bridge = game.parameter("bridge", True)
    at = game.variable("at", of=range(-1, 4))
    facing = game.variable("facing", of=bool)
    coin = game.die("coin", faces=[-1, 3])

    @game.rule()
    def pace():
        return when(at >= 0).then(facing.set(~facing))

    @game.rule()
    def leap():
        return when(at >= 0).then(coin.roll)

    @game.rule()
    def walk():
        return when(bridge, at >= 0, facing).then(at.add(1), game.end_turn)

    @game.rule()
    def wait():
        return when(at >= 0).then(facing.set(~facing), game.end_turn)

    @coin.lands()
    def lands(place):
        return at.set(place)

    game.ending("across", when=at == 3)


@spec(players=1)
def sweeping(game):
    """A step that nobody chooses follows the end of each turn, and belongs to that turn."""
    heaps = game.variable("heaps", of=range(3), start=2)
    swept = game.variable("swept", of=bool)

    @game.rule()
    def sweep():
        return when().then(swept.set(True), game.end_turn)

    @game.rule()
    def rest():
        return when().then(game.end_turn)

    @game.chance()
    def clear_away():
        return when(swept).then(swept.set(False), heaps.add(-1))

    game.ending("clean", when=heaps == 0)


def pig_by_iteration(goal):
    """From the highest score down, guess the turns left until the guess comes back."""
    left = {}
    for score in reversed(range(goal)):
        left[score] = 0
        for _ in range(100):

            @cache
            def turns(total, score=score):
                if score + total >= goal:
                    return 1
                roll = (1 + left[score] + sum(turns(total + face) for face in range(2, 7))) / 6
                return min(roll, 1 + left[score + total]) if total else roll

            left[score] = turns(0)
    return left[0]


def test_solitaire_pig_agrees_with_value_iteration():
    found = odds(load(solitaire_pig, parameters={"goal": 30}), policy="best", aim="turns")
    assert found.value == pytest.approx(pig_by_iteration(30), abs=1e-12)
    assert found.mean_turns == pytest.approx(found.value, abs=1e-9)


def test_solitaire_pig_takes_as_long_as_neller_and_presser_found():
    assert round(best_play(solitaire_pig, aim="turns").value, 3) == 12.545


def test_the_value_is_exact():
    # Any face but a 1 wins.
    game = load(solitaire_pig, parameters={"goal": 2})
    found = odds(game, policy="best", aim="turns", exact=True)
    assert found.value == found.mean_turns == Fraction(6, 5)
    assert found.move_values == {"roll": Fraction(6, 5), "hold": Fraction(11, 5)}


@pytest.mark.parametrize("players", [1, 3])
def test_best_play_neither_circles_for_free_nor_risks_never_finishing(players):
    game = load(crossing, players=players)
    best, first = best_play(game, aim="turns"), start(game)
    assert best.move_values(first) == {"pace": 3, "leap": math.inf, "wait": 4}
    assert best.moves(first) == ("pace",)
    assert best.moves(first.apply("pace")) == ("walk",)
    assert best.value_of(first.apply("leap")) == math.inf
    found = odds(game, policy="best", aim="turns", exact=True)
    assert (found.value, found.mean_turns, found.unfinished) == (3, 3, 0)
    assert found.to_json()["move_values"]["leap"] is None


def test_play_that_cannot_finish_for_certain_is_refused():
    with pytest.raises(RulespecError, match="No way of playing crossing is certain to finish"):
        best_play(load(crossing, parameters={"bridge": False}), aim="turns")


def test_a_step_after_the_last_turn_starts_no_other():
    found = odds(sweeping, policy="best", aim="turns", exact=True)
    assert (found.value, found.mean_turns, found.move_values) == (2, 2, {"sweep": 2, "rest": 3})


def test_other_seats_keep_their_policies():
    # Seat 0 can win on its third mark at the soonest, and a random rival sometimes blocks it.
    found = odds("tic-tac-toe", policy=["best", "uniform"], aim="turns", exact=True)
    assert 5 < found.value == found.mean_turns < 6


def test_an_aim_needs_best_play_and_a_known_name():
    with pytest.raises(RulespecError, match="Only best play has an aim"):
        odds(sweeping, aim="turns")
    with pytest.raises(RulespecError, match="aim"):
        best_play(sweeping, aim="speed")


def test_the_command_plays_best_when_given_the_aim(cli):
    # Seat 1 keeps out of the way of three marks in a line.
    found = cli("odds", "tic-tac-toe", "--aim", "turns", "--json").json
    assert (found["policies"], found["aim"], found["value"]) == (["best"] * 2, "turns", 5)
