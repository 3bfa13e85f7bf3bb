from rulespec import Game, Rule, every, some, spec, when

COLOURS = ["red", "yellow"]


@spec(title="Connect four", players=2)
def connect_four(game: Game) -> None:
    """Take turns to drop a disc into a column. Four in a line win."""
    rows = game.parameter("rows", 6, allowed=range(1, 13))
    cols = game.parameter("cols", 7, allowed=range(1, 13))
    board = game.grid("board", rows=rows, cols=cols, of=[None, *COLOURS])

    @game.rule(over={"column": range(1, cols + 1)})
    def drop(column: int) -> Rule:
        """The disc falls to the lowest empty field."""
        cells = [board[row, column - 1] for row in range(rows)]
        supported = [
            every(~below.is_empty for below in cells[row + 1 : row + 2]) for row in range(rows)
        ]
        return when(cells[0].is_empty).then(
            [
                when(cell.is_empty, rests).then(cell.set(game.mover.map(COLOURS)))
                for cell, rests in zip(cells, supported, strict=True)
            ],
            game.end_turn,
        )

    lines = [
        some(every(board[f] == own for f in line) for line in board.lines(4)) for own in COLOURS
    ]
    game.ending("four-in-a-line", when=some(lines), winners=lines)
    game.ending("board-full", when=every(~board[0, col].is_empty for col in range(cols)))

    game.phrase(drop, "drop a disc into column {column}")
    game.intended("endings-clash", why="A line that fills the board wins.")
