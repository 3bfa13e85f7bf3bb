from rulespec import Game, Rule, smallest, spec, when

SIZE = {"small": 3, "big": 5}


@spec(players=1)
def jugs(game: Game) -> None:
    water = game.array("water", per=SIZE, of=range(6))

    @game.rule(over={"jug": SIZE})
    def fill(jug: str) -> Rule:
        return when(water[jug] < SIZE[jug]).then(water[jug].set(SIZE[jug]))

    @game.rule(over={"jug": SIZE})
    def empty(jug: str) -> Rule:
        return when(water[jug] > 0).then(water[jug].set(0))

    @game.rule(over={"source": SIZE, "target": SIZE})
    def pour(source: str, target: str) -> Rule:
        amount = smallest(water[source], SIZE[target] - water[target])
        return when(source != target, amount > 0).then(
            water[source].add(-amount), water[target].add(amount)
        )

    game.sometimes("four-litres", water["big"] == 4)
