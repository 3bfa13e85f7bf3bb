"""Uniformly random games against OpenSpiel's C++. A roll of a die is a move in both."""

import random
import time

import pyspiel
from harness import REPEATS, Row, rulespec, timed

# OpenSpiel's Pig lets a player hold at once, and has them hold in order to win.
PIG_READINGS = ["--reading", "first-roll=optional", "--reading", "goal-reached=must-hold"]
GAMES = [  # our arguments, OpenSpiel's name, and how many games it plays
    (["tic-tac-toe"], "tic_tac_toe", 500_000),
    (["connect-four"], "connect_four", 150_000),
    (["pig", *PIG_READINGS], "pig", 60_000),
]


def ours(arguments, games):
    """Moves a second on one core and on two, and moves a game."""
    speeds = {1: [], 2: []}
    for jobs in [1, 2] * REPEATS:  # in turn, so that a slow spell of the machine hits both
        result = timed(rulespec("simulate", *arguments, "--games", games, "--jobs", jobs)).json
        speeds[jobs].append(result["moves"] / result["seconds"])
    return max(speeds[1]), max(speeds[2]), result["moves"] / games


def mean_length(game, games=3000):
    """OpenSpiel's evaluator does not count its moves, so a sample is played from Python."""
    dice, moves = random.Random(0), 0
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(dice.choice(state.legal_actions()))
            moves += 1
    return moves / games


def seconds_in_openspiel(game, games):
    """One simulation of a search is one call of its evaluator, which plays wholly in C++."""
    evaluator = pyspiel.RandomRolloutEvaluator(games, 0)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 0, False)
    began = time.perf_counter()
    bot.mcts_search(game.new_initial_state())
    return time.perf_counter() - began


def run():
    for arguments, name, games in GAMES:
        game = pyspiel.load_game(name)
        length = mean_length(game)
        theirs = games * length / min(seconds_in_openspiel(game, games) for _ in range(REPEATS))
        one, two, our_length = ours(arguments, 50 * games)
        assert abs(our_length / length - 1) < 0.05, "The two do not play the same game."
        yield Row(
            f"`{arguments[0]}`, one core",
            f"{one / 1e6:.0f} M moves/s",
            f"OpenSpiel {theirs / 1e6:.1f} M moves/s",
            f"{one / theirs:.1f}",
            "4 or more",
        )
        yield Row(
            f"`{arguments[0]}`, two cores against one",
            f"{two / 1e6:.0f} M moves/s",
            ratio=f"{two / one:.2f}",
            target="1.8 or more",
        )
