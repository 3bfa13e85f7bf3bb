"""Why a trap is a trap, in small games whose traps can be worked out by hand."""

import pytest

import verify
from rulespec import load, spec, total, when


def reason(game):
    finding = verify.check(load(game))["can-finish"]
    assert finding.verdict == "violated"
    return finding.why, finding.cites


@spec(players=1)
def race(game):
    square = game.variable("square", of=range(7))

    @game.chance(over={"pips": [2, 3]}, cites="You need the exact roll")
    def advance(pips):
        return when(square + pips <= 6).then(square.set(square + pips), game.end_turn)

    @game.chance(over={"pips": [2, 3]})
    def overshoot(pips):
        return when(square + pips > 6).then(game.end_turn)

    game.ending("home", when=square == 6, winners=0, cites="Reach the last square")


@spec(players=2)
def empty_deck(game):
    stock = game.pile("stock", of=["ace", "two"], holds=2, start=["ace", "two"])
    hands = game.hands("hand", of=["ace", "two"])

    @game.rule(cites="Draw a card")
    def draw():
        return when(~stock.is_empty).then(stock.give_top(to=hands[game.mover]), game.end_turn)

    pairs = [hand.size == 2 for hand in hands]
    game.ending("pair", when=pairs[0] | pairs[1], winners=pairs)


@spec(players=1)
def locked_door(game):
    room = game.variable("room", of=["hall", "porch", "garden"])
    key = game.variable("key", of=["pocket", "well"])

    @game.rule(over={"to": ["hall", "porch"]})
    def walk(to):
        return when(room != to).then(room.set(to))

    @game.rule()
    def drop_key():
        return when(key == "pocket").then(key.set("well"))

    @game.rule(cites="The key opens the door")
    def unlock():
        return when(room == "porch", key == "pocket").then(room.set("garden"))

    game.ending("out", when=room == "garden", winners=0)


@spec(players=1)
def blocked_board(game):
    pawn = game.variable("pawn", of=range(4))
    wall = game.array("wall", per=range(4), of=[None, "stone"])

    @game.rule(over={"target": range(1, 4)}, cites="Step to a free square")
    def step(target):
        return when(pawn + 1 == target, wall[target].is_empty).then(pawn.set(target))

    @game.rule()
    def build():
        return when(pawn == 0).then(wall[1].set("stone"))

    game.ending("across", when=pawn == 3, winners=0)


def test_a_race_is_lost_one_square_short_of_home():
    why, cites = reason(race)
    assert why.startswith("“advance” cannot happen")
    assert "the square is 5" in why
    assert cites == ("You need the exact roll", "Reach the last square")


def test_a_stuck_game_has_a_reason_too():
    why, cites = reason(empty_deck)
    assert why.startswith("Nobody can “draw”: the top of the stock is empty.")
    assert cites == ("Draw a card",)


def test_only_the_condition_that_stays_false_is_blamed():
    why, cites = reason(locked_door)
    assert why == "Nobody can “unlock”: from then on, the key is well."
    assert cites == ("The key opens the door",)


def test_a_condition_may_fail_only_given_an_earlier_one():
    why, cites = reason(blocked_board)
    assert why.startswith(
        "Nobody can “step”: whenever the pawn plus 1 is the target, "
        "the wall at the target is not empty."
    )
    assert cites == ("Step to a free square",)


@spec(players=1)
def short_of_coins(game):
    purse = game.variable("purse", of=range(4))
    bank = game.variable("bank", of=range(3), start=2)

    @game.rule(cites="Take a coin")
    def earn():
        return when(bank > 0, purse < 3).then(purse.set(purse + 1), bank.set(bank - 1))

    @game.rule()
    def wait():
        return when().then(game.end_turn)

    game.ending("rich", when=purse == 3, winners=0)


def test_a_rule_is_blamed_though_it_applies_early_in_the_trap():
    why, cites = reason(short_of_coins)
    assert why.startswith("From there, play can reach a dead end. Nobody can “earn”")
    assert "the bank is 0" in why
    assert cites == ("Take a coin",)


@pytest.mark.parametrize("may_wait", [False, True])
def test_the_rule_that_throws_a_die_is_blamed_and_not_its_landing(may_wait):
    @spec(players=1)
    def overshooting(game):
        square = game.variable("square", of=range(3))
        die = game.die("die", faces=[1, 2])

        @game.rule()
        def throw_():
            return when(square == 0).then(die.roll)

        @die.lands()
        def lands(face):
            return square.set(face)

        @game.rule()
        def wait():
            return when(may_wait, square == 2).then(game.end_turn)

        game.ending("home", when=square == 1, winners=0)

    why, _ = reason(overshooting)
    assert why.startswith("Nobody can “throw”: ") and "lands" not in why


@pytest.mark.parametrize("name", ["never-stuck", "can-finish"])
@pytest.mark.parametrize("cites", [("Never make a line",), ()])
def test_a_restriction_that_is_to_blame_is_named(name, cites):
    @spec(players=1)
    def lines(game):
        marks = game.array("marks", per=range(6), of=bool, start=True)
        done = game.variable("done", of=bool)

        @game.rule()
        def finish():
            return when(~done).then(done.set(True))

        if name == "can-finish":

            @game.rule()
            def wait():
                return when().then(game.end_turn)

        game.never(finish, total(m * n for n, m in enumerate(marks)) % 7 == 1, cites=cites)
        game.ending("done", when=done, winners=0)

    finding = verify.check(load(lines))[name]
    named = "the rule “Never make a line”" if cites else "the spec's `never finish`"
    assert f"{named} bars it" in finding.why
    assert finding.cites == cites


@spec(players=1)
def shop(game):
    money = game.variable("money", of=range(4), start=3)
    loans = game.variable("loans", of=range(2))
    is_open = game.variable("open", of=bool, start=True)

    @game.rule(over={"price": [2, 3]})
    def buy(price):
        return when(is_open, money >= price).then(money.add(-price))

    @game.rule()
    def borrow():
        return when(loans > 0).then(money.set(3))

    game.ending("spent", when=money == 0, winners=0)


def test_a_stuck_game_with_two_rules_tells_of_both_and_of_one_move_for_each():
    why = verify.check(load(shop))["never-stuck"].why
    assert "“buy price 2” is ruled out because the money is less than 2." in why
    assert "less than 3" not in why
    assert "Nobody can “borrow”" in why


def test_a_stuck_game_blames_the_players_rule_before_idle_steps():
    @spec(players=1)
    def idle(game):
        left = game.variable("left", of=range(4))

        @game.step()
        def tidy():
            return when(left == 2).then(left.set(0))

        @game.step()
        def sweep():
            return when(left == 3).then(left.set(0))

        @game.rule(cites="Take one")
        def take():
            return when(left == 1).then(left.set(0))

    finding = verify.check(load(idle))["never-stuck"]
    assert finding.why.startswith("Nobody can “take”") and "Take one" in finding.cites
