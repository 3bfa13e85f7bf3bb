import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from verify._views.markdown import text
from verify._views.report import write_report

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture(scope="module")
def written(well, tmp_path_factory):
    page = write_report(well, tmp_path_factory.mktemp("report"))
    return page.with_name("questions.md").read_text("utf-8")


def section(written, title):
    return next(part for part in written.split("\n### ") if title in part.splitlines()[0])


def test_the_gravest_come_first_and_what_is_settled_last(written):
    headings = re.findall("^### (.*)", written, re.MULTILINE)
    assert headings[:4] == [
        "1. Defect: can-finish",
        "2. Gap: bottom",
        "3. Question: endings-clash",
        "4. Defect: no-peeking, if rope=heads",
    ]
    assert {heading.split(": ")[1] for heading in headings[4:-1]} == {
        "look",
        "rest",
        "crowd",
        "rope",
    }
    assert headings[-1] == "Settled"
    assert "The guest starts." in section(written, "Settled")


def test_a_question_has_its_sentences_its_answers_its_frequency_and_its_play(written):
    clash = section(written, "endings-clash")
    for part in (
        "> On your turn, do one of these: ",
        "> Reach the bottom.",
        "**Decide:** Which counts?",
        "- [ ] `out` does. (as it is now)\n- [ ] `water` does.",
        "25.0% of games of 2 players who choose at random",
        "(100 played; 95% interval 17.5% to 34.3%)",
        'game.intended("endings-clash", "out", "water", why="...")',
        "- Turn 2: Seat 1",
        "rulespec replay well/endings-clash-out-water.json",
    ):
        assert part in clash


def test_a_gap_and_an_unclear_phrase_offer_their_readings(written):
    gap, phrase = section(written, "bottom"), section(written, "rest")
    assert "> Reach **the bottom**." in gap
    assert "- [ ] Seat 0 wins." in gap
    assert re.findall(r"- \[ \] (.*?\.)", phrase) == ["The player goes on.", "The turn ends."]


def test_markup_in_any_part_of_an_item_stays_text(well, tmp_path):
    markup = "x <b>y</b> [a](b) ![c](d) ~~e~~ _f_\n\n# g\n<script>"
    [game] = well.games
    question = replace(
        game.questions[0], summary=markup, ask=markup, answers=(markup,), cites=(markup,),
        details=(markup,), basis=markup, reason=markup,
    )  # fmt: skip
    audit = replace(well, games=(replace(game, questions=(question,), settled=(question,)),))
    page = write_report(audit, tmp_path).with_name("questions.md")
    html = MARKDOWN.render(page.read_text("utf-8"))
    allowed = {"h1", "h2", "h3", "p", "ul", "li", "blockquote", "strong", "code", "pre"}
    assert set(re.findall(r"<(\w+)", html)) == allowed
    assert html.count("x &lt;b&gt;y&lt;/b&gt; [a](b) ![c](d) ~~e~~ _f_ # g &lt;script&gt;") == 8


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text("a1 \n\\*_[]()<>&#;|~!-+=.:/", min_size=1, max_size=12).filter(str.strip))
def test_any_text_reads_the_same_once_markdown_has_rendered_it(words):
    opening, inline, _ = MARKDOWN.parse(text(words))
    assert opening.type == "paragraph_open"
    assert [(t.type, t.content) for t in inline.children] == [("text", " ".join(words.split()))]
