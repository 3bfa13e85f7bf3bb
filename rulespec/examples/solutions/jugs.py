from rulespec import Game, Rule, smallest, spec, when

SIZE = {"small": 3, "big": 5}


@spec(players=1, rulebook="../exercises/jugs.md")
def jugs(game: Game) -> None:
    water = game.array("water", per=SIZE, of=range(6), cites="and a tap")

    @game.rule(over={"jug": SIZE}, cites="You may fill a jug")
    def fill(jug: str) -> Rule:
        return when(water[jug] < SIZE[jug]).then(water[jug].set(SIZE[jug]))

    @game.rule(over={"jug": SIZE}, cites="or empty a jug")
    def empty(jug: str) -> Rule:
        return when(water[jug] > 0).then(water[jug].set(0))

    @game.rule(over={"source": SIZE, "target": SIZE}, cites="You may pour")
    def pour(source: str, target: str) -> Rule:
        amount = smallest(water[source], SIZE[target] - water[target])
        return when(source != target, amount > 0).then(
            water[source].add(-amount), water[target].add(amount)
        )

    game.ending("measured", when=water["big"] == 4, winners=True, cites="You win")
    game.sometimes("four-litres", water["big"] == 4)
