"""The protocol, the vectors and ITF. The samples were worked out from the rules, and are frozen."""

import json
import re

import pytest
from jsonschema import Draft202012Validator

from rulespec import Trace, load, random_deal, spec, when
from tests.places import ROOT, SAMPLES
from verify._interop.exports.itf import to_itf
from verify._interop.ports.conformance import conform
from verify._interop.ports.protocol import schema, serve
from verify._interop.ports.vectors import Vectors, vectors

SAMPLE = SAMPLES / "vectors-v1.json"
CONVERSATION = SAMPLES / "protocol-v1.jsonl"


def validator(kind):
    return Draft202012Validator({"$ref": f"#/$defs/{kind}", "$defs": json.loads(schema())["$defs"]})


def test_the_reference_still_speaks_version_1():
    lines = [json.loads(line) for line in CONVERSATION.read_text().splitlines()]
    port = serve("kuhn-poker")
    for request, frozen in zip(lines[::2], lines[1::2], strict=True):
        reply = port(request)
        assert reply.keys() == frozen.keys() if "refused" in frozen else reply == frozen


def test_the_schema_fits_the_manuals_examples_and_the_frozen_sample(cli):
    published = cli("serve", "--schema").json
    Draft202012Validator.check_schema(published)
    page = (ROOT / "docs" / "reference" / "protocol.md").read_text(encoding="utf-8")
    examples = re.findall("^[→←] (.*)", page, re.MULTILINE)
    assert len(examples) > 10
    for line in examples + CONVERSATION.read_text().splitlines():
        Draft202012Validator(published).validate(json.loads(line))


@pytest.mark.parametrize("name", ["kuhn-poker", "first-orchard"])
def test_the_schema_fits_what_the_tester_and_the_reference_say(name):
    reference, requests, replies = serve(name), set(), {}

    def port(request):
        reply = reference(request)
        requests.add(json.dumps(request))
        replies[str([*reply, reply.get("moves"), reply.get("result")])] = reply
        return reply

    assert conform(name, port).conforms
    assert all(map(validator("request").is_valid, map(json.loads, requests)))
    assert all(map(validator("reply").is_valid, replies.values()))


@pytest.mark.parametrize(
    "line",
    [
        {"op": "move"},
        {"op": "start", "deal": {"card": "king"}},
        {"moves": [], "mover": None},
        {"moves": ["a", "a"], "mover": 0, "result": None},
        {"moves": [], "mover": None, "result": {}},
        {"protocol": 3},
    ],
)
def test_the_schema_refuses_a_bad_line(line):
    assert not Draft202012Validator(json.loads(schema())).is_valid(line)


def test_what_is_given_to_serve_wins_over_the_tester():
    hello = {"op": "hello", "protocol": 1, "players": 2, "parameters": {"rows": 4, "cols": 5}}
    port = serve("connect-four", parameters={"cols": 3})
    port(hello)
    position = port({"op": "start"})
    assert len(position["moves"]) == 3
    assert sum(name.startswith("board") for name in position["views"][0]) == 4 * 3

    port = serve("pig", readings={"first-roll": "optional"})
    port(hello | {"readings": {"first-roll": "required"}})
    assert "hold" in port({"op": "start"})["moves"]
    assert "3 players" in serve("pig", players=3)(hello)["error"]


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"op": "strat"}, "Did you mean start"),
        ({"op": "move", "move": "bet"}, "Send `start` first"),
        ({"op": "hello", "protocol": 3}, "version 1"),
        ({"op": "hello", "protocol": 1, "players": 9}, "not 9"),
        ({"op": "start", "deal": {"card": ["king", "king"]}}, "too many of king"),
        ({"op": "start", "deal": {"card": 3}}, "a list for each deal"),
    ],
)
def test_the_reference_says_what_is_wrong_with_a_request(request_, words):
    assert words in serve("kuhn-poker")(request_)["error"]


def test_version_1_vectors_are_read_and_judge_a_port(tmp_path):
    frozen = Vectors.load(SAMPLE)
    assert conform(frozen.game, serve("pig"), plays=frozen).conforms
    eager = conform(frozen.game, serve("pig", readings={"first-roll": "optional"}), plays=frozen)
    assert eager.explained_by == ("first-roll=optional",)
    assert frozen.to_json()["plays"] == json.loads(SAMPLE.read_text())["plays"]


def test_vectors_depend_only_on_the_seed(cli, tmp_path):
    words = ["vectors", "pig", "--set", "goal=5"]
    assert cli(*words, "--out", tmp_path / "pig.json").code == 0
    assert cli(*words).out == (tmp_path / "pig.json").read_text()
    assert cli(*words, "--seed", 1).out != (tmp_path / "pig.json").read_text()


def test_vectors_cover_what_conform_does(tmp_path):
    game = load("kuhn-poker")
    vectors(game).save(tmp_path / "kuhn.json")
    coverage = conform(game, serve(game)).coverage
    assert Vectors.load(tmp_path / "kuhn.json").coverage == coverage
    assert coverage.readings.covered == ("showdown=unseen",)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("]}\n]}", "", "cut off"),
        ('"version":1', '"version":2', "Upgrade rulespec"),
        ("rulespec-vectors", "rulespec-trace", "not a rulespec-vectors file"),
        ('"plays":[', '"plays":[],"rest":[', "one or more plays"),
        ('"deal":{}', '"deal":[]', "play 1: It is damaged: `deal`"),
        ('"steps":[', '"steps":[3,', "`steps` must be"),
        ('"move":"roll"', '"move":3', "step 2 must be names"),
        ('"refuse":["roll"]', '"refuse":"roll"', "step 3 must be names"),
        ('"winners":[0]', '"winners":[1]', "`result` in step 3 is not what the spec gives"),
        ('"game":"pig"', '"game":"hanoi"', "is for hanoi, not pig"),
        ('"hold":20', '"hold":7', "Give --set hold=7"),
    ],
)
def test_a_bad_vectors_file_gets_a_clear_answer(cli, tmp_path, old, new, words):
    (tmp_path / "bad.json").write_text(SAMPLE.read_text().replace(old, new))
    run = cli("conform", "pig", "--set", "goal=5", "--vectors", tmp_path / "bad.json", "--", "port")
    assert run.code == 2
    assert words in run.err


def test_itf_holds_each_state_with_integers_as_bigint():
    game = load("kuhn-poker")
    itf = json.loads(to_itf(Trace(game, ["bet"], {"card": ["king", "jack"]})))
    zero, one, two = ({"#bigint": digit} for digit in "012")
    assert itf["vars"] == ["mover", "card", "stake", "phase", "mbt::actionTaken"]
    assert list(itf["#meta"]["varTypes"].values())[:3] == ["Int", "Int -> Str", "Int -> Int"]
    assert itf["states"][1] == {
        "#meta": {"index": 1},
        "mover": one,
        "card": {"#map": [[zero, "king"], [one, "jack"]]},
        "stake": {"#map": [[zero, two], [one, one]]},
        "phase": "raised",
        "mbt::actionTaken": "bet",
    }


@pytest.mark.parametrize("name", ["gizeh", "mummy", "pig"])
def test_itf_has_no_null_no_bare_number_and_a_value_for_each_variable(name):
    def leaves(value):
        if isinstance(value, dict) and "#map" in value:
            assert len({json.dumps(key) for key, _ in value["#map"]}) == len(value["#map"])
            return [leaf for _, entry in value["#map"] for leaf in leaves(entry)]
        assert isinstance(value, str | bool) or re.fullmatch(r"-?\d+", value["#bigint"])
        return [value]

    game = load(name)
    itf = json.loads(to_itf(Trace(game, [], random_deal(game))))
    assert all(variable.isidentifier() for variable in itf["vars"][:-1])
    values = [leaf for variable in itf["vars"][:-1] for leaf in leaves(itf["states"][0][variable])]
    assert len(values) == len(game.variables)


def test_itf_of_a_play_that_ends_in_a_fault_stops_before_it():
    @spec(players=1)
    def overflow(game):
        level = game.variable("level", of=range(2))

        @game.rule()
        def pour():
            return when().then(level.add(1))

    assert len(json.loads(to_itf(Trace(load(overflow), ["pour", "pour"])))["states"]) == 2
