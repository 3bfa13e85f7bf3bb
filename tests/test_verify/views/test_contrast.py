from rulespec import Trace, load, spec, when
from verify._analyses.compare.differences import differences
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


@spec(players=2)
def dip(game):
    how = game.ambiguity("how", dict.fromkeys(["stay", "pass", "spill"], ""))
    wet = game.variable("wet", of=range(2))

    @game.rule()
    def dive():
        return when().then(wet.set(1), game.end_turn if how == "pass" else game.go_again)

    @game.step()
    def dry():
        return when(wet == 1).then(wet.add(1 if how == "spill" else -1))


def facts_beside(rival):
    ours, theirs = (Trace(load(dip, readings={"how": how}), ["dive"]) for how in ("stay", rival))
    found = differences(ours, theirs, ["mover"])
    return [side.facts for side in contrast(Witness(ours, twin=theirs), found)]


def test_whose_turn_it_is_is_told_even_while_a_step_is_due():
    assert facts_beside("pass") == [("It is seat 0's turn.",), ("It is seat 1's turn.",)]


def test_a_fault_on_one_side_is_told_in_sentences():
    [sound], [faulty] = facts_beside("spill")
    assert sound == "There is no fault in “dry”."
    assert faulty.startswith("There is a fault at test_contrast.py:")
