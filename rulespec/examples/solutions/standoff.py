from rulespec import Game, Rule, spec, when


@spec(players=2, rulebook="../exercises/standoff.md")
def standoff(game: Game) -> None:
    heap = game.variable("heap", of=range(7), start=6, cites="six counters")
    waited = game.variable("waited", of=bool)

    @game.rule(over={"number": [1, 2]}, cites="take one or two")
    def take(number: int) -> Rule:
        return when(heap >= number).then(heap.add(-number), waited.set(False), game.end_turn)

    @game.rule(cites="or wait")
    def wait() -> Rule:
        return when(~waited).then(waited.set(True), game.end_turn)

    game.ending("last-counter", when=heap == 0, winners=game.next_seat, cites="the last counter")
