from rulespec import Game, Rule, some, spec, total, when


# TODO: This spec has one slip. Find it with `rulespec check`, and mend it.
@spec(players=2, rulebook="pot.md")
def pot(game: Game) -> None:
    coins = game.array("coins", per=game.seats, of=range(9), start=2, cites="begins with two")
    middle = game.variable("pot", of=range(9))
    mine = coins[game.mover]

    @game.rule(cites="pay one of your coins")
    def pay() -> Rule:
        return when(mine > 0).then(mine.add(-1), middle.add(1), game.end_turn)

    @game.rule(cites="You may grab")
    def grab() -> Rule:
        return when(middle >= 2).then(mine.add(middle), middle.set(1), game.end_turn)

    rich = [own >= 4 for own in coins]
    game.ending("rich", when=some(rich), winners=rich, cites="all four coins")
    game.always("coins-conserved", total(coins) + middle == 4)
