"""Secrets that are given away, and games that only seem to give one away."""

import pytest

from rulespec import choose, load, spec, when


def sealed_bids(paid):
    """`paid` says what a bid costs at once."""

    def define(game):
        bids = game.secret_choices("bid", of=range(3))
        coins = game.array("coins", per=game.seats, of=range(4), start=3)

        @game.rule(over={"n": range(3)}, cites="Bid in secret")
        def offer(n):
            return when(bids.is_pending).then(bids.commit(n), coins[game.mover].add(-paid(n)))

        game.ending("sold", when=bids.all_made, winners=[bids[0] > bids[1], bids[1] > bids[0]])

    return define


@pytest.mark.parametrize("paid", [lambda n: n, lambda n: int(n == 2)])
def test_paying_at_once_gives_a_secret_bid_away(sized, raised, paid):
    [question] = raised(sized(sealed_bids(paid)), "leak")
    assert (question.about, question.cites) == (("bid", "offer"), ("Bid in secret",))
    one, other = question.witness.trace.final, question.witness.twin.final
    assert "bid[0]" not in one.view(1) and one["bid[0]"] != other["bid[0]"]
    assert one.view(1) != other.view(1)


def test_a_fee_that_is_the_same_for_every_bid_gives_nothing_away(sized, raised):
    assert not raised(sized(sealed_bids(lambda n: 1)), "leak")


def test_a_secret_choice_from_an_open_hand_is_given_away(raised):
    def bidding(private):
        @spec(players=2)
        def define(game):
            hands = game.hands("hand", of=[1, 2], start=[1, 2], private=private)
            bids = game.secret_choices("bid", of=[1, 2])

            @game.rule(over={"card": [1, 2]})
            def offer(card):
                hand = hands[game.mover]
                return when(bids.is_pending, hand.has(card)).then(
                    hand.remove(card), bids.commit(card)
                )

            game.ending("sold", when=bids.all_made)

        return define

    assert raised(bidding(private=False), "leak")
    assert not raised(bidding(private=True), "leak")


def one_card_each(rules):
    """Each seat sees its own of three cards, and moves once."""

    def define(game):
        card = game.array("card", per=game.seats, of=[1, 2, 3], hidden=True)
        pot = game.variable("pot", of=range(9))
        moves = game.variable("moves", of=range(3))
        game.deal([1, 2, 3], into=card)
        for seat in game.seats:
            game.reveal(card[seat], to=seat)
        effects = rules(game, card, pot)

        @game.rule()
        def bet():
            return when().then(effects or [], moves.add(1), game.end_turn)

        game.ending("over", when=moves == 2, winners=[card[0] > card[1], card[1] > card[0]])

    return define


@pytest.mark.parametrize(
    "rules",
    [
        lambda game, card, pot: pot.add(card[game.mover]),
        lambda game, card, pot: game.show("strength", 2 * card[0]),
    ],
)
def test_a_value_that_is_worked_out_from_a_hidden_card_gives_it_away(sized, raised, rules):
    [question] = raised(sized(one_card_each(rules)), "leak")
    assert question.about[0] == "card" and question.summary.startswith("Seat 1")
    assert "card[0]" not in question.witness.trace.final.view(1)


@pytest.mark.parametrize(
    "rules",
    [
        lambda game, card, pot: None,
        lambda game, card, pot: pot.add(choose(card[game.mover] > 1, 2, 1)),  # only a hint
        lambda game, card, pot: game.show("high", card[0] > 1),
        lambda game, card, pot: game.show("turned-up", card[0]),  # the rules reveal it
        lambda game, card, pot: pot.set(card[game.next_seat]),  # the mover is meant to find out
        lambda game, card, pot: when(game.mover == 1).then(pot.set(card[1])),  # as the game ends
    ],
)
def test_hints_looks_and_showdowns_are_no_leaks(raised, rules):
    assert not raised(spec(players=2)(one_card_each(rules)), "leak")


@pytest.mark.parametrize("hidden", [False, True])
def test_drawing_from_a_bag_that_all_can_count_gives_the_card_away(raised, hidden):
    @spec(players=2)
    def drawing(game):
        bag = game.hand("bag", of=list("abc"), start=list("abc"), hidden=hidden)
        hands = game.hands("hand", of=list("abc"), private=True)
        done = game.variable("done", of=bool)

        @game.chance(over={"card": list("abc")})
        def draw(card):
            return when(hands[0].is_empty, bag.has(card)).then(bag.give(card, to=hands[0]))

        @game.rule()
        def stop():
            return when().then(done.set(True))

        game.ending("over", when=done)

    assert bool(raised(drawing, "leak")) != hidden


def test_a_card_taken_openly_into_a_private_hand_is_no_leak(raised):
    @spec(players=2)
    def market(game):
        stall = game.hand("stall", of=["a", "b", "c"], start=["a", "b", "c"])
        hands = game.hands("hand", of=["a", "b", "c"], private=True)

        @game.rule(over={"card": ["a", "b", "c"]})
        def buy(card):
            return when(stall.has(card)).then(stall.give(card, to=hands[game.mover]), game.end_turn)

        game.ending("over", when=stall.is_empty)

    assert not raised(market, "leak")


def test_kuhn_poker_has_no_leak(raised):
    assert not raised(load("kuhn-poker"), "leak")


@pytest.mark.parametrize("answered_by", ["step", "rule"])
@pytest.mark.parametrize("where", ["aimed at", "each field", "always the first"])
def test_the_answer_to_a_shot_is_no_leak(raised, answered_by, where):
    @spec(players=2)
    def battleship(game):
        sea = game.array("sea", per=range(2), of=range(2), hidden=True)
        game.deal([0, 1], into=sea)
        game.reveal(sea, to=1)
        aim = game.variable("aim", of=[None, 0, 1])
        hit = game.variable("hit", of=range(2))
        shots = game.variable("shots", of=range(3))

        @game.rule(over={"field": range(2)})
        def fire(field):
            return when(aim.is_empty, game.mover == 0).then(aim.set(field), game.end_turn)

        done = [aim.set(None), shots.add(1), game.end_turn]

        def answer():
            return when(~aim.is_empty).then(hit.set(sea[aim if where == "aimed at" else 0]), done)

        def answer_for(field):
            return when(aim == field).then(hit.set(sea[field]), done)

        declare = getattr(game, answered_by)
        if where == "each field":
            declare(over={"field": range(2)})(answer_for)
        else:
            declare()(answer)
        game.ending("over", when=shots == 2, winners=1 - hit)

    assert bool(raised(battleship, "leak")) == (where == "always the first")


def test_a_choice_of_who_moves_next_does_not_excuse_a_leak(raised):
    def rules(game, card, pot):
        @game.rule(over={"seat": game.seats})
        def name(seat):
            return when().then(game.turn_to(seat))

        return pot.add(card[game.mover])

    assert raised(spec(players=2)(one_card_each(rules)), "leak")


@pytest.mark.parametrize("is_source_private", [True, False])
def test_whoever_loses_a_card_to_a_blind_draw_may_know_which(raised, is_source_private):
    @spec(players=2)
    def blind(game):
        source = game.hand("source", of=["a", "b"], start=["a", "b"], hidden=is_source_private)
        taken = game.hand("taken", of=["a", "b"], hidden=True)
        game.reveal(taken, to=0)
        if is_source_private:
            game.reveal(source, to=1)

        @game.chance(over={"card": ["a", "b"]})
        def pull(card):
            return when(taken.is_empty).then(source.give(card, to=taken))

        @game.rule()
        def wait():
            return when().then(game.end_turn)

    assert bool(raised(blind, "leak")) != is_source_private
