from typing import NamedTuple

from rulespec import Cell, Expr, Game, Player, Rule, choose, largest, some, spec, total, when


class Card(NamedTuple):
    suit: str
    rank: int


SUITS = ["hearts", "spades", "clubs"]
CARDS = [Card(suit, rank) for suit in SUITS for rank in (1, 2, 3)]


@spec(title="Tiny Whist", players=2, rulebook="whist.md")
def whist(game: Game) -> None:
    trumping = game.ambiguity(
        "trumping",
        {"must": "A player who cannot follow must trump.", "may": "They may play any card."},
        cites="you play a trump",
    )
    no_trump = game.gap(
        "no-trump",
        {"discard": "With neither the suit led nor a trump, play any card."},
        cites="If you cannot follow suit",
    )

    hands = game.hands("hand", of=CARDS, hidden=True)
    turned = game.variable("turned", of=CARDS)
    table = game.array("table", per=game.seats, of=[None, *CARDS])
    led = game.variable("led", of=[None, *SUITS])
    tricks = game.array("tricks", per=game.seats, of=range(3))
    game.deal(CARDS, into=[hands, turned], each=2, cites=["nine cards", "Deal two", "Turn up"])
    for seat in game.seats:
        game.reveal(hands[seat], to=seat)

    hand, place, trumps = hands[game.mover], table[game.mover], turned.suit

    def lacks(suit: Expr) -> Expr:
        return ~some(hand.has(card) & (suit == card.suit) for card in CARDS)

    @game.rule(over={"card": CARDS}, cites="leads any card")
    def lead(card: Card) -> Rule:
        return when(led.is_empty, hand.has(card)).then(
            hand.give(card, to=place), led.set(card.suit), game.mover.set(game.next_seat)
        )

    @game.rule(over={"card": CARDS}, cites="must follow suit")
    def follow(card: Card) -> Rule:
        return when(led == card.suit, hand.has(card)).then(hand.give(card, to=place))

    @game.rule(over={"card": CARDS}, cites="you play a trump")
    def trump(card: Card) -> Rule:
        return when(~led.is_empty, lacks(led), trumps == card.suit, hand.has(card)).then(
            hand.give(card, to=place)
        )

    if trumping == "may" or no_trump == "discard":

        @game.rule(over={"card": CARDS})
        def discard(card: Card) -> Rule:
            excused = trumps != card.suit if trumping == "may" else lacks(trumps)
            return when(~led.is_empty, lacks(led), excused, hand.has(card)).then(
                hand.give(card, to=place)
            )

    def strength(card: Cell) -> Expr:
        return choose(card.suit == trumps, 3 + card.rank, choose(card.suit == led, card.rank, 0))

    @game.step(cites=["The highest trump", "Whoever took it"])
    def collect() -> Rule:
        taker = largest(game.seats, key=lambda seat: strength(table[seat]))
        return when(table.count(None) == 0).then(
            tricks[taker].add(1),
            [card.set(None) for card in table],
            led.set(None),
            game.turn_to(taker),
        )

    game.ending(
        "played-out",
        when=total(tricks) == 2,
        winners=[taken == 2 for taken in tricks],
        cites="Take both tricks",
    )

    held, lying = total(h.size for h in hands), total(~card.is_empty for card in table)
    game.always("cards-conserved", held + lying + 2 * total(tricks) == 4)

    @game.policy("lead-trumps")
    def lead_trumps(me: Player) -> None:
        me.prefer(lead, lambda card: trumps == card.suit)
