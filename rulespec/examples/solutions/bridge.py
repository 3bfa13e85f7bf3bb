from rulespec import Field, Game, Rule, spec, when


@spec(players=2, rulebook="../exercises/bridge.md")
def bridge(game: Game) -> None:
    board = game.grid(
        "board", rows=2, cols=3, of=[None, *game.seats], hexagonal=True, cites="board of hexagons"
    )

    @game.rule(over={"field": board.fields}, cites="put a stone")
    def put(field: Field) -> Rule:
        return when(board[field].is_empty).then(board[field].set(game.mover), game.end_turn)

    across = board.connects(0, board.column(0), board.column(2))
    down = board.connects(1, board.row(0), board.row(1))
    game.ending("across", when=across, winners=0, cites="The first player wins")
    game.ending("down", when=down, winners=1, cites="The second player wins")
