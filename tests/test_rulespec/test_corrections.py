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


KEYED = """from rulespec import spec, when
@spec(players=1)
def keyed(game):
    piles = game.piles("pile", per=["full", "empty"], of=[1, 2], holds=2)
    game.deal([1, 2], into=piles["full"])
    chosen = game.variable("chosen", of=[None, "full", "empty"], start={start!r})
    mix, done = game.shuffle("mix", piles[chosen]), game.variable("done", of=bool)
    @game.rule()
    def go():
        return when(~done).then(chosen.set("full"), mix, done.set(True))
    @game.rule()
    def wait():
        return when().then()
"""


def keyed_files(folder, start, moves):
    """A trace and vectors. The first semantics shuffled the pile that `go` left chosen."""
    (folder / "keyed.py").write_text(KEYED.format(start=start))
    head = {"version": 1, "game": "keyed.py", "players": 1, "parameters": {}, "readings": {}}
    deal = {"deal": {"pile[full]": [1, 2]}}
    steps = [{"move": move} for move in (None, *moves)]
    for kind, rest in (
        ("trace", deal | {"moves": moves}),
        ("vectors", {"plays": [deal | {"steps": steps}]}),
    ):
        (folder / f"{kind}.json").write_text(
            json.dumps({"format": f"rulespec-{kind}"} | head | rest)
        )
    return folder / "trace.json", folder / "vectors.json"


@pytest.mark.parametrize("start", ["empty", None], ids=["nothing to swap", "a fault"])
def test_a_shuffle_that_no_longer_gets_under_way_has_the_note(tmp_path, cli, start):
    trace, vectors = keyed_files(tmp_path, start, ["go", "mix(1, 0)"])
    run = cli("replay", trace)
    assert run.code == 0 and "could act on other places" in " ".join(run.out.split())
    assert "could act on other places" in Vectors.load(vectors).game.notes[0]


@pytest.mark.parametrize(("start", "moves"), [("full", ["go", "mix(1, 0)"]), ("empty", ["wait"])])
def test_a_play_that_changes_no_key_has_none(tmp_path, start, moves):
    trace, _ = keyed_files(tmp_path, start, moves)
    assert Trace.load(trace).game.notes == ()
