"""One deal of Hearts, with no passing of cards. These are the rules of OpenSpiel's `hearts`."""

from typing import NamedTuple

from rulespec import Cell, Expr, Game, Rule, choose, largest, smallest, some, spec, total, when


class Card(NamedTuple):
    suit: str
    rank: int  # the ace is 14


SUITS = ["clubs", "diamonds", "hearts", "spades"]
CARDS = [Card(suit, rank) for suit in SUITS for rank in range(2, 15)]
OPENER, QUEEN = Card("clubs", 2), Card("spades", 12)
PENALTY = {card: 13 if card == QUEEN else int(card.suit == "hearts") for card in CARDS}
ALL_POINTS = sum(PENALTY.values())


@spec(title="Hearts", players=4)
def hearts(game: Game) -> None:
    """Follow suit, and take as few hearts as you can, or else all of them and the black queen."""
    deck = game.deck("deck", CARDS)
    hands = game.hands("hand", of=deck, private=True)
    table = game.array("table", per=game.seats, of=deck)
    played = game.hand("played", of=deck)
    game.deal(deck, into=hands, each=13)
    led = game.variable("led", of=[None, *SUITS])
    broken = game.variable("hearts-broken", of=bool)
    tricks = game.variable("tricks", of=range(14))
    points = game.array("points", per=game.seats, of=range(ALL_POINTS + 1))
    hand = hands[game.mover]

    @game.step()
    def find_opener() -> Rule:
        holder = largest(game.seats, key=lambda seat: hands[seat].count(OPENER))
        return when(tricks == 0, led.is_empty, ~hand.has(OPENER)).then(game.mover.set(holder))

    @game.rule(over={"card": CARDS})
    def play(card: Card) -> Rule:
        return when(hand.has(card)).then(
            hand.give(card, to=table[game.mover]),
            when(led.is_empty).then(led.set(card.suit)),
            [broken.set(True)] if PENALTY[card] else [],
            game.end_turn,
        )

    game.must(play, lambda card: card == OPENER, when=(tricks == 0) & led.is_empty)
    game.must(play, lambda card: led == card.suit, if_able=True)
    game.must(play, lambda card: not PENALTY[card], when=tricks == 0, if_able=True)
    game.must(play, lambda card: card.suit != "hearts", when=led.is_empty & ~broken, if_able=True)

    def strength(card: Cell) -> Expr:
        return choose(card.suit == led, card.rank, 0)

    @game.step()
    def collect() -> Rule:
        taker = largest(game.seats, key=lambda seat: strength(table[seat]))
        return when(table.count(None) == 0).then(
            points[taker].add(total(card.map(PENALTY) for card in table)),
            [[played.put(card), card.set(None)] for card in table],
            led.set(None),
            tricks.add(1),
            game.mover.set(taker),
        )

    moon = some(taken == ALL_POINTS for taken in points)
    against = [choose(moon, ALL_POINTS - taken, taken) for taken in points]
    game.ending(
        "played-out",
        when=tricks == 13,
        winners=[own == smallest(against) for own in against],
        scores=[ALL_POINTS - own for own in against],
    )
