"""The manual's worked example, against a plain program that plays out every deal."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from rulespec import load
from tests.places import EXAMPLES
from verify import odds

SPEC = EXAMPLES / "whist.py"
DECK = {(suit, rank) for suit in "hsc" for rank in (1, 2, 3)}


def outcomes(hands, trumps, rules, leader=0, takers=()):
    """Each way that the game can go, with its chance."""
    must_trump, may_discard, leads_trumps = rules
    if len(takers) == 2:
        yield takers[0] if takers[0] == takers[1] else "tie", Fraction(1)
        return
    mine, theirs = hands[leader], hands[1 - leader]
    leads = {card for card in mine if leads_trumps and card[0] == trumps} or mine
    for lead in leads:
        replies = (
            {card for card in theirs if card[0] == lead[0]}
            or {card for card in theirs if must_trump and card[0] == trumps}
            or (theirs if may_discard else ())
        )
        if not replies:
            yield "stuck", Fraction(1, len(leads))
        for reply in replies:
            beats = reply[1] > lead[1] if reply[0] == lead[0] else reply[0] == trumps
            taker = 1 - leader if beats else leader
            left = [hand - {lead, reply} for hand in hands]
            for outcome, chance in outcomes(left, trumps, rules, taker, (*takers, taker)):
                yield outcome, chance / len(leads) / len(replies)


@pytest.mark.parametrize(
    ("readings", "policy", "rules"),
    [
        ({}, "uniform", (True, True, False)),
        ({}, "lead-trumps", (True, True, True)),
        ({"trumping": "may"}, "uniform", (False, True, False)),
        ({"no-trump": "unruled"}, "uniform", (True, False, False)),
    ],
)
def test_the_odds_are_those_of_a_plain_program(readings, policy, rules):
    deals = [
        ([set(first), set(second)], turned[0])
        for first in combinations(DECK, 2)
        for second in combinations(DECK - {*first}, 2)
        for turned in DECK - {*first, *second}
    ]
    expected = Counter()
    for hands, trumps in deals:
        for outcome, chance in outcomes(hands, trumps, rules):
            expected[outcome] += chance / len(deals)

    found = odds(load(SPEC, readings=readings), policy=policy, exact=True)
    assert [*found.wins, found.ties, found.stuck] == [expected[k] for k in (0, 1, "tie", "stuck")]
