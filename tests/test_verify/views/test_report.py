import json
import re
from dataclasses import replace

import pytest

from rulespec import RulespecError, Trace, load
from rulespec._base.rulebook import Rulebook
from tests.places import SAMPLES
from verify._results.findings import Audit, Check, Finding, GameAudit
from verify._results.witness import Witness
from verify._views.pages.figures import histogram
from verify._views.pages.rulebook import Mark, Marked
from verify._views.report import check_folder, witness_paths, write_report

FILES = ("index.html", "report.json", "questions.md")


def files_in(folder):
    return {p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()}


def test_every_witness_is_saved_where_the_json_says(audit, tmp_path):
    out = tmp_path / "out"
    write_report(audit, out)
    assert files_in(out) == {*FILES, *witness_paths(audit).values()}
    game = json.loads((out / "report.json").read_text())["games"][0]
    stuck, parting = game["results"][1]["witness"], game["ambiguities"][0]["pairs"][0]["witness"]
    assert stuck["trace"] == "steps/never-stuck-top-unruled.json"
    assert Trace.load(out / stuck["trace"]).final.legal_moves == ()
    assert [Trace.load(out / parting[key]).final["height"] for key in ("trace", "twin")] == [1, 2]


def test_a_play_that_two_findings_share_is_named_after_the_first(audit):
    [game] = audit.games
    stuck = game.results[1]
    shared = replace(game, results=(stuck, replace(stuck, name="can-finish")))
    paths = witness_paths(replace(audit, games=(shared,)))
    assert paths[id(stuck.witness.trace)] == "steps/never-stuck-top-unruled.json"


def test_a_question_s_witness_is_saved_where_the_json_says(well, tmp_path):
    write_report(well, tmp_path)
    game = json.loads((tmp_path / "report.json").read_text())["games"][0]
    for key in ("questions", "settled"):
        witness = game[key][0]["witness"]
        assert list(Trace.load(tmp_path / witness["trace"]).moves) == witness["moves"]
    assert game["questions"][0]["witness"]["trace"] == "well/endings-clash-out-water.json"


def test_the_json_keeps_all_that_version_1_had(audit, tmp_path):
    def within(old, new):
        if isinstance(old, dict):
            return all(key in new and within(value, new[key]) for key, value in old.items())
        if isinstance(old, list):
            return len(old) == len(new) and all(map(within, old, new))
        return old == new

    write_report(audit, tmp_path)
    frozen = json.loads((SAMPLES / "report-1.json").read_text())
    assert within(frozen, json.loads((tmp_path / "report.json").read_text()))


def test_file_names_are_safe_and_unique_whatever_things_are_called(audit, tmp_path):
    game = audit.games[0]
    names = ["../../up", "A b", "a/b", "a-b-2", "nul", "名前", "x" * 300, "x" * 301]
    results = tuple(
        Finding(name, "violated", "playouts", "", (2,), witness=Witness(Trace(game.game)))
        for name in names
    )
    twice = Audit((replace(game, results=results, ambiguities=()), game))
    write_report(twice, tmp_path / "out")
    traces = files_in(tmp_path / "out") - set(FILES)
    assert len(traces) == len(names) + 4
    assert all(re.fullmatch(r"steps(-2)?/(?!nul\.)[a-z0-9-]{1,90}\.json", t) for t in traces)


@pytest.mark.parametrize("name", [*FILES, "steps/in-range.json"])
def test_a_file_in_the_way_is_refused_before_anything_is_written(audit, tmp_path, name):
    out = tmp_path / "out"
    (out / "steps").mkdir(parents=True)
    (out / name).write_text("mine")
    with pytest.raises(RulespecError, match="already exists"):
        check_folder(out, False, [audit.games[0].game.name])
    with pytest.raises(RulespecError, match="already exists"):
        write_report(audit, out)
    assert (files_in(out), (out / name).read_text()) == ({name}, "mine")
    check_folder(out, True, [audit.games[0].game.name])
    write_report(audit, out, overwrite=True)
    assert (out / name).read_text() != "mine"


def test_a_folder_that_cannot_be_made_is_refused_and_checking_makes_none(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(RulespecError, match="Cannot write to"):
        check_folder(tmp_path / "file" / "out", True)
    check_folder(tmp_path / "new" / "out", False)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_the_page_is_the_same_each_time_and_keeps_markup_as_text(audit, tmp_path):
    page = write_report(audit, tmp_path / "a").read_text()
    assert page == write_report(audit, tmp_path / "b").read_text()
    for markup in ("<img", "<i>Steps", "<script>alert"):
        assert markup not in page


def test_sampled_and_computed_figures_are_written_differently(audit, tmp_path):
    page = write_report(audit, tmp_path).read_text()
    for text in (">≈ 50.0%<", ">25.00%<", "Within noise: ties", "≈ -2.0", "tested on 100 plays"):
        assert text in page


def test_a_rulebook_is_cut_into_blocks_and_overlapping_marks_all_show():
    text = "# Title\n<!-- no\nrule -->\n\nOne two\nthree.\n- An item\n  goes on.\n2) Next."
    wide, narrow = Mark((26, 39), "gap", "a", "a"), Mark((30, 33), "unclear", "b", "b")
    book = Marked(Rulebook(text), [narrow, wide])
    title, paragraph, *items = book.blocks
    assert (title.kind, book.runs(title.span)[0].text) == ("heading", "Title")
    assert book.runs(paragraph.span) == [
        ("One ", wide, (), 26), ("two", narrow, (narrow,), 30), ("\nthree", wide, (wide,), 33),
        (".", None, (), 39),
    ]  # fmt: skip
    assert [(i.bullet, book.runs(i.children[0].span)[0].text) for i in items] == [
        ("•", "An item\n  goes on."),
        ("2)", "Next."),
    ]


def test_nested_lists_and_quotes_keep_their_shape(steps, tmp_path):
    steps.with_suffix(".md").write_text("> 1. Climb a step\n>    - to the top")
    write_report(Audit((GameAudit(load(steps), (), (), (), ()),)), tmp_path / "out")
    page = re.sub(r">\s+<", "><", (tmp_path / "out" / "index.html").read_text("utf-8"))
    assert (
        '<blockquote><div class="item" data-bullet="1."><p class="paragraph">Climb a step</p>'
        '<div class="item" data-bullet="•"><p class="paragraph">to the top</p>'
        "</div></div></blockquote>"
    ) in page


def test_a_histogram_groups_lengths_and_leaves_off_the_longest():
    chart = histogram({**dict.fromkeys(range(1, 81), 0.995 / 80), 5000: 0.005})
    assert [(bar.first, bar.last) for bar in chart.bars] == [(n, n + 1) for n in range(1, 80, 2)]
    assert sum(bar.share for bar in chart.bars) == pytest.approx(0.995)
    assert chart.longer == 0.005


def test_results_show_in_a_notebook(audit):
    game = audit.games[0]
    finding, comparison = game.results[0], game.ambiguities[0]
    results = [audit, game, Check(game.game, game.results), finding, finding.witness, comparison]
    for result in [*results, comparison.pairs[0]]:
        html = result._repr_html_()
        assert "<svg" in html  # even where scripts do not run
        assert "<img" not in html
    assert all("stand-ins" in result._repr_html_() for result in results if result is not finding)


def test_any_other_result_shows_as_tables():
    from verify._authoring.catalogue import Catalogue

    html = Catalogue((load("first-orchard"),))._repr_html_()
    assert re.search(r"<td>\s*fifth, sixth\s*</td>", html)


def test_odds_show_as_a_computed_chart():
    from verify import odds

    html = odds("kuhn-poker")._repr_html_()
    assert 'class="bar computed' in html
    assert "≈" not in html
