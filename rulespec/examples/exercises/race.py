from rulespec import Effect, Game, Rule, spec, when

HOME = 3


@spec(players=1, rulebook="race.md")
def race(game: Game) -> None:
    # TODO: Declare the ambiguity "finish", with the readings "or-more" and "exact".
    square = game.variable("square", of=range(HOME + 1), cites="starts on square 0")
    die = game.die("die")

    @game.rule(cites="roll a die")
    def roll() -> Rule:
        return when().then(die.roll)

    # TODO: Under "or-more", too high a roll gets you home. Under "exact", the pawn stays put.
    @die.lands(cites="move that many squares")
    def shows(face: int) -> list[Effect]:
        return [square.add(face), game.end_turn]

    game.ending("home", when=square == HOME, winners=True, cites="You win")
