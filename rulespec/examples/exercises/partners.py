from rulespec import Game, Rule, largest, spec, when


@spec(players=4, rulebook="partners.md")
def partners(game: Game) -> None:
    # TODO: Here everyone plays alone, and the last coin is worth no more than any other.
    heap = game.variable("heap", of=range(7), start=6)
    points = game.array("points", per=game.seats, of=range(9))

    @game.rule(over={"coins": [1, 2]}, cites="take one or two coins")
    def take(coins: int) -> Rule:
        return when(heap >= coins).then(
            heap.add(-coins), points[game.mover].add(coins), game.end_turn
        )

    most = [own == largest(points) for own in points]
    game.ending("gone", when=heap == 0, winners=most, cites="more points wins")
