from rulespec import Game, Rule, spec, when

FUSE = 3


@spec(players=[3, 4], rulebook="potato.md")
def potato(game: Game) -> None:
    fuse = game.variable("fuse", of=range(FUSE + 1), start=FUSE, cites="a fuse of three")
    out = game.array("out", per=game.seats, of=bool)
    # TODO: Declare the turn order.

    @game.rule(cites="A toss goes")
    def toss() -> Rule:
        return when().then(fuse.add(-1), game.end_turn)

    # TODO: Write the rules `lob()` and `bounce()`.

    @game.step(cites="with no fuse left")
    def burst() -> Rule:
        return when(fuse == 0).then(out[game.mover].set(True), fuse.set(FUSE), game.end_turn)

    still_in = [~is_out for is_out in out]
    game.ending("last-in", when=out.count(False) == 1, winners=still_in, cites="The last player")
