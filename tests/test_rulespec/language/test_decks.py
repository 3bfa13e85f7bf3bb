"""Decks, with odds worked out by hand."""

from fractions import Fraction

import pytest

from rulespec import FaultError, RulespecError, in_order, start, when
from tests.small_games import after_chance, built, odds_of, play
from verify import check

CARDS = ["a", "a", "b", "c"]


def held(state, name):
    return "".join(card * state[f"{name}[{card}]"] for card in "abc")


def table(effects, *, refill=None, at_once=False, dealt=False):
    """Each of the effects is a rule."""

    @built(players=2)
    def game(game):
        deck = game.deck("deck", CARDS)
        hands, heap = game.hands("hand", of=deck, private=True), game.discards("heap", of=deck)
        if refill is not None:
            deck.refills_from(heap, keep_top=refill, at_once=at_once)
        if dealt:
            game.deal(deck, into=[hands, heap], each=1)
        made = effects(deck, hands, heap)

        @game.rule(over={"which": list(made)})
        def do(which):
            return when().then(made[which])

    return game


def test_a_draw_of_two_has_the_odds_of_a_shuffled_deck():
    game = table(lambda deck, hands, _: {"draw": deck.draw(2, to=hands[0])})
    odds = odds_of(play(game, "do(draw)"), lambda s: held(s, "hand[0]"))
    assert {cards: p * 6 for cards, p in odds.items()} == {"aa": 1, "ab": 2, "ac": 2, "bc": 1}


def test_each_item_of_an_array_gets_as_many():
    game = table(lambda deck, hands, _: {"deal": deck.draw(2, to=hands)})
    ends = after_chance(play(game, "do(deal)"))
    assert {(len(held(s, "hand[0]")), len(held(s, "hand[1]"))) for s in ends} == {(2, 2)}


def test_too_few_cards_are_a_fault_unless_fewer_will_do():
    game = table(
        lambda deck, hands, _: {
            "five": deck.draw(5, to=hands[0], or_fewer=True),
            "three": deck.draw(3, to=hands),
        }
    )
    assert odds_of(play(game, "do(five)"), lambda s: held(s, "hand[0]")) == {"aabc": 1}
    with pytest.raises(FaultError, match="too few cards"):
        play(game, "do(three)")


@pytest.mark.parametrize(
    ("keep_top", "weights"), [(True, {"a": 2, "b": 1}), (False, {"a": 2, "b": 1, "c": 1})]
)
def test_a_refill_takes_the_discards(keep_top, weights):
    game = table(
        lambda deck, hands, heap: {
            "lay": in_order(*(deck.give(card, to=heap) for card in CARDS)),
            "draw": deck.draw(to=hands[0]),
        },
        refill=keep_top,
    )
    state = play(game, "do(lay)", "do(draw)")
    expected = {card: Fraction(n, sum(weights.values())) for card, n in weights.items()}
    assert odds_of(state, lambda s: held(s, "hand[0]")) == expected
    assert odds_of(state, lambda s: s["heap.top"]) == {"c" if keep_top else None: 1}


@pytest.mark.parametrize(("at_once", "sizes"), [(False, (0, 0)), (True, (0, 1))])
def test_a_refill_at_once_comes_as_soon_as_there_is_a_card_to_shuffle(at_once, sizes):
    def effects(deck, hands, heap):
        lay = {card: hands[0].give(card, to=heap) for card in "bc"}
        return {"all": deck.draw(4, to=hands[0]), **lay}

    state = play(table(effects, refill=True, at_once=at_once), "do(all)")
    while state.chances:
        state = state.apply(state.legal_moves[0])
    for move, size in zip(["do(b)", "do(c)"], sizes, strict=True):
        (state,) = after_chance(state.apply(move))
        assert state.view(0)["deck.size"] == size


def test_a_refill_comes_before_the_count_that_it_would_change():
    def effects(deck, hands, heap):
        everything = deck.draw(deck.available, to=hands[0])
        deck.refills_from(heap)
        return {"all": everything}

    with pytest.raises(RulespecError, match="read before this refill"):
        table(effects)


def test_a_draw_may_take_what_its_own_move_gathers():
    def effects(deck, hands, _):
        return {"again": [deck.gather, deck.draw(2, to=hands)]}

    state = start(table(effects, dealt=True), seed=3)
    assert len(held(state, "deck")) == 1
    odds = odds_of(state.apply("do(again)"), lambda s: (held(s, "hand[0]"), s["heap.top"]))
    assert odds["aa", None] == Fraction(1, 6)


def test_a_seat_sees_its_own_cards_and_how_many_the_others_have():
    view = start(table(lambda *_: {"none": []}, dealt=True)).view(0)
    assert (view["hand.size[1]"], view["deck.size"]) == (1, 1)
    assert "hand[0][a]" in view
    assert not {"hand[1][a]", "deck[a]"} & view.keys()


def test_give_all_moves_everything():
    game = table(lambda _, hands, heap: {"fold": hands.give_all(to=heap)}, dealt=True)
    state = start(game).apply("do(fold)")
    assert (len(held(state, "heap")), held(state, "hand[0]")) == (3, "")


def test_hands_are_swapped_whole():
    before = start(
        table(lambda _, hands, __: {"swap": hands[0].swap(hands[1])}, dealt=True),
        deal={"hand": ["b", "c", "a"]},
    )
    after = before.apply("do(swap)")
    assert (held(after, "hand[0]"), held(after, "hand[1]")) == ("c", "b")


@pytest.mark.parametrize(("loses", "status"), [(False, "proved"), (True, "violated")])
def test_conservation_is_claimed_unasked(loses, status):
    def effects(deck, hands, heap):
        away = hands[0].remove("b") if loses else hands[0].give("b", to=heap)
        return {
            "draw": deck.draw(to=hands[0], or_fewer=True),
            "play": when(hands[0].has("b")).then(away),
        }

    found = check(table(effects, refill=True), properties=["deck-conserved"])
    assert found["deck-conserved"].verdict == status


def test_cards_given_all_together_to_empty_discards_have_no_top_to_keep():
    game = table(
        lambda deck, hands, heap: {
            "all": deck.draw(4, to=hands[0]),
            "fold": hands[0].give_all(to=heap),
        },
        refill=True,
    )
    [drawn] = after_chance(play(game, "do(all)"))
    [again] = after_chance(drawn.apply("do(fold)").apply("do(all)"))
    assert (held(again, "hand[0]"), held(again, "heap")) == ("aabc", "")


@pytest.mark.parametrize(("players", "sizes"), [(2, [4, 3]), (3, [3, 2, 2]), (4, [2, 2, 2, 1])])
def test_dealing_all_the_cards_gives_the_first_hands_one_more(players, sizes):
    @built(players=players)
    def game(game):
        deck = game.deck("deck", 2 * CARDS)
        hands, heap = game.hands("hand", of=deck), game.discards("heap", of=deck)
        game.deal(deck, into=[hands, heap], each="all")
        game.ending("dealt", when=deck.is_empty)

    state = start(game, seed=1)
    assert [len(held(state, f"hand[{seat}]")) for seat in range(players)] == sizes
    assert (len(held(state, "heap")), held(state, "deck")) == (1, "")
