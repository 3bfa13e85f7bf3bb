import html
import io
import re

import pytest
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from rulespec import Trace, load
from verify._views.pages import phases, readable


@pytest.fixture
def build(steps):
    def run(text, builder="html"):
        folder, warnings = steps.parent, io.StringIO()
        (folder / "conf.py").write_text('extensions = ["verify.sphinx"]')
        index, page = folder / "index.rst", f"Title\n=====\n\n{text}\n"
        if not index.exists():
            index.write_text(page)
        with docutils_namespace():
            out = folder / "out"
            Sphinx(
                folder, folder, out, out / "trees", builder, status=None, warning=warnings
            ).build()
        return next(out.glob("index.*")).read_text("utf-8"), warnings.getvalue()

    return run


def plain(page):
    text = re.sub(r"<(script|style)>.*?</\1>|<[^>]*>", "", page, flags=re.DOTALL)
    return " ".join(html.unescape(text).split())


def test_a_spec_is_rendered_with_its_sentences_tables_and_verdicts(build):
    page, warnings = build(".. rulespec-game:: steps.py\n   :readings: top=unruled")
    assert warnings == ""
    assert "<strong>Climb a step</strong> on" in page
    for text in ("below_top height < 4", "height variable 0 to 4 always", "top (a gap)"):
        assert text in plain(page)
    assert "The game can get stuck" in plain(page)
    assert page.count('class="rs-stepper"') >= 3
    assert "<img src=x" not in page


def test_a_page_is_rebuilt_when_the_rulebook_changes(build, steps):
    directive = ".. rulespec-game:: steps.py\n   :parts: rules"
    assert "your turn" in build(directive)[0]
    book = steps.with_name("steps.md")
    book.write_text(book.read_text().replace("your turn", "Sundays"))
    assert "Sundays" in build(directive)[0]


def test_verdicts_reach_other_formats_too(build):
    text, _ = build(
        ".. rulespec-game:: steps.py\n   :parts: properties\n   :properties: in-range", "text"
    )
    assert re.search(r"in-range +\| violated", text)


def test_a_trace_is_embedded(build, steps):
    Trace(load(steps), ["climb"] * 4).save(steps.with_name("won.json"))
    assert "Game over (top): seat 1 wins." in plain(build(".. rulespec-trace:: won.json")[0])


@pytest.mark.parametrize(
    ("directive", "message"),
    [
        (".. rulespec-game:: pigg", "Did you mean pig"),
        (".. rulespec-game:: pig\n   :parts: rule", "Did you mean rules"),
        (".. rulespec-game:: pig\n   :set: goal", "NAME=VALUE"),
        (".. rulespec-trace:: none.json", "Cannot read"),
    ],
)
def test_a_mistake_is_reported_at_the_directive(build, directive, message):
    warnings = build(directive)[1]
    assert "index.rst:4" in warnings
    assert message in warnings


def test_a_rule_reads_without_its_punctuation(steps):
    assert readable.rule_text(load(steps).about.rules[0]).splitlines() == [
        "when",
        "    below_top and height != 9",
        "then",
        "    height.add(1 if stride == 'short' else 2)",
        "    if height > 0:",
        "        flag ← MARKUP",
        "    else:",
        "        flag ← None",
        "    game.end_turn",
    ]


def test_what_follows_an_early_return_reads_as_its_alternative():
    assert readable.rule_text(load("first-orchard").about.rules[0]).splitlines()[:4] == [
        "if face == 'basket':",
        "    basket ← True",
        "else:",
        "    if face == 'raven':",
    ]


def test_the_phases_of_kuhn_poker_are_those_of_its_rules(monkeypatch):
    monkeypatch.setattr(phases, "MOVES", 200)
    assert phases.arrows(load("kuhn-poker")) == {
        "opening": {"checked": ["check"], "raised": ["bet"]},
        "checked": {"raised": ["bet"], "■ showdown": ["check"]},
        "raised": {"■ folded": ["fold"], "■ showdown": ["call"]},
        "■ folded": {},
        "■ showdown": {},
    }
