from rulespec import Game, Rule, largest, spec, when


@spec(players=4, rulebook="../exercises/partners.md")
def partners(game: Game) -> None:
    sides = game.partnerships([0, 2], [1, 3], cites="partners sit opposite")
    heap = game.variable("heap", of=range(7), start=6)
    points = game.array("points", per=sides.numbers, of=range(9))

    @game.rule(over={"coins": [1, 2]}, cites="take one or two coins")
    def take(coins: int) -> Rule:
        bonus = 2 * (heap == coins)
        return when(heap >= coins).then(
            heap.add(-coins), points[sides.of(game.mover)].add(coins + bonus), game.end_turn
        )

    most = [own == largest(points) for own in points]
    cites = ["each side scores", "scores two more", "more points wins"]
    game.ending("gone", when=heap == 0, winners=most, scores=points, cites=cites)
