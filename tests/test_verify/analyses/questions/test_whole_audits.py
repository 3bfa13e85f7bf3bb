"""Questions that take the whole audit: every player count, the readings and the figures."""

import pytest

from rulespec import SpecError, load, spec, when


def five_holes(game):
    stones = game.variable("stones", of=range(12), start=10)
    gong = game.variable("gong", of=bool)
    prize = game.variable("prize", of=range(3))

    @game.rule(over={"n": [1, 2, 3]})
    def take(n):
        strike = when(stones == 11).then(gong.set(True))
        return when(stones >= n).then(stones.add(-n), strike, game.end_turn)

    @game.chance()
    def small_prize():
        return when(stones == 5, prize == 0).then(prize.set(1))

    @game.chance()
    def large_prize():
        return when(stones == 5, prize == 0).then(prize.set(2))

    game.ending("last-wins", when=stones == 0, winners=game.next_seat)
    game.ending("last-loses", when=stones == 0, winners=game.mover)
    game.ending("gong", when=gong, winners=0)


def kinds(questions):
    return [question.kind for question in questions]


def test_five_holes_raise_five_questions_and_no_finding(audited):
    found = audited(spec(players=2)(five_holes))
    assert kinds(found.questions) == [
        "endings-clash", "steps-clash", "forced-result", "dead-ending", "dead-effect",
    ]  # fmt: skip
    assert {finding.verdict for finding in found.results} == {"proved"}
    for entry in found.to_json()["questions"]:
        assert {"kind", "summary", "players", "readings", "cites"} <= entry.keys()
        assert entry["witness"] or entry["frequency"]


def test_an_intended_question_is_settled_with_its_reason(audited):
    @spec(players=2)
    def settled(game):
        five_holes(game)
        game.intended("forced-result", why="It teaches counting.")
        game.intended("endings-clash", "last-loses", why="It is for a variant.")
        game.intended("dead-ending", "another", why="It is about something else.")

    found = audited(settled)
    assert [(q.kind, q.reason) for q in found.settled] == [
        ("endings-clash", "It is for a variant."),
        ("forced-result", "It teaches counting."),
    ]
    assert kinds(found.questions) == ["steps-clash", "dead-ending", "dead-effect"]


@pytest.mark.parametrize(
    ("kind", "why", "message"),
    [("stalling", " ", "needs a reason"), ("leaks", "So.", "Did you mean leak")],
)
def test_a_bad_intention_is_refused_at_its_line(kind, why, message):
    with pytest.raises(SpecError, match=rf"test_whole_audits.py:\d+: .*{message}"):
        load(spec(players=2)(lambda game: game.intended(kind, why=why)))


def dice_race(goal, *, equal_turns):
    """Throw a die and move. With `equal_turns` the round is finished, and ties are thrown off."""

    def race(game):
        places = game.array("place", per=game.seats, of=range(goal + 6))
        die = game.die("die")

        @game.rule()
        def throw():
            return when().then(die.roll)

        @die.lands()
        def move(face):
            return [places[game.mover].add(face), game.end_turn]

        ahead = [places[0] > places[1], places[1] > places[0]]
        home = (places[0] >= goal) | (places[1] >= goal)
        if equal_turns:
            home &= game.mover == 0

            @game.step()
            def throw_off():
                return when(home, places[0] == places[1]).then([p.set(goal - 1) for p in places])

        game.ending("home", when=home, winners=ahead)

    return race


def test_a_fair_race_of_dice_raises_nothing(audited):
    assert not audited(spec(players=2)(dice_race(12, equal_turns=True))).questions


@pytest.mark.parametrize(
    ("game", "parameters"), [("hanoi", {"discs": 3}), ("sliding-board", {"rows": 2})]
)
def test_a_solo_puzzle_raises_nothing(audited, game, parameters):
    assert not audited(game, parameters=parameters).questions


def test_a_short_race_favours_the_first_player(audited, sized):
    [question] = audited(sized(dice_race(2, equal_turns=False))).questions
    # Seat 1 wins only if seat 0 throws a 1, and seat 1 then does not.
    assert question.kind == "unfair-seats"
    assert question.frequency.low <= 1 - 1 / 6 * 5 / 6 <= question.frequency.high
    assert question.verdict == ("tested" if sized.is_large else "proved")


def lottery(odds):
    """`odds` gives, for a player count, the weights of a tie and of each seat's win."""

    def define(game):
        weights = dict(zip(["tie", *game.seats], odds[game.players], strict=True))
        drawn = game.variable("drawn", of=[None, *weights])

        @game.chance(over={"ticket": list(weights)})
        def draw(ticket):
            return when(drawn.is_empty).then(drawn.set(ticket)).weighted(weights[ticket])

        game.ending("drawn", when=~drawn.is_empty, winners=[drawn == s for s in game.seats])

    return spec(players=list(odds))(define)


def test_fairness_and_ties_are_judged_for_each_player_count(audited):
    odds = {2: [19, 44, 37], 3: [21, 26, 26, 27], 4: [0, 27, 27, 27, 19]}
    unfair, ties = audited(lottery(odds)).questions
    assert (unfair.kind, unfair.players) == ("unfair-seats", (4,))
    assert "seat 3 gets 19%" in unfair.summary
    assert (ties.kind, ties.players) == ("many-ties", (3,))
    assert ties.frequency.value == pytest.approx(0.21)


def test_a_game_that_finds_one_loser_is_not_tied(sized, audited):
    def short_straw(game):
        straws = game.array("straw", per=game.seats, of=["short", "long"])
        game.deal(["short", "long", "long"], into=straws)
        shown = game.variable("shown", of=bool)

        @game.rule()
        def show():
            return when().then(shown.set(True))

        game.ending("shown", when=shown, winners=[straw == "long" for straw in straws])

    assert not audited(sized(short_straw, players=3)).questions


def test_fairness_is_judged_under_each_policy(audited):
    @spec(players=2)
    def grab(game):
        winner = game.variable("winner", of=[None, 0, 1])
        game.variable("secret", of=bool, hidden=True)

        @game.rule(over={"seat": [0, 1]})
        def crown(seat):
            return when().then(winner.set(seat))

        game.ending("crowned", when=~winner.is_empty, winners=winner)
        game.policy("selfish")(lambda me: me.prefer(crown, lambda seat: seat == me.seat))

    [question] = audited(grab).questions
    assert (question.kind, question.policy) == ("unfair-seats", "selfish")


def test_a_game_that_only_keeps_scores_has_no_ties(audited):
    @spec(players=2, payoff="score")
    def scoring(game):
        points = game.variable("points", of=range(3))

        @game.rule(over={"n": [1, 2]})
        def score(n):
            return when().then(points.set(n))

        game.ending("over", when=points > 0, scores=[points, -points])

    assert not audited(scoring).questions


def counting(condition, ending=lambda game, count: False):
    """A team counts to twice its number. A bell rings on `condition`."""

    def define(game):
        count = game.variable("count", of=range(9))
        bell = game.variable("bell", of=bool)
        rings = condition(game, count)

        @game.rule(cites="Count on")
        def say():
            return when().then(count.add(1), when(rings).then(bell.set(True)))

        if (early := ending(game, count)) is not False:
            game.ending("early", when=early, cites="Stop early")
        game.ending("done", when=count == 2 * game.players, winners=True)

    return define


@pytest.mark.parametrize("number", [6, 20])
def test_what_happens_at_no_player_count_is_proved_dead(audited, sized, number):
    def never(game, count):
        return count == number + 1

    ending, effect = audited(sized(counting(never, never), players=[2, 3], team=True)).questions
    assert (ending.kind, ending.about, ending.cites) == ("dead-ending", ("early",), ("Stop early",))
    assert (effect.kind, effect.about, effect.cites) == ("dead-effect", ("say",), ("Count on",))
    assert {(q.verdict, q.players) for q in (ending, effect)} == {("proved", (2, 3))}


def test_what_happens_at_one_player_count_is_not_dead(audited, sized):
    define = counting(lambda game, count: count == 4, lambda game, count: count == 5)
    assert not audited(sized(define, players=[2, 3], team=True)).questions


@pytest.mark.parametrize(
    "switch",
    [
        lambda game: game.parameter("bell", False),
        lambda game: game.parameter("bell", "no", allowed=["no", "yes"]) == "yes",
        lambda game: game.ambiguity("bell", {"no": "It is mute.", "yes": "It rings."}) == "yes",
    ],
)
def test_an_effect_that_a_setting_switches_off_is_not_dead(audited, switch):
    define = counting(lambda game, count: (count == 1) & switch(game))
    assert not audited(spec(players=2, team=True)(define)).questions


def test_a_question_that_only_a_rival_reading_raises_names_it(audited, sized):
    def early(game, count):
        stop = game.ambiguity("stop", {"never": "Not at all.", "last": "At the last."})
        return count == 4 if stop == "last" else False

    define = counting(lambda game, count: count == 1, early)
    [question] = audited(sized(define, team=True)).questions
    assert (question.kind, question.readings) == ("endings-clash", {"stop": "last"})


def errands(game):
    """A lone player may get stuck at the shop with no money, or at home with no key."""
    place = game.variable("place", of=["street", "shop", "door", "done"])
    money, key = game.variable("money", of=bool), game.variable("key", of=bool)

    @game.rule()
    def walk():
        return when(place == "street").then(place.set("shop"))

    @game.rule()
    def run():
        return when(place == "street").then(place.set("shop"))

    @game.rule(cites="Pay for it")
    def pay():
        return when(place == "shop", money).then(place.set("done"))

    @game.rule()
    def go_home():
        return when(place == "street").then(place.set("door"))

    @game.rule(cites="Unlock the door")
    def unlock():
        return when(place == "door", key).then(place.set("done"))

    game.ending("done", when=place == "done", winners=True)


def test_each_way_to_get_stuck_is_one_finding_however_play_comes_to_it(audited, sized):
    found = audited(sized(errands, players=1))
    holes = {f.cites[0]: f for f in found._defects if f.name == "never-stuck"}
    assert len(holes) == sum(finding.name == "never-stuck" for finding in found.results) == 2
    for sentence, share in (("Pay for it", 2 / 3), ("Unlock the door", 1 / 3)):
        assert holes[sentence].frequency.value == pytest.approx(share, abs=0.01)
    assert holes["Pay for it"].why.startswith("Nobody can “pay”: ")


def test_names_are_refused_for_a_question_about_the_whole_game():
    with pytest.raises(SpecError, match="about the whole game"):
        load(spec(players=2)(lambda game: game.intended("many-ties", "full", why="So.")))


def two_endings(bonus):
    @spec(players=2, payoff="score")
    def define(game):
        done = game.variable("done", of=bool)

        @game.rule()
        def stop():
            return when().then(done.set(True))

        game.ending("first", when=done, scores=[1, 2])
        game.ending("second", when=done, scores=[1, 2 + bonus])

    return define


def test_a_game_that_only_keeps_scores_is_not_called_drawn(audited):
    [question] = audited(two_endings(bonus=1)).questions
    assert "the scores are 1, 2" in question.summary and "drawn" not in question.summary


def test_a_dead_ending_may_be_hidden_by_an_earlier_one(audited):
    [question] = audited(two_endings(bonus=0)).questions
    assert question.about == ("second",) and "declared before it" in question.details[0]


def test_ways_to_get_stuck_after_a_throw_are_told_apart_by_the_rule_that_threw(audited):
    @spec(players=1)
    def fork(game):
        place = game.variable("place", of=["fork", "river", "wall", "home"])
        pips = game.variable("pips", of=range(3))
        die = game.die("die", faces=[1, 2])

        @game.rule()
        def left():
            return when(place == "fork").then(place.set("river"), die.roll)

        @game.rule()
        def right():
            return when(place == "fork").then(place.set("wall"), die.roll)

        @die.lands()
        def lands(face):
            return pips.set(face)

        @game.rule()
        def swim():
            return when(place == "river", pips == 1).then(place.set("home"))

        @game.rule()
        def climb():
            return when(place == "wall", pips == 2).then(place.set("home"))

        game.ending("home", when=place == "home", winners=True)

    stuck = [finding for finding in audited(fork).results if finding.name == "never-stuck"]
    assert {f.witness.moves: f.frequency.value for f in stuck} == {
        ("left", "lands(2)"): pytest.approx(0.25),
        ("right", "lands(1)"): pytest.approx(0.25),
    }
