"""The OpenSpiel and PettingZoo adapters, judged by those libraries' own tests and solvers."""

import pickle
import random
import subprocess
import sys
import warnings
from collections import Counter
from fractions import Fraction

import pytest

from rulespec import IllegalMoveError, RulespecError, load, spec, when
from rulespec.games import SHIPPED

pytestmark = pytest.mark.system


@spec(players=2)
def unlike_cards(game):
    card = game.array("card", per=game.seats, of=range(3), hidden=True)
    done = game.variable("done", of=bool)
    game.deal([0, 0, 1, 2], into=card, such_that=card[0] != card[1])

    @game.rule()
    def show():
        return when().then(done.set(True))

    game.ending("shown", when=done, winners=[card[0] > card[1], card[1] > card[0]])


@spec(players=2)
def dead_end(game):
    done = game.variable("done", of=bool)

    @game.rule()
    def go():
        return when(~done).then(done.set(True))


@spec(players=2)
def riddle(game):
    """A sign turns to `?`, or is covered, or a player passes, which shows nothing."""
    sign = game.variable("sign", of=["!", "?"], hidden=True)
    covered = game.variable("covered", of=bool, hidden=True)
    game.show("shown", sign, when=~covered)

    @game.rule(over={"how": ["ask", "cover", "pass"]})
    def act(how):
        effects = {"ask": [sign.set("?")], "cover": [covered.set(True)], "pass": []}
        return when().then(*effects[how], game.end_turn)


GAMES = [
    *((name, None) for name in SHIPPED),
    ("clears-up", 4),
    ("mummy", 3),
    (unlike_cards, None),
    (dead_end, None),
]


@pytest.fixture
def load_game():
    from verify.openspiel import load_game

    return load_game


@pytest.fixture
def env():
    from verify.pettingzoo import env

    return env


def play(game, *names):
    state = game.new_initial_state()
    for name in names:
        state.apply_action(state.string_to_action(name))
    return state


@pytest.mark.parametrize(("name", "players"), GAMES)
def test_openspiel_accepts_the_game(load_game, name, players):
    import pyspiel

    game = load_game(load(name, players=players), max_moves=150)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


def test_openspiels_solver_values_kuhn_poker_at_minus_one_eighteenth(load_game):
    from open_spiel.python.algorithms import cfr, expected_game_score, exploitability

    game = load_game("kuhn-poker")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(120):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    value = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert len(policy.state_lookup) == 12
    assert value[0] == pytest.approx(-1 / 18, abs=1e-4)
    assert exploitability.exploitability(game, policy) < 2e-3


def test_an_openspiel_player_cannot_tell_the_others_card(load_game):
    game = load_game("kuhn-poker")
    low, high = (
        play(game, "deal card[0]: queen", f"deal card[1]: {card}", "check")
        for card in ("jack", "king")
    )
    for seen in ("information_state_string", "observation_string", "observation_tensor"):
        assert getattr(low, seen)(0) == getattr(high, seen)(0)
        assert getattr(low, seen)(1) != getattr(high, seen)(1)


@pytest.mark.parametrize("name", ["kuhn-poker", unlike_cards, riddle])
def test_information_states_are_the_histories_of_actions_and_observations(load_game, name):
    # The rule of `InformationStateString` in OpenSpiel's spiel.h, which implies perfect recall.
    def pairs(state, seat, history):
        history += (state.observation_string(seat),)
        yield state.information_state_string(seat), (seat, history)
        for action in state.legal_actions():
            own = action if state.current_player() == seat else None
            yield from pairs(state.child(action), seat, (*history, own))

    start = load_game(name, max_moves=3).new_initial_state()
    found = {*pairs(start, 0, ()), *pairs(start, 1, ())}
    assert len(found) == len(dict(found)) == len({history for _, history in found})


def test_an_observer_of_no_type_gives_the_default_observation(load_game):
    import pyspiel
    from open_spiel.python.observation import make_observation

    game = load_game("kuhn-poker")
    state = play(game, "deal card[0]: queen", "deal card[1]: king", "check")
    for observer in (game.make_py_observer(), make_observation(game), game.make_py_observer({})):
        observer.set_from(state, 1)
        assert list(observer.tensor) == state.observation_tensor(1)
        assert observer.string_from(state, 1) == state.observation_string(1)
    assert isinstance(game.make_observer({}), pyspiel.Observer)
    with pytest.raises(RulespecError, match="no parameters"):
        game.make_observer({"colour": 1})


def test_games_and_states_survive_pickling_into_a_fresh_process(load_game):
    game = load_game(load("connect-four", parameters={"cols": 5}))
    state = game.new_initial_state().child(3)
    assert pickle.loads(pickle.dumps(game)) == game
    script = """
import pickle, sys
from verify.openspiel import load_game
load_game("connect-four")  # which takes the name
game, state = pickle.load(sys.stdin.buffer)
print(game.num_distinct_actions(), state.child(0).history(), state.legal_actions())
"""
    command, pickled = [sys.executable, "-c", script], pickle.dumps((game, state))
    run = subprocess.run(command, input=pickled, capture_output=True)
    assert (run.returncode, run.stdout.strip()) == (0, b"5 [3, 0] [0, 1, 2, 3, 4]"), run.stderr


def test_a_deal_with_a_condition_keeps_its_exact_odds(load_game):
    # Of the 12 ordered pairs from 0, 0, 1, 2, ten are unlike, and four of those begin with a 0.
    game = load_game(unlike_cards)
    assert play(game).chance_outcomes() == [(0, 0.4), (1, 0.3), (2, 0.3)]
    assert play(game, "deal card[0]: 0").chance_outcomes() == [(1, 0.5), (2, 0.5)]
    after_one = dict(play(game, "deal card[0]: 1").chance_outcomes())
    assert after_one == {0: float(Fraction(2, 3)), 2: float(Fraction(1, 3))}


def test_variants_are_registered_side_by_side(load_game):
    import pyspiel

    names = [str(load_game(load("connect-four", parameters={"cols": n}))) for n in (4, 5)]
    assert [pyspiel.load_game(name).num_distinct_actions() for name in names] == [4, 5]


def test_openspiel_is_refused_an_illegal_action(load_game):
    state = play(load_game("tic-tac-toe"), "mark(a1)")
    with pytest.raises(IllegalMoveError):
        state.apply_action(0)


@pytest.mark.parametrize(("name", "players"), GAMES)
def test_pettingzoo_accepts_the_environment(env, name, players):
    from pettingzoo.test import api_test, seed_test

    game = load(name, players=players)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it frowns on masks in any environment but its own
        api_test(env(game, max_moves=150), num_cycles=200)
        seed_test(lambda: env(game, max_moves=40), num_cycles=20)


def test_an_observation_holds_only_what_the_agent_sees(env):
    table = env("kuhn-poker")
    for seed in range(6):
        table.reset(seed=seed)
        for seat, agent in enumerate(table.agents):
            seen = table.observe(agent)
            lit = [n for n, x in zip(table.feature_names, seen["observation"], strict=True) if x]
            assert [name[:7] for name in lit if name.startswith("card")] == [f"card[{seat}]"]
            legal = [n for n, x in zip(table.action_names, seen["action_mask"], strict=True) if x]
            assert legal == [["check", "bet"], []][seat]


def episode(table, seed):
    table.reset(seed=seed)
    choose, actions, endings = random.Random(seed), [], {}
    for agent in table.agent_iter():
        seen, reward, terminated, truncated, _ = table.last()
        if terminated or truncated:
            endings[agent] = (reward, terminated)
            table.step(None)
        else:
            action = choose.choice(seen["action_mask"].nonzero()[0])
            actions.append(table.action_names[action])
            table.step(action)
    return actions, list(endings.values())


def test_a_game_that_chance_ends_alone_still_counts(env):
    # Five ravens before a basket has the chance 1/32, less a little for clearing the trees first.
    table = env("first-orchard")
    episodes = [episode(table, seed) for seed in range(400)]
    rewards = Counter(ends[0][0] for actions, ends in episodes if actions == ["(finish)"])
    assert 4 <= rewards[-1.0] <= 25


def test_the_losers_pay_the_winner(env):
    _, ends = episode(env(load("pig", players=3, parameters={"goal": 5})), 0)
    assert sorted(ends) == [(-0.5, True), (-0.5, True), (1.0, True)]


@pytest.mark.parametrize(("game", "moves"), [("hanoi", 9), (dead_end, 1)])
def test_a_game_that_is_endless_or_stuck_is_truncated(env, game, moves):
    actions, ends = episode(env(game, max_moves=9), 0)
    assert len(actions) == moves
    assert set(ends) == {(0.0, False)}


def test_pettingzoo_is_refused_bad_input(env):
    table = env("kuhn-poker")
    table.reset(seed=0)
    with pytest.raises(IllegalMoveError, match="fold, is not legal"):
        table.step(table.action_names.index("fold"))
    with pytest.raises(RulespecError, match="max_moves"):
        env("pig", max_moves=0)
