from rulespec import Expr, Game, Rule, choose, spec, when

RANKS = {"jack": 0, "queen": 1, "king": 2}


@spec(title="Kuhn poker", players=2, payoff="score")
def kuhn_poker(game: Game) -> None:
    """Each antes one chip and gets one of three cards. There is one round of one-chip bets."""
    showdown = game.ambiguity(
        "showdown",
        {
            "shown": "Both cards are shown at a showdown.",
            "unseen": "The players learn only who has won.",
        },
        why="At a table, the cards must be seen to be compared.",
    )

    card = game.array("card", per=game.seats, of=RANKS, hidden=True)
    stake = game.array("stake", per=game.seats, of=range(1, 3))
    phase = game.phases("opening", "checked", "raised", "folded", "showdown")
    game.deal(RANKS, into=card)
    game.reveal(card, when=(phase == "showdown") & (showdown == "shown"))
    for seat in game.seats:
        game.reveal(card[seat], to=seat)

    unraised = phase.among("opening", "checked")

    @game.rule()
    def check() -> Rule:
        after = choose(phase == "opening", "checked", "showdown")
        return when(unraised).then(phase.set(after), game.end_turn)

    @game.rule()
    def bet() -> Rule:
        return when(unraised).then(stake[game.mover].set(2), phase.set("raised"), game.end_turn)

    @game.rule()
    def fold() -> Rule:
        return when(phase == "raised").then(phase.set("folded"), game.end_turn)

    @game.rule()
    def call() -> Rule:
        return when(phase == "raised").then(
            stake[game.mover].set(2), phase.set("showdown"), game.end_turn
        )

    def pays(name: str, winner: Expr) -> None:
        chips = [choose(winner == seat, stake[1 - seat], -stake[seat]) for seat in game.seats]
        game.ending(name, when=phase == name, winners=winner, scores=chips)

    pays("folded", game.mover)
    pays("showdown", choose(card[0].map(RANKS) > card[1].map(RANKS), 0, 1))
