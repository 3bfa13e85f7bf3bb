from rulespec import Field, Game, Rule, spec, when

PYRAMIDS = range(1, 9)
MIDDLE = Field(1, 1)


@spec(players=1)
def board(game: Game) -> None:
    around = [Field(row, col) for row in range(3) for col in range(3) if (row, col) != MIDDLE]
    start = dict(zip(around, PYRAMIDS, strict=True))
    at = game.grid("board", rows=3, cols=3, of=[None, *PYRAMIDS], start=start)

    @game.rule(over={"source": at.fields, "target": at.fields})
    def slide(source: Field, target: Field) -> Rule:
        return when(source in at.neighbours(target), at[target].is_empty).then(
            at[target].set(at[source]), at[source].set(None)
        )

    game.always("one-gap", at.count(None) == 1)
    game.sometimes("corner-to-middle", at[MIDDLE] == 1)
