"""The strategies and the stateful test that users put in their own suites."""

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis.stateful import invariant, run_state_machine_as_test

from rulespec import FaultError, RulespecError, Trace, load, start, when
from rulespec.games import SHIPPED
from tests.small_games import built
from verify.testing import BrokenProperty, deals, game_machine, plays, states


def run(machine, examples=100):
    phases = [Phase.generate, Phase.shrink]
    quick = settings(machine.TestCase.settings, max_examples=examples, phases=phases)
    run_state_machine_as_test(machine, settings=quick)


# The readings under which a game is known to be broken, and how.
BREAKS = {"unruled": "never-stuck", "literal": "never-stuck", "multiset": "rooms-passable"}

TestTicTacToe = game_machine("tic-tac-toe", max_moves=9).TestCase


@pytest.mark.parametrize("name", SHIPPED)
def test_every_reading_of_a_shipped_game_passes(name):
    game = load(name, parameters={"size": 6} if name == "hex" else {})
    counts = game.about.spec.players
    readings = [{}] + [{a.name: r} for a in game.ambiguities for r in list(a.readings)[1:]]
    for number, reading in enumerate(readings):
        variant = load(game, players=counts[number % len(counts)], readings=reading)
        skip = [BREAKS[chosen] for chosen in reading.values() if chosen in BREAKS]
        run(game_machine(variant, max_moves=40, skip=skip), examples=3)


def chips(planted=None):
    @built(players=2)
    def game(game):
        stack = game.pile("stack", of=["red", "blue"], holds=4)
        hands = game.hands("hand", of=["red", "blue"], most=4)
        passes = game.variable("passes", of=range(4))
        game.deal(2 * ["red", "blue"], into=stack)
        hand = hands[game.mover]

        @game.rule()
        def wait():
            room = (passes < 3) | (planted == "overflow")
            return when(room).then(passes.add(1), game.end_turn)

        @game.rule()
        def take():
            copies = (planted == "duplicate") & (stack.top == "blue") & hand.has("red")
            return when(~stack.is_empty).then(
                hand.put(stack.top), when(~copies).then(stack.remove())
            )

        @game.rule(over={"chip": ["red", "blue"]})
        def put_back(chip):
            allowed = (hand.has(chip) | (planted == "no guard")) & (planted != "dead end")
            return when(allowed).then(hand.give(chip, to=stack), passes.set(0))

        @game.rule()
        def sit_out():
            return when(stack.is_empty, hand.is_empty, planted != "dead end").then(game.end_turn)

        game.always("chips", {c: stack.count(c) + hands.count(c) == 2 for c in ("red", "blue")})

    return game


def test_the_game_without_a_planted_fault_passes_and_saves_nothing(tmp_path):
    run(game_machine(chips(), max_moves=20, save_to=tmp_path / "play.json"), examples=20)
    assert not (tmp_path / "play.json").exists()


@pytest.mark.parametrize(
    ("planted", "name", "reason", "fewest"),
    [
        ("duplicate", "chips", "this is false: “blue”", 2),
        ("no guard", "in-range", r"`hand` leaves its range in put_back\(red\)", 1),
        ("overflow", "in-range", "`passes` leaves its range in wait", 4),
        ("dead end", "never-stuck", "no rule says what happens next", 7),
    ],
)
def test_a_planted_fault_is_caught_and_shrunk_to_the_fewest_moves(planted, name, reason, fewest):
    with pytest.raises(BrokenProperty, match=reason) as caught:
        run(game_machine(chips(planted), max_moves=20))
    trace = caught.value.trace
    assert (caught.value.name, len(trace.moves)) == (name, fewest)
    assert repr(trace) in "".join(caught.value.__notes__)
    if name == "in-range":
        with pytest.raises(FaultError):
            _ = trace.final


def test_a_subclass_keeps_its_own_implementation_in_step_and_its_failure_is_saved(tmp_path):
    class Scoreboard(game_machine("pig", max_moves=20, save_to=tmp_path / "play.json")):
        points = 0

        def play(self, move):
            super().play(move)
            if move.startswith("shows"):
                self.points += int(move[-2])  # forgets that a 1 loses them
            elif move == "hold":
                self.points = 0

        @invariant()
        def agrees(self):
            assert self.points == self.state["at-risk"]

    with pytest.raises(AssertionError):
        run(Scoreboard)
    assert Trace.load(tmp_path / "play.json").moves == ("roll", "shows(1)")


@pytest.mark.parametrize("max_moves", [5, 80])  # Hypothesis's own limit is 50 steps
@pytest.mark.parametrize("given_by", ["assignment", "decorator", "argument"])
def test_max_moves_holds_under_a_users_own_settings(given_by, max_moves):
    lengths, own = set(), settings(max_examples=3)

    class Machine(game_machine("hanoi", max_moves=max_moves)):
        @invariant()
        def measure(self):
            lengths.add(len(self.trace.moves))

    if given_by == "argument":
        run_state_machine_as_test(Machine, settings=own)
    elif given_by == "decorator":
        own(Machine).TestCase().runTest()
    else:
        Machine.TestCase.settings = own
        Machine.TestCase().runTest()
    assert lengths == set(range(max_moves + 1))


def test_a_fault_beyond_the_steps_of_a_users_settings_is_found_and_shortened():
    few_steps = settings(stateful_step_count=2, phases=[Phase.generate, Phase.shrink])
    with pytest.raises(BrokenProperty) as caught:
        run_state_machine_as_test(game_machine(chips("overflow")), settings=few_steps)
    assert caught.value.trace.moves == ("wait",) * 4


UNSHRUNK = settings(phases=[Phase.generate])
CLEARS_UP = load("clears-up", players=4)


@settings(max_examples=5)
@given(deals(CLEARS_UP))
def test_deals_meet_a_condition_that_most_orders_fail(deal):
    rows = [deal["row"][first : first + 6] for first in range(0, 24, 6)]
    assert [len(set(row)) for row in rows] == [6] * 4
    assert start(CLEARS_UP, deal=deal).legal_moves


@settings(max_examples=30)
@given(plays(chips("no guard"), max_moves=15))
def test_plays_replay_and_avoid_faults(trace):
    assert len(list(trace.states())) == len(trace.moves) + 1 <= 16


def test_plays_get_deep_into_a_game_and_shrink():
    assert find(plays("pig"), lambda play: play.final["at-risk"]).moves == ("roll", "shows(2)")
    assert find(states("connect-four"), lambda state: state.result, settings=UNSHRUNK).result


def test_only_properties_that_exist_can_be_skipped():
    with pytest.raises(RulespecError, match="Did you mean never-stuck"):
        game_machine("pig", skip=["never_stuck"])
