"""`audit --keep-going`, on a class whose files are all called game.py."""

import csv
import json
import sys

import pytest

from rulespec import RulespecError, Trace, spec
from verify import Marking, Submission, audit_each
from verify._analyses.audit.auditing import prepare
from verify._cli import main
from verify._results.naming import short_paths

SPEC = """
from rulespec import spec, when
from settings import HEAP

@spec(players={players})
def game(game):
    left = game.variable("left", of=range(HEAP + 1), start=HEAP)
    {extra}

    @game.rule(over={{"n": [1, 2]}})
    def take(n):
        return when(left >= n).then(left.add(-n), game.end_turn)

    game.ending("done", when=left == 0, winners=game.next_seat)
"""


def hand_in(folder, name, text=None, *, heap=4, players=2, extra=""):
    (folder / name).mkdir()
    (folder / name / "settings.py").write_text(f"HEAP = {heap}\n")
    (folder / name / "game.py").write_text(text or SPEC.format(players=players, extra=extra))
    return f"{name}/game.py"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """The folder in which a class has been marked, and the exit code."""
    folder = tmp_path_factory.mktemp("class")
    paths = [
        hand_in(folder, "=right"),
        hand_in(folder, "exits", "import os\nos._exit(0)\n"),
        hand_in(folder, "longer", heap=5),
        hand_in(folder, "typo", "def game(:\n"),
    ]
    model = hand_in(folder, "model", players="[2, 3]")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        words = "--against", model, "--out", "out", "--csv", "marks.csv", "--jobs", "1"
        return folder, main(["audit", "--keep-going", *paths, *words])


def test_each_file_has_its_own_row_and_its_own_neighbours(marked):
    folder, code = marked
    with open(folder / "marks.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["path"], row["audit"], row["against"]) for row in rows] == [
        ("'=right/game.py", "done", "same"),
        ("exits/game.py", "error", ""),
        ("longer/game.py", "done", "differ"),
        ("typo/game.py", "error", ""),
    ]
    assert rows[0]["remarks"] == "The first is not for 3 players."
    assert (folder / "out" / "table.csv").read_text() == (folder / "marks.csv").read_text()
    assert code == 2


def test_the_report_tells_the_files_apart_and_lists_the_errors(marked):
    out = marked[0] / "out"
    report = json.loads((out / "report.json").read_text())
    assert [game["path"] for game in report["games"]] == ["=right/game.py", "longer/game.py"]
    died, typo = report["errors"]
    assert (died["path"], typo["path"]) == ("exits/game.py", "typo/game.py")
    assert "died" in died["message"]
    assert "SyntaxError" in typo["message"]
    assert "typo/game.py" in (out / "index.html").read_text()
    assert "(longer/game.py)" in (out / "questions.md").read_text()
    play = report["games"][1]["questions"][0]["witness"]["trace"]
    assert play.startswith("longer-game/")
    assert next(Trace.load(out / play).states())["left"] == 5


@pytest.mark.parametrize(
    ("text", "limits", "told"),
    [
        ("while True: print('again')", {"time_limit": 0.1}, "time limit"),
        ("x = []\nwhile True: x.append(b'x' * 10**7)", {"memory_limit": 200 * 2**20}, "memory"),
        ("raise KeyboardInterrupt", {}, "KeyboardInterrupt"),
    ],
)
def test_a_file_that_runs_away_is_an_error_and_no_more(tmp_path, capfd, text, limits, told):
    path = str(tmp_path / hand_in(tmp_path, "wild", text))
    assert told in audit_each(path, **limits).errors[path]
    assert capfd.readouterr() == ("", "")


def test_a_crash_in_the_audit_keeps_the_row_and_no_code_runs_here(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delitem(sys.modules, "settings", raising=False)
    extra = 'if game.ambiguity("x", {"a": "A.", "b": "B."}) == "b": __import__("os")._exit(1)'
    run = cli("audit", "--keep-going", hand_in(tmp_path, "late", extra=extra), "--jobs", 1)
    assert run.out.splitlines()[-2].split()[:3] == ["late/game.py", "cut", "short"]
    assert run.code == 3
    assert "settings" not in sys.modules


def test_each_number_of_players_has_its_own_defaults(tmp_path):
    def with_heap(name, heap):
        text = SPEC.format(players=[2, 3], extra="")
        text = text.replace("    left =", f"    HEAP = {heap}\n    left =")
        return tmp_path / hand_in(tmp_path, name, text)

    answer = with_heap("answer", 'game.parameter("heap", game.players)')
    [row] = audit_each(answer, against=with_heap("model", "game.players"), jobs=1).submissions
    assert (row.against.verdict, row.against.players) == ("same", (2, 3))


@pytest.mark.parametrize(("parameters", "heaps"), [({}, [2, 3]), ({"heap": 2}, [2, 2])])
def test_an_audit_keeps_for_all_players_only_what_was_set(parameters, heaps):
    @spec(players=[2, 3])
    def heaped(game):
        game.parameter("heap", game.players)

    [builds] = prepare([heaped], None, parameters, {})
    assert [game.parameters["heap"] for game in builds.values()] == heaps


def test_a_table_holds_no_control_character_from_an_error():
    row = Submission("game.py", error="ValueError: \x00\x1b[2J")
    assert Marking((), True, None, (row,)).to_csv().endswith("ValueError: ??[2J\n")


def test_a_reference_that_does_not_load_stops_everything(tmp_path):
    with pytest.raises(RulespecError, match="Cannot read"):
        audit_each("pig", against=tmp_path / "absent.py")


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["pig", "--against", "pig"], "--against needs --keep-going"),
        (["pig", "--csv", "marks.csv"], "--csv needs --keep-going"),
        (["--keep-going"], "Name the spec files"),
        (["--keep-going", "pig", "--csv", __file__], "already exists"),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, words, told):
    run = cli("audit", *words)
    assert (run.code, run.out) == (2, "")
    assert told in run.err


def test_folders_are_named_by_what_tells_the_paths_apart():
    assert short_paths(["/class/a/game.py", "/class/b/game.py"]) == ["a/game", "b/game"]
    assert short_paths(["class/a.py"]) == ["a"]
