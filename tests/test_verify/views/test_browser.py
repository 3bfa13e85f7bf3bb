from unicodedata import east_asian_width

import pytest

from rulespec import load
from rulespec._base.shipped import RULEBOOK_GAMES
from verify._views.pages.phases import sample_play
from verify._views.report import write_report

pytestmark = pytest.mark.system


@pytest.fixture
def page(visit, audit, tmp_path):
    return visit(write_report(audit, tmp_path / "out"))


def test_the_first_witness_is_open_at_its_end_and_steps_by_keyboard(page):
    stepper = page.locator(".rs-stepper").first
    assert "leaves its range" in stepper.inner_text()
    stepper.get_by_label("First").focus()
    for key, move in [("Enter", 0), ("ArrowLeft", 0), ("ArrowRight", 1), ("End", 4), ("Home", 0)]:
        page.keyboard.press(key)
        assert stepper.locator("output").inner_text() == f"Move {move} of 4"
    page.keyboard.press("ArrowRight")
    assert "height 0 → 1" in stepper.inner_text()
    assert stepper.locator(".rs-lit").all_text_contents() == ["1"]


def test_a_phrase_of_the_rulebook_leads_to_both_readings_side_by_side(page):
    page.locator(".rulebook").get_by_role("link", name="stride").press("Enter")
    sides = page.locator("details.unclear[open] .rs-side")
    sides.first.wait_for()
    assert sides.locator(".rs-label").all_inner_texts() == [
        "One field. (short)",
        "Two fields. (long)",
    ]
    assert sides.locator(".rs-lit").all_text_contents() == ["1", "2"]
    left, right = (side.bounding_box() for side in sides.all())
    assert left["y"] == right["y"]
    assert left["x"] < right["x"]


def test_markup_in_names_and_in_the_rulebook_stays_text(page):
    assert page.locator("img, h2 i").count() == 0
    assert "<img src=x" in page.locator(".rs-table").first.text_content()
    assert page.locator("a.uncited").inner_text() == "Have <script>alert(1)</script> fun."


def test_tested_does_not_look_like_proved_nor_sampled_like_computed(page):
    def style(selector, name):
        return page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{name}")

    assert style(".badge.tested", "backgroundColor") != style(".badge.proved", "backgroundColor")
    assert style(".bar.sampled", "backgroundImage") != style(".bar.computed", "backgroundImage")


def test_nothing_sticks_out_on_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    page.locator("details.unclear .rs-side").first.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_page_follows_dark_mode(page):
    page.emulate_media(color_scheme="dark")
    colours = "const s = getComputedStyle(document.body); [s.backgroundColor, s.color]"
    paper, ink = (int(colour[4:].split(",")[0]) for colour in page.evaluate(colours))
    assert paper < 60 < 200 < ink


def test_two_outputs_of_a_notebook_each_have_their_own_stepper(visit, audit, tmp_path):
    outputs = [finding.witness._repr_html_() for finding in audit.games[0].results[:2]]
    (tmp_path / "cells.html").write_text(f'<meta charset="utf-8">{"".join(outputs)}', "utf-8")
    page = visit(tmp_path / "cells.html")
    page.get_by_label("Back").first.click()
    assert page.locator("output").all_inner_texts() == ["Move 3 of 4", "Move 4 of 4"]


def test_a_notebook_shows_the_image_if_trusted_and_else_the_text(visit, audit, tmp_path):
    output = audit.games[0].game._repr_html_()
    (tmp_path / "cell.html").write_text(f'<meta charset="utf-8">{output}', "utf-8")
    page = visit(tmp_path / "cell.html")
    assert [page.locator(tag).is_visible() for tag in ("svg", "pre")] == [True, False]
    page.evaluate("document.querySelector('style').remove()")
    assert [page.locator(tag).is_visible() for tag in ("svg", "pre")] == [False, True]


@pytest.fixture(scope="module")
def well_report(well, tmp_path_factory):
    return write_report(well, tmp_path_factory.mktemp("report"))


@pytest.fixture
def report(visit, well_report):
    return visit(well_report)


def opened(page, title):
    card = page.locator(".card", has=page.locator(f"summary code:text-is('{title}')"))
    card.evaluate("card => card.open = true")
    card.locator(".rs-side").first.wait_for()
    return card


def open_everything(page):
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    page.wait_for_function("!document.querySelector('.rs-stepper:not(:has(.rs-side))')")


def facts(element):
    labels, texts = (element.locator(f".facts {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return {label: " ".join(text.split()) for label, text in zip(labels, texts, strict=True)}


def test_the_page_opens_with_the_trap_its_cause_its_players_and_its_sentence(report):
    first = report.locator(".overview li").first
    assert first.bounding_box()["y"] < report.viewport_size["height"] / 2
    assert "can never end" in first.inner_text()
    told = facts(first)
    assert "fallen" in told["Why"]
    assert told["When"].startswith("With 2 players")
    assert "Never with 3 players (proved)" in told["When"]
    # The first move is to climb or to jump.
    assert "50.0% of games of 2 players who choose at random" in told["How often"]
    assert "Reach the bottom." in told["Look at"]


@pytest.mark.parametrize(
    ("title", "lit"),
    [("bottom", "the bottom"), ("rest", "then go on"), ("endings-clash", "Climb down one step.")],
)
def test_an_item_links_to_its_words_in_the_rulebook_and_they_link_back(report, title, lit):
    card = opened(report, title)
    card.locator("a.cited").first.click()
    assert "".join(report.locator(".rulebook .shown").all_inner_texts()) == lit
    assert lit.startswith(report.locator(".rulebook :target").inner_text())
    report.locator(".rulebook").get_by_title(title).first.click()
    assert report.locator(":target").get_attribute("id") == card.get_attribute("id")


def test_readings_that_differ_in_whose_turn_it_is_are_played_on_until_that_shows(report):
    sides = opened(report, "rest").locator(".rs-side")
    assert sides.locator(".rs-facts").all_inner_texts() == [
        "Seat 1 is to move.",
        "Seat 0 is to move.",
    ]


def test_readings_that_differ_in_what_one_seat_sees_are_drawn_as_it_sees_them(report):
    card = opened(report, "look")
    blind, seen = card.locator(".rs-lit").all_text_contents()
    assert blind == "?"
    assert seen in ("heads", "tails")
    assert "cannot see" in card.locator(".rs-facts").first.inner_text()
    assert "drawn as seat 1 sees them" in card.inner_text()


def test_a_property_that_is_proved_and_violated_says_where_each_holds(report):
    proved = report.locator(".verdicts li", has_text="never-stuck")
    assert "with every gap filled, under the default readings" in proved.inner_text()
    proved.get_by_role("link", name="gap 2").click()
    assert "while the rule is missing" in facts(report.locator(":target"))["When"]
    assert "With 3 players" in report.locator(".verdicts li", has_text="can-finish").inner_text()


def test_readings_that_differ_and_are_the_same_say_where_each_holds(report):
    card = opened(report, "crowd")
    pairs = card.locator(".pair > p:first-child")
    assert "with 2 players" in pairs.filter(has=report.locator(".same")).inner_text()
    assert "with 3 players" in pairs.filter(has=report.locator(".differ")).inner_text()
    assert "proved the same with 2 players" in facts(card)["When"]


def test_the_page_speaks_the_game_s_words_and_explains_its_own(report):
    open_everything(report)
    text = report.locator("body").inner_text()
    assert "Seat 0 is the player who moves first" in text
    assert "take a rest" in text
    assert [word for word in ("uniform", "take_a_rest", "`") if word in text] == []
    assert opened(report, "endings-clash").locator(".what code").all_inner_texts() == [
        "out",
        "water",
    ]


def test_a_fault_s_backticks_are_set_as_code(page):
    assert page.locator(".rs-fault code").first.inner_text() == "height"


def test_no_note_on_circles_stands_under_a_trap_and_peeking_owns_up_to_ignoring_memory(report):
    assert "by choice" not in opened(report, "can-finish").inner_text()
    assert "who remembers" in opened(report, "no-peeking, if rope=heads").inner_text()


def test_the_arrow_keys_step_the_play_in_view_without_a_click(page):
    first, second = (page.locator(".card").nth(place) for place in (0, 1))
    page.keyboard.press("ArrowLeft")
    assert first.locator("output").inner_text() == "Move 3 of 4"
    opened(page, "top").locator(".rs-stepper").first.evaluate(
        "e => e.scrollIntoView({block: 'center'})"
    )
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    assert first.locator("output").inner_text() == "Move 3 of 4"
    assert second.locator("output").inner_text() == "Move 2 of 4"


def test_no_label_is_under_eleven_pixels_on_a_phone(report):
    report.set_viewport_size({"width": 340, "height": 700})
    open_everything(report)
    sizes = report.locator("svg text").evaluate_all(
        "all => all.map(t => parseFloat(getComputedStyle(t).fontSize) * t.getScreenCTM().a)"
    )
    assert min(sizes) > 10.9
    assert report.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_shipped_pictures_need_no_emoji_font(visit, tmp_path):
    games = [load(name) for name in RULEBOOK_GAMES]
    plays = "".join(sample_play(game, 12)._repr_html_() for game in games)
    (tmp_path / "plays.html").write_text(f'<meta charset="utf-8">{plays}', "utf-8")
    labels = "".join(visit(tmp_path / "plays.html").locator("svg text").all_text_contents())
    assert "scarab" in labels
    assert [letter for letter in labels if east_asian_width(letter) == "W"] == []


@pytest.mark.parametrize(
    ("part", "term"), [("picture", "stake"), ("phases", "opening"), ("play", "stake")]
)
def test_a_highlighted_search_term_leaves_a_label_readable(browser, build, steps, part, term):
    build(f".. rulespec-game:: kuhn-poker\n   :parts: {part}")
    out = steps.parent / "out"
    (out / "_static" / "basic.css").write_text("")  # as in furo, which does not style the mark
    with browser.new_page() as page:
        page.goto(f"{(out / 'index.html').as_uri()}?highlight={term}")
        mark = page.locator("rect.highlighted").first
        fill, opacity, ink = mark.evaluate("""mark => {
            const own = getComputedStyle(mark), label = getComputedStyle(mark.nextElementSibling);
            return [own.fill, Number(own.fillOpacity), label.fill];
        }""")
    assert fill != ink
    assert opacity < 0.5  # a light label on a dark page shows through too
