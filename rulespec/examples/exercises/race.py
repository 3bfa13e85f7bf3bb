from rulespec import Effect, Game, smallest, spec, when

HOME = 3


@spec(players=1)
def race(game: Game) -> None:
    finish = game.ambiguity(
        "finish",
        {"or-more": "Any roll that gets there will do.", "exact": "Too high a roll is wasted."},
    )
    square = game.variable("square", of=range(HOME + 1))
    die = game.die("die", rolling=True)

    @die.lands()
    def shows(face: int) -> list[Effect]:
        allowed = (square + face <= HOME) | (finish == "or-more")
        step = when(allowed).then(square.set(smallest(square + face, HOME)))
        return [step, game.end_turn, die.roll]

    game.ending("home", when=square == HOME, winners=True)
