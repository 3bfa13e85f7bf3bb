from rulespec import spec, when


@spec(players=2)
def cut(game):
    """Seat 0 shuffles their pile, and a step turns up the top card of seat 1's."""
    piles = game.piles("pile", of=["ace", "two"], holds=2)
    tops_are_aces = (piles[0].top == "ace") & (piles[1].top == "ace")
    game.deal(2 * ["ace", "two"], into=piles, such_that=tops_are_aces)
    phase = game.phases("shuffle", "turn-up", "look", "over")
    mix = game.shuffle("mix", piles[game.mover])

    @game.rule()
    def shuffle():
        return when(phase == "shuffle").then(mix, phase.set("turn-up"), game.end_turn)

    @game.chance()
    def turn_up():
        return when(phase == "turn-up").then(phase.set("look"))

    @game.rule()
    def look():
        return when(phase == "look").then(phase.set("over"))

    game.ending("over", when=phase == "over", winners=[pile.top == "ace" for pile in piles])
