"""Any vectors file is read or refused, and any reply of a port gets a verdict."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulespec import RulespecError, Trace, load
from tests.mutations import QUICK, altered, bad_json, json_values
from tests.places import SAMPLES
from verify import Vectors, conform, serve

PLAYS = [
    Trace(load("pig", parameters={"goal": 5}), ["roll", "shows(6)"]),
    Trace(load("kuhn-poker"), ["bet", "fold"], {"card": ["king", "jack"]}),
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("inputs") / "vectors.json"


@QUICK
@given(bad_json(json.loads((SAMPLES / "vectors-v1.json").read_bytes())))
def test_vectors_are_refused_or_the_reference_passes_them(path, data):
    path.write_bytes(data)
    try:
        plays = Vectors.load(path)
    except RulespecError as error:
        assert str(error)
    else:
        assert conform(plays.game, serve(plays.game), plays=plays).conforms


@QUICK
@given(st.sampled_from(PLAYS), st.integers(0, 8), st.data())
def test_any_reply_gets_a_verdict_that_can_be_shown(play, spoilt, data):
    reference, replies = serve(play.game), []

    def port(request):
        replies.append(reply := reference(request))
        return data.draw(altered(reply) | json_values) if len(replies) == spoilt + 1 else reply

    outcome = conform(play.game, port, plays=play)
    assert outcome.conforms is (outcome.mismatch is None)
    assert outcome.conforms or outcome.mismatch.kind != "crash"
    assert (
        json.loads(json.dumps(outcome.to_json(), allow_nan=False))["conforms"] is outcome.conforms
    )
    assert str(outcome).encode().startswith(b"The port")
