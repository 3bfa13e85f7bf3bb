from rulespec import Field, Game, Rule, spec, when


@spec(players=2, rulebook="bridge.md")
def bridge(game: Game) -> None:
    board = game.grid(
        "board", rows=2, cols=3, of=[None, *game.seats], hexagonal=True, cites="board of hexagons"
    )

    @game.rule(over={"field": board.fields}, cites="put a stone")
    def put(field: Field) -> Rule:
        return when(board[field].is_empty).then(board[field].set(game.mover), game.end_turn)

    # TODO: Write an ending for each player.
