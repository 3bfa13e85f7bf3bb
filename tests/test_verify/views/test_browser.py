import shutil

import pytest

from verify._views.report import write_report

pytestmark = pytest.mark.system


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a file. A script's error, a dialog or a request for anything else fails the test."""
    troubles, context = [], browser.new_context(offline=True)

    def open_page(path):
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url == path.as_uri() or troubles.append(r.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert troubles == []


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
    sides = page.locator("details.differ[open] .rs-side")
    sides.first.wait_for()
    assert sides.locator(".rs-label").all_inner_texts() == ["short", "long"]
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
    page.locator("details.differ .rs-side").first.wait_for()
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
