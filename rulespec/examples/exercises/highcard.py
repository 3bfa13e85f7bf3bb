from rulespec import Game, Rule, largest, spec, when

CARDS = [1, 2, 3, 4]


@spec(players=2, rulebook="highcard.md")
def highcard(game: Game) -> None:
    deck = game.deck("deck", CARDS, cites="with four cards")
    # TODO: Everyone can see both hands.
    hands = game.hands("hand", of=deck)
    called = game.variable("called", of=bool)
    game.deal(deck, into=hands, each=1, cites="Deal one card")

    @game.rule(cites="either call or swap")
    def call() -> Rule:
        return when().then(called.set(True), game.end_turn)

    # TODO: Declare the discards, and write the rule `swap()`.

    held = [largest(hand.has(card) * card for card in CARDS) for hand in hands]
    higher = [card == largest(held) for card in held]
    game.ending("called", when=called, winners=higher, cites="the higher card wins")
