from rulespec import Game, Rule, choose, some, spec, when


@spec(players=1, rulebook="../exercises/triples.md")
def triples(game: Game) -> None:
    dice = game.dice("dice", 3, faces=range(1, 5), rolling=True, cites="Throw three dice")
    done = game.variable("done", of=bool)

    @game.rule(cites="You may stand")
    def stand() -> Rule:
        return when().then(done.set(True))

    @game.rule(cites="throw all such dice again")
    def throw_again() -> Rule:
        return when(some(die <= 2 for die in dice)).then(
            dice.roll_again(lambda die: die <= 2), done.set(True)
        )

    score = choose(dice.count(dice[0]) == 3, 0, dice.total)
    game.ending(
        "scored", when=done, winners=score >= 9, scores=[score], cites=["Your score", "You win"]
    )
