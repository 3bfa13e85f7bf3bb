import html
import json
import re
import sys
from types import ModuleType
from xml.etree import ElementTree

import pytest

from rulespec import Trace, load
from rulespec._base import neighbours
from verify._views.pages import phases, readable

SHOP = """
from rulespec import Column, spec
from shop_prices import PRICE

@spec(players=1, rulebook="shop.md")
def shop(game):
    [ware] = game.table("wares", "wares.csv", [Column("name")])
    game.variable("ware", of=[ware["name"]])
    game.variable("price", of=[PRICE])
"""


def plain(page):
    text = re.sub(r"<(script|style)>.*?</\1>|<[^>]*>", "", page, flags=re.DOTALL)
    return " ".join(html.unescape(text).split())


def test_a_spec_is_rendered_with_its_sentences_tables_and_verdicts(build):
    page, warnings = build(".. rulespec-game:: steps.py\n   :readings: top=unruled")
    assert warnings == ""
    assert "<strong>Climb a step</strong> on" in page
    for text in ("below_top height < 4", "height variable 0 to 4 always", "top (a gap)"):
        assert text in plain(page)
    assert "can get stuck" in plain(page)
    assert page.count('class="rs-stepper"') >= 3
    assert "<img src=x" not in page


@pytest.mark.parametrize("part", ["rules", "ambiguities"])
@pytest.mark.parametrize("restated", [True, False])
def test_a_restated_rulebook_is_quoted_as_such(build, steps, part, restated):
    steps.write_text(steps.read_text().replace("players=2", f"players=2, {restated=}"))
    page, _ = build(f".. rulespec-game:: steps.py\n   :parts: {part}")
    assert ("as restated" in page) == restated


def test_a_page_is_rebuilt_when_the_rulebook_changes(build, steps):
    directive = ".. rulespec-game:: steps.py\n   :parts: rules"
    assert "your turn" in build(directive)[0]
    book = steps.with_name("steps.md")
    book.write_text(book.read_text().replace("your turn", "Sundays"))
    assert "Sundays" in build(directive)[0]


@pytest.fixture
def shop(tmp_path):
    """Changes a word in the files of a spec, and forgets its module as a new process would."""
    files = {
        "shop.py": SHOP,
        "shop.md": "Buy.",
        "wares.csv": "name\napple\n",
        "shop_prices.py": "PRICE = 'cheap'",
    }

    def change(old="", new=""):
        for name, text in files.items():
            if old in text:
                (tmp_path / name).write_text(text.replace(old, new))
        sys.modules.pop("shop_prices", None)

    change()
    yield change
    sys.modules.pop("shop_prices", None)


@pytest.mark.parametrize("old", ["apple", "cheap"])
@pytest.mark.parametrize(
    "directive", [".. rulespec-game:: shop.py\n   :parts: picture", ".. rulespec-trace:: shop.json"]
)
def test_a_page_is_rebuilt_when_a_table_or_a_module_changes(build, shop, tmp_path, directive, old):
    stored = {"format": "rulespec-trace", "version": 1, "game": "shop.py", "players": 1}
    empty = {"parameters": {}, "readings": {}, "deal": {}, "moves": []}
    (tmp_path / "shop.json").write_text(json.dumps(stored | empty))
    assert old in build(directive)[0]
    shop(old, "changed")
    assert "changed" in plain(build(directive)[0])


def test_a_module_is_watched_though_another_has_its_name(build, shop, tmp_path, monkeypatch):
    other = ModuleType("shop_prices")
    other.__file__ = str(tmp_path.parent / "shop_prices.py")
    monkeypatch.setitem(sys.modules, "shop_prices", other)
    directive = ".. rulespec-game:: shop.py\n   :parts: picture"
    assert "cheap" in build(directive)[0]
    shop("cheap", "changed")
    monkeypatch.setattr(neighbours, "_set_aside", {})  # as in a new process
    assert "changed" in build(directive)[0]


def test_a_page_is_rebuilt_once_a_mistake_beside_the_spec_is_mended(build, shop):
    directive = ".. rulespec-game:: shop.py\n   :parts: picture"
    shop("'cheap'", "1 / 0")
    assert "ZeroDivisionError" in build(directive)[1]
    shop("cheap", "mended")
    assert "mended" in build(directive)[0]


def test_an_epub_is_xml_with_tables_for_verdicts_and_plays(build):
    page, _ = build(".. rulespec-game:: steps.py", "epub")
    body = ElementTree.fromstring(page).find("{*}body")
    cells = {"".join(cell.itertext()) for cell in body.iterfind(".//{*}td")}
    assert {"in-range", "climb", "seat 1"} <= cells
    assert body.findall(".//{*}script") == body.findall(".//{*}style") == []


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


def test_a_playable_game_links_to_a_page_of_its_own_variant(build, steps):
    directive = ".. rulespec-game:: steps.py\n   :parts: state\n   :playable:\n"
    page, warnings = build(f"{directive}\n{directive}   :readings: top=unruled")
    assert warnings == ""
    links = re.findall(r'href="(_play/[^"]*)"><strong>Play ', page)
    pages = [(steps.parent / "out" / link).read_text("utf-8") for link in links]
    assert ["top=unruled" in page for page in pages] == [False, True]


def test_only_a_builder_for_the_web_makes_a_games_page(build, steps):
    text, warnings = build(".. rulespec-game:: steps.py\n   :parts: state\n   :playable:", "text")
    assert (warnings, "browser" in text) == ("", False)
    assert not (steps.parent / "out" / "_play").exists()
