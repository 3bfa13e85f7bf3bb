"""Leduc poker, under OpenSpiel's rules."""

from rulespec import choose, spec, when

RANKS = [0, 1, 2]


@spec(title="Leduc poker", players=2, payoff="score")
def leduc(game):
    """Each has one card. They bet, a card is turned for both, and they bet again. A pair wins."""
    deck = game.deck("deck", 2 * RANKS)
    card = game.array("card", per=game.seats, of=deck, hidden=True)
    turned = game.variable("turned", of=deck)
    stake = game.array("stake", per=game.seats, of=range(1, 14))
    raises = game.variable("raises", of=range(3))
    phase = game.phases("opening", "answering", "folded", "showdown")
    game.deal(deck, into=card)
    game.reveal(card, when=phase == "showdown")
    for seat in game.seats:
        game.reveal(card[seat], to=seat)

    own, other = stake[game.mover], stake[game.next_seat]
    answer = [phase.set("answering"), game.end_turn]

    @game.rule()
    def fold():
        return when(own < other).then(phase.set("folded"), game.end_turn)

    @game.rule()
    def call():
        second_round = [deck.draw(to=turned), raises.set(0), phase.set("opening"), game.turn_to(0)]
        closing = when(turned.is_empty).then(second_round).otherwise(phase.set("showdown"))
        return when().then(own.set(other), when(phase == "opening").then(answer).otherwise(closing))

    @game.rule()
    def bet():
        more = choose(turned.is_empty, 2, 4)
        return when(raises < 2).then(own.set(other + more), raises.add(1), answer)

    def pays(name, wins):
        chips = [wins[seat] * stake[1 - seat] - wins[1 - seat] * stake[seat] for seat in (0, 1)]
        game.ending(name, when=phase == name, winners=wins, scores=chips)

    first, second = (held.map(int, none=0) + 3 * (held == turned) for held in card)
    pays("folded", [game.mover == 0, game.mover == 1])
    pays("showdown", [first > second, second > first])
