"""Typed in as written, with nothing declared, each rulebook game leads the audit to its holes."""

from pathlib import Path

import pytest

from verify._search import shortening, traps

NAIVE = Path(__file__).parent / "naive"


@pytest.fixture(autouse=True)
def any_witness_will_do(monkeypatch):
    """Looking for the shortest would take half of the time. Other tests are about that."""
    monkeypatch.setattr(shortening, "_SEARCHED_MOVES", 0)
    monkeypatch.setattr(traps, "_BREEDINGS", 0)


def defects(found, name):
    return [finding for finding in found._defects if finding.name == name]


def cites(result, words):
    return any(words in sentence for sentence in result.cites)


def test_clears_up_lets_a_player_peek_and_slide_for_ever(audited):
    found = audited(NAIVE / "clears_up.py")
    [peeking], [stalling] = found._defects, found.questions
    assert peeking.name == "no-peeking" and cites(peeking, "without any sliding")
    assert "seat 0 can keep" in stalling.summary and cites(stalling, "as often as you like")


def test_whats_where_has_no_rule_for_an_empty_hand_and_has_a_trap(audited):
    found = audited(NAIVE / "whats_where.py")
    [stuck], [trap] = defects(found, "never-stuck"), defects(found, "can-finish")
    assert cites(stuck, "a treasure you have already found")
    state = stuck.witness.trace.final
    assert not any(n for name, n in state.view().items() if f"found[{state.mover}]" in name)
    assert "a treasure that you lack" in trap.cites[0]
    assert trap.why.count("take") == 1


def test_mummy_has_no_rule_for_a_tie_or_an_empty_supply_and_two_for_a_mummy(audited):
    found = audited(NAIVE / "mummy.py")
    holes = {f.witness.trace.final["after-mummy"]: f for f in defects(found, "never-stuck")}
    assert len(holes) == len(found._defects) == 2
    tie, last_mummy = holes[False], holes[True]
    assert tie.witness.trace.final.view()["supply.size"] == 0 and cites(tie, "the most chips")
    assert "the supply is empty" in last_mummy.why and cites(last_mummy, "Afterwards, turn over")
    # The first chip is never a mummy, and then the last is one of the other 18.
    assert last_mummy.frequency.low < 3 / 18 < last_mummy.frequency.high
    [clash] = [question for question in found.questions if question.kind == "steps-clash"]
    assert cites(clash, "shuffled back in") and cites(clash, "returned to the box")


def test_gizeh_has_no_rule_for_an_empty_deck_or_with_no_mummy_card_to_put_back(audited):
    found = audited(NAIVE / "gizeh.py")
    holes = {f.witness.trace.final["phase"]: f for f in defects(found, "never-stuck")}
    assert holes["testing"].witness.trace.final["discarded"] == 0
    assert "returns to its stack" in holes["testing"].cites[0]
    assert holes["exploring"].witness.trace.final["deck[0]"] is None
    assert "reveal a new" in holes["exploring"].cites[0]
