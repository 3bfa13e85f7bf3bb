"""Recorded games. The sample was worked out from the rules, and is frozen."""

import json

import pytest
from hypothesis import given

from rulespec import Trace, load, spec, when
from tests.mutations import QUICK, bad_json
from tests.places import SAMPLES
from tests.test_verify.interop.ports.apps import TWENTY
from verify import check_logs
from verify._runtime.budget import Budget

SAMPLE = SAMPLES / "log-v1.jsonl"
PIG, MUMMY = load("pig", parameters={"goal": 10}), load("mummy")
COMMAND = ("conform", "pig", "--set", "goal=10", "--logs")

RING = ["amulet", "cat", "crown", "pacifier", "mobile-phone", "scarab", "scorpion", "vase"]
STACKS = ["cat", "mummy", *RING[2:], *RING, "amulet", "mummy", "yellow-mummy"]
FOUND = ["draw(1)", "search(2)", "draw(1)"]  # the cat is kept, and then a mummy mixes the ring
TWENTY_GAME = {
    "deal": {"held": [5, 4, 3, 2, 1, 1]},
    "moves": [*["lay"] * 5, {"order": [5, 1, 2, 3, 4]}, "lay", "stir", {"order": [2, 0, 1]}]
    + ["lay"] * 2,
    "result": {"winners": [0]},
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("logs") / "games.jsonl"


def checked(path, game, *records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return check_logs(game, path)


def test_the_sample_is_read_and_each_wrong_game_is_named(cli, tmp_path):
    run = cli(*COMMAND, SAMPLE, "--json", "--save", tmp_path / "first.json")
    assert (run.code, run.json["conforms"]) == (1, False)
    assert (run.json["passed"], run.json["without_result"]) == (2, 1)
    found = [(w["line"], w["id"], w["entry"], w["kind"]) for w in run.json["wrong"]]
    assert found == [(3, "c", 3, "move"), (4, "d", None, "result")]
    assert Trace.load(tmp_path / "first.json").moves == ("roll", "shows(1)")


@pytest.mark.parametrize(
    ("game", "record"),
    [
        (TWENTY, TWENTY_GAME),
        (TWENTY, {"deal": {"held": [5, 4]}, "moves": ["lay", {"card": 1}, "lay", "deck_gives(3)"]}),
        (
            TWENTY,
            {"deal": {"held": [5, 4]}, "moves": [{"order": [3, 2, 1, 1]}, "lay", {"card": 3}]},
        ),
        (
            MUMMY,
            {"deal": {"ring": RING, "stack": STACKS}, "moves": [*FOUND, {"order": RING[::-1]}]},
        ),
        (PIG, {"moves": [{"face": 2}, "hold", {"face": 1.0}]}),
        (PIG, {"automatic": True, "moves": [{"face": 2}, "roll", {"face": 1}, {"face": 3}]}),
    ],
)
def test_a_log_may_leave_out_what_nobody_decides(path, game, record):
    outcome = checked(path, game, record)
    assert outcome.conforms, str(outcome)


def test_an_order_in_a_log_is_the_order_on_the_table(path):
    moves = [*FOUND, {"order": RING[::-1]}, "search(1)"]
    [wrong] = checked(path, MUMMY, {"deal": {"ring": RING, "stack": STACKS}, "moves": moves}).wrong
    assert [wrong.witness.trace.final[f"ring[{n}]"] for n in range(1, 9)] == RING[::-1]
    assert (wrong.entry, wrong.kind) == (5, "move")
    assert wrong.cites[0].startswith("The chip shows the treasure")


@pytest.mark.parametrize(
    ("game", "record", "kind", "entry", "words"),
    [
        (PIG, {"moves": ["rol"]}, "move", 1, "Did you mean roll"),
        (PIG, {"moves": ["roll", {"face": 7}]}, "chance", 2, "die cannot give"),
        (PIG, {"moves": ["roll", "hold"]}, "chance", 2, "the rules have a roll of die"),
        (PIG, {"moves": ["roll", {"face": 2}, {"face": 2}]}, "chance", 3, "seat 0 is to move"),
        (PIG, {"moves": [{"move": "roll", "seat": 1}]}, "mover", 1, "but seat 0 is to move"),
        (PIG, {"moves": ["roll", "shows(5)"] * 2 + ["hold"]}, "move", 5, "the game is over"),
        (PIG, {"moves": ["roll"], "result": {"winners": [0]}}, "result", None, "is not over"),
        (TWENTY, {"deal": {"held": [5, 5]}, "moves": []}, "deal", None, "too many of 5"),
        (TWENTY, {"deal": {"held": [5, 4, 3, 2, 1, 2]}, "moves": []}, "deal", None, "lacks 1"),
        (TWENTY, TWENTY_GAME | {"moves": ["lay", {"card": 2}]}, "chance", 2, "3 is on top"),
        (TWENTY, TWENTY_GAME | {"moves": [*["lay"] * 5, {"order": [5, 4]}]}, "chance", 6, "lacks"),
        (
            "kuhn-poker",
            {
                "deal": {"card": ["king", "jack"]},
                "moves": ["bet", "call"],
                "result": {"winners": [0], "scores": [1, -1]},
            },
            "result",
            None,
            "[2, -2]",
        ),
    ],
)
def test_the_first_thing_that_is_wrong_is_named(path, game, record, kind, entry, words):
    [wrong] = checked(path, game, record).wrong
    assert (wrong.kind, wrong.entry) == (kind, entry)
    assert words.lower() in wrong.message.lower()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"moves": ["ro', "cut off or not JSON"),
        ("[" * 100_000, "not JSON"),
        ('["roll"]', "must be an object"),
        ("{}", "needs `moves`"),
        ('{"moves": [3]}', "Move 1, 3, must be a name"),
        ('{"moves": [], "version": 2}', "version 2"),
        ('{"moves": [], "game": "hex"}', "not of pig"),
        ('{"moves": [], "players": 9}', "not 9"),
        ('{"moves": [], "result": {"winners": 0}}', "a list of seats"),
        ('{"moves": [], "parameters": {"goal": 50}}', "--set goal=50"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_line_is_reported_and_the_rest_are_checked(cli, path, line, words):
    path.write_text(f'{{"moves": []}}\n\n{line}\n{{"moves": ["hold", "roll"]}}\n')
    run = cli(*COMMAND, path)
    assert run.code == 2
    assert "keep to the rules: 1 of 2" in run.out
    assert f"{path}:4, move 1: hold is not legal" in run.out
    assert words in run.out.partition(f"{path}:3: ")[2]


def test_case_and_spaces_in_a_name_do_not_matter(path):
    assert checked(path, PIG, {"moves": [" Roll", "shows( 2 )", {"rule": "HOLD"}]}).conforms


def test_a_json_document_is_refused_once_and_not_line_by_line(path):
    path.write_text(json.dumps([TWENTY_GAME], indent=2))
    [error] = check_logs(TWENTY, path).errors
    assert "each game on one line" in error.message


def test_a_file_that_is_missing_or_empty_does_not_stop_the_others(cli, tmp_path):
    (tmp_path / "empty").write_text("\n")
    run = cli(*COMMAND, tmp_path / "missing", tmp_path / "empty", SAMPLE, "--json")
    assert (run.code, run.json["passed"], len(run.json["errors"])) == (2, 2, 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_saved_on_windows_reads_the_same(path, encoding):
    path.write_text(SAMPLE.read_text(), encoding=encoding, newline="\r\n")
    assert str(check_logs(PIG, path)) == str(check_logs(PIG, SAMPLE)).replace(
        str(SAMPLE), str(path)
    )


def test_a_limit_leaves_no_verdict_on_lines_that_were_not_checked(monkeypatch):
    answers = iter([False, True])
    monkeypatch.setattr(Budget, "expired", property(lambda _: next(answers)))
    outcome = check_logs(PIG, SAMPLE)
    assert (outcome.conforms, outcome.passed, outcome.complete) == (None, 1, False)


@QUICK
@given(bad_json(TWENTY_GAME | {"id": 1, "players": 2}))
def test_any_log_gets_a_verdict_that_can_be_shown(path, data):
    path.write_bytes(data)
    outcome = check_logs(TWENTY, path)
    assert outcome.passed or outcome.wrong or outcome.errors
    assert json.dumps(outcome.to_json(), allow_nan=False) and str(outcome).encode()


def test_a_game_has_the_defaults_of_its_own_number_of_players(path):
    @spec(players=[2, 3])
    def one_each(game):
        heap = game.parameter("heap", game.players)
        left = game.variable("left", of=range(heap + 1), start=heap)

        @game.rule()
        def take():
            return when().then(left.add(-1), game.end_turn)

        game.ending("gone", when=left == 0, winners=0)

    three = {"players": 3, "moves": ["take"] * 3, "parameters": {"heap": 3}}
    assert checked(path, one_each, three, {"moves": ["take"] * 2}).passed == 2
    [wrong] = checked(path, one_each, {"players": 3, "moves": ["take"] * 4}).wrong
    assert wrong.entry == 4
