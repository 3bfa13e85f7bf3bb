"""`odds` against the oracles: under policies, for best play, and for a best reply."""

import pytest
from pytest import approx

from rulespec import RulespecError
from tests.generated.model.graph import Unfit
from tests.generated.oracles.best import TOLERANCE, Best
from tests.generated.oracles.odds import Play
from tests.generated.oracles.properties import showing
from verify import odds


def under_policies(case):
    recipe, random = case.recipe, case.random()
    policies = random.choices(["habit", "uniform"], k=recipe.players)
    play = Play(case.graph, policies)
    chances, mean_turns = play.figures()
    found = odds(case.game, policy=policies, exact=random.random() < 0.2)
    results = {result: p for result, p in chances.items() if not isinstance(result, str)}

    def chance(test):
        return sum(p for (ending, winners, _), p in results.items() if test(ending, winners))

    if recipe.team:
        wins = [chance(lambda _, winners: winners)]
    else:
        wins = [chance(lambda _, w, side=side: w == side) for side in recipe.sides]
    draws = chance(lambda ending, _: recipe.is_draw(ending))
    expected = {
        "wins": wins,
        "ties": draws,
        "losses" if recipe.team else "ties": sum(results.values()) - sum(wins) - draws,
        "stuck": chances["stuck"],
        "faulty": chances["faulty"],
        "unfinished": 1 - chances.total(),
        "endings": {name: chance(lambda e, _, name=name: e == name) for name in recipe.endings},
        "properties": {"goal": play.chance_to_meet(showing(case.graph, "goal"))},
        "mean_turns": mean_turns,
    }
    for name, figure in expected.items():
        near = None if figure is None else approx(figure, rel=1e-7, abs=1e-7)
        assert getattr(found, name) == near, (name, figure, policies)


def best_for_all(case):
    if case.recipe.players > 2 and not case.recipe.team:
        raise Unfit
    _best(case, ["best"] * case.recipe.players)


def best_reply(case):
    if case.recipe.players == 1:
        raise Unfit
    policies = ["habit"] * case.recipe.players
    policies[case.random().randrange(len(policies))] = "best"
    _best(case, policies)


def _best(case, policies):
    recipe = case.recipe
    best = Best(recipe, Play(case.graph, policies))

    def solved(all_seeing):
        return odds(case.game, policy=policies, properties=[], all_seeing=all_seeing)

    if best.values is None:
        with pytest.raises(RulespecError, match="zero-sum"):
            solved(all_seeing=True)
        return
    try:
        found = solved(all_seeing=False)
    except RulespecError:
        assert _may_hide(recipe, policies), policies
        found = solved(all_seeing=True)
    else:
        assert all(map(best.is_attainable, best.seats)), policies
    value = best.play.at_start(best.values)
    assert found.value == approx(value, rel=TOLERANCE, abs=TOLERANCE), (value, policies)
    if found.move_values:
        assert found.move_values == approx(best.move_values(0), rel=TOLERANCE, abs=TOLERANCE)
    if recipe.payoff == "win":  # the figures are of play that attains the value
        drawn = found.ties + found.stuck + found.faulty + found.unfinished
        side = next(n for n, side in enumerate(recipe.sides) if best.seats[0] in side)
        won = found.wins[side] + (found.ties if recipe.team else drawn) / 2
        assert recipe.players > 2 or won == approx(value, abs=TOLERANCE), policies


def _may_hide(recipe, policies):
    habit = recipe.policies["habit"]
    remembers_dice = "habit" in policies and habit.remember and (habit.luck or habit.options)
    return remembers_dice or any(p.hidden or p.kind == "secret" for p in recipe.parts.values())
