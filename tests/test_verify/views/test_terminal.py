from dataclasses import replace

import pytest

from verify._analyses.audit import auditing
from verify._analyses.check import checking
from verify._results.findings import Check


@pytest.fixture
def run(cli, well, monkeypatch):
    """Runs the command on an audit that is already made."""

    def command(*options, games=well.games):
        monkeypatch.setattr(auditing, "audit", lambda *_, **__: replace(well, games=games))
        return cli("audit", "pig", *options)

    return command


@pytest.mark.parametrize("count", [1, 2, 4])
def test_the_summary_fits_a_screen_and_has_each_game_s_gravest_items(run, well, count):
    out = run(games=well.games * count).out
    assert len(out.splitlines()) <= 50
    assert max(map(len, out.splitlines())) <= 100
    assert out.count("2 defects, 1 gap, 1 question, 4 unclear phrases") == count
    assert out.count("1. Defect (can-finish)") == out.count("2. Gap (bottom)") == count
    assert "unfair-seats" not in out


def test_the_summary_counts_what_it_leaves_out_and_says_where_the_files_are(run, well, tmp_path):
    out = run("--out", tmp_path / "out", games=well.games * 4).out
    assert out.count(" 4 unclear phrases.\n") == 4
    assert str(tmp_path / "out" / "index.html") in out
    assert str(tmp_path / "out" / "questions.md") in out


def test_readings_that_a_limit_left_uncompared_are_no_items(run, well):
    [game] = well.games
    untried = tuple(replace(comparison, pairs=()) for comparison in game.ambiguities)
    assert "phrase" not in run(games=(replace(game, ambiguities=untried),)).out


def test_verbose_lists_verdicts_with_their_conditions_and_every_question(run):
    out = run("--verbose").out
    for part in (
        "✗ never-stuck (bottom=unruled)",
        "✓ never-stuck (default readings)",
        "✓ can-finish (3 players)",
        "Question (endings-clash)",
        "Settled question (unfair-seats)",
        "The guest starts.",
        "Where the readings part",
    ):
        assert part in out


@pytest.mark.parametrize(
    ("kinds", "code"),
    [([], 0), (["all"], 1), (["leak", "endings-clash"], 1), (["leak"], 0), (["unfair-seats"], 0)],
)
def test_only_an_open_question_of_a_named_kind_fails_the_command(run, kinds, code):
    options = [word for kind in kinds for word in ("--fail-on", kind)]
    ran = run(*options, "--json")
    assert (ran.code, "endings-clash" in ran.err) == (code, bool(code))
    assert ran.json["games"][0]["questions"]


def test_strict_takes_no_notice_of_questions(run, well):
    assert run("--strict", games=(replace(well.games[0], results=()),)).code == 0


def test_an_unknown_kind_is_refused_with_the_known_ones(run):
    ran = run("--fail-on", "leaks")
    assert ran.code == 2
    assert "'leaks'" in ran.err and "many-ties" in ran.err


def test_check_prints_why_a_trap_is_one_and_its_sentences(cli, well, monkeypatch):
    [game] = well.games
    monkeypatch.setattr(checking, "check", lambda *_, **__: Check(game.game, game.results[:1]))
    out = cli("check", game.game.about.spec.file).out
    assert (
        'Why: Nobody who has fallen can climb.\n      The rulebook says "Reach the bottom."\n'
        in out
    )
