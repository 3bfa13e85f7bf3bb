"""`explore`, against published figures and planted faults."""

import subprocess
import sys

import pytest

from rulespec import FaultError, RulespecError, Trace, load, random_deal
from verify._analyses.explore.exploring import explore

both_engines = pytest.mark.parametrize("engine", ["networkx", "native"])

COUNTER = """\
from rulespec import spec, when

@spec(players=1)
def counter(game):
    flaw = game.parameter("flaw", "none")
    n = game.variable("n", of=range(10))

    @game.rule(over={"step": [1, 2]})
    def up(step):
        return when((n + step < 10) | (flaw == "overflow")).then(n.add(step))

    if flaw != "stuck":
        game.ending("top", when=n == 9, winners=0)
    game.always("small", {"below seven": n < 7, "natural": n >= 0})
    game.always("tiny", n < 3)
    game.always("bounded", n < 10)
    game.sometimes("five", n == 5)
    game.sometimes("paradox", n * n == 5)
"""


@pytest.fixture
def counter(tmp_path):
    (tmp_path / "counter.py").write_text(COUNTER)
    return tmp_path / "counter.py"


def verdicts(found):
    return {result.name: result.verdict for result in found.results}


def test_the_board_has_its_known_size(cli):
    run = cli("explore", "sliding-board", "--property", "parity", "--json")
    found = run.json
    assert (run.code, found["engine"], found["complete"]) == (0, "native", True)
    assert (found["states"], found["transitions"], found["depth"]) == (181_440, 483_840, 30)
    # OEIS A089474: the 8-puzzle's positions by distance, with the gap in the middle at first.
    assert found["layers"] == [
        1, 4, 8, 8, 16, 32, 60, 72, 136, 200, 376, 512, 964, 1296, 2368, 3084, 5482, 6736, 11132,
        12208, 18612, 18444, 24968, 19632, 22289, 13600, 11842, 4340, 2398, 472, 148,
    ]  # fmt: skip
    assert {result["verdict"] for result in found["results"]} == {"proved"}


@both_engines
def test_tic_tac_toe_has_its_known_size_and_ends(engine):
    found = explore("tic-tac-toe", engine=engine, structure=True)
    assert found.layers == (1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78)
    shape = found.structure
    assert (shape.components, shape.dead_ends, shape.finished, shape.hopeless) == (
        5478,
        958,
        958,
        0,
    )


@both_engines
def test_a_random_set_up_starts_from_every_deal(engine):
    assert explore("kuhn-poker", engine=engine).layers == (6, 12, 24, 12)


def test_the_structure_counts_positions_that_cannot_end(counter):
    shape = explore(load(counter, parameters={"flaw": "stuck"}), structure=True).structure
    assert (shape.dead_ends, shape.finished, shape.hopeless) == (1, 0, None)
    ring = explore(load("sliding-board", parameters={"rows": 2, "cols": 2}), structure=True)
    assert (ring.structure.components, ring.structure.largest_component) == (1, 12)


@both_engines
def test_each_broken_invariant_gets_a_shortest_witness(cli, counter, tmp_path, engine):
    asked = ["--property", "small", "--property", "tiny", "--engine", engine]
    run = cli("explore", counter, *asked, "--json", "--save", tmp_path / "play.json")
    small, tiny = run.json["results"][:2]
    assert run.code == 1
    assert "this is false: “below seven”." in small["summary"]
    assert [len(r["witness"]["moves"]) for r in (small, tiny)] == [4, 2]
    assert small["witness"]["shortest"]
    assert Trace.load(tmp_path / "play.json").final["n"] >= 7


@both_engines
def test_goals_and_true_invariants_are_settled_by_the_whole_graph(counter, engine):
    found = explore(counter, properties=["five", "bounded", "paradox"], engine=engine)
    assert (found.states, found.complete) == (10, True)
    assert list(verdicts(found).values()) == ["proved", "proved", "violated", "proved", "proved"]


@both_engines
def test_faults_and_stuck_positions_are_reported_unasked(cli, counter, engine):
    stuck = cli("explore", counter, "--set", "flaw=stuck", "--engine", engine)
    assert stuck.code == 1
    assert "10 positions" in stuck.out and "can get stuck" in stuck.out

    game = load(counter, parameters={"flaw": "overflow"})
    found = explore(game, properties=["bounded"], engine=engine)
    assert verdicts(found) == {"bounded": "proved", "in-range": "violated", "never-stuck": "proved"}
    assert found.witness.moves == ("up(2)",) * 5
    with pytest.raises(FaultError, match="counter.py:10: `n` leaves its range"):
        _ = found.witness.trace.final


@both_engines
@pytest.mark.parametrize(
    ("limit", "named"),
    [
        (["--max-states", 500], "limit of 500 positions"),
        (["--time-limit", 0.05], "time limit"),
        (["--memory-limit", "2M"], "memory limit"),
    ],
)
def test_a_limit_ends_in_exit_3_with_what_was_learned(cli, engine, limit, named):
    run = cli("explore", "sliding-board", "--set", "cols=5", "--engine", engine, *limit, "--json")
    assert (run.code, run.json["complete"]) == (3, False)
    assert named in run.json["limit"]
    assert sum(run.json["layers"]) == run.json["states"] > 0
    assert {result["verdict"] for result in run.json["results"]} == {"unknown"}


def test_too_many_deals_get_advice_and_a_seed_picks_one(cli):
    run = cli("explore", "mummy")
    assert run.code == 3 and "--seed N" in run.out and "--from TRACE" in run.out
    found = explore("mummy", seed=4, max_states=100, engine="networkx")
    assert found.start.deal == random_deal(found.game, 4)
    assert found.layers[:2] == (1, 3)


@both_engines
def test_a_search_from_a_play_takes_its_settings_and_proves_nothing(cli, tmp_path, engine):
    game = load("connect-four", parameters={"rows": 2, "cols": 2})
    Trace(game, ["drop(1)", "drop(1)"]).save(tmp_path / "play.json")
    run = cli(
        "explore", "connect-four", "--from", tmp_path / "play.json", "--engine", engine, "--json"
    )
    assert (run.code, run.json["layers"], run.json["from_set_up"]) == (0, [1, 1, 1], False)
    assert {result["verdict"] for result in run.json["results"]} == {"tested"}
    wrong = cli("explore", "pig", "--from", tmp_path / "play.json")
    assert (wrong.code, wrong.err) == (2, "That is a play of connect-four, not of pig.\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"properties": ["solvd"]}, "Did you mean solved"),
        ({"properties": ["can-finish"]}, "Use `check`"),
        ({"engine": "spin"}, "auto, networkx, native"),
        ({"max_states": 0}, "more than 0"),
    ],
)
def test_bad_requests_are_refused(options, message):
    with pytest.raises(RulespecError, match=message):
        explore("hanoi", **options)


def test_the_native_path_imports_no_slow_library():
    script = (
        "import sys; from verify._cli import main;"
        "main(['explore', 'hanoi', '--set', 'discs=8', '--property', 'discs-conserved']);"
        "print({'networkx', 'numpy', 'rich', 'z3', 'hypothesis'} & set(sys.modules))"
    )
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "6,561 positions" in out and out.endswith("set()\n")
