"""OpenSpiel's `othello`, driven as a port of Reversi."""

import pytest

from rulespec import Trace, load
from tests.small_games import random_play
from tests.test_verify.interop.ports.test_openspiel_as_ports import Wrapper
from verify import conform
from verify._interop.ports import conformance

pytestmark = pytest.mark.system


class Othello(Wrapper):
    views = ("board",)

    def settings(self, hello):
        return "othello", {}

    def name(self, action):
        name = self.state.action_to_string(action)
        return "pass_turn" if name == "pass" else f"place({name})"

    def view(self, seat):
        rows = [line.split() for line in str(self.state).splitlines()[2:10]]
        return {
            f"board[{letter}{number}]": {"x": "black", "o": "white"}.get(mark)
            for number, *marks, _ in rows
            for letter, mark in zip("abcdefgh", marks, strict=True)
        }

    def position(self):
        reply = super().position()
        if reply["result"]:  # OpenSpiel only says who won
            discs = list(self.view(0).values())
            reply["result"]["scores"] = [discs.count("black"), discs.count("white")]
        return reply


BLACK_IS_BLOCKED = [f"place({field})" for field in ("d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1")]


def test_reversi_conforms():
    game = load("reversi")
    assert conform(game, Othello(), plays=random_play(game, 1, *BLACK_IS_BLOCKED)).conforms


def test_a_wrong_reading_is_caught(monkeypatch):
    monkeypatch.setattr(conformance.Examination, "_explain", lambda *_: ([], ()))  # it is slow
    game = load("reversi", readings={"end": "mover"})
    outcome = conform(game, Othello(), plays=Trace(game, BLACK_IS_BLOCKED))
    assert (outcome.mismatch.kind, len(outcome.witness.moves)) == ("result", 8)
