"""Short plays of Gizeh!, with outcomes worked out from the rules and the stand-in characters.

Unshuffled, the first character's row is red/sun/0, green/moon/1, yellow/sunrise/2, blue/eclipse/3.
The second's is red/moon/2, green/sun/3, yellow/eclipse/0, blue/sunrise/1.
"""

from functools import cache
from itertools import product

import pytest

from rulespec import load, start
from tests.small_games import items

RED, GREEN, YELLOW, BLUE = range(4)
EASY = "scarabs,red,mask"
PASS, FAIL = (
    (f"pick({RED})", f"pick({RED})", "pass_test"),
    (f"pick({BLUE})", f"pick({RED})", "fail_test"),
)
ROOM = ("explore", *PASS)


@cache
def game(rooms, players=2, **readings):
    rows = [dict(zip(["test", "needs", "treasure"], r.split(","), strict=True)) for r in rooms]
    readings = {name.replace("_", "-"): reading for name, reading in readings.items()}
    return load("gizeh", players=players, parameters={"rooms": rows}, readings=readings)


def go(state, *moves):
    """Play on, with any shuffle leaving the cards in order."""
    for move in moves:
        state = state.apply(move)
        while state.chances:
            state = state.apply(state.legal_moves[-1])
    return state


def dealt(rooms=(EASY,) * 5, **settings):
    return start(game(rooms, **settings), deal={"deck": range(1, len(rooms) + 1)})


def ready(rooms=(EASY,) * 5, **settings):
    state = dealt(rooms, **settings)
    for name in ["first", "second", "third", "fourth"][: state.game.players]:
        state = go(state, f"choose_character({name})", "lay_down")
    return state


def cards_seen(state, seat):
    return {name: card for name, card in state.view(seat).items() if name.startswith("row[")}


def test_a_row_is_shuffled_and_seen_by_its_owner_before_it_is_laid_down():
    orders, pending = set(), [dealt().apply("choose_character(first)")]
    for state in pending:
        pending += map(state.apply, state.chances)
        orders |= set() if state.chances else {tuple(cards_seen(state, 0).values())}
    assert len(orders) == 24
    looking = pending[-1]
    assert cards_seen(looking, 1) == cards_seen(looking.apply("lay_down"), 0) == {}
    assert cards_seen(go(dealt(first_look="blind"), "choose_character(first)"), 0) == {}
    assert "choose_character(first)" not in looking.apply("lay_down").legal_moves


@pytest.mark.parametrize("players", [2, 3, 4])
def test_no_view_holds_anothers_pending_choice(players):
    testing = go(ready(players=players), "explore")
    for committed in range(1, players):
        views = {}
        for picks in product(range(4), repeat=committed):
            state = go(testing, *(f"pick({position})" for position in picks))
            for seat in range(players):
                seen = state.view(seat), state.legal_moves
                assert views.setdefault((seat, picks[seat : seat + 1]), seen) == seen
    shown = go(testing, *["pick(1)"] * players)
    assert cards_seen(shown, 0) == {f"row[{seat}][1]": 4 * seat + 2 for seat in range(players)}


@pytest.mark.parametrize(
    ("room", "readings", "passing"),
    [
        ("scarabs,red+blue,", {}, {(RED, BLUE), (BLUE, RED)}),
        ("scarabs,green,", {}, {(GREEN, GREEN)}),
        ("scarabs,green,", {"match": "multiset"}, set()),
        ("scarabs,red+green+blue,", {}, set()),
        ("sky,sun+moon,", {}, {(RED, RED), (GREEN, GREEN)}),
        ("scrolls,5,", {}, {(BLUE, RED), (YELLOW, GREEN)}),
        ("scrolls,5,", {"scrolls": "at-least"}, {(BLUE, RED), (YELLOW, GREEN), (BLUE, GREEN)}),
    ],
)
def test_which_cards_pass_a_test(room, readings, passing):
    testing = go(ready((room,), **readings), "explore")
    for a, b in product(range(4), repeat=2):
        verdict = "pass_test" if (a, b) in passing else "fail_test"
        assert go(testing, f"pick({a})", f"pick({b})").legal_moves == (verdict,)


def test_four_players_can_show_the_three_colours_that_two_cannot():
    testing = go(ready(("scarabs,red+green+blue,",), players=4), "explore")
    shown = go(testing, *(f"pick({colour})" for colour in (RED, GREEN, BLUE, RED)))
    assert shown.legal_moves == ("pass_test",)


@pytest.mark.parametrize(("reading", "failures"), [("exposed", 6), ("discarded", 7)])
def test_net_failures_lose_the_game(reading, failures):
    nearly = go(ready(loss=reading), "explore", *FAIL, *PASS, "explore", *FAIL * (failures - 1))
    assert nearly.result is None and items(nearly, "path") == [2, 1]
    lost = go(nearly, *FAIL).result
    assert (lost.ending, lost.winners) == ("caught", ())


def test_a_failed_card_returns_to_its_place_or_to_the_end():
    assert items(go(ready(), "explore", *FAIL), "row[1]") == [5, 6, 7, 8]
    assert items(go(ready(after_failure="row-end"), "explore", *FAIL), "row[1]") == [6, 7, 8, 5]


def test_a_pass_with_no_mummy_card_to_put_back_is_a_gap():
    assert go(ready(no_discard="unruled"), *ROOM[:-1]).legal_moves == ()


def test_three_symbols_allow_the_escape_back_through_every_room():
    assert go(ready(), *ROOM * 2).legal_moves == ("explore",)
    back = go(ready(), *ROOM * 3, "flee", *PASS, "walk_back")
    assert back.result is None
    won = go(back, *PASS).result
    assert (won.ending, won.winners, won.scores) == ("another-expedition", (0, 1), (1, 1))
    assert go(ready(exit="reaching"), *ROOM * 3, "flee", *PASS, "walk_back").result == won


@pytest.mark.parametrize(("kinds", "grade"), [(2, "in-the-newspapers"), (3, "history")])
def test_more_treasures_give_a_higher_grade(kinds, grade):
    rooms = 3 * tuple(f"scarabs,red,{name}" for name in ["mask", "urn", "ankh"][:kinds])
    way_back = ("walk_back", *PASS) * (len(rooms) - 2)
    assert go(ready(rooms), *ROOM * len(rooms), "flee", *PASS, *way_back).result.ending == grade


def test_the_readings_of_when_the_team_may_flee():
    mixed = tuple(f"scarabs,red,{name}" for name in ["mask", "urn", "ankh", ""])
    assert "flee" not in go(ready(mixed), *ROOM * 3).legal_moves
    assert "flee" in go(ready(mixed, triple="one-each"), *ROOM * 3).legal_moves
    assert "flee" in go(ready(), *ROOM * 4).legal_moves
    assert "flee" not in go(ready(escape="on-gain"), *ROOM * 4).legal_moves
    assert "flee" not in go(ready(), *ROOM * 2, "explore").legal_moves
    assert "flee" in go(ready(treasure_time="revealed"), *ROOM * 2, "explore").legal_moves


@pytest.mark.parametrize(("reading", "discards"), [("retreats", []), ("stays", [6])])
def test_whether_the_mummy_retreats_during_the_escape(reading, discards):
    state = go(ready(retreat_in_escape=reading), *ROOM * 3, "flee", *FAIL, *PASS)
    assert items(state, "discards") == discards


def test_an_empty_deck_forces_the_escape_or_loses():
    assert go(ready(), *ROOM * 5).legal_moves == ("flee",)
    assert go(ready((EASY,)), *ROOM).result.ending == "no-treasure"
    stuck = go(ready((EASY,), deck_empty="unruled"), *ROOM)
    assert (stuck.result, stuck.legal_moves) == (None, ())
