"""Faults that random play would not meet, and what the report says was reached."""

from contextlib import suppress

import pytest

from rulespec import FaultError, Trace, choose, load, spec, start, when
from rulespec._core.deals import decode, every_deal
from tests.generated.checks.case import Case
from tests.test_verify.interop.ports.test_conformance import edited
from verify import conform, serve, vectors


@spec(players=1)
def lock(game):
    """Eight right digits in a row open it, which one random play in 10**8 does."""
    opening = game.ambiguity("open", {"wins": "Opening wins.", "loses": "Opening loses."})
    right = game.variable("right", of=range(-1, 10), start=0)

    @game.rule(over={"digit": range(10)})
    def dial(digit):
        return when().then(right.set(choose(right == digit, right + 1, -1)))

    game.ending("over", when=right.among(-1, 8), winners=(right == 8) & (opening == "wins"))
    game.ending("jammed", when=right == 9)


@spec(players=1)
def climb(game):
    """Four of the six moves end the game, so random play stays far below a height of 100."""
    slip = game.parameter("slip", "none", allowed=["none", "wraps", "order", "bonus"])
    height = game.variable("height", of=range(400))
    rope = game.variable("rope", of=range(3))
    done = game.variable("done", of=bool)
    game.deal(range(12), into=game.array("unused", per=range(12), of=range(12)))  # too many to list

    @game.rule(over={"metres": [1, 2]})
    def up(metres):
        return when(height < 300, rope == 0).then(height.add(metres))

    @game.rule(over={"way": range(4)})
    def stop(way):
        return when().then(done.set(True))

    score = height + 50 * (height >= 150 + (slip == "bonus"))
    endings = {
        "ledge": {"when": done & (height == 77), "winners": True, "scores": [0]},
        "down": {"when": done, "scores": [score % 256 if slip == "wraps" else score]},
    }
    for name in sorted(endings, reverse=slip != "order"):
        game.ending(name, **endings[name])


CLIMB = load(climb)


def test_a_small_game_is_exhausted_and_what_is_left_cannot_arise():
    outcome = conform(lock, serve(lock))
    coverage = outcome.coverage
    assert (coverage.exhausted, coverage.positions) == (True, 10)  # from -1 to 8
    assert coverage.extremes.missed == ("right=9 (nearest 8)",)
    assert "the game is exhausted" in str(outcome)
    assert "Cannot arise: jammed." in str(outcome)


@pytest.mark.parametrize("seed", range(3))
def test_a_reading_behind_a_long_combination_is_named(seed):
    outcome = conform(lock, serve(lock, readings={"open": "loses"}), seed=seed)
    assert outcome.explained_by == ("open=loses",)
    assert outcome.witness.moves == tuple(f"dial({digit})" for digit in range(8))


def test_exhausting_makes_every_move_in_every_position():
    reference, made, right = serve(lock), set(), None

    def port(request):
        nonlocal right
        reply = reference(request)
        if "moves" in reply:
            made.add((right, request.get("move")))
            right = reply["views"][0]["right"]
        return reply

    assert conform(lock, port).conforms
    assert made >= {(right, f"dial({digit})") for right in range(8) for digit in range(10)}


def test_every_deal_belongs_to_an_exhausted_game():
    kuhn = load("kuhn-poker")
    everything = vectors(kuhn)
    assert everything.coverage.exhausted
    some = [play for play in everything._plays if "king" in play.deal["card"]]
    assert not type(everything)(kuhn, some).coverage.exhausted


def test_one_play_does_not_exhaust_a_game():
    outcome = conform(lock, serve(lock), plays=Trace(load(lock), ["dial(3)"]))
    assert not outcome.coverage.exhausted
    assert "tested, not proved" in str(outcome)
    assert outcome.coverage.results.missed[0] == "over: seat 0 wins"


def test_a_large_game_is_taken_to_its_rare_cases_and_the_rest_is_listed():
    coverage = conform(CLIMB, serve(CLIMB)).coverage
    assert not coverage.exhausted
    assert coverage.overlaps.covered == ("ledge with down",)
    assert "down: the height is at least 150" in coverage.results.covered
    assert "height=399 (nearest 301)" in coverage.extremes.missed
    assert coverage.scores == (0, 351)


@pytest.mark.parametrize(
    ("slip", "heights"), [("wraps", range(206, 302)), ("order", [77]), ("bonus", [150])]
)
def test_a_fault_beyond_the_reach_of_random_play_is_caught(slip, heights):
    outcome = conform(CLIMB, serve(load(climb, parameters={"slip": slip})))
    assert outcome.mismatch.kind == "result"
    assert outcome.witness.trace.final["height"] in heights


@spec(players=range(2, 6))
def round_table(game):
    seats = game.parameter("seats", game.players, allowed=range(2, 6))
    way = game.ambiguity("way", {"left": "To the left.", "right": "To the right."})
    passes = game.variable("passes", of=range(6))

    @game.rule()
    def pass_on():
        step = 1 if way == "left" else -1
        return when().then(passes.add(1), game.turn_to((game.mover + step) % game.players))

    game.ending("round", when=passes == seats, winners=game.mover)


def playing(counts, edit=lambda players, reply: None, **settings):
    """A port of version 2 that says that it plays these counts."""
    port = None

    def answer(request):
        nonlocal port
        if request["op"] != "hello":
            return port(request)
        players = request["players"]
        reference = serve(load(round_table, players=players, **settings), protocol=2)

        def port(request):
            reply = reference(request)
            edit(players, reply)
            return reply

        return reference(request) | {"players": counts}

    return answer


def test_each_count_that_the_port_plays_is_tested():
    outcome = conform(round_table, playing([2, 3, 5, 9]))
    assert outcome.conforms
    assert {n: other.positions for n, other in outcome.other_counts.items()} == {3: 4, 5: 6}
    assert "Numbers of players not tested: 4." in str(outcome)


def test_a_fault_at_another_count_is_caught_there():
    def seat_3_is_skipped(players, reply):
        reply["mover"] = 0 if reply.get("mover") == 3 else reply.get("mover")

    outcome = conform(round_table, playing([2, 3, 4], seat_3_is_skipped))
    assert (outcome.mismatch.kind, outcome.witness.trace.game.players) == ("mover", 4)
    assert "With 4 players, though it passed with 2, 3." in str(outcome)
    assert outcome.to_json()["players"] == 4


def test_a_reading_that_two_players_cannot_tell_is_named_at_three():
    outcome = conform(round_table, playing([2, 3], readings={"way": "right"}))
    assert (outcome.game.players, outcome.explained_by) == (3, ("way=right",))


def test_a_reading_that_fails_at_another_count_is_only_the_closest():
    def nobody_wins_of_4(players, reply):
        if players == 4 and reply.get("result"):
            reply["result"]["winners"] = []

    outcome = conform(round_table, playing([2, 3, 4], nobody_wins_of_4, readings={"way": "right"}))
    assert (outcome.explained_by, outcome.closest) == ((), ("way=right",))


def test_a_port_of_version_1_is_tested_at_one_count():
    outcome = conform(round_table, edited(load(round_table), lambda reply: None))
    assert (outcome.conforms, outcome.other_counts) == (True, {})


@pytest.mark.parametrize("seed", range(6))
def test_a_generated_game_is_exhausted_in_all_its_sound_positions(seed):
    game = Case(seed).game
    seen = {start(game, deal=decode(game, deal)) for deal, _ in every_deal(game, 10_000)}
    queue, sound = list(seen), 0
    for state in queue:
        with suppress(FaultError):
            moves, sound = state.legal_moves, sound + 1
            for move in moves:
                with suppress(FaultError):
                    if (following := state.apply(move)) not in seen:
                        seen.add(following)
                        queue.append(following)
    coverage = vectors(game).coverage
    assert (coverage.exhausted, coverage.positions) == (sound > 0, sound)
