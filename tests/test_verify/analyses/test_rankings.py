"""`can-finish` is proved where something runs out, and never where a rare move puts it back."""

from functools import partial

import pytest

from rulespec import load, spec, total, when
from rulespec._core.nodes import not_
from verify import check
from verify._engines.smt.prover import Prover
from verify._runtime.budget import Budget

NEEDLE = 10**9  # no sampled game meets one chance in so many


def can_finish(game):
    return check(game, properties=["can-finish"], engine="z3")["can-finish"]


@pytest.mark.parametrize(
    "game, parameters, supplies",
    [
        ("connect-four", {}, ["the empty places in the board"]),
        ("hex", {"size": 4}, ["the empty places in the board", "swap"]),
        ("reversi", {"size": 4}, ["the empty places in the board", "the chance to pass"]),
        ("yacht", {}, ["sheet", "throws", "dice"]),
        ("kalah", {"houses": 2, "seeds": 1}, ["house"]),
        ("rulespec/examples/whist.py", {}, ["hand"]),
    ],
)
def test_the_verdict_says_what_runs_out(game, parameters, supplies):
    finding = can_finish(load(game, parameters=parameters))
    assert (finding.verdict, finding.endless_by_choice) == ("proved", False)
    assert all(supply in finding.details[-1] for supply in supplies), finding.details


def march(rare):
    """Pieces walk along a row and leave it. Once in a long while, something else happens."""

    @spec(players=1)
    def march(game):
        row = game.array("row", per=range(5), of=range(4), start={0: 3})
        lucky = game.variable("lucky", of=bool)
        rolled = game.variable("rolled", of=bool)

        @game.chance()
        def roll(hit: bool):
            landing = when(~rolled).then(rolled.set(True), when(hit).then(lucky.set(True)))
            return landing.weighted(1 if hit else NEEDLE)

        @game.rule(over={"at": range(5)})
        def walk(at):
            onward = [row[at].add(-1), [row[at + 1].add(1)] if at < 4 else []]
            if at == 3 and rare in ("back", "stay"):
                instead = [row[3].add(-1), row[0].add(1)] if rare == "back" else []
                onward = when(lucky).then(instead).otherwise(onward)
            return when(row[at] > 0).then(onward, rolled.set(False))

        if rare in ("refill", "fall"):

            @game.rule()
            def stumble():
                change = row[0].add(1 if rare == "refill" else -1)
                return when(lucky, total(row) < 3 if rare == "refill" else row[0] > 0).then(change)

        game.ending("gone", when=total(row) == 0)
        game.always("three", total(row) <= 3)

    return march


def test_pieces_that_only_advance_run_out_of_distance():
    finding = can_finish(march(None))
    assert finding.verdict == "proved"
    assert "the distance to go in the row" in finding.details[-1]


def test_a_rare_move_that_uses_something_up_does_not_stop_the_proof():
    assert can_finish(march("fall")).verdict == "proved"


@pytest.mark.parametrize("rare", ["back", "stay", "refill"])
def test_a_rare_move_that_puts_something_back_stops_the_proof(rare, monkeypatch):
    guesses, prove = [], Prover.prove_ranking

    def spy(prover, guess, *args, **options):
        guesses.append(guess)
        return prove(prover, guess, *args, **options)

    monkeypatch.setattr(Prover, "prove_ranking", spy)
    monkeypatch.setattr("verify._engines.smt.prover.STAGE_WORK", 600_000)
    finding = can_finish(march(rare))
    assert guesses, "the samples should not have met the rare move"
    assert (finding.verdict, finding.endless_by_choice is False) == ("tested", False)


def test_no_proof_is_tried_when_sampled_moves_go_back(monkeypatch):
    monkeypatch.setattr(Prover, "prove_ranking", partial(pytest.fail, "z3 was asked"))
    assert can_finish(load("pig", parameters={"goal": 20})).verdict == "tested"


def test_a_game_that_may_stick_is_not_proved_to_finish_by_its_ranking():
    @spec(players=1)
    def drain(game):
        left = game.variable("left", of=range(40), start=39)

        @game.chance()
        def drip(jams: bool):
            return when(left == 39).then(left.set(19 * jams)).weighted(1 if jams else NEEDLE)

        game.ending("dry", when=left == 0)

    assert can_finish(drain).verdict == "violated"


def test_a_score_is_proved_in_range_by_the_boxes_that_earn_it(monkeypatch):
    monkeypatch.setattr("verify._engines.smt.prover.STAGE_WORK", 600_000)

    def boxes(most):
        @spec(players=1)
        def boxes(game):
            used = game.hand("used", of=range(1, 13))
            score = game.variable("score", of=range(most + 1))

            @game.rule(over={"box": range(1, 13)})
            def fill(box, hit: bool):
                return when(~used.has(box)).then(used.put(box), score.add(box * hit))

            game.ending("full", when=used.size == 12)

        system = load(boxes)
        claims = {"in-range": [("in-range", not_(system.any_fault))]}
        return Prover(system, Budget.of()).prove(claims)["in-range"].proved

    assert (boxes(sum(range(13))), boxes(sum(range(13)) - 1)) == (True, False)


def test_games_played_before_the_time_ran_out_give_tested(monkeypatch):
    def overrun(prover, claims):
        monkeypatch.setattr("verify._runtime.budget.Budget.expired", True)
        return {}

    monkeypatch.setattr(Prover, "prove", overrun)
    results = check("connect-four", engine="z3").results
    assert [(result.name, result.verdict) for result in results] == [
        ("in-range", "proved"),
        ("never-stuck", "tested"),
        ("can-finish", "tested"),
        ("rules-used", "proved"),
        ("no-peeking", "proved"),
    ]
    assert "limit was hit" in results[1].details[0]
