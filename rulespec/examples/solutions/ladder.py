from rulespec import Game, Rule, some, spec, when

CARDS = range(1, 7)


@spec(players=2, rulebook="../exercises/ladder.md")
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

    upwards = game.never(play, lambda card: card < top, cites="You may never")
    game.may(play, lambda card: card == 1, despite=upwards, cites="But the 1")
    game.must(play, if_able=True, cites="You must play")

    out = [own.is_empty for own in hands]
    game.ending("out", when=some(out), winners=out, cites="no cards wins")
