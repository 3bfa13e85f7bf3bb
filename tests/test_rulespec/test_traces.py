"""Saved plays."""

import json
import pickle
import subprocess
import sys

import pytest

from rulespec import IllegalMoveError, RulespecError, Trace, load, random_deal
from rulespec._base.files import write_text
from tests.places import SAMPLES
from tests.small_games import items

SAMPLE = SAMPLES / "trace-v1.json"

SPEC = """\
from rulespec import spec, when

@spec(players=1)
def count_up(game):
    n = game.variable("n", of=range(game.parameter("top", 3) + 1))

    @game.rule()
    def up():
        return when().then(n.add(1))
"""


def test_the_frozen_version_1_sample_still_plays():
    trace = Trace.load(SAMPLE)
    assert (trace.final.mover, trace.turns) == (0, 2)
    assert items(trace.final, "under[2]") == ["scorpion", "scorpion"]


def test_a_trace_comes_back_as_it_was_saved(tmp_path):
    game = load("mummy", players=3, parameters={"forget": 0.25}, readings={"end": "literal"})
    trace = Trace(game, ["draw(2)"], random_deal(game, 5))
    trace.save(tmp_path / "new" / "play.json")
    back = Trace.load(tmp_path / "new" / "play.json")
    assert (back.game.players, back.game.readings) == (3, game.readings)
    assert back.game.parameters == {"forget": "1/4"}
    assert (back.moves, back.deal, back.final.view()) == (
        trace.moves,
        trace.deal,
        trace.final.view(),
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_trace_saved_by_another_editor_reads_alike(tmp_path, encoding):
    (tmp_path / "play.json").write_text(SAMPLE.read_text(), encoding, newline="\r\n")
    assert Trace.load(tmp_path / "play.json").deal == Trace.load(SAMPLE).deal


def changed(**changes):
    return json.dumps(json.loads(SAMPLE.read_text()) | changes)


DAMAGED = {
    "cut off or not JSON": SAMPLE.read_text()[:200],
    "nested too deeply": "[" * 100_000,
    "not a rulespec-trace file": "[]",
    "version 2, and this rulespec reads up to 1. Upgrade": changed(version=2),
    "version is missing": changed(version=None),
    "`moves` must be a list of names": changed(moves=[1]),
    "`deal` must hold a list": changed(deal={"under": 3}),
    "`players` is missing": changed(players="two"),
    "not 9": changed(players=9),
    "each reading must be a name": changed(readings={"row-order": []}),
    "no game 'chess'": changed(game="chess"),
    "must be a probability": changed(parameters={"forget": {}}),
    "gives out 8 items, not 1": changed(deal={"under": ["cat"]}),
    "There is no value": changed(deal={"under": 8 * [[]]}),
    "Move 2: hide is not legal": changed(moves=["slide(b1, b2)", "hide"]),
    "200,001 moves; the limit is 200,000": changed(moves=["lift"] * 200_001),
    "larger than the limit of 20 MB": " " * 20_000_001,
}


@pytest.mark.parametrize("message", DAMAGED)
def test_a_damaged_trace_is_refused_with_the_cause(tmp_path, message):
    (tmp_path / "play.json").write_text(DAMAGED[message])
    with pytest.raises(RulespecError, match=message):
        _ = Trace.load(tmp_path / "play.json").final


def test_the_positions_before_an_illegal_move_can_still_be_seen():
    states = Trace(load("pig"), ["roll", "hold"]).states()
    assert [next(states).mover, next(states).mover] == [0, None]
    with pytest.raises(IllegalMoveError, match="Move 2"):
        next(states)


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "mine.py").write_text(SPEC)
    game = load(folder / "mine.py", parameters={"top": 5})
    Trace(game, ["up"] * 4).save(folder / "plays" / "play.json")
    return folder


def test_a_spec_file_is_found_when_it_moves_with_its_trace(project, tmp_path):
    moved = project.rename(tmp_path / "elsewhere")
    assert Trace.load(moved / "plays" / "play.json").final["n"] == 4
    (moved / "mine.py").rename(moved / "plays" / "mine.py")
    assert Trace.load(moved / "plays" / "play.json").final["n"] == 4


def test_a_lost_spec_is_named_and_can_be_given(project):
    (project / "mine.py").rename(project / "renamed.py")
    with pytest.raises(RulespecError, match=r"needs the spec \.\./mine.py"):
        Trace.load(project / "plays" / "play.json")
    assert Trace.load(project / "plays" / "play.json", game=project / "renamed.py").final["n"] == 4


def test_a_trace_does_not_run_a_program_that_is_no_spec(project):
    (project / "mine.py").write_text("open(__file__ + '.ran', 'w')")
    with pytest.raises(RulespecError, match="not a spec. It was not run"):
        Trace.load(project / "plays" / "play.json")
    assert not (project / "mine.py.ran").exists()


def test_a_pickled_play_needs_no_spec_file_in_another_process(project):
    pickled = pickle.dumps(Trace.load(project / "plays" / "play.json"))
    (project / "mine.py").unlink()
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).final.apply('up')['n'])"
    run = subprocess.run([sys.executable, "-c", script], input=pickled, capture_output=True)
    assert run.stdout.strip() == b"5"


def test_a_file_is_replaced_only_on_request_and_a_folder_never(tmp_path):
    write_text(tmp_path / "a", "old")
    with pytest.raises(RulespecError, match="already exists"):
        write_text(tmp_path / "a", "new")
    assert (tmp_path / "a").read_text() == "old"
    write_text(tmp_path / "a", "new", overwrite=True)
    with pytest.raises(RulespecError, match="it is a folder"):
        write_text(tmp_path, "new", overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]


def test_a_play_outlives_the_ambiguities_and_parameters_of_its_spec(tmp_path):
    file, saved = tmp_path / "count_up.py", tmp_path / "play.json"
    file.write_text(SPEC + '    game.ambiguity("pace", {"slow": "", "fast": ""})\n')
    Trace(load(file), ["up", "up"]).save(saved)
    settled = SPEC.replace('game.parameter("top", 3)', "3")
    file.write_text(settled)
    trace = Trace.load(saved)
    assert trace.final["n"] == 2
    assert "the parameter top, the reading pace=slow, which the spec no" in trace.game.notes[0]
    file.write_text(settled.replace("when()", "when(n == 0)"))
    with pytest.raises(IllegalMoveError, match=r"Move 2: .*pace=slow"):
        list(Trace.load(saved).states())
