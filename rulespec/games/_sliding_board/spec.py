"""The sliding board as a puzzle of its own."""

from itertools import combinations

from rulespec import Field, Game, Rule, spec, total, when
from rulespec.games._shared.board import SlidingBoard
from .picture import picture


@spec(title="The sliding board", players=1, rulebook="rulebook.md", restated=True, picture=picture)
def sliding_board(game: Game) -> None:
    """Slide pyramids around one empty field. There is no end."""
    rows = game.parameter("rows", 3, allowed=range(2, 7))
    cols = game.parameter("cols", 3, allowed=range(2, 7))
    board = SlidingBoard(game, cites="neighbouring", rows=rows, cols=cols)
    game.cite("in a square around an empty middle field")

    @game.rule(cites="slides a neighbouring pyramid into the empty field", over=board.slides)
    def slide(source: Field, target: Field) -> Rule:
        return when(board.can_slide(source, target)).then(board.slide(source, target))

    if not board.diagonal:
        # A slide up or down jumps over cols - 1 pyramids, and one sideways over none.
        numbers = [cell.map(int, none=0) for cell in board.at]
        out_of_order = total((a > b) & (b > 0) for a, b in combinations(numbers, 2))
        rows_moved = total(board.at[f].is_empty * (f.row - board.middle.row) for f in board.fields)
        game.always("parity", (out_of_order + (cols - 1) * rows_moved) % 2 == 0)
