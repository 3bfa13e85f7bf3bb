from rulespec import Game, Rule, some, spec, when

CARDS = range(1, 7)


@spec(players=2, rulebook="ladder.md")
def ladder(game: Game) -> None:
    hands = game.hands("hand", of=CARDS, cites="with six cards")
    top = game.variable("top", of=range(7))  # 0 while there is no pile
    game.deal(CARDS, into=hands, each=3, cites="Deal three")
    hand = hands[game.mover]

    @game.rule(over={"card": CARDS}, cites="play a card to the pile")
    def play(card: int) -> Rule:
        return when(hand.has(card)).then(hand.remove(card), top.set(card), game.end_turn)

    @game.rule(cites="pass and clear the pile")
    def pass_turn() -> Rule:
        return when().then(top.set(0), game.end_turn)

    # TODO: Three sentences are missing. Each needs one line, and no change to the rules above.

    out = [own.is_empty for own in hands]
    game.ending("out", when=some(out), winners=out, cites="no cards wins")
