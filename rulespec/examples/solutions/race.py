from rulespec import Effect, Game, Rule, smallest, spec, when

HOME = 3


@spec(players=1, rulebook="../exercises/race.md")
def race(game: Game) -> None:
    finish = game.ambiguity(
        "finish",
        {"or-more": "Any roll that gets there will do.", "exact": "Too high a roll is wasted."},
        cites="when you reach square 3",
    )
    square = game.variable("square", of=range(HOME + 1), cites="starts on square 0")
    die = game.die("die")

    @game.rule(cites="roll a die")
    def roll() -> Rule:
        return when().then(die.roll)

    @die.lands(cites="move that many squares")
    def shows(face: int) -> list[Effect]:
        allowed = (square + face <= HOME) | (finish == "or-more")
        return [when(allowed).then(square.set(smallest(square + face, HOME))), game.end_turn]

    game.ending("home", when=square == HOME, winners=True, cites="You win")
