from rulespec import Game, Rule, spec, when


@spec(players=2)
def matches(game: Game) -> None:
    heap = game.parameter("heap", 21, allowed=range(1, 100))
    left = game.variable("left", of=range(heap + 1), start=heap)

    @game.rule(over={"number": range(1, 4)})
    def take(number: int) -> Rule:
        return when(left >= number).then(left.add(-number), game.end_turn)

    # The turn has already passed, so of two players the next seat is the one who just moved.
    game.ending("last-match", when=left == 0, winners=game.next_seat)
    game.ranking("game-ends", left)
