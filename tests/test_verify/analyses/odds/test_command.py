import shlex
from fractions import Fraction

import pytest

from rulespec import Trace, load
from verify._engines.markov.rationals import spell


def test_json_has_floats_and_on_request_fractions(cli):
    plain, exact = (cli("odds", "tic-tac-toe", "--json", *more).json for more in ([], ["--exact"]))
    assert plain["wins"] == pytest.approx([737 / 1260, 121 / 420])
    assert "exact" not in plain
    assert (exact["exact"]["wins"], exact["exact"]["ties"]) == (["737/1260", "121/420"], "8/63")
    assert float(Fraction(exact["exact"]["mean_turns"])) == exact["mean_turns"]


def test_pig_to_a_hundred_has_a_fraction_of_2099_digits(cli):
    found = cli("odds", "pig", "--policy", "hold-at", "--exact", "--json").json
    assert [len(part) for part in found["exact"]["wins"][0].split("/")] == [2099, 2099]
    assert found["wins"][0] == pytest.approx(0.5346983261654296, abs=1e-15)


def test_fractions_are_written_however_long_they_are():
    assert spell(Fraction(1, 10**5000)) == "1/1" + "0" * 5000


def test_best_moves_are_shown_after_a_saved_play(cli, tmp_path):
    Trace(load("tic-tac-toe"), ["mark(a1)", "mark(b2)"]).save(tmp_path / "play.json")
    words = "--policy", "best", "--after", tmp_path / "play.json", "--move", "mark(a2)"
    assert "Best now: mark(a3)\n" in cli("odds", "tic-tac-toe", *words).out


def test_a_saved_play_brings_its_own_settings(cli, tmp_path):
    Trace(load("pig", parameters={"goal": 2}), ["roll", "shows(1)"]).save(tmp_path / "play.json")
    words = "odds", "pig", "--after", tmp_path / "play.json", "--exact", "--json"
    assert cli(*words).json["exact"]["wins"] == ["1/7", "6/7"]
    assert cli(*words, "--set", "goal=3").code == 2


def test_seats_can_have_their_own_policies(cli):
    words = "odds", "pig", "--set", "goal=10", "--json", "--policy"
    found = cli(*words, "hold-at", "--policy", "uniform").json
    assert found["policies"] == ["hold-at", "uniform"]
    assert found["wins"][0] > 0.7
    assert cli(*words, "hold-at,uniform").json == found


def test_the_all_seeing_figure_is_labelled(cli):
    words = "odds", "kuhn-poker", "--policy", "best", "--all-seeing"
    assert "All-seeing" in cli(*words).out
    assert cli(*words, "--json").json["all_seeing"] is True


def test_too_large_a_game_exits_with_3_and_a_simulate_command_that_runs(cli):
    words = "--players", 3, "--reading", "take=compulsory", "--policy", "memory"
    run = cli("odds", "whats-where", *words, "--json")
    assert (run.code, run.json["wins"]) == (3, None)
    assert run.json["instead"] in run.err
    sampled = cli(*shlex.split(run.json["instead"])[1:-1], 10, "--jobs", 1, "--json").json
    assert (sampled["policies"], sampled["readings"]["take"]) == (["memory"] * 3, "compulsory")


def test_default_tables_are_left_out_of_the_simulate_command(cli):
    assert cli("odds", "gizeh").err.endswith("rulespec simulate gizeh --games 1000000\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("pig --policy bets", "Did you mean best?"),
        ("pig --policy best,best,best", "one for each of the 2 seats"),
        ("pig --all-seeing", "--policy best"),
        ("pig --move hold", "hold is not legal"),
        ("hanoi --property solve", "Did you mean solved?"),
        ("kuhn-poker --move bet", "needs --after"),
        ("mummy --policy best", "hidden information"),
    ],
)
def test_bad_input_exits_with_2(cli, words, message):
    run = cli("odds", *words.split())
    assert (run.code, run.out) == (2, "")
    assert message in run.err
