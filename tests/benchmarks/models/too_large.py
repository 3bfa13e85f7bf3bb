"""Games that no command can finish with: one has too many positions, and one too many cards."""

from rulespec import every, some, spec, when

OPENERS = {
    "first": "One way to begin.",
    "second": "Another, to have something to compare.",
}


@spec(players=2)
def five_in_a_row(game):
    colours = ["black", "white"]
    owners = colours if game.ambiguity("opener", OPENERS) == "first" else colours[::-1]
    board = game.grid("board", rows=19, cols=19, of=[None, *colours])

    @game.rule(over={"field": board.fields})
    def place(field):
        stone = game.mover.map(owners)
        return when(board[field].is_empty).then(board[field].set(stone), game.end_turn)

    won = [some(every(board[f] == own for f in row) for row in board.lines(5)) for own in owners]
    game.ending("row", when=some(won), winners=won)
    game.ending("exhausted", when=board.count(None) == 0)


@spec(players=2)
def shedding(game):
    step = 1 if game.ambiguity("opener", OPENERS) == "first" else 2
    cards = list(range(300))
    hands = game.hands("hand", of=cards, most=1, private=True)
    stock = game.pile("stock", of=cards, holds=len(cards), hidden=True)
    last = game.variable("last", of=cards)
    game.deal(cards, into=[hands, last, stock], each=5)
    own = hands[game.mover]

    @game.rule(over={"card": cards})
    def shed(card):
        fits = (last + step) % 4 == card % 4
        return when(own.has(card), fits).then(own.remove(card), last.set(card), game.end_turn)

    @game.rule()
    def draw():
        return when(~stock.is_empty).then(stock.give_top(to=own), game.end_turn)

    rid = [hand.is_empty for hand in hands]
    game.ending("rid", when=some(rid), winners=rid)
    game.ending("exhausted", when=stock.is_empty)
