"""Games played on the page, as people play them."""

from pathlib import Path

import pytest

from rulespec import FaultError, load, spec, when
from rulespec._display.stepper import stepper_html
from rulespec._display.steps import standing
from tests.places import EXAMPLES

pytestmark = pytest.mark.system

SPECS = Path(__file__).parent / "specs"
WHIST = EXAMPLES / "whist.py"
DESKTOP, PHONE = {"width": 1200, "height": 740}, {"width": 340, "height": 640}
HOT_SEAT = ("person", "person")


def by_mouse(page):
    page.locator(".first, .tile.legal, .move").first.click()


def by_keyboard(page):
    """The focus is left on what was last pressed, or else on the first thing to press."""
    for key in ["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"] * 3 + ["Tab"] * 9:
        if page.evaluate("document.activeElement.matches('.first, .tile.legal, .move')"):
            return page.keyboard.press("Enter")
        page.keyboard.press(key)
    raise AssertionError("The keyboard reaches no move.")


def play_to_the_end(page, act):
    for _ in range(30):
        if page.locator(".ended").count():
            return
        act(page)
    raise AssertionError("The game does not end.")


@pytest.mark.parametrize(
    ("game", "ways"),
    [
        pytest.param("tic-tac-toe", [by_mouse, by_keyboard], id="board"),
        pytest.param(WHIST, [by_keyboard, by_mouse], id="cards"),
        pytest.param("tic-tac-toe", [by_keyboard, by_mouse], id="board-2", marks=pytest.mark.pages),
        pytest.param(WHIST, [by_mouse, by_keyboard], id="cards-2", marks=pytest.mark.pages),
    ],
)
def test_a_game_is_played_to_its_end_and_its_trace_replays(screen_of, cli, monkeypatch, game, ways):
    screen = screen_of(game)
    monkeypatch.chdir(EXAMPLES)  # where the spec is
    for seed, (size, act) in enumerate(zip([DESKTOP, PHONE], ways, strict=True)):
        screen.page.set_viewport_size(size)
        screen.begin(*HOT_SEAT, seed=seed)
        play_to_the_end(screen.page, act)
        assert screen.page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        replay = cli("replay", screen.saved())
        assert (replay.code, replay.err) == (0, "")
        assert screen.text(".ended").startswith("Game over")
        assert screen.text(".ended") in replay.out


@pytest.mark.pages
def test_a_board_is_clicked_refuses_in_the_rulebooks_words_and_takes_moves_back(screen_of):
    screen = screen_of(load("reversi", parameters={"size": 4}))
    screen.begin("person", "computer")
    screen.press("Not allowed: place a disc on a1 (empty)")
    assert "You may not place a disc that outflanks nothing." in screen.text(".refusal")
    screen.press("Place a disc on b1 (empty)")
    screen.page.get_by_role("heading", name="Your move").wait_for()
    first, reply = screen.trace().moves
    assert first == "place(b1)"
    assert f"Seat 1: place a disc on {reply[6:8]}." in screen.text(".log")
    screen.press("Undo")
    assert screen.trace().moves == ()
    screen.press("Place a disc on a2 (empty)")
    screen.press("Undo")  # while the computer waits to move
    screen.page.wait_for_timeout(800)
    assert screen.trace().moves == ()


@pytest.mark.pages
def test_dice_are_picked_in_the_picture_and_undo_does_not_throw_them_anew(screen_of):
    screen = screen_of("yacht")
    screen.begin()
    plays = []
    for _ in range(2):
        for die in (3, 1, 0, 1):
            screen.page.get_by_role("region", name="Throw").get_by_role("button").nth(die).click()
        screen.press("Throw dice (0, 3) again")
        plays.append(screen.trace().moves)
        screen.press("Undo")
    assert plays[0] == plays[1]
    assert plays[0][5] == "reroll(0-3)"


@pytest.mark.pages
def test_a_gap_left_unruled_shows_as_stuck(screen_of):
    screen = screen_of(load(EXAMPLES / "duel.py", readings={"draw": "unruled"}))
    screen.begin(*HOT_SEAT)
    play_to_the_end(screen.page, by_mouse)
    assert screen.text(".ended") == standing(screen.trace().final)[1]
    assert screen.text(".ended").startswith("Stuck")


@pytest.mark.pages
def test_a_fault_stops_the_game_and_its_trace_shows_it(screen_of, steps):
    screen = screen_of(steps)
    screen.begin(*HOT_SEAT)
    play_to_the_end(screen.page, lambda page: page.locator(".move").last.click())
    assert "`height` leaves its range" in screen.text(".ended")
    with pytest.raises(FaultError, match="leaves its range"):
        _ = screen.trace().final


def test_names_that_look_like_markup_stay_text(screen_of):
    screen = screen_of(f"{SPECS / 'cups.py'}:markup")
    markup = "</script><img src=x onerror=alert(1)>"
    assert screen.page.title() == markup
    assert "<img src=x onerror=alert(3)>" in screen.text()
    screen.begin()
    screen.page.locator(".move").first.click()
    screen.page.locator("select").select_option(index=1)
    for part in (".refusal q", ".log", ".panel h2", ".tile:has(i)"):
        assert markup in screen.text(part)
    for place in (1, 2, -1):
        screen.page.locator(".move").nth(place).click()
    assert "<b>over</b>" in screen.text(".ended")
    screen.press("Rules")
    assert markup in screen.text("dialog")
    assert screen.page.locator("img, b, :not(.tile) > i").count() == 0
    screen.press("Close")
    assert screen.trace().final.result.ending == "<b>over</b>"


def test_a_hand_lights_only_the_card_that_it_gains(screen_of, visit, tmp_path):
    @spec(players=2)
    def picking(game):
        hand = game.hand("hand", of=["ace", "jack", "king"], most=2)

        @game.rule(over={"pile": [1, 2], "card": ["ace", "jack", "king"]})
        def take(pile, card):
            return when(hand.count(card) < 2).then(hand.put(card))

    screen = screen_of(load(picking))
    screen.begin(*HOT_SEAT)
    assert "Take pile …, card …" in screen.text(".menu")
    for card in ("king", "jack", "ace", "ace"):
        screen.page.locator(".move", has_text=f"Take pile 1, card {card}").click()
        assert screen.page.locator(".tile.new").all_inner_texts() == [card]
    stepper = tmp_path / "stepper.html"
    stepper.write_text(stepper_html([screen.trace()]), "utf-8")
    assert visit(stepper).locator(".rs-lit").all_text_contents() == ["ace"]
