"""OpenSpiel's `mancala`, driven as a port of Kalah."""

import pytest

from rulespec import load
from tests.small_games import random_play
from tests.test_verify.interop.ports.test_openspiel_as_ports import Wrapper
from verify import conform

pytestmark = pytest.mark.system


class Mancala(Wrapper):
    """Its pits run anticlockwise from seat 1's store."""

    views = ("house", "store")

    def settings(self, hello):
        return "mancala", {}

    def name(self, action):
        return f"sow({action % 7})"

    def pits(self):
        return [int(seeds) for seeds in self.state.observation_tensor(0)[:14]]

    def view(self, seat):
        pits = self.pits()
        houses = {f"house[{n // 7}-{n % 7}]": seeds for n, seeds in enumerate(pits) if n % 7}
        return houses | {"store[0]": pits[7], "store[1]": pits[0]}

    def position(self):
        reply, pits = super().position(), self.pits()
        if reply["result"]:  # OpenSpiel only says who won
            reply["result"]["scores"] = [sum(pits[1:8]), sum(pits[8:]) + pits[0]]
        return reply


def test_kalah_conforms_and_every_other_reading_is_ruled_out():
    outcome = conform("kalah", Mancala())
    assert outcome.conforms
    assert not outcome.to_json()["coverage"]["readings"]["missed"]


def test_a_wrong_reading_is_caught():
    game = load("kalah", readings={"empty-opposite": "stored"})
    outcome = conform(game, Mancala(), plays=random_play(game, 1))
    assert (outcome.mismatch.kind, outcome.explained_by) == ("view", ("empty-opposite=stays",))
