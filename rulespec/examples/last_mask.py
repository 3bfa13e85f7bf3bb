from enum import IntEnum

from rulespec import Effect, Game, Rule, choose, in_order, largest, spec, when


class Card(IntEnum):
    HUNTER = 1
    SPY = 2
    DUELLIST = 3
    JUGGLER = 4
    GHOST = 5


CARDS = 6 * [Card.HUNTER] + 3 * [Card.SPY, Card.DUELLIST, Card.JUGGLER] + [Card.GHOST]


@spec(title="Last Mask", players=range(2, 5), rulebook="last_mask.md")
def last_mask(game: Game) -> None:
    deck = game.deck("deck", CARDS, cites="with 16 cards")
    held = game.array("held", per=game.seats, of=deck, hidden=True)
    drawn = game.variable("drawn", of=deck, hidden=True)
    aside = game.variable("aside", of=deck, hidden=True)
    discards = game.discards("discards", of=deck)
    out = game.array("out", per=game.seats, of=bool)
    # Players see the state, not the moves, so what is said aloud needs a cell.
    target = game.variable("target", of=[None, *game.seats])
    guess = game.variable("guess", of=[None, *Card])
    me, mine = game.mover, held[game.mover]

    game.deal(deck, into=[held, aside], cites="Deal one card")

    game.cite("Keep your cards secret")
    for seat in game.seats:
        game.reveal(held[seat], to=seat)
        game.reveal(drawn, to=seat, when=me == seat)

    game.turn_order(out=out, cites="Play passes to the left")

    @game.rule(cites="Begin your turn")
    def draw() -> Rule:
        return when(drawn.is_empty).then(deck.draw(to=drawn), target.set(None), guess.set(None))

    game.cite("play one of your two cards")

    def play(card: Card, rival: int, *effects: Effect) -> Rule:
        keep = [discards.put(card), mine.set(choose(mine == card, drawn, mine)), drawn.set(None)]
        return when(~drawn.is_empty, (mine == card) | (drawn == card)).then(
            in_order(keep, *effects, game.end_turn), target.set(rival)
        )

    @game.rule(over={"rival": game.seats}, cites="With a Hunter")
    def hunt(rival: int, named: Card) -> Rule:
        return play(Card.HUNTER, rival, guess.set(named), out[rival].set(held[rival] == named))

    game.never(hunt, lambda rival, named: named == Card.HUNTER, cites="not name the Hunter")

    @game.rule(over={"rival": game.seats}, cites="With a Spy")
    def spy(rival: int) -> Rule:
        return play(Card.SPY, rival, game.look(held[rival]))

    @game.rule(over={"rival": game.seats}, cites="With a Duellist")
    def duel(rival: int) -> Rule:
        return play(
            Card.DUELLIST,
            rival,
            game.look(held[rival]),
            game.look(mine, by=rival),
            out[me].set(mine < held[rival]),
            out[rival].set(held[rival] < mine),
        )

    @game.rule(over={"rival": game.seats}, cites="With a Juggler")
    def juggle(rival: int) -> Rule:
        return play(Card.JUGGLER, rival, mine.swap(held[rival]))

    game.never(
        [hunt, spy, duel, juggle],
        lambda rival, *_: (me == rival) | out[rival],
        cites="another player who is still in",
    )

    @game.step(over={"seat": game.seats}, cites="discards their card")
    def drop_out(seat: int) -> Rule:
        return when(out[seat], ~held[seat].is_empty).then(held[seat].give(to=discards))

    game.ending(
        "last-in",
        when=out.count(False) == 1,
        winners=[~is_out for is_out in out],
        cites="The last player in",
    )

    worths = [card.map(int, none=0) for card in held]
    game.ending(
        "deck-empty",
        when=(deck.size == 0) & drawn.is_empty,
        winners=[worth == largest(worths) for worth in worths],
        cites="the highest card wins",
    )
