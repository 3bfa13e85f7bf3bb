"""Defects that take two rival readings, and readings that exist only under others."""

from itertools import combinations

import pytest

from rulespec import spec, when
from verify import audit
from verify._analyses.audit.covering import Covering

sizes = pytest.mark.parametrize("cards", [0, 12], ids=["small", "too large to exhaust"])


def audited(rules, cards=0, players=1):
    def game_of_size(game):
        if cards:
            game.deal(range(cards), into=game.pile("deck", of=range(cards), holds=cards))
        rules(game)

    return audit(spec(players=players)(game_of_size), jobs=1).games[0]


def blamed(found):
    """Each defect with the readings that it takes."""
    return sorted((f.name, *sorted(f.readings)) for f in found._defects)


def flags(game, names):
    return [game.ambiguity(name, {"off": "", "on": ""}) == "on" for name in names.split()]


def track(game, *, stride=1, barred=False, pit=False):
    """From 0 to 3. A longer last stride overshoots, and from the pit there is no way on."""
    x = game.variable("x", of=range(5))

    @game.rule()
    def step():
        return when(x < 2 if barred else x < 3).then(x.add(1 + (stride - 1) * (x == 2)))

    if pit:  # few games fall in, since endless ones are dear

        @game.rule(over={"way": range(40)})
        def leap(way):
            return when(x == 0).then(x.set(3))

        @game.rule()
        def fall():
            return when(x.among(0, 4)).then(x.set(4))

    game.ending("home", when=x == 3)
    return x


@sizes
def test_a_pair_is_blamed_though_a_third_closes_its_defect_and_a_fourth_hides_it(cards):
    def rules(game):
        _, a, closer, hider, b = flags(game, "idle a closer hider b")
        track(game, stride=3 if a and b and not closer else 1, barred=hider)

    assert blamed(audited(rules, cards)) == [("in-range", "a", "b"), ("never-stuck", "hider")]


@sizes
def test_two_pairs_with_one_defect_are_both_told_and_what_one_reading_causes_only_once(cards):
    def rules(game):
        a, b, c, d = flags(game, "a b c d")
        x = track(game, barred=(a and b) or (c and d))
        game.always("low", (x < 2) | (not a))

    expected = [("low", "a"), ("never-stuck", "a", "b"), ("never-stuck", "c", "d")]
    assert blamed(audited(rules, cards)) == expected


@sizes
def test_a_trap_of_two_readings_is_closed_by_either_and_if_small_by_a_third(cards):
    def rules(game):
        a, b, fence = flags(game, "a b fence")
        track(game, pit=a and b and not fence)

    [trap] = audited(rules, cards)._defects
    assert (trap.name, trap.readings) == ("can-finish", {"a": "on", "b": "on"})
    assert trap.closed_by == ("a=off", "b=off", *["fence=on"] * (not cards))


def test_a_trap_of_one_reading_is_closed_by_the_default():
    [trap] = audited(lambda game: track(game, pit=flags(game, "pit")[0]))._defects
    assert trap.closures == {"pit=off": "proved"}


@sizes
@pytest.mark.parametrize("declared", ["always", "only then"])
def test_a_gap_may_open_only_under_two_readings(cards, declared):
    def rules(game):
        a, _, b = flags(game, "a idle b")
        ruling = game.gap("last", {"steps": ""}) if declared == "always" or (a and b) else None
        track(game, barred=a and b and ruling == "unruled")

    [gap] = audited(rules, cards)._defects
    assert gap.readings == {"a": "on", "b": "on", "last": "unruled"}
    assert (gap.witness.moves, gap.closed_by) == (("step", "step"), ("last=steps",))


@sizes
def test_a_pair_is_tried_at_every_player_count(cards):
    def rules(game):
        a, b = flags(game, "a b")
        x = track(game)
        game.always("low", (x < 2) | (not (a and b and game.players > 1)))

    [broken] = audited(rules, cards, players=[1, 2, 3])._defects
    assert (broken.readings, sorted(broken.players)) == ({"a": "on", "b": "on"}, [2, 3])


@sizes
def test_an_ambiguity_under_a_rival_reading_is_compared_and_checked(cards):
    def rules(game):
        [outer] = flags(game, "outer")
        track(game, barred=outer and flags(game, "inner")[0])

    found = audited(rules, cards)
    assert blamed(found) == [("never-stuck", "inner", "outer")]
    compared = {
        c.ambiguity.name: (c.game.readings["outer"], c.pairs[0].verdict) for c in found.ambiguities
    }
    assert compared == {"outer": ("off", "same"), "inner": ("on", "differ")}


@sizes
def test_readings_that_the_spec_refuses_are_reported_and_the_rest_is_audited(cards):
    def rules(game):
        a, b, c = flags(game, "a b c")
        is_unruled = game.gap("hole", {"filled": ""}) == "unruled"
        if (a and b) or (c and is_unruled):
            raise ValueError("These do not go together")
        track(game, barred=b and c)

    found = audited(rules, cards)
    assert blamed(found) == [("never-stuck", "b", "c")]
    refused = [f for f in found.results if f.name == "builds"]
    assert [sorted(f.readings) for f in refused] == [["a", "b"], ["c", "hole"]]
    assert all(f.verdict == "unknown" and "do not go together" in f.details[0] for f in refused)


@pytest.mark.parametrize("defective", [0, 2])
def test_few_rows_try_each_pair_without_any_third_and_without_those_that_are_defective(defective):
    choices = [(f"q{n}", "on") for n in range(14)] + [("q0", "other")]
    rivals = [frozenset([choice]) for choice in choices]
    rows = list(Covering(rivals, rivals).rows(rivals[:defective]))
    assert len(rows) < 40 and all(len(dict(row)) == len(row) for row in rows)
    for a, b in (pair for pair in combinations(choices, 2) if pair[0][0] != pair[1][0]):
        for third in set(choices) - {a, b}:
            absent = {third, *choices[:defective]} - {a, b}
            assert any({a, b} <= row and not absent & row for row in rows)
