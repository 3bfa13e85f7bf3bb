from typing import NamedTuple

from rulespec import Cell, Expr, Game, Rule, choose, largest, spec, total, when


class Card(NamedTuple):
    suit: str
    rank: int


SUITS = ["hearts", "spades", "diamonds", "clubs"]
CARDS = [Card(suit, rank) for suit in SUITS for rank in range(1, 7)]


@spec(title="Crossways", players=4, rulebook="crossways.md")
def crossways(game: Game) -> None:
    game.cite("partners sit opposite", "Keep your hand secret", "The last seat deals first")
    sides = game.partnerships([0, 2], [1, 3])
    deck = game.deck("deck", CARDS, cites="The pack has 24 cards")
    hands = game.hands("hand", of=deck, private=True)
    dealer = game.variable("dealer", of=game.seats, start=3)
    turned = game.variable("turned", of=deck)
    table = game.array("table", per=game.seats, of=deck)
    taken = game.hands("taken", per=sides.numbers, of=deck)
    led = game.variable("led", of=[None, *SUITS])
    points = game.array("points", per=sides.numbers, of=range(10))
    deals = game.variable("deals", of=range(4))
    hand, trumps = hands[game.mover], turned.suit

    @game.step(cites=["The dealer shuffles", "Its suit is trumps", "on the dealer's left"])
    def deal() -> Rule:
        return when(turned.is_empty, deals < 3).then(
            deck.draw(5, to=hands), deck.draw(to=turned), game.mover.set((dealer + 1) % 4)
        )

    @game.rule(over={"card": CARDS}, cites="plays one card to the trick")
    def play(card: Card) -> Rule:
        return when(hand.has(card)).then(
            hand.give(card, to=table[game.mover]),
            when(led.is_empty).then(led.set(card.suit)),
            game.end_turn,
        )

    game.must(play, lambda card: led == card.suit, if_able=True, cites="must follow the suit led")
    game.must(
        play,
        lambda card: trumps == card.suit,
        when=~led.is_empty,
        if_able=True,
        cites="must play a trump",
    )
    game.intended("rules-clash", "play", why="A trump is due only if you cannot follow suit.")

    def strength(card: Cell) -> Expr:
        return choose(card.suit == trumps, 6 + card.rank, choose(card.suit == led, card.rank, 0))

    @game.step(cites=["The highest trump", "Whoever took it"])
    def collect() -> Rule:
        taker = largest(game.seats, key=lambda seat: strength(table[seat]))
        return when(table.count(None) == 0).then(
            [card.give(to=taken[sides.of(taker)]) for card in table],
            led.set(None),
            game.mover.set(taker),
        )

    @game.step(cites=["After five tricks", "the deal passes to the left"])
    def score() -> Rule:
        tricks = [cards.size // 4 for cards in taken]
        return when(total(tricks) == 5).then(
            [points[side].add(largest(tricks[side] - 2, 0)) for side in sides.numbers],
            deck.gather,
            deals.add(1),
            dealer.set((dealer + 1) % 4),
        )

    game.ending(
        "three-deals",
        when=deals == 3,
        winners=[p == largest(points) for p in points],
        scores=points,
        cites=["After three deals", "Level sides tie"],
    )
