from rulespec import Game, Rule, some, spec, when

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


@spec(players=2)
def duel(game: Game) -> None:
    draw = game.gap("draw", {"replay": "A drawn round is played again."})
    signs = game.secret_choices("sign", of=BEATS)
    rounds = game.array("rounds", per=game.seats, of=range(3))

    @game.rule(over={"sign": BEATS})
    def show(sign: str) -> Rule:
        return when(signs.is_pending).then(signs.commit(sign))

    @game.rule(over={"seat": game.seats})
    def award(seat: int) -> Rule:
        return when(signs.all_made, signs[seat].map(BEATS) == signs[1 - seat]).then(
            rounds[seat].add(1), signs.clear, game.turn_to(0)
        )

    if draw == "replay":

        @game.rule()
        def replay() -> Rule:
            return when(signs.all_made, signs[0] == signs[1]).then(signs.clear, game.turn_to(0))

    two = [won == 2 for won in rounds]
    game.ending("best-of-three", when=some(two), winners=two)
