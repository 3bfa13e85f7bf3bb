"""What the audit concludes from several readings and player counts."""

import pytest

from rulespec import IllegalMoveError, load, spec, start, when
from verify import audit, check, write_report


def findings(rules, **options):
    return audit(spec(**{"players": 1} | options)(rules), jobs=1).games[0].results


def violated(rules, **options):
    return [finding for finding in findings(rules, **options) if finding.verdict == "violated"]


def test_a_gap_is_closed_only_by_readings_under_which_it_is_gone():
    def rules(game):
        tie = game.gap("tie", dict.fromkeys(["draw", "forgotten", "faulty"], ""))
        odds = game.ambiguity("odds", dict.fromkeys(["even", "rare", "never"], ""))
        x = game.variable("x", of=range(3))

        @game.chance(over={"n": [1, 2]})
        def toss(n):
            weight = (
                {"even": 1, "rare": 10**8, "never": 1}[odds] if n == 1 else int(odds != "never")
            )
            return (
                when(x == 0)
                .then(x.set(n * (9 if (n, tie) == (2, "faulty") else 1)))
                .weighted(weight)
            )

        game.ending("won", when=x == 1, winners=True)
        game.ending("drawn", when=(x == 2) & (tie == "draw"))

    [gap] = [finding for finding in violated(rules) if finding.readings == {"tie": "unruled"}]
    assert gap.closures == {"tie=draw": "proved", "odds=never": "proved"}
    assert gap.closed_by == ("tie=draw", "odds=never")


@pytest.mark.parametrize("cards", [2, 12], ids=["small", "too large to exhaust"])
@pytest.mark.parametrize("elsewhere", ["sticks", "faults"])
def test_a_gap_can_be_closed_though_the_game_halts_elsewhere(elsewhere, cards):
    def rules(game):
        tie = game.gap("tie", dict.fromkeys(["draw", "forgotten", "faulty", "won"], ""))
        odds = game.ambiguity("odds", dict.fromkeys(["even", "never"], ""))
        game.deal(range(cards), into=game.pile("deck", of=range(cards), holds=cards))
        x = game.variable("x", of=range(4))

        @game.rule(over={"n": [1, 2, 3]})
        def go(n):
            faults = (n, tie) == (2, "faulty") or (n, elsewhere) == (3, "faults")
            return when(x == 0, (n, odds) != (2, "never")).then(x.add(n + 4 * faults))

        game.ending("won", when=(x == 1) | (x == 2) & (tie == "won"), winners=True)
        game.ending("drawn", when=(x == 2) & (tie == "draw"))

    [gap] = [finding for finding in violated(rules) if finding.readings == {"tie": "unruled"}]
    assert gap.closed_by == ("tie=draw", "tie=won", "odds=never")


@pytest.mark.parametrize("cards", [2, 12], ids=["small", "too large to exhaust"])
def test_a_gap_and_an_ambiguity_may_exist_under_only_some_readings_of_each_other(cards):
    def rules(game):
        ties = game.ambiguity("ties", dict.fromkeys(["happen", "won", "stuck"], ""))
        is_drawn = ties == "happen" and game.gap("tie", {"draw": ""}) == "draw"
        name = game.ambiguity("name", {"even": "", "level": ""}) if is_drawn else "over"
        game.deal(range(cards), into=game.pile("deck", of=range(cards), holds=cards))
        done = game.variable("done", of=bool)

        @game.rule()
        def go():
            return when(~done).then(done.set(True))

        game.ending(str(name), when=done & (is_drawn or ties == "won"), winners=ties == "won")

    [gap] = [finding for finding in violated(rules) if finding.readings == {"tie": "unruled"}]
    assert gap.closed_by == ("tie=draw", "ties=won")


def test_a_trap_is_closed_only_by_readings_under_which_it_is_gone():
    def rules(game):
        pit = game.ambiguity("pit", dict.fromkeys(["deep", "ladder", "stuck"], ""))
        x = game.variable("x", of=range(3))

        @game.rule(over={"to": [1, 2]})
        def go(to):
            may = (x == 0) | ((to == 2) & (pit == "deep")) | (pit == "ladder")
            return when(may).then(x.set(to))

        game.ending("out", when=x == 1, winners=True)

    [trap] = [finding for finding in violated(rules) if not finding.readings]
    assert (trap.name, trap.closures) == ("can-finish", {"pit=ladder": "proved"})


@pytest.mark.parametrize("deals", [2, 12], ids=["small", "too large to exhaust"])
def test_a_property_that_only_one_reading_declares_is_checked(deals):
    def rules(game):
        x = game.variable("x", of=range(3))
        game.deal(range(deals), into=game.pile("deck", of=range(deals), holds=deals))

        @game.rule()
        def up():
            return when(x < 2).then(x.add(1))

        game.ending("top", when=x == 2)
        if game.ambiguity("claims", {"none": "", "some": ""}) == "some":
            game.always("low", x < 2)
            game.always("not-negative", x * x >= 0)

    found = {f.name: f.verdict for f in findings(rules) if f.readings == {"claims": "some"}}
    assert found == {"low": "violated", "not-negative": "proved"}


def for_the_third_seat(game, also_dead=False):
    done = game.variable("done", of=bool)

    @game.rule()
    def wait():
        return when(game.mover < 2).then(game.end_turn)

    @game.rule()
    def veto():
        return when(game.mover == 2).then(game.end_turn)

    @game.rule()
    def stop():
        return when(not also_dead).then(done.set(True))


def test_a_rule_for_three_players_is_no_finding_with_two():
    assert violated(for_the_third_seat, players=[2, 3]) == []
    assert check(spec(players=2)(for_the_third_seat))["rules-used"].verdict == "violated"
    [dead] = violated(lambda game: for_the_third_seat(game, True), players=[2, 3])
    assert (dead.summary, dead.players) == ("The rule stop never applies.", (2, 3))


@pytest.mark.parametrize("cards", [2, 12], ids=["small", "too large to exhaust"])
@pytest.mark.parametrize("fewest", [2, 3])
def test_a_rule_that_a_reading_kills_is_found_beside_rules_for_one_player_count(cards, fewest):
    def rules(game):
        is_allowed = game.ambiguity("bonus", {"allowed": "", "barred": ""}) == "allowed"
        game.deal(range(cards), into=game.pile("deck", of=range(cards), holds=cards))
        done = game.variable("done", of=bool)

        @game.rule()
        def duo():
            return when(game.players == 2).then(done.set(True))

        @game.rule()
        def trio():
            return when(game.players == 3).then(done.set(True))

        @game.rule()
        def bonus():
            return when(is_allowed, game.players >= fewest).then(done.set(True))

        game.ending("over", when=done, winners=0)

    [dead] = violated(rules, players=[2, 3])
    assert (dead.summary, dead.players) == ("The rule bonus never applies.", (2, 3))
    assert dead.readings == {"bonus": "barred"}


@pytest.mark.parametrize("restated", [False, True])
def test_a_restated_rulebook_is_called_that_wherever_it_is_quoted(tmp_path, cli, restated):
    (tmp_path / "rules.md").write_text("Nobody may ever move.")
    (tmp_path / "still.py").write_text(f"""from rulespec import spec, when
@spec(players=1, rulebook="rules.md", restated={restated})
def still(game):
    game.ambiguity("ever", dict(never="", seldom=""), cites="ever")
    game.rule(cites="Nobody")(lambda: when(False).then())
""")
    file = tmp_path / "still.py"
    with pytest.raises(IllegalMoveError, match="Nobody") as refusal:
        start(load(file)).apply("<lambda>")
    page = write_report(audit(file, jobs=1), tmp_path / "report").read_text()
    texts = [
        str(refusal.value),
        cli("check", file).out,
        cli("compare", file, "ever", "--jobs", 1).out,
    ]
    assert ("as restated, says" in texts[0]) == restated
    assert ["as restated, says" in texts[1], "(restated)" in texts[2]] == [restated] * 2
    assert ["The rulebook, as restated" in page, "(restated)" in page] == [restated] * 2


def test_a_stuck_game_is_one_finding(tmp_path, cli):
    (tmp_path / "stuck.py").write_text("""from rulespec import spec
@spec(players=1)
def stuck(game):
    game.ending("never", when=game.variable("done", of=bool))
""")
    run = cli("audit", tmp_path / "stuck.py", "--jobs", 1, "--verbose")
    assert "1 finding;" in run.out and "can-finish is violated" not in run.err


@pytest.mark.parametrize("suits", [1, 30])
def test_a_gap_may_end_in_a_fault_instead_of_a_stuck_game(suits, tmp_path):
    def rules(game):
        empty = game.gap("empty", {"skip": "Draw nothing.", "forgotten": ""})
        deck = game.deck("deck", range(suits))
        hand = game.hand("hand", of=deck)
        turn = game.variable("turn", of=range(suits + 2))

        @game.rule()
        def draw():
            return when().then(deck.draw(to=hand, or_fewer=empty == "skip"), turn.add(1))

        game.ending("late", when=turn > suits, winners=True)

    audited = audit(spec(players=1)(rules), jobs=1)
    [gap] = [f for f in audited.games[0]._defects if f.readings == {"empty": "unruled"}]
    assert (gap.name, gap.closed_by) == ("in-range", ("empty=skip",))
    write_report(audited, tmp_path)
    listed = (tmp_path / "questions.md").read_text("utf-8")
    assert "### 1. Gap: empty" in listed
    assert "has too few cards" in listed
    assert "Unclear phrase" not in listed
