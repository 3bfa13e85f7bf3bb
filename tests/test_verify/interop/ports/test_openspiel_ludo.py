"""OpenSpiel's Mensch ärgere dich nicht, driven as a port of Ludo."""

from random import Random

import pytest

from rulespec import Trace, load, start
from tests.test_verify.interop.ports.test_openspiel_as_ports import Wrapper
from verify._interop.ports.conformance import Examination, conform

pytestmark = pytest.mark.system

PASS, BRING_IN = 0, 1  # any higher action moves the pawn on step `action - 1`


class Maedn(Wrapper):
    """OpenSpiel's pawns have no numbers, so this follows them in its observations."""

    views = ("pawn",)

    def __init__(self, opposite=True):
        self.opposite = opposite

    def settings(self, hello):
        return "maedn", {"players": hello["players"], "twoPlayersOpposite": self.opposite}

    def position(self):
        seats = range(self.game.num_players())
        if not self.state.move_number():
            self.pawns = [[0] * 4 for _ in seats]
        for seat, pawns in zip(seats, self.pawns, strict=True):
            self.follow(pawns, self.steps(seat))
        self.seen = {
            f"pawn[{s}-{n}]": at for s in seats for n, at in enumerate(self.pawns[s], start=1)
        }
        return super().position()

    def steps(self, seat):
        """The tensor begins with the seat's own way, four flags to a field."""
        flags = self.state.observation_tensor(seat)[seat : 4 * 44 : 4]
        return {step for step, flag in enumerate(flags, start=1) if flag}

    def follow(self, pawns, steps):
        left, reached = set(pawns) - steps - {0}, steps - set(pawns)
        if left or reached:
            pawns[pawns.index(max(left, default=0))] = max(reached, default=0)

    def name(self, action):
        if self.state.is_chance_node():
            return f"die_show({action + 1})"
        if action in (PASS, BRING_IN):
            return "wait" if action == PASS else "enter"
        return f"advance({self.pawns[self.state.current_player()].index(action - 1) + 1})"

    def view(self, seat):
        return self.seen


def random_game(game):
    state, random, moves = start(game), Random(0), []
    while not state.result:
        moves.append(random.choice(state.legal_moves))
        state = state.apply(moves[-1])
    return Trace(game, moves)


@pytest.mark.parametrize(
    ("players", "seating"), [(2, "opposite"), (2, "adjacent"), (3, "opposite"), (4, "opposite")]
)
def test_maedn_conforms_through_a_whole_game(players, seating):
    game = load("ludo", players=players, readings={"two-players": seating})
    outcome = conform(game, Maedn(seating == "opposite"), plays=random_game(game))
    assert outcome.conforms
    assert {"chances", "views (pawn)"} <= set(outcome.compared)


@pytest.mark.parametrize(
    ("readings", "moves", "kind"),
    [
        ({"tries": "three"}, "die_show(1) wait die_show(1)", "mover"),
        (
            {"two-players": "adjacent"},
            "die_show(6) enter die_show(6) advance(1) die_show(4) advance(1) die_show(6) enter",
            "view",
        ),
    ],
)
def test_a_wrong_reading_is_caught(readings, moves, kind, monkeypatch):
    monkeypatch.setattr(
        Examination, "_explain", lambda *_: ([], ())
    )  # it takes a whole steered test
    game = load("ludo", readings=readings)
    assert conform(game, Maedn(), plays=Trace(game, moves.split())).mismatch.kind == kind
