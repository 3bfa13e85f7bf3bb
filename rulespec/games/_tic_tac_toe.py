from rulespec import Field, Game, Rule, every, some, spec, when

MARKS = ["x", "o"]


@spec(title="Tic-tac-toe", players=2)
def tic_tac_toe(game: Game) -> None:
    """Take turns to mark a field. Three in a line win."""
    board = game.grid("board", rows=3, cols=3, of=[None, *MARKS])

    @game.rule(over={"field": board.fields})
    def mark(field: Field) -> Rule:
        return when(board[field].is_empty).then(
            board[field].set(game.mover.map(MARKS)), game.end_turn
        )

    lines = [some(every(board[f] == own for f in line) for line in board.lines(3)) for own in MARKS]
    game.ending("three-in-a-line", when=some(lines), winners=lines)
    game.ending("board-full", when=every(~cell.is_empty for cell in board))
    game.intended("endings-clash", why="A line that fills the board wins.")
