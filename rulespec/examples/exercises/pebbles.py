from rulespec import Game, Rule, spec, when


@spec(players=2, rulebook="pebbles.md")
def pebbles(game: Game) -> None:
    # TODO: The rulebook lacks a rule. Declare the gap "no-move", with the reading "draw",
    # under which the game ends there and nobody wins.
    heap = game.variable("heap", of=range(9), start=8, cites="eight pebbles")

    @game.rule(over={"number": [2, 3]}, cites="take two or three")
    def take(number: int) -> Rule:
        return when(heap >= number).then(heap.add(-number), game.end_turn)

    game.ending("last-pebble", when=heap == 0, winners=game.next_seat, cites="the last pebble")
