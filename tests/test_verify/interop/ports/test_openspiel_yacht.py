"""OpenSpiel's Yacht, driven as a port of ours."""

import re
from collections import Counter
from itertools import combinations_with_replacement

import pytest

from rulespec import Trace, load
from tests.test_verify.interop.ports.test_openspiel_as_ports import Wrapper
from tests.test_verify.interop.ports.test_openspiel_ludo import random_game
from verify._interop.ports.conformance import Examination, conform

pytestmark = pytest.mark.system

READINGS = {"four-of-a-kind": "all-dice", "five-alike": "house"}
KEEP_ALL, FIRST_BOX = 0, 32  # the actions between them are sets of dice, one bit for each
BOXES = [
    *("ones", "twos", "threes", "fours", "fives", "sixes", "choice", "four-of-a-kind"),
    *("full-house", "little-straight", "big-straight", "yacht"),
]


def outcome_of(faces):
    """A handful as one number, from its faces counted from 0."""
    return sum(face * 6**n for n, face in enumerate(faces))


def totals_in(state):
    return [int(points) for points in re.findall(r"total: (\d+)", str(state))]


class Yacht(Wrapper):
    """OpenSpiel throws a handful as one outcome, and keeps all the dice before it scores."""

    views = ("total",)

    def settings(self, hello):
        self.odds = {}
        return "yacht", {"players": hello["players"]}

    def __call__(self, request):
        if request["op"] == "hello":
            return super().__call__(request)
        if request["op"] == "start":
            self.state, self.landed, self.thrown = self.game.new_initial_state(), [], 5
        elif (action := self.actions().get(request["move"])) is None:
            return {"refused": "not among the legal actions"}
        elif self.state.is_chance_node():
            self.land(action)
        elif action >= FIRST_BOX:
            self.state, self.thrown = self.scoring().child(action), 5
        else:
            self.state, self.thrown = self.state.child(action), action.bit_count()
        return self.position()

    def land(self, face):
        self.landed.append(face)
        if len(self.landed) == self.thrown:
            self.state.apply_action(outcome_of(self.landed))
            self.landed = []

    def scoring(self):
        return self.state.child(KEEP_ALL) if KEEP_ALL in self.state.legal_actions() else self.state

    def actions(self):
        if self.state.is_chance_node():
            return {f"dice_show({face + 1})": face for face in range(6)}
        actions = {*self.state.legal_actions(), *self.scoring().legal_actions()} - {KEEP_ALL}
        return {self.name(action): action for action in sorted(actions)}

    def name(self, action):
        if action >= FIRST_BOX:
            return f"score({BOXES[action - FIRST_BOX]})"
        return f"reroll({'-'.join(str(n) for n in range(5) if action >> n & 1)})"

    def chances(self):
        """The next die's odds, summed over the handfuls."""
        key = self.thrown, len(self.landed)
        if key not in self.odds:
            self.odds[key] = Counter()
            for outcome, chance in self.state.chance_outcomes():
                self.odds[key][f"dice_show({outcome // 6 ** len(self.landed) % 6 + 1})"] += chance
        return dict(self.odds[key])

    def position(self):
        state, mover = self.state, self.state.current_player()
        totals = totals_in(state)
        best = [seat for seat, paid in enumerate(state.returns()) if paid == max(state.returns())]
        return {
            "moves": list(self.actions()),
            "mover": None if mover < 0 else mover,
            "result": {"winners": best, "scores": totals} if state.is_terminal() else None,
            "views": [{f"total[{s}]": points for s, points in enumerate(totals)}] * len(totals),
        } | ({"chances": self.chances()} if state.is_chance_node() else {})


def thrown(faces):
    return [f"dice_show({face})" for face in faces]


@pytest.mark.parametrize("players", [1, 2])
def test_yacht_conforms_through_a_whole_game_under_two_other_readings(players):
    game = load("yacht", players=players, readings=READINGS)
    outcome = conform(game, Yacht(), plays=random_game(game))
    assert outcome.conforms
    assert {"chances", "views (total)"} <= set(outcome.compared)


def test_every_throw_scores_the_same_in_every_box():
    import pyspiel

    game, theirs = load("yacht", readings=READINGS), pyspiel.load_game("yacht", {"players": 1})
    for faces in combinations_with_replacement(range(1, 7), 5):
        view, state = Trace(game, thrown(faces)).final.view(0), theirs.new_initial_state()
        state.apply_action(outcome_of(face - 1 for face in faces))
        state.apply_action(KEEP_ALL)
        for action, box in enumerate(BOXES, FIRST_BOX):
            assert totals_in(state.child(action)) == [view[f"worth[{box}]"]], (faces, box)


@pytest.mark.parametrize("box", ["four-of-a-kind", "full-house"])
def test_each_default_reading_is_caught(box, monkeypatch):
    monkeypatch.setattr(
        Examination, "_explain", lambda *_: ([], ())
    )  # it takes a whole steered test
    game = load("yacht")
    outcome = conform(game, Yacht(), plays=Trace(game, [*thrown("33333"), f"score({box})"]))
    assert "total[0] is 15" in outcome.mismatch.message


def test_there_is_no_bonus_for_a_sheet_that_random_play_never_reaches():
    game, moves = load("yacht", readings=READINGS), []
    for turn, box in enumerate(BOXES):
        moves += [*thrown([turn % 6 + 1] * 5), f"score({box})"]
    assert conform(game, Yacht(), plays=Trace(game, moves)).conforms
