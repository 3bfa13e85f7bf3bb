from rulespec import Trace, load, spec, when
from verify._results.witness import Witness
from verify._views.items.contrast import contrast


@spec(players=2)
def wager(game):
    bet = game.variable("bet", of=range(2), hidden=True)
    purse = game.variable("purse", of=range(2), start=1)
    game.reveal(bet, to=0)

    @game.rule(over={"coins": [0, 1]})
    def stake(coins):
        return when(purse == 1).then(bet.set(coins), purse.add(-coins), game.end_turn)


def test_two_plays_are_told_apart_by_what_the_seat_outside_the_secret_sees():
    game = load(wager)
    sides = contrast(Witness(Trace(game, ["stake(0)"]), twin=Trace(game, ["stake(1)"])))
    assert [side.facts[-1] for side in sides] == [
        "Seat 1 sees that the purse is 1.",
        "Seat 1 sees that the purse is 0.",
    ]
