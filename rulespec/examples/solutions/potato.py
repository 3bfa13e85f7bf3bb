from rulespec import Game, Rule, in_order, spec, when

FUSE = 3


@spec(players=[3, 4], rulebook="../exercises/potato.md")
def potato(game: Game) -> None:
    fuse = game.variable("fuse", of=range(FUSE + 1), start=FUSE, cites="a fuse of three")
    out = game.array("out", per=game.seats, of=bool)
    order = game.turn_order(out=out, reversible=True, cites=["to the left", "are passed over"])
    game.cite("toss, lob or bounce it")

    @game.rule(cites="A toss goes")
    def toss() -> Rule:
        return when().then(fuse.add(-1), game.end_turn)

    @game.rule(cites="A lob goes")
    def lob() -> Rule:
        return when().then(fuse.add(-1), order.skip)

    @game.rule(cites="A bounce reverses")
    def bounce() -> Rule:
        return when().then(fuse.add(-1), in_order(order.reverse, game.end_turn))

    @game.step(cites="with no fuse left")
    def burst() -> Rule:
        return when(fuse == 0).then(out[game.mover].set(True), fuse.set(FUSE), game.end_turn)

    still_in = [~is_out for is_out in out]
    game.ending("last-in", when=out.count(False) == 1, winners=still_in, cites="The last player")
