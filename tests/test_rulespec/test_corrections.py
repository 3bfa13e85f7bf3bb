"""Files stored under the first semantics open, and say where a correction changed their meaning."""

import json
import shutil

import pytest

from rulespec import IllegalMoveError, RulespecError, Trace
from tests.places import SAMPLES
from verify import Vectors, conform, replay, serve

STORED = SAMPLES / "semantics-1"


def test_a_trace_with_a_step_inside_a_shuffle_opens_whole_and_says_so(cli):
    trace = Trace.load(STORED / "trace.json")
    assert trace.moves == ("shuffle", "turn_up", "mix(1, 0)", "look")
    assert "in the middle of a shuffle" in trace.game.notes[0]
    assert [step.move for step in replay(trace).steps] == ["shuffle"]
    with pytest.raises(IllegalMoveError, match="Move 2.*stored by an earlier rulespec"):
        _ = trace.final
    run = cli("replay", STORED / "trace.json")
    assert run.code == 0 and "stored by an earlier rulespec" in run.out


def test_a_trace_stored_now_has_no_such_note(tmp_path):
    old = Trace.load(STORED / "trace.json")
    Trace(old.game, ["shuffle", "mix(1, 0)", "turn_up"], old.deal).save(tmp_path / "new.json")
    assert Trace.load(tmp_path / "new.json").game.notes == ()


def test_nor_has_an_old_one_that_no_correction_touches():
    assert Trace.load(SAMPLES / "trace-v1.json").game.notes == ()


def test_old_vectors_open_say_so_and_test_by_the_corrected_rules():
    stored = Vectors.load(STORED / "vectors.json")
    outcome = conform(STORED / "cut.py", serve(STORED / "cut.py"), plays=stored)
    assert outcome.conforms
    assert "other places than its move named" in outcome.to_json()["notes"][0]


def test_the_same_answers_in_a_new_file_are_refused(tmp_path):
    shutil.copy(STORED / "cut.py", tmp_path)
    document = json.loads((STORED / "vectors.json").read_text()) | {"semantics": 2}
    (tmp_path / "vectors.json").write_text(json.dumps(document))
    with pytest.raises(RulespecError, match="not what the spec gives"):
        Vectors.load(tmp_path / "vectors.json")
