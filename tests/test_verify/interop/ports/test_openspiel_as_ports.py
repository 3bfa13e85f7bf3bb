"""OpenSpiel's own C++ games, driven as ports of our specs. The wrappers only translate names."""

import re

import pytest

from rulespec import load
from verify._interop.ports.conformance import conform

pytestmark = pytest.mark.system

RANKS = ["jack", "queen", "king"]


class Wrapper:
    views = ()

    def __call__(self, request):
        import pyspiel

        if request["op"] == "hello":
            self.game = pyspiel.load_game(*self.settings(request))
            return {"protocol": 1, "views": list(self.views)}
        if request["op"] == "start":
            self.state = self.game.new_initial_state()
            for card in request["deal"].get("card", []):
                self.state.apply_action(RANKS.index(card))
        elif request["move"] in self.actions():
            self.state.apply_action(self.actions()[request["move"]])
        else:
            return {"refused": "not among the legal actions"}
        return self.position()

    def actions(self):
        return {self.name(action): action for action in self.state.legal_actions()}

    def position(self):
        state, seats = self.state, range(self.game.num_players())
        mover = state.current_player()
        reply = {"moves": list(self.actions()), "mover": None if mover < 0 else mover}
        returns = state.returns()
        result = {"winners": [s for s in seats if returns[s] > 0], "scores": [*map(int, returns)]}
        reply["result"] = result if state.is_terminal() else None
        if state.is_chance_node():
            reply["chances"] = {self.name(action): p for action, p in state.chance_outcomes()}
        return reply | {"views": [self.view(seat) for seat in seats]}

    def board(self, seat, marks):
        rows = enumerate(self.state.observation_string(seat).split(), 1)
        return {
            f"board[{c}{r}]": marks.get(m)
            for r, row in rows
            for c, m in zip("abcdefg", row, strict=False)
        }


class TicTacToe(Wrapper):
    views = ("board",)

    def settings(self, hello):
        return "tic_tac_toe", {}

    def name(self, action):
        return f"mark({'abc'[action % 3]}{action // 3 + 1})"

    def view(self, seat):
        return self.board(seat, {"x": "x", "o": "o"})


class ConnectFour(Wrapper):
    views = ("board",)

    def __init__(self, line=4):
        self.line = line

    def settings(self, hello):
        size = hello["parameters"]
        return "connect_four", {
            "rows": size["rows"],
            "columns": size["cols"],
            "x_in_row": self.line,
        }

    def name(self, action):
        return f"drop({action + 1})"

    def view(self, seat):
        return self.board(seat, {"x": "red", "o": "yellow"})


class Pig(Wrapper):
    views = ("at-risk",)

    def __init__(self, **settings):
        self.own = settings

    def settings(self, hello):
        return "pig", {
            "players": hello["players"],
            "winscore": hello["parameters"]["goal"],
            **self.own,
        }

    def name(self, action):
        return f"shows({action + 1})" if self.state.is_chance_node() else ["roll", "hold"][action]

    def view(self, seat):
        return {"at-risk": int(re.search(r"Turn total: (\d+)", str(self.state))[1])}


class KuhnPoker(Wrapper):
    views = ("card", "stake")

    def settings(self, hello):
        return "kuhn_poker", {}

    def name(self, action):
        raised = 1 in self.state.history()[2:]
        return (["fold", "call"] if raised else ["check", "bet"])[action]

    def view(self, seat):
        _, _, *card, first, second = self.state.observation_tensor(seat)
        return {f"card[{seat}]": RANKS[card.index(1)], "stake[0]": first, "stake[1]": second}


def test_tic_tac_toe_conforms():
    assert conform("tic-tac-toe", TicTacToe()).conforms


def test_connect_four_conforms_and_connect_five_does_not():
    game = load("connect-four")
    assert conform(game, ConnectFour()).conforms
    outcome = conform(game, ConnectFour(line=5))
    assert (outcome.mismatch.kind, len(outcome.witness.moves)) == ("result", 7)


@pytest.mark.parametrize("players", [2, 3])
def test_pig_follows_two_other_readings(players):
    outcome = conform(load("pig", players=players), Pig())
    assert outcome.conforms is False
    assert [set(names) for names in outcome.explanations] == [
        {"first-roll=optional", "goal-reached=must-hold"}
    ]


def test_pig_conforms_under_those_readings_until_its_horizon_cuts_a_game_off():
    game = load("pig", readings={"first-roll": "optional", "goal-reached": "must-hold"})
    outcome = conform(game, Pig())
    assert outcome.conforms
    assert "chances" in outcome.compared
    cut_off = conform(game, Pig(horizon=5))
    assert (cut_off.mismatch.kind, len(cut_off.witness.moves)) == ("result", 5)


def test_kuhn_poker_differs_only_in_not_showing_the_cards():
    outcome = conform("kuhn-poker", KuhnPoker())
    assert outcome.explained_by == ("showdown=unseen",)
    assert outcome.mismatch.kind == "view"
