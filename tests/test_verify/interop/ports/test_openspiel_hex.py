"""OpenSpiel's `hex`, driven as a port of Hex."""

import pytest

from rulespec import Trace, load
from tests.small_games import random_play
from tests.test_verify.interop.ports.test_openspiel_as_ports import Wrapper
from verify import conform
from verify._interop.ports import conformance

pytestmark = pytest.mark.system


class Hex(Wrapper):
    views = ("board",)

    def __init__(self, swap):
        self.swap = swap

    def settings(self, hello):
        return "hex", {"board_size": hello["parameters"]["size"], "swap": self.swap}

    def name(self, action):
        name = self.state.action_to_string(action)
        return name if name == "swap" else f"place({name})"

    def view(self, seat):
        return {
            f"board[{letter}{number}]": {"x": "red", "o": "blue"}.get(mark)
            for number, line in enumerate(str(self.state).splitlines(), 1)
            for letter, mark in zip("abcdefghijk", line.split(), strict=False)
        }

    def position(self):
        reply = super().position()
        if reply["result"]:
            del reply["result"]["scores"]
        return reply


@pytest.mark.parametrize(
    ("size", "reading", "opening"), [(6, "never", []), (5, "mirror", ["place(d2)", "swap"])]
)
def test_hex_conforms(size, reading, opening):
    """Six is the smallest size at which chains are found as on the full board."""
    game = load("hex", parameters={"size": size}, readings={"swap": reading})
    port = Hex(swap=reading != "never")
    assert conform(game, port, plays=random_play(game, 1, *opening)).conforms


def test_a_wrong_reading_is_caught(monkeypatch):
    monkeypatch.setattr(conformance.Examination, "_explain", lambda *_: ([], ()))  # it is slow
    game = load("hex", parameters={"size": 4})
    outcome = conform(game, Hex(swap=True), plays=Trace(game, ["place(b1)", "swap"]))
    assert (outcome.mismatch.kind, outcome.witness.moves[-1]) == ("legal moves", "swap")
