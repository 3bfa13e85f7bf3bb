import json

import pytest

from rulespec import Game, Trace, load, spec, when
from verify._authoring.replay import replay

DEAL = {"card": ["queen", "king"]}


@pytest.fixture
def saved(tmp_path):
    def save(game, moves, deal=None):
        Trace(game, moves, deal or {}).save(tmp_path / "play.json", overwrite=True)
        return tmp_path / "play.json"

    return save


def test_each_move_is_listed_with_only_what_it_changed(cli, saved):
    run = cli("replay", saved(load("kuhn-poker"), ["bet", "fold"], DEAL))
    assert run.code == 0
    assert "  1. seat 0: bet   stake[0] 1 → 2, phase opening → raised\n" in run.out
    assert "  2. seat 1: fold   phase raised → folded\n" in run.out
    assert run.out.endswith("Game over (folded): seat 0 wins. Scores: 1, -1.\n")


@pytest.mark.parametrize(("draw", "boards"), [("moves", 5), ("turns", 3), ("ends", 2)])
def test_the_board_is_drawn_as_often_as_asked(cli, saved, draw, boards):
    trace = saved(load("pig"), ["roll", "shows(3)", "hold", "roll"])
    assert cli("replay", trace, "--draw", draw).out.count("banked    at-risk") == boards


def test_a_seat_never_learns_a_card_that_was_not_shown(cli, saved):
    trace = saved(load("kuhn-poker"), ["bet", "fold"], DEAL)
    for options in ([], ["--json"]):
        out = cli("replay", trace, "--seat", 0, *options).out
        assert "queen" in out
        assert "king" not in out


def test_json_has_the_steps_and_the_result(cli, saved):
    document = cli("replay", saved(load("kuhn-poker"), ["bet", "call"], DEAL), "--json").json
    assert document["steps"][1] == {
        "number": 2, "turn": 2, "seat": 1, "move": "call", "out_of_view": [],
        "changes": {"mover": 0, "stake[1]": 2, "phase": "showdown"},
    }  # fmt: skip
    assert document["result"] == {"ending": "showdown", "winners": [1], "scores": [-2, 2]}


def test_a_stuck_game_is_called_stuck(cli, saved, steps):
    run = cli("replay", saved(load(steps, readings={"top": "unruled"}), ["climb"] * 4))
    assert run.out.endswith("Stuck: the game is not over, yet no rule applies.\n")


def test_a_move_with_a_fault_is_the_last_step(cli, saved, steps):
    run = cli("replay", saved(load(steps), ["climb"] * 3 + ["leap"]))
    assert run.code == 0
    assert "  4. seat 1: leap\n" in run.out
    assert run.out.endswith("`height` leaves its range in leap.\n")


def test_a_position_with_a_fault_ends_the_replay():
    @spec(players=1)
    def divide(game: Game):
        n = game.variable("n", of=range(2), start=1)

        @game.rule()
        def lower():
            return when(1 // n == 1).then(n.set(0))

    shown = replay(Trace(load(divide), ["lower"]))
    assert (shown.standing, len(shown.steps), shown.final["n"]) == ("fault", 1, 0)


def test_a_long_trace_shows_its_end_and_is_checked_throughout(cli, saved):
    moves = ["move(1, 2)", "move(2, 1)"] * 1000
    out = cli("replay", saved(load("hanoi"), moves), "--last", 2).out
    assert "The first 1,998 moves are legal" in out
    assert out.count("seat 0: move") == 2
    moves[6] = "move(3, 1)"
    run = cli("replay", saved(load("hanoi"), moves), "--last", 2)
    assert (run.code, run.err[:33]) == (2, "Move 7: move(3, 1) is not legal: ")


def test_another_spec_can_stand_in_for_the_named_one(cli, saved, steps):
    trace = saved(load(steps), ["climb"])
    moved = steps.rename(steps.with_name("other.py"))
    assert cli("replay", trace).code == 2
    assert "height 0 → 1" in cli("replay", trace, "--game", moved).out


def test_a_seat_that_is_not_there_is_refused(cli, saved):
    run = cli("replay", saved(load("pig"), []), "--seat", 2)
    assert (run.code, run.err) == (2, "There is no seat '2'. Choose from: 0, 1.\n")


@spec(players=2)
def secrets(game: Game):
    picks = game.secret_choices("pick", of=["rock", "paper"])
    coin = game.variable("coin", of=[None, "heads", "tails"], hidden=True)
    hand = game.hand("hand", of=["ace", "two"], start=["ace"], hidden=True)
    pile = game.pile("pile", of=["ace", "two"], holds=1, hidden=True)
    game.reveal(hand, to=0)
    game.show("cards", hand.size)

    @game.chance(over={"side": ["heads", "tails"]})
    def toss(side):
        return when(coin.is_empty).then(coin.set(side))

    @game.rule(over={"card": ["ace", "two"]})
    def discard(card):
        return when(hand.has(card)).then(hand.give(card, to=pile))

    @game.rule(over={"sign": ["rock", "paper"]})
    def pick(sign):
        return when(hand.is_empty, picks.is_pending).then(picks.commit(sign))


@pytest.mark.parametrize(
    ("seat", "names"),
    [
        (0, ["toss(?)", "discard(ace)", "pick(rock)", "pick(paper)"]),
        (1, ["toss(?)", "discard(?)", "pick(?)", "pick(paper)"]),
    ],
)
def test_a_move_that_a_seat_could_not_see_is_not_named(seat, names):
    trace = Trace(load(secrets), ["toss(heads)", "discard(ace)", "pick(rock)", "pick(paper)"])
    shown = replay(trace, seat=seat)
    assert [step.move for step in shown.steps] == names
    assert "heads" not in json.dumps(shown.to_json()) + shown._repr_html_()


def test_a_secret_choice_between_rules_is_not_named():
    @spec(players=2)
    def bluff(game: Game):
        lied = game.variable("lied", of=bool, hidden=True)

        @game.rule()
        def lie():
            return when().then(lied.set(True), game.end_turn)

        @game.rule()
        def confess():
            return when().then(lied.set(False), game.end_turn)

    assert replay(Trace(load(bluff), ["lie"]), seat=1).steps[0].move == "(a hidden move)"
