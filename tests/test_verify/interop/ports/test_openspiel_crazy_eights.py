"""OpenSpiel's Crazy Eights, driven as a port of our spec.

Steering plays through so large a game is slow, so these are seeded random ones.
"""

from functools import cache
from itertools import product
from random import Random

import pytest

from rulespec import Trace, load, random_deal, start
from verify._interop.ports.conformance import conform
from verify._interop.ports.plays import Play, rivals, wander
from verify._interop.ports.session import Session
from verify._runtime.budget import Budget

pytestmark = pytest.mark.system

SUITS = ["clubs", "diamonds", "hearts", "spades"]
RANKS = [*map(str, range(2, 11)), "jack", "queen", "king", "ace"]
CARDS = [f"{suit}-{rank}" for rank, suit in product(RANKS, SUITS)]  # by OpenSpiel's numbers
MOVES = [*(f"play({c})" for c in CARDS), "draw", "pass_turn", *(f"name_suit({s})" for s in SUITS)]
STEPS = {"queen": "skip", "ace": "reverse", "2": "owe_two"}
DRAW, PASS = 52, 53
DEALER = 52  # chance's move that makes seat 0 the dealer

ITS_READINGS = {
    "draw-limit": "five",
    "holding-back": "freely",
    "empty-deck": "never",
    "action-cards": "none",
    "ace": "ten",
    "blocked": "one-more",
}


def rank(card):
    return RANKS[card // 4]


def dealt(cards, players=2, **settings):
    """OpenSpiel's game after our deal, which lists hand after hand and then the card turned up."""
    import pyspiel

    state = pyspiel.load_game("crazy_eights", {"players": players, **settings}).new_initial_state()
    state.apply_action(DEALER + players - 1)
    each = len(cards) // players
    for card in [*(c for n in range(each) for c in cards[n:-1:each]), cards[-1]]:
        state.apply_action(CARDS.index(card))
    return state


class CrazyEights:
    """It translates names, mends the scores, and names as `steps` what takes no move there."""

    def __init__(self, **settings):
        self.settings = {"max_turns": 10**6, **settings}
        self.acts = STEPS if settings.get("use_special_cards") else {}

    def __call__(self, request):
        if request["op"] == "hello":
            self.players = request["players"]
            return {"protocol": 1}
        if request["op"] == "start":
            cards = request["deal"]["hand"]
            self.state, self.begun = dealt(cards, self.players, **self.settings), False
            self.steps, self.owing = [], False
            self.turn_up(CARDS.index(cards[-1]))
        elif request["move"] not in self.actions():
            return {"refused": "not among the legal actions"}
        elif self.steps:
            del self.steps[0]
        else:
            self.apply(self.actions()[request["move"]])
        return self.position()

    def left(self):
        return sum(self.state.get_dealer_deck())

    def turn_up(self, card):
        self.begun = rank(card) != "8"
        self.steps.append("begin" if self.begun else "bury_eight")
        self.act(card)

    def act(self, card):
        if rank(card) in self.acts:
            self.steps.append(self.acts[rank(card)])
        self.owing = rank(card) == "2" and bool(self.acts) and self.left() > 0

    def apply(self, action):
        drawing, left = self.state.is_chance_node(), self.left()
        self.state.apply_action(action)
        if not self.begun:
            self.turn_up(action)
        elif not self.state.is_terminal():
            if self.left() > left - drawing:
                self.steps.append("deck_runs_out")
            self.owing = False
            if not drawing and action < len(CARDS):
                self.act(action)

    def actions(self):
        if self.steps:
            return {self.steps[0]: None}
        if self.state.is_chance_node():
            return {f"deck_gives({CARDS[card]})": card for card in self.state.legal_actions()}
        names = {"draw": "pick_up"} if self.owing else {}
        return {names.get(MOVES[a], MOVES[a]): a for a in self.state.legal_actions()}

    def overcount(self, seat):
        """OpenSpiel counts a number card by its place in the pack, and not by its rank."""
        seen, width = self.state.observation_tensor(seat), 2 + (self.players > 5)
        held = [seen[card * width : (card + 1) * width].index(1) for card in range(36)]
        return sum(n * (card - card // 4) for card, n in enumerate(held) if rank(card) != "8")

    def position(self):
        state, moves = self.state, self.actions()
        mover = None if self.steps or state.current_player() < 0 else state.current_player()
        reply = {"moves": list(moves), "mover": mover, "result": None}
        if self.steps:
            reply["chances"] = dict.fromkeys(moves, 1)
        elif state.is_chance_node():
            chances = dict(state.chance_outcomes())
            reply["chances"] = {move: chances[card] for move, card in moves.items()}
        elif state.is_terminal():
            scores = [int(points) + self.overcount(s) for s, points in enumerate(state.returns())]
            winners = [seat for seat, score in enumerate(scores) if score == max(scores)]
            reply["result"] = {"winners": winners, "scores": scores}
        return reply


@cache
def its_game():
    return load("crazy-eights", readings=ITS_READINGS)


def random_play(game, seed):
    deal = random_deal(game, seed)
    return Trace(game, wander(start(game, deal=deal), Random(seed), 200), deal)


def first_failure(game, port, seeds):
    traces = (random_play(game, seed) for seed in seeds)
    with Session(game, port, 10, Budget.of(None, None, None)) as session:
        plays = (Play(trace.deal, tuple(trace.moves)) for trace in traces)
        return session.greet() or session.first_failure(game, plays)


def test_it_conforms_under_its_readings():
    outcome = conform(its_game(), CrazyEights(), plays=random_play(its_game(), 1))
    assert outcome.conforms, str(outcome)
    assert "chances" in outcome.compared
    assert first_failure(its_game(), CrazyEights(), range(4)) is None


@pytest.mark.parametrize(
    ("wrong", "kind"),
    [("draw-limit=one", "legal moves"), ("ace=one", "result"), ("blocked=all-pass", "result")],
)
def test_a_wrong_reading_is_caught(wrong, kind):
    rival = rivals(its_game())[tuple(wrong.split("="))]
    assert first_failure(rival, CrazyEights(), range(20)).kind == kind


@pytest.mark.parametrize(("players", "reshuffle"), [(3, True), (6, False)])
def test_its_options_are_readings_too(players, reshuffle):
    empty_deck = "at-once" if reshuffle else "never"
    readings = {"action-cards": "stacking", "draw-limit": "three", "empty-deck": empty_deck}
    game = load("crazy-eights", players=players, readings=ITS_READINGS | readings)
    port = CrazyEights(use_special_cards=True, max_draw_cards=3, reshuffle=reshuffle)
    assert first_failure(game, port, range(2)) is None


def test_the_diagnosis_quotes_the_sentence_that_forbids_a_move():
    class Lenient(CrazyEights):
        def actions(self):
            allowed = super().actions()
            return allowed | {"draw": DRAW} if "name_suit(clubs)" in allowed else allowed

    trace = Trace(its_game(), ["begin", "play(clubs-8)"], {"hand": ["clubs-8", *CARDS[:14]]})
    outcome = conform(its_game(), Lenient(), plays=trace)
    assert outcome.mismatch.cites == ("Name it before you do anything else.",)
    assert outcome.mismatch.cites[0] in str(outcome)


def test_it_counts_a_number_card_by_its_suit_too():
    def score(three):
        courts = [f"{suit}-{rank}" for rank in ("jack", "queen", "king") for suit in SUITS]
        state = dealt([*courts[:6], "clubs-2", *courts[6:], three, "clubs-4"], max_turns=1)
        state.apply_action_with_legality_check(CARDS.index("clubs-2"))
        return state.returns()[1]

    assert (score("clubs-3"), score("spades-3")) == (-66, -69)  # both should be -63


def test_it_counts_picking_up_the_last_two_cards_as_a_pass():
    def passes_to_end(draws):
        state = dealt([*CARDS[:14], "clubs-king"], use_special_cards=True, max_draw_cards=37)
        for _ in range(draws):
            state.apply_action_with_legality_check(DRAW)
            state.apply_action_with_legality_check(state.legal_actions()[0])
        state.apply_action_with_legality_check(CARDS.index("clubs-2"))
        state.apply_action_with_legality_check(DRAW)
        while state.is_chance_node():
            state.apply_action(state.legal_actions()[0])
        while not state.is_terminal():
            state.apply_action_with_legality_check(PASS)
        return state.history()[-4:].count(PASS)

    assert (passes_to_end(36), passes_to_end(35)) == (3, 2)
