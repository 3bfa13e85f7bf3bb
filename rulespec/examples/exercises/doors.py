from rulespec import Game, Player, Rule, spec, when

DOORS = range(1, 4)


@spec(players=1, rulebook="doors.md")
def doors(game: Game) -> None:
    behind = game.array("behind", per=DOORS, of=["goat", "car"], hidden=True)
    chosen = game.variable("chosen", of=DOORS)
    opened = game.variable("opened", of=[None, *DOORS])
    phase = game.phases("choosing", "hosting", "deciding", "over")
    game.deal(["goat", "goat", "car"], into=behind, cites="A car is hidden")
    game.reveal(behind[opened], when=~opened.is_empty)

    @game.rule(over={"door": DOORS}, cites="You choose a door")
    def choose(door: int) -> Rule:
        return when(phase == "choosing").then(chosen.set(door), phase.set("hosting"))

    # TODO: Write `host_opens(door)`, which leads from the phase "hosting" to "deciding".

    @game.rule(over={"door": DOORS}, cites="You settle on")
    def settle_on(door: int) -> Rule:
        return when(phase == "deciding", opened != door).then(chosen.set(door), phase.set("over"))

    game.ending("opened", when=phase == "over", winners=behind[chosen] == "car", cites="you win")
    is_another = ~opened.is_empty & (opened != chosen)
    game.always("other-door", (phase == "deciding").implies(is_another))

    @game.policy("switch")
    def switch(me: Player) -> None:
        me.prefer(settle_on, lambda door: chosen != door)
