"""Grids, piles, hands, dice, shuffles, secret choices and deals."""

from collections import Counter
from fractions import Fraction
from itertools import permutations
from math import factorial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulespec import FaultError, Field, RulespecError, random_deal, start, when
from rulespec._core.deals import decode, every_deal
from tests.small_games import built, contents, items, play

KINDS = ["a", "b", "c"]


@built
def table(game):
    """Two piles and a hand. The pile in use is chosen by the state."""
    piles = game.piles("pile", per=["left", "right"], of=KINDS, holds=3)
    side = game.variable("side", of=["left", "right"])
    hand = game.hand("hand", of=KINDS, most=2)
    near, far = piles[side], piles[side.map({"left": "right", "right": "left"})]
    game.show("size", near.size)
    game.show("holds-top", hand.has(near.top))
    game.show("a-count", piles.count("a") + hand.count("a"))

    @game.rule(over={"what": ["turn", "across", "take", "dig"]})
    def do(what):
        return when().then(
            {
                "turn": side.set(side.map({"left": "right", "right": "left"})),
                "across": near.give_top(to=far),
                "take": near.give_top(to=hand),
                "dig": near.remove(near.size - 1),
            }[what]
        )

    @game.rule(over={"kind": KINDS})
    def put(kind):
        return when().then(near.put(kind))

    @game.rule(over={"kind": KINDS})
    def give(kind):
        return when().then(hand.give(kind, to=near))


@given(st.lists(st.sampled_from([move.name for move in table.moves]), min_size=20, max_size=30))
def test_piles_and_hands_behave_like_lists_and_counters(moves):
    state, near, far, hand = start(table), [], [], Counter()
    for move in moves:
        n, f, h = list(near), list(far), Counter(hand)
        try:
            match move.rstrip(")").split("("):
                case "do", "turn":
                    n, f = f, n
                case "do", "across":
                    f.insert(0, n.pop(0))
                case "do", "take":
                    h[n.pop(0)] += 1
                case "do", "dig":
                    n.pop()
                case rule, kind:
                    n.insert(0, kind)
                    h[kind] -= rule == "give"
            fits = len(n) <= 3 and len(f) <= 3 and all(0 <= count <= 2 for count in h.values())
        except IndexError:
            fits = False
        if not fits:
            with pytest.raises(FaultError):
                state.apply(move)
            continue
        state, near, far, hand = state.apply(move), n, f, h
        view = state.view()
        assert contents(state, f"pile[{view['side']}]") == (near + [None] * 3)[:3]
        assert contents(state, "hand") == [hand[kind] for kind in KINDS]
        assert view["size"] == len(near)
        assert view["holds-top"] == bool(near and hand[near[0]])
        assert view["a-count"] == (near + far).count("a") + hand["a"]


def test_a_grid_knows_its_neighbours_and_lines():
    found = {}

    @built
    def game(game):
        found["grid"] = game.grid("board", rows=6, cols=7, of=bool)

    grid = found["grid"]
    assert [str(field) for field in grid.neighbours(Field(0, 0))] == ["b1", "a2"]
    assert len(grid.neighbours(Field(2, 3), diagonal=True)) == 8
    assert len(grid.lines(4)) == 69  # the well-known count for connect four
    assert len(grid.lines(1)) == 42


def test_a_grid_is_indexed_by_a_field_or_by_a_row_and_column_in_play():
    @built
    def game(game):
        board = game.grid("board", rows=2, cols=3, of=range(3))
        row, col = game.variable("row", of=range(3)), game.variable("col", of=range(3))
        pawn = game.variable("pawn", of=board.fields, start=Field(0, 2))

        @game.rule()
        def step():
            return when().then(board[row, col].set(1), board[pawn].add(1), row.add(1), col.add(1))

    assert contents(play(game, "step", "step"), "board") == [1, 0, 2, 0, 1, 0]
    with pytest.raises(FaultError, match="`board` has no such index"):
        play(game, "step", "step", "step")


def test_effects_all_read_the_old_state():
    @built
    def game(game):
        row = game.array("row", per=range(3), of=range(3), start=lambda key: key)

        @game.rule()
        def rotate():
            return when().then(row[i].set(row[(i + 1) % 3]) for i in range(3))

        @game.rule()
        def swap():
            return when().then(row[0].swap(row[row[0]]))

    assert contents(play(game, "rotate"), "row") == [1, 2, 0]
    assert contents(play(game, "swap"), "row") == [0, 1, 2]
    assert contents(play(game, "rotate", "swap"), "row") == [2, 1, 0]


def test_a_die_weighs_repeated_faces_and_can_be_thrown_again():
    @built
    def game(game):
        die = game.die("die", faces=["blank", "blank", "again"])

        @game.rule()
        def throw():
            return when().then(die.roll)

        @die.lands()
        def shows(face):
            return [die.roll] if face == "again" else []

    thrown = play(game, "throw")
    assert thrown.chances == {"shows(blank)": Fraction(2, 3), "shows(again)": Fraction(1, 3)}
    assert thrown.mover is None
    assert thrown.apply("shows(again)").chances == thrown.chances
    assert thrown.apply("shows(blank)").legal_moves == ("throw",)


def test_weights_are_exact_and_follow_the_state():
    @built
    def game(game):
        bag = game.hand("bag", of=["red", "blue"], most=2, start=["red", "red", "blue"])

        @game.chance(over={"colour": ["red", "blue"]})
        def draw(colour):
            return when().then(bag.remove(colour)).weighted(bag.count(colour))

        @game.chance()
        def fumble():
            return when(bag.size == 3).then().weighted(Fraction(1, 3))

    tenths = {"draw(red)": 6, "draw(blue)": 3, "fumble": 1}
    assert start(game).chances == {move: Fraction(n, 10) for move, n in tenths.items()}
    assert play(game, "draw(blue)").chances == {"draw(red)": 1}
    with pytest.raises(FaultError, match="every weight is zero"):
        _ = play(game, "draw(blue)", "draw(red)", "draw(red)").legal_moves


@pytest.mark.parametrize("cards", ["", "a", "ab", "abc"])
@pytest.mark.parametrize("as_pile", [True, False])
def test_a_shuffle_in_play_makes_every_order_as_likely(cards, as_pile):
    @built
    def game(game):
        pile = game.pile("pile", of=KINDS, holds=4, start=cards)
        mix = game.shuffle("mix", pile if as_pile else list(pile)[: max(len(cards), 1)])

        @game.rule()
        def begin():
            return when().then(mix)

    orders, pending = Counter(), [(play(game, "begin"), 1)]
    for state, chance in pending:
        pending += [(state.apply(move), chance * p) for move, p in state.chances.items()]
        if not state.chances:
            orders[tuple(contents(state, "pile")[: len(cards)])] += chance
    assert orders == dict.fromkeys(permutations(cards), Fraction(1, factorial(len(cards))))


def test_a_shuffle_includes_what_the_same_move_puts_on_the_pile():
    @built
    def game(game):
        pile = game.pile("pile", of=KINDS, holds=4, start="a")
        mix = game.shuffle("mix", pile)

        @game.rule()
        def add():
            return when().then(pile.put("b"), mix)

    assert play(game, "add").legal_moves == ("mix(1, 0)", "mix(1, 1)")
    assert items(play(game, "add", "mix(1, 0)"), "pile") == ["a", "b"]


def test_secret_choices_show_only_once_all_are_made():
    @built(players=3)
    def game(game):
        choices = game.secret_choices("hand", of=["rock", "paper"])
        game.show("rocks", sum(choice == "rock" for choice in choices), when=choices.all_made)

        @game.rule(over={"sign": ["rock", "paper"]})
        def show(sign):
            return when(choices.is_pending).then(choices.commit(sign))

        @game.rule()
        def again():
            return when(choices.all_made).then(choices.clear)

    two = play(game, "show(rock)", "show(paper)")
    assert two.view(0) == {"mover": 2, "hand[0]": "rock"}
    assert two.view(2) == {"mover": 2, "hand[2]": None}
    three = two.apply("show(rock)")
    assert three.view(1) == three.view()
    assert three.view(1)["rocks"] == 2
    assert three.apply("again") == start(game)


@built(players=2)
def cards(game):
    hands = game.hands("hand", of=KINDS, most=2)
    trump = game.variable("trump", of=KINDS)
    piles = game.piles("pile", per=range(2), of=KINDS, holds=2)
    game.deal(2 * KINDS, into=[hands, trump, piles], each=1, such_that=~hands[0].has(trump))


def test_a_deal_fills_hands_and_cells_and_shares_the_rest_among_piles():
    state = start(cards, deal={"hand": list("abcabc")})
    assert contents(state, "hand") == [1, 0, 0, 0, 1, 0]
    assert state["trump"] == "c"
    assert (items(state, "pile[0]"), items(state, "pile[1]")) == (["a", "b"], ["c"])


def test_every_deal_is_listed_with_its_probability():
    orders = Counter(order for order in permutations(2 * KINDS) if order[0] != order[2])
    listed = {decode(cards, codes)["hand"]: chance for codes, chance in every_deal(cards, 90)}
    assert listed == {order: Fraction(n, orders.total()) for order, n in orders.items()}
    assert every_deal(cards, 89) is None


def test_seeded_deals_repeat_and_cover_every_legal_deal():
    assert start(cards, seed=7) == start(cards, deal=random_deal(cards, 7))
    drawn = Counter(random_deal(cards, seed)["hand"] for seed in range(2000))
    assert len(drawn) == 72
    assert max(drawn.values()) < 50  # 28 are expected, give or take 5


@pytest.mark.parametrize(
    ("deal", "message"),
    [
        ({}, "gives out 6 items, not 0. Give deal="),
        ({"hnad": []}, "Did you mean hand"),
        ({"hand": list("aabbbc")}, "too many of b"),
        ({"hand": list("aabbcz")}, "no value 'z'"),
        ({"hand": list("ababcc")}, "does not meet its `such_that`"),
    ],
)
def test_a_deal_that_the_set_up_cannot_give_is_refused(deal, message):
    with pytest.raises(RulespecError, match=message):
        start(cards, deal=deal)


def test_a_condition_that_no_deal_meets_is_not_a_game_without_positions():
    @built
    def game(game):
        row = game.array("row", per=range(2), of=range(2))
        game.deal([0, 1], into=row, such_that=row[0] == row[1])

    with pytest.raises(RulespecError, match="No deal of 'row' meets"):
        every_deal(game, 10)
