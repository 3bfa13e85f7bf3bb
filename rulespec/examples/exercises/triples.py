from rulespec import Game, Rule, spec, when


@spec(players=1, rulebook="triples.md")
def triples(game: Game) -> None:
    dice = game.dice("dice", 3, faces=range(1, 5), rolling=True, cites="Throw three dice")
    done = game.variable("done", of=bool)

    @game.rule(cites="You may stand")
    def stand() -> Rule:
        return when().then(done.set(True))

    # TODO: Write the rule `throw_again()`.

    # TODO: Three of a kind scores too much.
    score = dice.total
    game.ending(
        "scored", when=done, winners=score >= 9, scores=[score], cites=["Your score", "You win"]
    )
