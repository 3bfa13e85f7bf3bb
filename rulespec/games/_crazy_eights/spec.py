"""Crazy Eights."""

from rulespec import Expr, Game, Rule, choose, in_order, largest, some, spec, total, when
from .cards import CARDS, SUITS, Card
from .picture import picture
from .readings import house_rules

DRAW_LIMITS = {"one": 1, "three": 3, "five": 5, "none": 0}  # with no limit, draws are not counted
POINTS = {str(n): n for n in range(2, 11)} | {"8": 50, "jack": 10, "queen": 10, "king": 10}


@spec(
    title="Crazy Eights",
    players=range(2, 8),
    rulebook="rulebook.md",
    restated=True,
    picture=picture,
)
def crazy_eights(game: Game) -> None:
    """Match the suit or the rank, or play a wild eight, and be the first with no cards left."""
    house = house_rules(game)
    limit = DRAW_LIMITS[house.draw_limit]
    actions = [] if house.action_cards == "none" else ["queen", "ace", "2"]
    packs = 1 if game.players <= 5 else 2
    last_pass = game.players + (house.blocked == "one-more")

    deck = game.deck("deck", CARDS * packs, cites="a pack of 52 cards")
    hands = game.hands("hand", of=deck, private=True, cites="Keep your hand to yourself")
    discards = game.discards("discards", of=deck)
    game.deal(deck, into=[hands, discards], each=7 if game.players == 2 else 5, cites="Deal five")
    if house.empty_deck != "never":
        at_once = house.empty_deck == "at-once"
        deck.refills_from(discards, keep_top=True, at_once=at_once, cites="make a new one")
    order = game.turn_order(reversible=True, cites="Turns pass to the left")
    phase = game.phases("starting", "playing", "acting")  # acting: the top card has yet to act
    named = game.variable("named-suit", of=[None, *SUITS])
    drawn = game.variable("drawn", of=range(limit + 1))
    owed = game.variable("owed", of=range(8 * packs + 1))
    passes = game.variable("passes", of=range(last_pass + 1))  # in a row, with nothing to draw
    hand = hands[game.mover]
    suit, rank = choose(named.is_empty, discards.top.suit, named), discards.top.rank
    can_draw = (deck.available > 0) & (drawn < limit if limit else True)
    acted = phase.set("playing")

    def acts(which: str) -> Expr:
        return (phase == "acting") & (rank == which)

    @game.step(cites="shuffle it back")
    def bury_eight() -> Rule:
        another = [discards.give_all(to=deck), deck.draw(to=discards)]
        return when(phase == "starting", rank == "8").then(another)

    @game.step(cites="played by the dealer")
    def begin() -> Rule:
        by_dealer = [game.mover.set(game.seats[-1]), phase.set("acting")]
        first = when(rank.among(actions)).then(by_dealer).otherwise(acted)
        return when(phase == "starting", rank != "8").then(first)

    @game.rule(cites="Lay one card", over={"card": CARDS})
    def play(card: Card) -> Rule:
        afresh = [named.set(None), drawn.set(0), passes.set(0)]
        onward = phase.set("acting") if card.rank in ("8", *actions) else game.end_turn
        return when(hand.has(card)).then(hand.give(card, to=discards), afresh, onward)

    match = game.never(
        play, lambda card: (card.suit != suit) & (card.rank != rank), cites="in suit or in rank"
    )
    game.may(play, lambda card: card.rank == "8", despite=match, cites="goes on anything")

    @game.rule(cites="names the suit", over={"suit": SUITS})
    def name_suit(suit: str) -> Rule:
        return when(acts("8")).then(named.set(suit), acted, game.end_turn)

    game.must(name_suit, if_able=True, cites="before you do anything else")

    @game.rule(cites="draw from the deck")
    def draw() -> Rule:
        return when(can_draw).then(deck.draw(to=hand), drawn.add(1 if limit else 0))

    @game.rule(cites="When you may draw no more")
    def pass_turn() -> Rule:
        return when(~can_draw).then(drawn.set(0), passes.add(deck.available == 0), game.end_turn)

    if actions:

        @game.step(cites="miss a turn")
        def skip() -> Rule:
            return when(acts("queen")).then(order.skip, acted)

        @game.step(cites="the direction of play")
        def reverse() -> Rule:
            return when(acts("ace")).then(in_order(order.reverse, game.end_turn), acted)

        @game.step(cites="owe two cards")
        def owe_two() -> Rule:
            debt = when(deck.available > 0).then(owed.add(2))
            return when(acts("2")).then(debt, acted, game.end_turn)

        @game.rule(cites="Picking up what you owe")
        def pick_up() -> Rule:
            cards = deck.draw(owed, to=hand, or_fewer=True)
            return when(owed > 0).then(cards, owed.set(0), game.end_turn)

        game.phrase(skip, "skip the next player")
        game.phrase(reverse, "reverse the order of play")
        game.phrase(owe_two, "the next player owes two cards more")
        game.phrase(pick_up, "pick up the cards owed")
        pay = game.must(pick_up, if_able=True, cites="You cannot put that off")
        if house.action_cards == "stacking":
            game.may(play, lambda card: card.rank == "2", despite=pay, cites="with another two")

    if house.holding_back != "freely":
        is_free = (phase == "playing") & (owed == 0)
        duty = game.must(play, when=is_free, if_able=True, cites="Play a card if you can")
        if house.holding_back == "to-draw":
            game.may(draw, despite=duty)
    if house.last_eight == "forbidden":
        game.never(play, lambda card: (card.rank == "8") & (hand.size == 1), cites="last card")

    points = POINTS | {"ace": 1 if house.ace == "one" else 10}
    game.cite("count against you")
    scores = [-total(points[card.rank] * held.count(card) for card in CARDS) for held in hands]
    out = [held.is_empty for held in hands]
    best = [score == largest(scores) for score in scores]
    game.ending("out", when=some(out), winners=out, scores=scores, at_once=True, cites="The first")
    game.ending("blocked", when=passes == last_pass, winners=best, scores=scores, cites="lowest")

    game.phrase("drawn", "the number of cards drawn in this turn")
    game.phrase("owed", "the number of cards owed")
    game.phrase("passes", "the number of passes in a row")
    game.phrase(bury_eight, "shuffle the eight back into the deck")
    game.phrase(name_suit, "name {suit} as the suit")
    game.phrase(pass_turn, "pass")
