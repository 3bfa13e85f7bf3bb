from rulespec import Game, Rule, some, spec, total, when


@spec(players=2)
def pot(game: Game) -> None:
    coins = game.array("coins", per=game.seats, of=range(9), start=2)
    middle = game.variable("pot", of=range(9))
    mine = coins[game.mover]

    @game.rule()
    def pay() -> Rule:
        return when(mine > 0).then(mine.add(-1), middle.add(1), game.end_turn)

    @game.rule()
    def grab() -> Rule:
        return when(middle >= 3).then(mine.add(middle), middle.set(1), game.end_turn)

    rich = [own >= 4 for own in coins]
    game.ending("rich", when=some(rich), winners=rich)
    game.always("coins-conserved", total(coins) + middle == 4)
