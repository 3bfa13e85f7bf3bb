from rulespec import Game, Rule, spec, when

SIZE = {"small": 3, "big": 5}


@spec(players=1, rulebook="jugs.md")
def jugs(game: Game) -> None:
    water = game.array("water", per=SIZE, of=range(6), cites="and a tap")

    @game.rule(over={"jug": SIZE}, cites="You may fill a jug")
    def fill(jug: str) -> Rule:
        return when(water[jug] < SIZE[jug]).then(water[jug].set(SIZE[jug]))

    # TODO: Write the rules `empty(jug)` and `pour(source, target)`.

    game.ending("measured", when=water["big"] == 4, winners=True, cites="You win")
    game.sometimes("four-litres", water["big"] == 4)
