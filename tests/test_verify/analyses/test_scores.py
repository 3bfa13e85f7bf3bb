"""Mean scores, sampled and computed. The expected figures are worked out by hand."""

from fractions import Fraction

import pytest

from rulespec import load, spec, when
from verify import odds, simulate


@spec(players=2)
def wager(game):
    """A die: 1 and 2 pay seat 0 that many stakes, 3 ends with no scores, and 4 is stuck."""
    stake = game.parameter("stake", 1)
    face = game.variable("face", of=range(5))
    paid = game.variable("paid", of=range(3))  # only the scores read it

    @game.chance(over={"number": range(1, 5)})
    def throw(number):
        return when(face == 0).then(face.set(number), paid.set(number % 3))

    game.ending("paid", when=face.among(1, 2), scores=[paid * stake, 1 - paid * stake])
    game.ending("void", when=face == 3)


@spec(players=1)
def hoard(game):
    """Six throws, all of which the score remembers."""
    throws = game.variable("throws", of=range(7))
    points = game.variable("points", of=range(20**6))

    @game.chance(over={"number": range(20)})
    def throw(number):
        return when().then(throws.add(1), points.set((points * 20 + number) % 20**6))

    game.ending("done", when=throws == 6, winners=True, scores=[points])


@pytest.mark.parametrize("stake", [1, 2**31, 2**59 + 1])
def test_odds_give_the_mean_over_the_finished_games(stake):
    game = load(wager, parameters={"stake": stake})
    means = (stake, Fraction(2, 3) - stake)
    exact, rounded = odds(game, exact=True), odds(game)
    assert exact.mean_scores == means
    assert exact.to_json()["exact"]["mean_scores"] == list(map(str, means))
    for found, true in zip(rounded.mean_scores, means, strict=True):
        assert abs(Fraction(found) - true) <= rounded.scores_error < 1e-9 * stake


@pytest.mark.parametrize("policy", ["uniform", lambda view, moves: moves[0]])
@pytest.mark.parametrize("stake", [1, 2**31, 2**59 + 1])
def test_a_simulation_gives_the_mean_of_the_games_that_it_played(stake, policy):
    played = simulate(load(wager, parameters={"stake": stake}), games=30, policy=policy)
    results = [played.trace(number).final.result for number in range(30)]
    scores = [result.scores or (0, 0) for result in results if result]
    means = [sum(column) / len(scores) for column in zip(*scores, strict=True)]
    document = played.to_json()
    assert document["mean_scores"] == means
    for mean, (low, high) in zip(means, document["intervals"]["mean_scores"], strict=True):
        assert low < mean < high


def test_a_game_without_scores_has_an_empty_list():
    game = load("hanoi", parameters={"discs": 2})
    played = simulate(game, games=10).to_json()
    assert played["mean_scores"] == played["intervals"]["mean_scores"] == []
    assert odds(game, exact=True).to_json()["mean_scores"] == []


def test_there_is_no_mean_if_no_game_finishes():
    assert simulate(hoard, games=10, max_moves=2).mean_scores is None


def test_scores_that_need_too_many_positions_lose_no_other_figure(monkeypatch):
    monkeypatch.setattr("verify._engines.markov.graph._BYTES_A_STATE", 10**7)
    found = odds(hoard)
    assert (found.wins, found.mean_scores) == ((1,), None)
    assert "mean scores are unknown" in found.limit


def test_the_terminal_shows_them(cli):
    # Under random play, Kuhn poker is worth an eighth of a chip to the first player.
    assert "mean score of seat 1  -0.125000000" in cli("odds", "kuhn-poker").out
    assert "Mean scores\n  seat 0     0.1" in cli("simulate", "kuhn-poker").out
