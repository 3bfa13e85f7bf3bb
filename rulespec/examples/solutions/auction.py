from rulespec import Game, Rule, largest, spec, when

BIDS = [1, 2, 3]


@spec(players=2, rulebook="../exercises/auction.md")
def auction(game: Game) -> None:
    coins = game.array("coins", per=game.seats, of=range(6), start=3, cites="has three coins")
    bids = game.secret_choices("bid", of=BIDS)
    sold = game.variable("sold", of=bool)

    @game.rule(over={"amount": BIDS}, cites="secretly chooses")
    def offer(amount: int) -> Rule:
        return when(bids.is_pending).then(bids.commit(amount))

    @game.step(cites=["both are paid", "gets a prize"])
    def settle() -> Rule:
        prize = [2 * (bids[seat] > bids[1 - seat]) for seat in game.seats]
        return when(bids.all_made, ~sold).then(
            [coins[seat].add(prize[seat] - bids[seat]) for seat in game.seats], sold.set(True)
        )

    richest = [own == largest(coins) for own in coins]
    game.ending("sold", when=sold, winners=richest, scores=coins, cites="The richer player")
