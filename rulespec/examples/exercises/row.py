from rulespec import Game, Rule, every, some, spec, when


# TODO: Run `rulespec audit`. The designer rules that three marks win, even in a full row.
# Make the spec say so, and settle the question.
@spec(players=2, rulebook="row.md")
def row(game: Game) -> None:
    marks = game.array("marks", per=range(5), of=[None, *game.seats])

    @game.rule(over={"field": range(5)}, cites="mark an empty field")
    def mark(field: int) -> Rule:
        return when(marks[field].is_empty).then(marks[field].set(game.mover), game.end_turn)

    three = [
        some(every(marks[first + n] == seat for n in range(3)) for first in range(3))
        for seat in game.seats
    ]
    game.ending("full", when=marks.count(None) == 0, cites="the row is full")
    game.ending("three", when=some(three), winners=three, cites="three marks side by side")
