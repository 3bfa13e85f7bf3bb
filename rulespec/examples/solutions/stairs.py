from rulespec import Game, Rule, spec, when


@spec(players=2, rulebook="../exercises/stairs.md")
def stairs(game: Game) -> None:
    pawn = game.variable("pawn", of=range(11), cites="share one pawn")

    @game.rule(over={"stairs": [1, 2, 3]}, cites="move the pawn up")
    def climb(stairs: int) -> Rule:
        return when(pawn + stairs <= 10).then(pawn.add(stairs), game.end_turn)

    # The turn has already passed, so the mover is the other player.
    game.ending("top", when=pawn == 10, winners=game.mover, cites="the top stair loses")
