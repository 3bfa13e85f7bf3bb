"""Effects in order, loops, and steps that happen by themselves."""

from fractions import Fraction

import pytest

from rulespec import FaultError, IllegalMoveError, in_order, repeat, start, when
from tests.small_games import built, odds_of, play
from verify import check


def after(effect, **starts):
    """The values of `a`, `b` and `row` after one move that has this effect."""

    @built
    def game(game):
        a, b = (game.variable(name, of=range(20), start=starts.get(name, 0)) for name in "ab")
        row = game.array("row", per=range(3), of=range(9))

        @game.rule()
        def go():
            return when().then(effect(a, b, row))

    state = play(game, "go")
    return state["a"], state["b"], [state[f"row[{i}]"] for i in range(3)]


def test_a_later_effect_reads_what_an_earlier_one_left():
    assert after(lambda a, b, _: in_order(a.set(b), b.set(a)), a=1, b=2)[:2] == (2, 2)
    assert after(lambda a, b, _: in_order([a.set(b), b.set(a)], a.add(b)), a=1, b=2)[:2] == (3, 1)


def test_so_does_its_condition_and_its_index():
    def effect(a, b, row):
        return in_order(a.add(1), when(a == 2).then(row[a].set(7)), when(a == 1).then(b.set(9)))

    assert after(effect, a=1) == (2, 0, [0, 0, 7])


def test_an_effect_beside_a_sequence_reads_the_old_state():
    assert after(lambda a, b, _: [in_order(a.add(1), a.add(1)), b.set(a)], a=5)[:2] == (7, 5)


def test_a_value_out_of_range_half_way_is_a_fault():
    with pytest.raises(FaultError, match="`a`"):
        after(lambda a, *_: in_order(a.add(-1), a.add(1)))


@pytest.mark.parametrize(("seeds", "row"), [(0, [0, 0, 0]), (2, [0, 1, 1]), (7, [2, 3, 2])])
def test_times_is_read_once(seeds, row):
    def sow(a, b, row):
        return repeat(b.set((b + 1) % 3), row[b].add(1), a.add(-1), times=a)

    assert after(sow, a=seeds) == (0, seeds % 3, row)


def test_until_is_read_before_each_round():
    def halve(a, b, _):
        return repeat(a.set(a // 2), b.add(1), until=a <= 1, most=3)

    assert [after(halve, a=a)[1] for a in (1, 2, 7, 15)] == [0, 1, 2, 3]
    with pytest.raises(FaultError, match="more than 3 rounds"):
        after(halve, a=16)


def test_too_many_times_is_a_fault():
    with pytest.raises(FaultError, match="more than 2 rounds"):
        after(lambda a, b, _: repeat(b.add(1), times=a, most=2), a=3)


def stepping(at_once=False, settled=True):
    @built
    def game(game):
        n, log = game.variable("n", of=range(9)), game.variable("log", of=range(999))
        coin = game.variable("coin", of=bool)

        @game.rule()
        def go():
            return when(log == 0).then(n.set(3), coin.set(True))

        @game.chance(over={"side": [3, 4]})
        def toss(side):
            return when(coin).then(coin.set(False), log.set(log // 100 + side))

        @game.step()
        def odd():
            return when(n % 2 == 1).then(n.add(-1), log.set(log * 10 + 1))

        @game.step()
        def other():
            return when(n > 0).then(n.add(-1), log.set(log * 10 + 2))

        game.ending("two", when=n == 2, at_once=at_once)
        game.always("at-rest", n == 0, settled=settled)
        game.sometimes("busy", n == 1, settled=settled)

    return game


def test_the_first_declared_step_goes_first_and_all_before_chance():
    state, made = play(stepping(), "go"), []
    while len(state.chances) == 1:
        made += state.legal_moves
        state = state.apply(made[-1])
    assert (made, state["log"]) == (["odd", "other", "odd"], 121)
    assert odds_of(state, lambda s: s["log"]) == {4: Fraction(1, 2), 5: Fraction(1, 2)}


def test_a_step_out_of_turn_is_refused():
    with pytest.raises(IllegalMoveError, match="something else comes first"):
        play(stepping(), "go", "other")


def test_an_ending_waits_for_steps_unless_it_is_at_once():
    assert play(stepping(), "go", "odd").result is None
    assert play(stepping(at_once=True), "go", "odd").result.ending == "two"


@pytest.mark.parametrize(
    ("settled", "verdicts"), [(True, ["proved", "violated"]), (False, ["violated", "proved"])]
)
def test_a_settled_claim_passes_over_positions_with_a_step_due(settled, verdicts):
    found = check(stepping(settled=settled), properties=["at-rest", "busy"])
    assert [found[name].verdict for name in ("at-rest", "busy")] == verdicts


def test_a_step_may_be_due_at_the_start():
    @built
    def game(game):
        ready = game.variable("ready", of=bool)

        @game.step()
        def prepare():
            return when(~ready).then(ready.set(True))

        @game.rule()
        def wait():
            return when().then(game.end_turn)

    assert start(game).chances == {"prepare": 1}
    assert play(game, "prepare").legal_moves == ("wait",)
