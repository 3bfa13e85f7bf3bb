"""A port's own shuffles and dice: known faults are caught, and the stated bound holds."""

from functools import cmp_to_key
from itertools import count, cycle, permutations, product
from math import exp, prod
from random import Random

import numpy as np
import pytest

from rulespec import load, spec, when
from tests.test_verify.interop.ports.apps import TWENTY, session_with, twenty_port
from verify import Fairness, conform
from verify._interop.ports.fairness.evidence import against, against_likeness, tally
from verify._interop.ports.fairness.examining import examine
from verify._runtime.budget import Budget


def cards(size, dealt=None, such_that=lambda row: True):
    @spec(players=1)
    def dealing(game):
        row = game.array("row", per=range(dealt or size), of=range(size))
        game.deal(range(size), into=row, such_that=such_that(row))

    return load(dealing)


def examined(game, kind, sample):
    random = Random(1)

    def port(request):
        if request["op"] == "hello":
            return {"protocol": 2, "own": [kind]}
        return {"samples": [sample(request["items"][:], random) for _ in range(request["times"])]}

    with session_with(game, port) as session:
        session.greet()
        return examine(game, session, 1, Budget.of())


def fair(items, random):
    return random.sample(items, len(items))


def swaps(other):
    def shuffle(items, random):
        for i in reversed(range(len(items))):
            j = other(i, len(items), random)
            items[i], items[j] = items[j], items[i]
        return items

    return shuffle


def cut(items, random):
    at = random.randrange(len(items))
    return items[at:] + items[:at]


IN_TURN = cycle(range(1, 7))
BIASED = {
    "swap with any place": swaps(lambda i, size, random: random.randrange(size)),
    "Sattolo": swaps(lambda i, size, random: random.randrange(i or 1)),
    "random comparator": lambda items, r: sorted(
        items, key=cmp_to_key(lambda *_: r.random() - 0.5)
    ),
    "a cut": cut,
}


@pytest.mark.parametrize("size", [3, 52])
@pytest.mark.parametrize("fault", BIASED)
def test_a_biased_shuffle_is_caught(fault, size):
    failure = examined(cards(size), "shuffle", BIASED[fault])
    assert "own shuffle of row is not fair" in failure.message


def test_the_report_says_where_the_bias_is():
    message = examined(cards(2), "shuffle", BIASED["Sattolo"]).message
    assert "in place 0 to place 0 in 0 of 20,000 cases, where about 10,000 are due" in message
    assert "at most once in 1,000,000 runs" in message


def test_a_fair_deal_passes_with_or_without_its_leftovers():
    game = cards(10, dealt=4)
    whole = examined(game, "deal", fair)
    assert whole == Fairness({"deal of row": 20_000}, ())
    assert examined(game, "deal", lambda items, random: random.sample(items, 4)) == whole


@pytest.mark.parametrize(
    ("deal", "words"),
    [
        ([0, 0, 1], "has too many of 0"),
        ([0, 1, 9], "has too many of 9"),
        ([0, 1], "is not a list of 3"),
        ({"row": 1}, "is not a list of 3"),
        ([2, 1, 0], "does not meet the deal's `such_that`"),
    ],
)
def test_an_illegal_deal_is_named(deal, words):
    game = cards(5, dealt=3, such_that=lambda row: row[0] < row[1])
    assert words in examined(game, "deal", lambda *_: deal).message


def test_a_deal_that_is_mended_instead_of_dealt_again_is_caught():
    def dealt_again(items, random):
        return next(row for _ in count() if (row := fair(items, random))[0] != 0)

    def mended(items, random):
        row = fair(items, random)
        return [row[1], 0, *row[2:]] if row[0] == 0 else row

    game = cards(5, such_that=lambda row: row[0] != 0)
    assert examined(game, "deal", dealt_again).tested == {"deal of row": 4_000}
    assert "put 0 in place 1" in examined(game, "deal", mended).message


@pytest.mark.parametrize(
    ("die", "words"),
    [
        (lambda faces, r: 1 + round(5 * r.random()), "where about 10,000 are due"),
        (lambda faces, r: r.randrange(1, 6), "It gave 6 in 0 of"),
        (lambda faces, r: r.randrange(6), "gave 0, which is not possible"),
        (lambda faces, r: 6 if r.random() < 0.02 else r.choice(faces), "It gave 6 in 1"),
        (lambda faces, r: next(IN_TURN), "It gave 1 and then 2"),
    ],
)
def test_a_die_that_is_off_is_caught(die, words):
    assert words in examined(load("pig"), "roll", die).message


def test_weights_count_and_chances_that_vary_are_listed_as_untested():
    @spec(players=1)
    def weather(game):
        wet = game.variable("wet", of=range(1, 3))

        @game.chance(over={"sky": ["sun", "rain"]})
        def morning(sky):
            return when(wet == 1).then(wet.set(2)).weighted(3 if sky == "sun" else 1)

        @game.chance(over={"drops": [1, 2]})
        def evening(drops):
            return when(wet == 2).then(wet.set(1)).weighted(wet + drops)

    game = load(weather)
    passed = examined(game, "pick", lambda items, r: items[r.random() < 0.25])
    assert passed == Fairness({"pick of morning": 60_000}, ("pick of evening",))
    assert "not fair" in examined(game, "pick", lambda items, r: r.choice(items)).message


def test_conform_reports_on_the_apps_own_chance():
    random = Random(0)
    own = {"draw": random.choice, "deal": lambda *_: {}}
    outcome = conform(TWENTY, twenty_port(players=[2], own=own))
    assert outcome.to_json()["fairness"]["tested"] == {"draw of deck": 60_000}
    assert "Not tested for bias: deal of held." in str(outcome)
    outcome = conform(TWENTY, twenty_port(players=[2], own={"shuffle": list.reverse}))
    assert (outcome.conforms, outcome.mismatch.kind) == (False, "fairness")


@pytest.mark.parametrize(("items", "samples"), [([0, 1], 8), ([0, 1, 2], 4), ([0, 0, 1, 2], 2)])
def test_the_evidence_against_a_fair_shuffle_has_a_mean_of_at_most_one(items, samples):
    chances = np.bincount(items) / len(items)
    every_run = product(permutations(items), repeat=samples)
    evidence = [exp(against(tally(np.array(run), len(chances)), chances)) for run in every_run]
    assert np.mean(evidence) <= 1 + 1e-9 < max(evidence)


def test_the_evidence_against_a_fair_die_has_a_mean_of_one():
    chances = np.array([0.5, 0.3, 0.2])
    mean = sum(
        prod(chances[list(run)]) * exp(against(tally(np.array(run)[:, None], 3), chances))
        for run in product(range(3), repeat=5)
    )
    assert mean == pytest.approx(1)


def test_the_evidence_against_like_pairs_has_a_mean_of_one():
    runs = [np.array(run)[:, None] for run in product(range(2), repeat=4)]
    evidence = [exp(against_likeness(one, other, 2)) for one in runs for other in runs]
    assert np.mean(evidence) == pytest.approx(1)
    assert max(evidence) > 1
