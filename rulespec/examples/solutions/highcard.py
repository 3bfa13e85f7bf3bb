from rulespec import Game, Rule, largest, spec, when

CARDS = [1, 2, 3, 4]


@spec(players=2, rulebook="../exercises/highcard.md")
def highcard(game: Game) -> None:
    deck = game.deck("deck", CARDS, cites="with four cards")
    hands = game.hands("hand", of=deck, private=True, cites="keeps it secret")
    discards = game.discards("discards", of=deck)
    called = game.variable("called", of=bool)
    game.deal(deck, into=hands, each=1, cites="Deal one card")
    deck.refills_from(discards, cites="shuffle all the discards")

    @game.rule(cites="either call or swap")
    def call() -> Rule:
        return when().then(called.set(True), game.end_turn)

    @game.rule(cites="To swap")
    def swap() -> Rule:
        hand = hands[game.mover]
        return when().then(hand.give_all(to=discards), deck.draw(to=hand), game.end_turn)

    held = [largest(hand.has(card) * card for card in CARDS) for hand in hands]
    higher = [card == largest(held) for card in held]
    game.ending("called", when=called, winners=higher, cites="the higher card wins")
