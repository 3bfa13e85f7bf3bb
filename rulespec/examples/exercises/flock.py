from rulespec import Game, Rule, spec, when


# TODO: Run `rulespec audit`. The designer rules that the wolf comes first.
# Make the spec say so, and settle the question.
@spec(players=1, rulebook="flock.md")
def flock(game: Game) -> None:
    sheep = game.variable("sheep", of=range(16), start=2, cites="with two sheep")
    years = game.variable("years", of=range(3))
    lambs_due = game.variable("lambs-due", of=bool)
    wolf_due = game.variable("wolf-due", of=bool)

    @game.rule(over={"number": [0, 1]}, cites="buy one sheep or none")
    def buy(number: int) -> Rule:
        return when().then(sheep.add(number), years.add(1), lambs_due.set(True), wolf_due.set(True))

    @game.step(cites="your flock doubles")
    def double() -> Rule:
        return when(lambs_due).then(sheep.add(sheep), lambs_due.set(False))

    @game.step(cites="the wolf takes")
    def wolf() -> Rule:
        return when(wolf_due).then(sheep.add(-1), wolf_due.set(False))

    game.ending("counted", when=years == 2, winners=sheep == 6, scores=[sheep], cites="At the end")
