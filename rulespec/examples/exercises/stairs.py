from rulespec import Game, Rule, spec, when


@spec(players=2, rulebook="stairs.md")
def stairs(game: Game) -> None:
    pawn = game.variable("pawn", of=range(11), cites="share one pawn")

    # TODO: The pawn can climb only one stair at a time.
    @game.rule(over={"stairs": [1]}, cites="move the pawn up")
    def climb(stairs: int) -> Rule:
        return when(pawn < 10).then(pawn.add(stairs), game.end_turn)

    # TODO: Nobody wins yet.
    game.ending("top", when=pawn == 10, cites="the top stair loses")
