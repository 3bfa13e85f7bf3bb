"""What the report says of a failure: the position, what differs, the sentences, the reading."""

import pytest

from rulespec import Trace, load
from tests.test_verify.interop.ports.test_conformance import KUHN, NOUGHTS, PIG, edited
from verify import conform, serve

KALAH = load("kalah", parameters={"houses": 2, "seeds": 1})
YACHT = load("yacht")


def differences(outcome):
    return [tuple(each.values()) for each in outcome.to_json()["mismatch"]["differences"]]


def test_the_position_is_drawn_and_only_what_differs_is_listed():
    def a_line_is_a_draw(reply):
        if reply["result"]:
            reply["result"] = {"winners": [], "ending": "full"}

    moves = [f"mark({field})" for field in ("a1", "a2", "b1", "b2", "c1")]
    outcome = conform(NOUGHTS, edited(NOUGHTS, a_line_is_a_draw), plays=Trace(NOUGHTS, moves))
    assert differences(outcome) == [
        ("the ending", "full", "three-in-a-line"),
        ("the winner", "nobody", "seat 0"),
    ]
    lines = [line.split() for line in str(outcome).splitlines()]
    assert all(row.split() in lines for row in str(outcome.witness.trace.final.draw()).split("\n"))
    assert ["the", "winner", "nobody", "seat", "0"] in lines


def one_score_is_off(reply):
    if reply["result"]:
        reply["result"]["scores"][1] = 9


def a_move_is_renamed(reply):
    reply["moves"] = [move.replace("bet", "raise\n") for move in reply["moves"]]


def a_card_and_a_stake_are_off(reply):
    reply["views"][0]["card[1]"] = "ace"
    for view in reply["views"]:
        view["stake[0]"] = 7


@pytest.mark.parametrize(
    ("edit", "listed"),
    [
        (one_score_is_off, [("the score of seat 1", "9")]),
        (a_move_is_renamed, [("raise\\n", "legal"), ("bet", "illegal")]),
        (a_card_and_a_stake_are_off, [("stake[0]", "7"), ("card[1], to seat 0", "ace")]),
    ],
)
def test_each_difference_is_listed_once(edit, listed):
    outcome = conform(KUHN, edited(KUHN, edit))
    assert [row[:2] for row in differences(outcome)] == listed
    assert "winners" not in outcome.mismatch.message


def test_a_wrong_score_cites_the_ending_and_a_wrong_store_cites_the_sowing():
    def stores_stay_empty(reply):
        reply["views"][0]["store[0]"] = 0

    scored = conform(KALAH, edited(KALAH, one_score_is_off)).mismatch.cites
    assert any("You score the seeds" in sentence for sentence in scored)
    sown = conform(KALAH, edited(KALAH, stores_stay_empty)).mismatch.cites
    assert any("Drop them one by one" in sentence for sentence in sown)
    assert not any("You score the seeds" in sentence for sentence in sown)


def test_a_forbidden_move_cites_the_sentence_that_forbids_it():
    def boxes_stay_open(reply):
        if reply["mover"] is not None and "score(ones)" not in reply["moves"]:
            reply["moves"].append("score(ones)")

    [sentence] = conform(YACHT, edited(YACHT, boxes_stay_open)).mismatch.cites
    assert "never use a box twice" in sentence


def nobody_wins(reply):
    if reply["result"]:
        reply["result"]["winners"] = []


def test_the_closest_readings_are_named_if_the_port_has_a_fault_besides():
    both = {"first-roll": "optional", "goal-reached": "must-hold"}
    outcome = conform(PIG, edited(load(PIG, readings=both), nobody_wins))
    assert (outcome.conforms, outcome.explained_by) == (False, ())
    assert outcome.closest == ("first-roll=optional", "goal-reached=must-hold")
    assert "test with --reading first-roll=optional --reading goal-reached=" in str(outcome)


def test_no_reading_is_close_to_a_plain_fault():
    assert conform(PIG, edited(PIG, nobody_wins)).closest == ()
    assert conform(PIG, serve(PIG, readings={"first-roll": "optional"})).closest == ()
