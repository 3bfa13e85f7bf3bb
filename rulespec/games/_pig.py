from rulespec import Effect, Game, Player, Rule, smallest, some, spec, when


@spec(title="Pig", players=range(2, 5))
def pig(game: Game) -> None:
    """Roll a die for points as often as you dare: a 1 loses those of this turn."""
    goal = game.parameter("goal", 100, allowed=range(1, 10_001), meaning="The score that wins.")
    limit = game.parameter("hold", 20, allowed=range(1, 10_001), meaning="Where `hold-at` holds.")
    first_roll = game.ambiguity(
        "first-roll",
        {"required": "A turn has at least one roll.", "optional": "A player may hold at once."},
        why="Otherwise the players could pass for ever.",
    )
    goal_reached = game.ambiguity(
        "goal-reached",
        {
            "wins": "Reaching the goal wins at once.",
            "must-hold": "The player must then hold to win.",
        },
        why="Holding would be the only sensible move.",
    )

    banked = game.array("banked", per=game.seats, of=range(goal + 1))
    at_risk = game.variable("at-risk", of=range(goal + 6))
    die = game.die("die")
    score = banked[game.mover] + at_risk

    @game.rule()
    def roll() -> Rule:
        return when(score < goal).then(die.roll)

    @die.lands()
    def shows(face: int) -> list[Effect]:
        return [at_risk.set(0), game.end_turn] if face == 1 else [at_risk.add(face)]

    @game.rule()
    def hold() -> Rule:
        return when((at_risk > 0) | (first_roll == "optional")).then(
            banked[game.mover].set(smallest(score, goal)), at_risk.set(0), game.end_turn
        )

    if goal_reached == "wins":
        game.ending("goal", when=score >= goal, winners=game.mover)
    else:
        there = [points == goal for points in banked]
        game.ending("goal", when=some(there), winners=there)

    @game.policy("hold-at")
    def hold_at(me: Player) -> None:
        me.prefer(roll, at_risk < limit)
        me.prefer(hold)

    game.phrase("hold-at", "who hold at a fixed total")
    game.phrase("banked", "seat {key}'s score")
    game.phrase("at-risk", "the total of this turn")
