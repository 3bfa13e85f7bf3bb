"""Turn order, private looks and pools of dice."""

from fractions import Fraction

from rulespec import in_order, start, when
from tests.small_games import after_chance, built, odds_of, play


def movers(*moves, to_the="left"):
    @built(players=4)
    def game(game):
        out = game.array("out", per=game.seats, of=bool)
        order = game.turn_order(to_the=to_the, reversible=True, out=out)
        effects = {
            "pass": game.end_turn,
            "skip": order.skip,
            "reverse": in_order(order.reverse, game.end_turn),
            "quit": [out[game.mover].set(True), game.end_turn],
        }

        @game.rule(over={"what": list(effects)})
        def do(what):
            return when().then(effects[what])

    made = [f"do({move})" for move in moves]
    return [play(game, *made[: n + 1]).mover for n in range(len(made))]


def test_play_passes_either_way():
    assert movers("pass", "skip", "pass") == [1, 3, 0]
    assert movers("pass", "skip", "pass", to_the="right") == [3, 1, 0]
    assert movers("pass", "reverse", "skip", "reverse") == [1, 0, 2, 3]


def test_a_spec_can_ask_whether_play_is_reversed():
    @built(players=3)
    def game(game):
        order = game.turn_order(reversible=True)
        game.show("backwards", order.is_reversed)

        @game.rule()
        def turn():
            return when().then(order.reverse)

    assert [play(game, *["turn"] * n).view()["backwards"] for n in range(3)] == [False, True, False]


def test_seats_that_are_out_are_neither_reached_nor_counted():
    assert movers("pass", "quit", "pass", "pass", "skip") == [1, 2, 3, 0, 3]
    assert movers("quit", "quit", "quit", "pass") == [1, 2, 3, 3]


def peeking():
    @built(players=2)
    def game(game):
        cards = game.array("card", per=range(2), of=[1, 2], start=lambda n: n + 1, hidden=True)
        mix = game.shuffle("mix", cards)

        @game.rule(over={"place": range(2)})
        def peek(place):
            return when().then(game.look(cards[place]), game.end_turn)

        @game.rule()
        def reset():
            return when().then(cards[0].set(1))

        @game.rule()
        def shuffle():
            return when().then(mix)

    return game


def seen(state):
    return [[n for n in range(2) if f"card[{n}]" in state.view(seat)] for seat in range(2)]


def test_a_look_shows_one_place_to_one_seat():
    assert seen(start(peeking())) == [[], []]
    assert seen(play(peeking(), "peek(1)")) == [[1], []]
    assert seen(play(peeking(), "peek(1)", "peek(0)", "peek(0)")) == [[0, 1], [0]]


def test_it_lasts_until_the_place_is_written_even_with_the_same_value():
    assert seen(play(peeking(), "peek(1)", "peek(0)", "reset")) == [[1], []]


def test_no_outcome_of_a_shuffle_leaves_a_card_known():
    for end in after_chance(play(peeking(), "peek(1)", "peek(0)", "shuffle")):
        assert seen(end) == [[], []]


def test_two_looks_in_one_move_may_be_the_same_look():
    @built(players=2)
    def game(game):
        cards = game.array("card", per=game.seats, of=[1, 2], hidden=True)

        @game.rule(over={"rival": game.seats})
        def compare(rival):
            both = [game.look(cards[rival]), game.look(cards[game.mover], by=rival)]
            return when().then(in_order(both, game.end_turn))

    assert [seen(play(game, f"compare({seat})")) for seat in (0, 1)] == [[[0], []], [[1], [0]]]


def pool():
    @built
    def game(game):
        dice = game.dice("dice", 2, rolling=True)
        total = game.variable("total", of=range(13))

        @game.rule()
        def chase_sixes():
            return when().then(dice.roll_again(lambda die: die != 6))

        @game.step()
        def add_up():
            return when(total != dice.total).then(total.set(dice.total))

    return game


def test_two_dice_add_up_as_they_should():
    odds = odds_of(start(pool()), lambda state: state["total"])
    assert odds == {total: Fraction(6 - abs(total - 7), 36) for total in range(2, 13)}


def test_only_the_chosen_dice_are_thrown_again():
    state = play(pool(), "dice_show(2)", "dice_show(6)", "add_up", "chase_sixes")
    assert odds_of(state, lambda s: s["total"]) == dict.fromkeys(range(7, 13), Fraction(1, 6))


def test_the_seat_before_passes_over_those_that_are_out_and_follows_the_direction():
    @built(players=4)
    def game(game):
        out = game.array("out", per=game.seats, of=bool, start={3: True})
        order = game.turn_order(reversible=True, out=out)
        game.show("before", order.before(game.mover))

        @game.rule()
        def reverse():
            return when().then(order.reverse)

    assert [play(game, *moves).view(0)["before"] for moves in ([], ["reverse"])] == [2, 1]
