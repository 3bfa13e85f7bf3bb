"""Uniformly random games against OpenSpiel's C++, under the same rules."""

import random
import re
import time
from statistics import fmean, stdev
from typing import NamedTuple

import pyspiel
from harness import MODELS, REPEATS, Row, rulespec, timed

from rulespec import load

SAMPLE = 2000  # games that are played from Python, to compare figures
STARTS = 20


class Match(NamedTuple):
    name: str
    readings: dict[str, str]  # those that OpenSpiel follows
    games: int
    peer: str
    peer_games: int
    target: int
    players: int = 2

    @property
    def spec(self):
        model = MODELS / f"{self.name}.py"
        return str(model) if model.exists() else self.name

    def simulate(self, jobs):
        readings = [f"--reading={name}={reading}" for name, reading in self.readings.items()]
        options = ["--players", self.players, "--games", self.games, "--jobs", jobs]
        return timed(rulespec("simulate", self.spec, *readings, *options)).json


PIG = {"first-roll": "optional", "goal-reached": "must-hold"}
YACHT = {"four-of-a-kind": "all-dice", "five-alike": "house"}
EIGHTS = {
    "draw-limit": "five",
    "holding-back": "freely",
    "empty-deck": "never",
    "action-cards": "none",
    "ace": "ten",
    "blocked": "one-more",
}
SMALL = [
    Match("tic-tac-toe", {}, 25_000_000, "tic_tac_toe", 500_000, 4),
    Match("connect-four", {}, 7_500_000, "connect_four", 150_000, 4),
    Match("pig", PIG, 3_000_000, "pig", 60_000, 4),
]
FULL_SIZE = [
    Match("reversi", {}, 5_000_000, "othello", 3000, 20),
    Match("ludo", {}, 2_000_000, "maedn", 10_000, 10),
    Match("yacht", YACHT, 2_000_000, "yacht", 2000, 10),
    Match("kalah", {}, 10_000_000, "mancala", 100_000, 5),
    Match("hex", {"swap": "never"}, 2_000_000, "hex", 10_000, 5),
    Match("crazy-eights", EIGHTS, 3_000_000, "crazy_eights(players=2,max_turns=9999)", 30_000, 3),
    Match("hearts", {}, 5_000_000, "hearts(pass_cards=false)", 60_000, 3, players=4),
]


def their_figures(game, games):
    """OpenSpiel's evaluator tells nothing of its games, so a sample is played from Python."""
    dice, rows = random.Random(0), []
    for _ in range(games):
        state, choices = game.new_initial_state(), 0
        while not state.is_terminal():
            choices += not state.is_chance_node()
            state.apply_action(dice.choice(state.legal_actions()))
        first, *others = state.returns()
        rows.append({"choices": choices, "wins": first > max(others)})
        if game.get_type().short_name == "yacht":
            rows[-1]["points"] = fmean(map(int, re.findall(r"total: (\d+)", str(state))))
    return {name: [float(row[name]) for row in rows] for name in rows[0]}


def check_the_same_game(match, result, theirs):
    """Each figure must lie within four standard errors of OpenSpiel's."""
    system = load(match.spec, players=match.players, readings=match.readings)
    rules = {move.rule for move in system.moves if not move.chance}
    ours = {"wins": result["wins"][0]}
    if "points" in theirs:  # OpenSpiel takes a move to keep all the dice, and we take none
        ours["points"] = fmean(result["mean_scores"])
    else:
        ours["choices"] = sum(result["rules"][rule]["per_game"] for rule in rules)
    for name, figure in ours.items():
        mean, error = fmean(theirs[name]), stdev(theirs[name]) / len(theirs[name]) ** 0.5
        assert abs(figure - mean) <= 4 * error, f"{match.name}: {figure} {name}, not {mean}."


def seconds_in_openspiel(game, games):
    """One simulation of a search is one call of its evaluator, which plays wholly in C++.

    A search cannot begin with chance to move, so the deal or the first throw is not timed.
    """
    dice, seconds = random.Random(0), 0
    for seed in range(STARTS):
        state = game.new_initial_state()
        while state.is_chance_node():
            state.apply_action(dice.choice(state.legal_actions()))
        evaluator = pyspiel.RandomRolloutEvaluator(games // STARTS, seed)
        bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 0, False)
        began = time.perf_counter()
        bot.mcts_search(state)
        seconds += time.perf_counter() - began
    return seconds


def race(match, *jobs):
    """Games a second in OpenSpiel and with each number of jobs, and moves a game."""
    game, speeds = pyspiel.load_game(match.peer), []
    for _ in range(REPEATS):  # in turn, so that a slow spell of the machine hits all
        results = [match.simulate(count) for count in jobs]
        theirs = match.peer_games / seconds_in_openspiel(game, match.peer_games)
        speeds.append([theirs, *(match.games / result["seconds"] for result in results)])
    sample = their_figures(game, min(SAMPLE, match.peer_games // 4))
    check_the_same_game(match, results[0], sample)
    return *map(max, zip(*speeds, strict=True)), results[0]["moves"] / match.games


def run():
    for match in SMALL:
        theirs, one, two, length = race(match, 1, 2)
        yield Row(
            f"`{match.name}`, one core",
            f"{one * length / 1e6:.0f} M moves/s",
            f"OpenSpiel {theirs * length / 1e6:.1f} M moves/s",
            f"{one / theirs:.1f}",
            f"{match.target} or more",
        )
        yield Row(
            f"`{match.name}`, two cores against one",
            f"{two * length / 1e6:.0f} M moves/s",
            ratio=f"{two / one:.2f}",
            target="1.8 or more",
        )
    for match in FULL_SIZE:
        theirs, ours, _ = race(match, 1)
        yield Row(
            f"`{match.name}`, {match.games // 10**6} M games, one core",
            f"{ours:,.0f} games/s",
            f"OpenSpiel {theirs:,.0f} games/s",
            f"{ours / theirs:.1f}",
            f"{match.target} or more",
        )
