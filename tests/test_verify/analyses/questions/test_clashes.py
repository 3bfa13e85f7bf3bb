"""Each clash is raised in a small game and in a large one, and its near misses are not."""

import pytest

from rulespec import spec, when


def race_to_three(game):
    pos = game.array("pos", per=game.seats, of=range(4))
    turns = game.variable("turns", of=range(9))

    @game.rule(over={"n": [0, 1]})
    def walk(n):
        return when().then(pos[game.mover].add(n), turns.add(1), game.end_turn)

    home = [own == 3 for own in pos]
    game.ending("home", when=home[0] | home[1], winners=home, cites="Reach home to win")
    return turns, home


def test_endings_that_hold_at_once_with_different_results_clash(sized, raised):
    def timed(game):
        turns, _ = race_to_three(game)
        game.ending("time-up", when=turns == 5, cites="After five turns it is a draw")

    [question] = raised(sized(timed), "endings-clash")
    assert question.about == ("home", "time-up")
    assert question.cites == ("Reach home to win", "After five turns it is a draw")
    assert question.witness.moves[::2] == ("walk(1)",) * 3
    assert "seat 0 wins" in question.summary and "drawn" in question.summary
    # Seat 0 must walk in each of its three turns.
    assert question.frequency.low <= 1 / 8 <= question.frequency.high


@pytest.mark.parametrize("case", ["same result", "never together"])
def test_endings_that_agree_or_never_meet_do_not_clash(sized, raised, case):
    def timed(game):
        turns, home = race_to_three(game)
        if case == "same result":
            game.ending("time-up", when=turns == 5, winners=home)
        else:
            game.ending("time-up", when=turns == 4)

    assert not raised(sized(timed), "endings-clash")


def test_a_team_s_draw_clashes_with_its_loss(raised):
    @spec(players=1)
    def patience(game):
        left = game.variable("left", of=range(3), start=2)
        game.rule()(named("go", lambda: when(left > 0).then(left.add(-1))))
        game.ending("lost", when=left == 0)
        game.ending("drawn", when=left < 1, draw=True)

    [question] = raised(patience, "endings-clash")
    assert "lost" in question.answers[0] and "drawn" in question.answers[1]


def named(name, function):
    function.__name__ = name
    return function


def payday(first, second, declare="step", weighted=False):
    """After a move, two things are due. Each gives the purse a new value."""

    def define(game):
        purse = game.variable("purse", of=range(40), start=3)
        due = game.array("due", per=["tax", "wage"], of=bool)
        worked = game.variable("worked", of=bool)

        @game.rule()
        def work():
            return when(~worked).then(worked.set(True), [flag.set(True) for flag in due])

        for name, change in (("tax", first), ("wage", second)):
            rule = when(due[name]).then(purse.set(change(purse)), due[name].set(False))
            rule = rule.weighted(1) if weighted else rule
            getattr(game, declare)(cites=f"the {name}")(named(name, (lambda r: lambda: r)(rule)))
        game.ending("done", when=worked & ~due["tax"] & ~due["wage"], scores=[purse, 0])

    return define


@pytest.mark.parametrize("declare", ["step", "chance"])
def test_steps_whose_order_matters_clash(sized, raised, declare):
    game = sized(payday(lambda n: n // 2, lambda n: n + 3, declare))
    [question] = raised(game, "steps-clash")
    assert (question.about, question.cites) == (("tax", "wage"), ("the tax", "the wage"))
    assert question.witness.moves == ("work",)
    assert "scores are 4, 0" in question.summary and "scores are 3, 0" in question.summary
    assert ("coin" in question.answers[0]) == (declare == "chance")


@pytest.mark.parametrize("declare", ["step", "chance"])
def test_steps_that_commute_do_not_clash(sized, raised, declare):
    assert not raised(sized(payday(lambda n: n - 1, lambda n: n + 3, declare)), "steps-clash")


def test_outcomes_with_weights_are_a_toss_that_is_meant(raised):
    game = spec(players=2)(payday(lambda n: n // 2, lambda n: n + 3, "chance", weighted=True))
    assert not raised(game, "steps-clash")


def test_steps_that_stop_each_other_but_come_to_the_same_do_not_clash(raised):
    @spec(players=2)
    def draining(game):
        water = game.variable("water", of=range(7), start=6)
        game.step()(named("drip", lambda: when(water > 0).then(water.add(-1))))
        game.step()(named("pour", lambda: when(water > 2).then(water.set(0))))
        game.ending("dry", when=water == 0)

    assert not raised(draining, "steps-clash")


@pytest.mark.parametrize(("counts", "clashes"), [("hand", True), ("nothing", False)])
def test_a_step_that_reads_what_another_draws_clashes_with_it(raised, counts, clashes):
    @spec(players=2)
    def dealing(game):
        deck = game.deck("deck", [1, 2, 3])
        hands = game.hands("hand", of=deck)
        due = game.array("due", per=["draw", "count"], of=bool, start=True)
        points = game.variable("points", of=range(4))
        worth = hands[0].size if counts == "hand" else 1

        @game.step()
        def draw():
            return when(due["draw"]).then(deck.draw(1, to=hands[0]), due["draw"].set(False))

        @game.step()
        def count():
            return when(due["count"]).then(points.set(worth), due["count"].set(False))

        game.ending("done", when=True, scores=[points, 0])

    assert len(raised(dealing, "steps-clash")) == clashes


def forced_capture(sentences):
    def define(game):
        turns = game.variable("turns", of=range(5))

        @game.rule()
        def capture():
            return when(turns >= 2).then(turns.add(1), game.end_turn)

        @game.rule()
        def retreat():
            return when().then(turns.add(1), game.end_turn)

        sentences(game, turns)
        game.ending("over", when=turns == 4)

    return define


def demand_and_ban(game, turns):
    game.must("capture", when=turns >= 2, cites="You must capture")
    return game.never("capture", turns == 3, cites="Never capture last")


def two_demands(game, turns):
    game.must("capture", if_able=True, cites="You must capture")
    return game.must("retreat", when=turns == 3, if_able=True, cites="Retreat at the end")


@pytest.mark.parametrize(
    ("sentences", "legal"), [(demand_and_ban, ()), (two_demands, ("capture",))]
)
def test_a_demand_that_another_sentence_forbids_is_a_clash(sized, raised, sentences, legal):
    [question] = raised(sized(forced_capture(sentences)), "rules-clash")
    assert question.cites[0] == "You must capture" and len(question.cites) == 2
    assert question.witness.moves == ("retreat", "retreat", "capture")
    assert question.witness.trace.final.legal_moves == legal
    assert ("stuck" in question.answers[0]) == (not legal)


@pytest.mark.parametrize("sentences", [demand_and_ban, two_demands])
def test_a_sentence_that_overrides_the_other_ends_the_clash(sized, raised, sentences):
    def overridden(game, turns):
        game.may("capture", despite=sentences(game, turns))

    assert not raised(sized(forced_capture(overridden)), "rules-clash")


def test_a_demand_that_holds_only_if_able_yields_to_a_ban(raised):
    def sentences(game, turns):
        game.must("capture", if_able=True)
        game.never("capture", turns == 3)

    assert not raised(spec(players=2)(forced_capture(sentences)), "rules-clash")


def grabbing(amount):
    def define(game):
        left = game.variable("left", of=range(13), start=12)

        @game.rule(over={"n": [1, 2]})
        def take(n):
            return when(left >= n).then(left.add(-n), game.end_turn)

        @game.rule()
        def grab():
            return when(left >= 3).then(left.add(-amount(left)), game.end_turn)

        game.ending("empty", when=left == 0, winners=game.next_seat)

    return define


def test_a_rule_that_only_does_what_another_does_is_raised(sized, raised):
    [question] = raised(sized(grabbing(lambda left: 2)), "same-moves")
    assert (question.about, question.verdict) == (("take", "grab"), "proved")
    state = question.witness.trace.final
    assert state.apply("grab") == state.apply("take(2)")


def test_rules_that_differ_in_one_position_are_not_the_same(sized, raised):
    assert not raised(sized(grabbing(lambda left: 2 + (left == 3))), "same-moves")
