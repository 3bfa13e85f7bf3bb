from rulespec import Game, Rule, spec, when


# TODO: Run `rulespec audit`. The designer adds a sentence: "You may not wait if the other
# player has just waited." Make the spec say so.
@spec(players=2, rulebook="standoff.md")
def standoff(game: Game) -> None:
    heap = game.variable("heap", of=range(7), start=6, cites="six counters")

    @game.rule(over={"number": [1, 2]}, cites="take one or two")
    def take(number: int) -> Rule:
        return when(heap >= number).then(heap.add(-number), game.end_turn)

    @game.rule(cites="or wait")
    def wait() -> Rule:
        return when().then(game.end_turn)

    game.ending("last-counter", when=heap == 0, winners=game.next_seat, cites="the last counter")
