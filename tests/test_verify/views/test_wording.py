"""What an editor reads must be plain, and must not mislead."""

from dataclasses import replace

import verify
from rulespec import load, spec, when
from verify._results.figures import share
from verify._views.items.agenda import agenda
from verify._views.items.questions import question
from verify._views.markdown import questions_for_an_editor


@spec(players=1)
def locked_in(game):
    key, lamp, rope, out = (game.variable(n, of=bool) for n in ("key", "lamp", "rope", "out"))
    game.phrase(~key, "the key is lost")
    game.phrase(~rope, "there is no rope")

    @game.rule()
    def leave():
        has_a_way = (key & ~lamp) | rope
        return when(has_a_way).then(out.set(True))

    game.ending("out", when=out, winners=0)


@spec(players=1)
def dry_wells(game):
    well = game.array("well", per=[1, 2], of=range(2))

    @game.rule(over={"number": [1, 2]})
    def drink(number):
        return when(well[number] == 1).then(well[number].set(0))


def item_named(audit, name):
    return next(item for item in agenda(audit.games[0]) if item.name == name)


def test_a_long_condition_is_told_by_its_false_parts_and_not_as_code():
    why = verify.check(load(locked_in))["never-stuck"].why
    assert "the key is lost" in why and "there is no rope" in why
    assert "`" not in why and "lamp" not in why


def test_a_rule_is_not_explained_by_just_one_of_its_moves():
    why = verify.check(load(dry_wells))["never-stuck"].why
    assert why == "Nobody can “drink”: well 1 is not 1 and well 2 is not 1."


def test_a_reading_is_named_with_its_phrase(well):
    item = item_named(well, "no-peeking")
    assert "if “a good coin” means “It must show heads” (`rope=heads`)" in item.when[0]
    assert [answer.remark for answer in item.answers] == ["the default", "leads to this"]


def test_a_gap_says_what_goes_wrong_and_leaves_room_for_another_rule(well):
    item = item_named(well, "bottom")
    assert item.what == "A rule is missing, so play can get stuck. Suggested: Seat 0 wins."
    assert item.answers[-1].text.startswith("Another rule")


def test_each_reading_says_who_may_do_what(well):
    allowed, barred = item_named(well, "rope").why
    assert allowed.endswith("Then, at the start, seat 0 may “jump”.")
    assert barred.endswith("Then, at the start, seat 0 may not “jump”.")


def test_a_share_of_the_wins_is_not_told_as_how_often_the_game_is_unfair(well):
    [game] = well.games
    item = question(game.game, replace(game.settled[0], frequency=share(70, 100)))
    assert (item.often, item.gist) == ((), "With 2 players")
    assert item.also[0].startswith("Only games with one winner count.")


def test_a_play_that_two_defects_share_is_told_once(well):
    [game] = well.games
    trap = game.results[0]
    twice = replace(game, results=(trap, replace(trap, name="claim"), *game.results[1:]))
    written = questions_for_an_editor(replace(well, games=(twice,)), {})
    assert written.count("It is the same as in item 1.") == 1
