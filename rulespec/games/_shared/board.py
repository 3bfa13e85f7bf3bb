"""The sliding board of the first two pyramid games."""

from rulespec import Effect, Expr, Field, Game, every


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
