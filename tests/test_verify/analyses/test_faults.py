"""A faulty move and a faulty position are counted alike, and told once."""

import pytest

from rulespec import when
from tests.small_games import built
from verify import check, explore


@pytest.fixture
def two_faults():
    """`left` then `on` overflows. `right` alone leads to a division by zero."""

    @built
    def game(game):
        x = game.variable("x", of=range(3))

        @game.rule()
        def left():
            return when(x == 0).then(x.set(1))

        @game.rule()
        def on():
            return when(x == 1).then(x.add(7))

        @game.rule()
        def right():
            return when(x == 0).then(x.set(2))

        game.ending("never", when=9 % (2 - x) == 5)

    return game


@pytest.mark.parametrize("engine", ["auto", "networkx", "z3"])
def test_the_shortest_play_counts_the_faulty_move(two_faults, engine):
    witness = check(two_faults, properties=["in-range"], engine=engine)["in-range"].witness
    assert (witness.moves, witness.shortest) == (("right",), True)


def test_so_does_explores(two_faults):
    assert explore(two_faults).witness.moves == ("right",)


def test_can_finish_is_left_open_where_a_fault_bars_the_way(two_faults):
    verdicts = {finding.name: finding.verdict for finding in check(two_faults).results}
    assert (verdicts["in-range"], verdicts["can-finish"]) == ("violated", "unknown")


def test_a_fault_is_one_finding_and_its_share_is_of_games_that_meet_it():
    @built
    def game(game):
        x = game.variable("x", of=range(4))

        @game.rule(over={"n": [1, 2, 3, 4]})
        def jump(n):
            return when(x == 0).then(x.add(n))

        game.ending("landed", when=x > 0, winners=True)

    [finding] = [finding for finding in check(game).results if finding.verdict != "proved"]
    assert (finding.name, finding.witness.moves) == ("in-range", ("jump(4)",))
    assert finding.frequency.value == pytest.approx(1 / 4)


@pytest.mark.parametrize(("outcomes", "endless"), [([0], True), ([0, 0], True), ([0, 2], False)])
def test_players_can_go_on_for_ever_unless_luck_can_stop_them(outcomes, endless):
    @built
    def game(game):
        x = game.variable("x", of=range(3))

        @game.rule(over={"to": [1, 2]})
        def go(to):
            return when(x == 0).then(x.set(to))

        @game.chance(over={"n": range(len(outcomes))})
        def back(n):
            return when(x == 1).then(x.set(outcomes[n]))

        game.ending("out", when=x == 2)

    assert check(game)["can-finish"].endless_by_choice is endless


def test_a_search_that_was_cut_short_is_not_called_exhaustion():
    finding = check("connect-four", properties=["rules-used"])["rules-used"]
    assert (finding.verdict, finding.method) == ("proved", "plays")


def test_weights_that_are_all_zero_are_a_fault_of_rules_declared_in_a_loop():
    @built
    def looped(game):
        at = game.variable("at", of=range(2))
        for place in range(2):

            def drift(place=place):
                return when(at == place).then(at.set(1)).weighted(at)

            drift.__name__ = f"drift{place}"
            game.chance(over={"place": [place]})(drift)

    assert check(looped, properties=["in-range"])["in-range"].verdict == "violated"


@pytest.mark.parametrize("cards", [2, 10], ids=["small", "too large to exhaust"])
@pytest.mark.parametrize("way_out", ["faults", "sticks"])
def test_a_lock_whose_only_way_out_halts_is_no_trap(cards, way_out):
    @built
    def game(game):
        game.deal(range(cards), into=game.pile("deck", of=range(cards), holds=cards))
        at = game.variable("at", of=range(13))

        @game.rule(over={"door": range(3)})
        def enter(door):
            return when(at == 0).then(at.set(12 if door else 1))

        @game.rule(over={"key": range(6)})
        def turn(key):
            return when(at > 0, at < 11).then(at.set(1) if key else at.add(1))

        @game.rule()
        def leave():
            return when(at == 11, way_out == "faults").then(at.add(2))

        game.ending("out", when=at == 12, winners=True)

    finding = check(game, properties=["can-finish"])["can-finish"]
    verdict, words = {
        "faults": ("unknown", "A fault may bar the way"),
        "sticks": ("violated", "see never-stuck"),
    }[way_out]
    assert finding.verdict == verdict and words in finding.summary
