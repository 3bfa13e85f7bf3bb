"""The sliding board: a puzzle of its own, and the board of the first two pyramid games."""

from itertools import combinations

from rulespec import Effect, Expr, Field, Game, Rule, every, spec, total, when
from rulespec.games._pictures import draw_sliding_board


class SlidingBoard:
    """Numbered pyramids on every field but the middle one."""

    def __init__(self, game: Game, *, cites: str, rows: int = 3, cols: int = 3) -> None:
        neighbours = game.ambiguity(
            "neighbours",
            {
                "orthogonal": "A pyramid slides along a row or a column.",
                "diagonal": "It may slide diagonally too.",
            },
            cites=cites,
            why="A pyramid does not fit through the gap between two others.",
        )
        self.diagonal = neighbours == "diagonal"
        self.middle = Field(rows // 2, cols // 2)
        self.fields = [Field(row, col) for row in range(rows) for col in range(cols)]
        self.pyramids = range(1, rows * cols)
        self.start = dict(
            zip([f for f in self.fields if f != self.middle], self.pyramids, strict=True)
        )
        self.at = game.grid(
            "board", rows=rows, cols=cols, of=[None, *self.pyramids], start=self.start
        )
        self.slides = {"source": self.fields, "target": self.fields}
        game.always(
            "permutation",
            {"one field is empty": self.at.count(None) == 1}
            | {f"pyramid {p} stands on one field": self.at.count(p) == 1 for p in self.pyramids},
        )

    def beside(self, field: Field) -> list[Field]:
        return self.at.neighbours(field, diagonal=self.diagonal)

    def can_slide(self, source: Field, target: Field) -> Expr:
        return every(
            source in self.beside(target), self.at[target].is_empty, ~self.at[source].is_empty
        )

    def slide(self, source: Field, target: Field) -> list[Effect]:
        return [self.at[target].set(self.at[source]), self.at[source].set(None)]


@spec(
    title="The sliding board",
    players=1,
    rulebook="rulebooks/sliding-board.md",
    picture=draw_sliding_board,
)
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
