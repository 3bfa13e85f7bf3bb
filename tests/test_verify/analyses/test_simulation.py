import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from math import sqrt

import pytest

from rulespec import LimitError, RulespecError, Trace, load, start, when
from tests.small_games import built
from verify._analyses.simulation import simulate

CLIMB = """
from rulespec import spec, when

@spec(players=1)
def climb(game):
    height = game.variable("height", of=range(4))

    @game.rule(over={"steps": [1, 2]})
    def up(steps):
        return when(height < 3).then(height.add(steps))

    game.ending("top", when=height == 3, winners=game.mover)
"""


def near(figure, truth):
    """Within four standard errors, so that a change of the random streams breaks no test."""
    return abs(figure.value - truth) <= figure.high - figure.low


def figures(result):
    return {key: value for key, value in result.to_json().items() if key != "seconds"}


def first_legal(view, legal):
    return legal[0]


def test_random_tic_tac_toe_has_its_known_odds():
    result = simulate("tic-tac-toe", games=200_000)
    assert near(result.wins[0], Fraction(737, 1260))
    assert near(result.wins[1], Fraction(363, 1260))
    assert near(result.ties, Fraction(160, 1260))
    assert near(result.mean_turns, Fraction(3203, 420))
    assert result.rules["mark"].per_game == result.mean_turns
    assert result.endings["board-full"] == result.ties
    assert result.moves == round(result.mean_turns.value * 200_000)


def test_the_intervals_cover_the_truth_nineteen_times_in_twenty():
    runs = [simulate("kuhn-poker", games=500, seed=seed, jobs=1).wins[0] for seed in range(200)]
    # Folds give the first seat 1/4 of games and the second 1/8; showdowns split the rest.
    assert 180 <= sum(run.low <= 9 / 16 <= run.high for run in runs) <= 198


def test_pig_with_both_holding_at_twenty():
    assert near(simulate("pig", games=200_000, policy="hold-at").wins[0], 0.5346983261654296)


def test_a_million_games_of_whats_where_show_the_share_that_never_finishes():
    result = simulate("whats-where", games=1_000_000)
    assert result.unfinished.value == pytest.approx(0.0093, abs=0.0004)
    assert len(result.trace(result.examples["unfinished"]).moves) == result.max_moves


def test_two_random_players_tie_in_the_mummy_game_as_computed():
    game = load("mummy", readings={"end": "supply-empty"})
    assert near(simulate(game, games=90_000).ties, 0.2233)


@pytest.mark.parametrize("name", ["clears-up", "whats-where", "mummy", "gizeh"])
def test_memory_beats_uniform_and_forgetting_weakens_it(name):
    def wins(policy, forget=0):
        game = load(name, parameters={"forget": forget})
        seats = policy if game.team else [policy, "uniform"]
        return simulate(game, games=4000, policy=seats, max_moves=3000).wins[0]

    remembering = wins("memory")
    assert remembering.low > wins("uniform").high
    assert remembering.low > wins("memory", forget="9/10").high


def test_a_team_wins_or_loses_and_never_ties():
    result = simulate("first-orchard", games=2000)
    assert (len(result.wins), result.ties.value) == (1, 0)
    assert 0.3 < result.losses.value == pytest.approx(1 - result.wins[0].value)


def test_a_seed_gives_the_same_figures_however_the_work_is_split(tmp_path):
    (tmp_path / "climb.py").write_text(CLIMB)
    games = [load("mummy"), load(tmp_path / "climb.py")]
    (tmp_path / "climb.py").unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        for game in games:
            splits = [{"jobs": 1}, {"jobs": 5}, {"memory_limit": 1}, {"executor": processes}]
            alone, *others = (figures(simulate(game, games=3001, seed=4, **s)) for s in splits)
            assert others == [alone] * 3
            assert figures(simulate(game, games=3001, seed=5))["moves"] != alone["moves"]


@pytest.mark.parametrize("policy", ["hold-at", ["hold-at", first_legal]])
def test_the_traces_of_a_run_add_up_to_its_figures(policy):
    game = load("pig", parameters={"goal": 25, "hold": 8})
    result = simulate(game, games=30, policy=policy)
    traces = [result.trace(number) for number in range(30)]
    assert sum(len(trace.moves) for trace in traces) == result.moves
    assert sum(trace.final.result.winners == (0,) for trace in traces) / 30 == result.wins[0].value
    assert sum(trace.turns for trace in traces) / 30 == result.mean_turns.value
    holds = sum(trace.moves.count("hold") for trace in traces)
    assert holds / 30 == result.rules["hold"].per_game.value
    with pytest.raises(RulespecError, match="numbered 0 to 29"):
        result.trace(30)


def test_a_function_plays_as_well_as_the_same_policy_in_the_rule_language():
    def hold_at_eight(view, legal):
        return "roll" if view["at-risk"] < 8 else "hold"

    game = load("pig", parameters={"goal": 20, "hold": 8})
    native = simulate(game, games=50_000, policy=["uniform", "hold-at"])
    interpreted = simulate(game, games=600, policy=["uniform", hold_at_eight])
    assert near(interpreted.wins[1], native.wins[1].value)
    assert near(interpreted.mean_turns, native.mean_turns.value)


def test_a_function_sees_only_its_seats_view_and_gets_seeded_dice():
    views = []

    def careless(view, legal, random):
        views.append(view)
        return random.choice(legal)

    game = load("kuhn-poker")
    alone = simulate(game, games=40, policy=careless)
    assert views[0] == start(game, deal=alone.trace(0).deal).view(0)
    assert len(views[0]) < len(start(game).view())
    with ThreadPoolExecutor(3) as threads:
        assert figures(simulate(game, games=40, policy=careless, executor=threads)) == figures(
            alone
        )


def test_best_play_never_loses_at_tic_tac_toe():
    result = simulate("tic-tac-toe", games=60, policy=["uniform", "best"])
    assert result.wins[0].value == 0 < result.wins[1].value


@pytest.mark.parametrize("policy", ["uniform", lambda view, legal, random: random.choice(legal)])
def test_stuck_faulty_and_endless_games_are_told_apart(policy):
    @built
    def broken(game):
        road = game.variable("road", of=range(4))

        @game.rule(over={"to": [1, 2, 3]})
        def turn(to):
            return when(road == 0).then(road.set(to))

        @game.rule()
        def go_on():
            return when(road > 1).then(road.set(road * 2 - 2))

    result = simulate(broken, games=600, policy=policy, max_moves=5)
    assert all(near(f, 1 / 3) for f in (result.stuck, result.unfinished, result.faulty))
    assert result.mean_turns is None
    assert result.trace(result.examples["stuck"]).moves == ("turn(1)",)
    assert result.trace(result.examples["faulty"]).moves == ("turn(3)", "go_on")
    assert "road" in result.fault


def test_a_time_limit_gives_the_figures_of_the_first_games(cli):
    run = cli("simulate", "pig", "--games", 10**12, "--time-limit", 2, "--json")
    assert (run.code, run.json["complete"]) == (3, False)
    assert simulate("pig", games=run.json["games"]).moves == run.json["moves"]
    with pytest.raises(LimitError, match="before any games"):
        simulate("pig", time_limit=1e-9)


def test_an_interrupt_stops_the_threads():
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        simulate("hanoi", games=10**9, max_moves=200_000, jobs=2, progress=interrupt)


def test_the_json_has_shares_that_add_up_with_their_intervals(cli):
    found = cli("simulate", "mummy", "--players", 3, "--games", 4000, "--json").json
    assert found["games"] == 4000 < found["moves"]
    assert sum(found["wins"]) + found["ties"] + found["stuck"] + found[
        "unfinished"
    ] == pytest.approx(1)
    low, high = found["intervals"]["ties"]
    error = sqrt(found["ties"] * (1 - found["ties"]) / 4000)
    assert high - low == pytest.approx(2 * 1.96 * error, rel=0.01)
    assert found["seconds"] > 0 < found["mean_turns"]


def test_figures_come_with_the_games_notes(cli):
    assert "stand-in" in cli("simulate", "gizeh", "--games", 10).out


def test_a_fault_is_named_and_its_game_can_be_saved(cli, tmp_path):
    spec, saved = tmp_path / "climb.py", tmp_path / "game.json"
    spec.write_text(CLIMB)
    number = cli("simulate", spec, "--json").json["examples"]["faulty"]
    run = cli("simulate", spec, "--trace", number, "--out", saved)
    assert (run.code, "climb.py:10" in run.out) == (1, True)
    assert Trace.load(saved).moves[-1] == "up(2)"
    assert "--force" in cli("simulate", spec, "--trace", number, "--out", saved).err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--games 0", "number of games must be from 1"),
        ("--max-moves 0", "number of moves must be from 1"),
        ("--policy hold", "Did you mean hold-at?"),
        ("--policy uniform,uniform,uniform", "one for each of the 2 seats"),
        ("--games 5 --trace 5", "numbered 0 to 4"),
        ("--out game.json", "--trace N"),
    ],
)
def test_bad_options_are_refused(cli, words, message):
    run = cli("simulate", "pig", *words.split())
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_a_function_that_picks_an_illegal_move_is_told_so():
    with pytest.raises(RulespecError, match="seat 0 .* no legal move 'hold'"):
        simulate("pig", policy=lambda view, legal: "hold")
