from rulespec import Effect, Game, Rule, every, spec, when

TREES = ["red", "green", "yellow", "blue"]


@spec(title="First Orchard", players=range(1, 5), team=True)
def first_orchard(game: Game) -> None:
    """Pick all the fruit together before the raven reaches the orchard."""
    last_raven = game.ambiguity(
        "raven",
        {"fifth": "The fifth raven rolled loses the game.", "sixth": "The sixth does."},
        why="The raven's path has five steps; it is unclear whether it starts on the first.",
    )
    steps = 5 if last_raven == "fifth" else 6

    fruit = game.array("fruit", per=TREES, of=range(5), start=4)
    raven = game.variable("raven", of=range(7))
    basket = game.variable("basket", of=bool)
    die = game.die("die", faces=[*TREES, "basket", "raven"], rolling=True)
    next_turn = [game.end_turn, die.roll]

    @die.lands()
    def shows(face: str) -> list[Effect]:
        if face == "basket":
            return [basket.set(True)]
        if face == "raven":
            return [raven.add(1), *next_turn]
        return [when(fruit[face] > 0).then(fruit[face].add(-1)), *next_turn]

    @game.rule(over={"tree": TREES})
    def pick(tree: str) -> Rule:
        return when(basket, fruit[tree] > 0).then(fruit[tree].add(-1), basket.set(False), next_turn)

    game.ending("all-picked", when=every(left == 0 for left in fruit), winners=True)
    game.ending("raven-arrives", when=raven >= steps)

    game.phrase("fruit", "the fruit on the {key} tree")
    game.phrase("raven", "the number of the raven's steps")
    game.phrase(basket, "the basket was thrown")
    game.phrase(pick, "pick from the {tree} tree")
