import math
from fractions import Fraction

import numpy as np
import pytest

from rulespec import LimitError, Result, RulespecError, load, when
from rulespec._core.nodes import FALSE
from tests.exact_odds import Tree
from tests.generated import build, game_from_seed, invent
from tests.small_games import built, play
from verify._analyses.odds.odds import odds
from verify._analyses.simulation import simulate
from verify._engines.markov import floats
from verify._runtime.budget import Budget
from verify._search.computing import computed_figures, reach_probability


def ruin(goal, first, up=1, down=1):
    """A stake goes up or down by one each turn, until it is gone or at the goal."""

    @built
    def game(game):
        stake = game.variable("stake", of=range(goal + 1), start=first)

        @game.chance(over={"change": [1, -1]})
        def bet(change):
            made = when(True).then(stake.add(change), game.end_turn)
            return made.weighted(up if change == 1 else down)

        game.ending("rich", when=stake == goal, winners=True)
        game.ending("ruined", when=stake == 0)
        game.sometimes("doubled", stake == min(2 * first, goal))

    return game


def test_random_tic_tac_toe_has_the_known_odds():
    found = odds("tic-tac-toe", exact=True)
    assert found.wins == (Fraction(737, 1260), Fraction(121, 420))
    assert found.ties == found.endings["board-full"] == Fraction(8, 63)
    assert list(found.lengths) == [5, 6, 7, 8, 9]
    assert found.lengths[5] == pytest.approx(1440 / (9 * 8 * 7 * 6 * 5), abs=found.error)


def test_pig_with_both_holding_at_twenty():
    found = odds("pig", policy="hold-at")
    assert abs(found.wins[0] - 0.5346983261654296) <= found.error <= 1e-9
    assert found.turns_error <= 1e-9
    assert sum(n * p for n, p in found.lengths.items()) == pytest.approx(found.mean_turns)


@pytest.mark.parametrize(("goal", "first"), [(10, 3), (300, 100)])
def test_a_fair_walk_is_within_its_error_bounds(goal, first):
    found = odds(ruin(goal, first))
    assert abs(Fraction(found.wins[0]) - Fraction(first, goal)) <= found.error <= 1e-9
    assert abs(found.mean_turns - first * (goal - first)) <= found.turns_error
    assert found.turns_error <= 1e-9 * found.mean_turns
    assert abs(found.properties["doubled"] - 0.5) <= found.error
    assert math.fsum(found.lengths.values()) + found.longer == pytest.approx(1)


def test_a_biased_walk_has_the_textbook_fraction():
    found = odds(ruin(12, 5, up=2, down=3), exact=True)
    ratio = Fraction(3, 2)
    assert found.wins == ((1 - ratio**5) / (1 - ratio**12),)
    assert (found.losses, found.ties) == (1 - found.wins[0], 0)


def test_a_component_too_large_to_factorise_is_solved_by_iteration(monkeypatch):
    monkeypatch.setattr(floats, "_factors_stay_small", lambda *_: False)
    found = computed_figures(ruin(40, 10), "uniform", Budget.of(), 100)
    assert found.wins[0].low <= 0.25 <= found.wins[0].high
    assert found.mean_turns.low <= 300 <= found.mean_turns.high


def test_a_wrong_solver_cannot_give_a_wrong_answer(monkeypatch):
    monkeypatch.setattr(floats.Matrix, "solve", lambda self, b, *_: np.full_like(b, 1e-3))
    assert computed_figures(ruin(60, 20), "uniform", Budget.of(), 1000) is None
    assert odds(ruin(60, 20)).wins == (1 / 3,)


def test_a_game_too_delicate_for_floats_is_worked_out_in_fractions():
    @built
    def game(game):
        face = game.variable("face", of=range(3))

        @game.chance(over={"n": range(3)})
        def spin(n):
            return when(True).then(face.set(n), game.end_turn).weighted([10**17, 1, 2][n])

        game.ending("stopped", when=face > 0, winners=face == 1)

    found = odds(game)
    assert found.wins == (1 / 3,)
    assert found.mean_turns == pytest.approx((10**17 + 3) / 3, rel=1e-12)


@built
def five_ways(game):
    """Ends in turn 1 or 3, sticks, goes on for ever or leaves a range."""
    way = game.variable("way", of=range(6))
    count = game.variable("count", of=range(3))

    @game.chance(over={"n": range(1, 6)})
    def fate(n):
        return when(way == 0).then(way.set(n), game.end_turn).weighted(n)

    @game.rule()
    def climb():
        return when(way.among(2, 5)).then(count.add(1), game.end_turn)

    @game.rule()
    def idle():
        return when(way == 4).then(game.end_turn)

    game.ending("done", when=(way == 1) | ((way == 2) & (count == 2)), winners=way == 2)
    game.sometimes("climbed", count == 2)


def test_stuck_faulty_and_endless_games_are_outcomes_of_their_own():
    found = odds(five_ways, exact=True)
    shares = found.losses, *found.wins, found.stuck, found.unfinished, found.faulty
    assert [15 * share for share in shares] == [1, 2, 3, 4, 5]
    assert found.mean_turns == Fraction(1 * 1 + 2 * 3, 3)
    assert found.lengths == pytest.approx({1: 1 / 15, 3: 2 / 15})
    assert found.properties == {"climbed": Fraction(7, 15)}


def test_a_game_with_no_end_has_no_length():
    found = odds("hanoi")
    assert (found.unfinished, found.mean_turns, found.properties) == (1, None, {"solved": 1})


def with_diary(flips):
    @built
    def game(game):
        done = game.variable("done", of=range(flips + 1))
        diary = game.variable("diary", of=range(2**flips))

        @game.chance(over={"side": [0, 1]})
        def flip(side):
            return when(True).then(done.add(1), diary.set((2 * diary + side) % 2**flips))

        game.ending("over", when=done == flips, winners=True)
        game.sometimes("five", diary == 5)

    return game


def test_variables_that_cannot_matter_are_left_out():
    found = odds(with_diary(4), exact=True)
    assert found.states == 5
    assert found.properties == {"five": Fraction(1, 8) + Fraction(1, 16)}


def test_a_property_that_is_too_costly_leaves_the_other_figures():
    found = odds(with_diary(30), memory_limit=50 * 2**20)
    assert (found.wins, found.properties) == ((1,), {"five": None})
    assert "memory limit" in found.limit


def test_a_policy_with_dice_of_its_own_is_computed():
    @built
    def game(game):
        door = game.variable("door", of=range(3))

        @game.rule(over={"n": [1, 2]})
        def enter(n):
            return when(True).then(door.set(n))

        game.ending("in", when=door > 0, winners=door == 1)

        @game.policy("keen")
        def keen(me):
            me.prefer(enter, lambda n: me.chance(Fraction(3, 11)) & (n == 1))

    found = odds(game, policy="keen", exact=True)
    assert (found.wins, found.mean_turns) == ((Fraction(3, 11) + Fraction(4, 11),), 1)


def test_play_can_start_from_a_position():
    game = load("tic-tac-toe")
    marks = [f"mark({field})" for field in ["a1", "a2", "b1", "b2", "a3", "b3", "c2"]]
    found = odds(game, position=play(game, *marks), exact=True)
    assert (found.wins, found.ties) == ((Fraction(1, 2), 0), Fraction(1, 2))
    with pytest.raises(RulespecError, match="not one of pig"):
        odds("pig", position=play(game))


def test_limits_are_errors_for_users_and_none_for_other_engines():
    with pytest.raises(LimitError, match="time limit"):
        odds("connect-four", time_limit=0.05)
    assert computed_figures(load("connect-four"), "uniform", Budget.of(), 1000) is None
    assert computed_figures(load("whats-where"), "uniform", Budget.of(), 1000) is None
    assert reach_probability(load("connect-four"), FALSE, Budget.of(), 1000) is None


def test_figures_for_other_engines_hold_the_truth():
    found = computed_figures(five_ways, "uniform", Budget.of(), 100)
    reached = reach_probability(five_ways, five_ways.stuck, Budget.of(), 100)
    for figure, truth in ((found.wins[0], 2), (found.unfinished, 12), (reached, 3)):
        assert figure.kind == "computed"
        assert figure.low <= Fraction(truth, 15) <= figure.high < figure.low + 2e-9


def test_generated_games_agree_with_the_interpreter():
    ended = skipped = 0
    for recipe, has_turns in ((g.recipe, g.has_turns) for g in map(invent, range(100))):
        game = build(recipe)
        goal = next(claim.holds for claim in game.properties if claim.name == "goal")
        try:
            tree = Tree(game, most=40)
        except OverflowError:
            skipped += 1
            continue
        exact, rough = odds(game, exact=True), odds(game)
        truths = {
            "stuck": tree.chance(lambda outcome: outcome == "stuck"),
            "faulty": tree.chance(lambda outcome: outcome == "faulty"),
            "unfinished": 1 - tree.chance(lambda _: True),
            "mean_turns": tree.mean_turns(has_turns),
        }
        for name, truth in truths.items():
            assert getattr(exact, name) == truth
            bound = rough.turns_error if name == "mean_turns" else rough.error
            assert truth is None or abs(Fraction(getattr(rough, name)) - truth) <= bound <= 1e-9
        for seat, side in enumerate(game.sides):
            won = tree.chance(lambda o, side=side: isinstance(o, Result) and o.winners == side)
            assert exact.wins[seat] == won
            assert abs(Fraction(rough.wins[seat]) - won) <= rough.error
        watched = Tree(game, most=40, stop=lambda state, goal=goal: state._evaluate(goal)[0])
        assert exact.properties["goal"] == watched.chance(lambda outcome: outcome == "met")
        ended += exact.mean_turns is not None
    print(f"{skipped} of 100 games were too large, and were skipped.")
    assert ended >= 15 and skipped <= 50


def test_generated_games_agree_with_simulation():
    games, compared = 2000, 0
    for game in map(game_from_seed, range(150, 210)):
        found = odds(game, properties=[])
        if found.mean_turns is None or found.mean_turns > 50:
            continue
        sampled = simulate(game, games=games, max_moves=2000, jobs=1)
        pairs = [*zip(found.wins, (figure.value for figure in sampled.wins), strict=True)]
        pairs += [(getattr(found, n), getattr(sampled, n).value) for n in ("ties", "losses")]
        pairs += [(chance, sampled.lengths.get(n, 0)) for n, chance in found.lengths.items()]
        for chance, share in pairs:
            assert abs(chance - share) <= 5 * math.sqrt(chance * (1 - chance) / games) + 2 / games
        compared += 1
    assert compared >= 10


@pytest.mark.parametrize("ways", [9, 20])
def test_rounding_never_lifts_the_chance_of_a_length_above_one(ways):
    @built
    def game(game):
        chosen = game.variable("chosen", of=range(ways + 1))

        @game.rule(over={"way": range(1, ways + 1)})
        def go(way):
            return when().then(chosen.set(way))

        game.ending("gone", when=chosen > 0, winners=chosen > 1)

    assert 1 - 1e-12 < odds(game).lengths[1] <= 1
