from rulespec import Game, Rule, spec, when

WORDS = {"one": 1, "two": 2, "three": 3}


@spec(players=2)
def counting(game: Game) -> None:
    total = game.variable("total", of=range(22))

    @game.rule(over={"word": WORDS})
    def say(word: str) -> Rule:
        return when(total + WORDS[word] <= 21).then(total.add(WORDS[word]), game.end_turn)

    game.ending("twenty-one", when=total == 21, winners=game.next_seat)
