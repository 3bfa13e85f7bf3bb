"""Any table, rulebook or trace gives a sound result or a RulespecError."""

import io
import json
import zipfile
from itertools import pairwise

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rulespec import Column, RulespecError, Trace, load
from rulespec._base.rulebook import Rulebook
from rulespec._base.spreadsheets import as_csv
from rulespec._language.tables import load_table
from tests.mutations import QUICK, altered, bad_json, damaged, texts

COLUMNS = [
    Column("name"),
    Column("cost", range(-1, 20)),
    Column("faces", ["2", "+2", "skip"], several=True, blank=True),
    Column("tags", several=True, blank=True),
]
ROWS = [["name", "cost", "faces", "tags"], ["Café", "12", "skip++2", "a+b"], ["Inn", "-1", "", ""]]
TABLE = "\n".join(map(",".join, ROWS)).replace("Inn", '"The ""Inn"",\nold"').encode()
RULEBOOK = (
    "Title\n=====\n<!-- note -->\nAsk Dr. Lucky. Then choose:\n\n"
    "1. Draw\n   - one\n   - two\n2. > Play a\n   > card.\n\n## End #\n山札を引く。終わり。\n"
).encode()


def workbook_parts():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [*ROWS, ["Well", None, "2", None, "=1+1"]]:
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.save(data)
    with zipfile.ZipFile(data) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "theme" not in name}


PARTS, SHEET = workbook_parts(), "xl/worksheets/sheet1.xml"


def workbook(sheet):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in (PARTS | {SHEET: sheet}).items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("inputs")


@QUICK
@given(
    st.binary()
    | damaged(TABLE)
    | damaged(PARTS[SHEET]).map(workbook)
    | st.lists(texts, min_size=2, max_size=2).map(
        lambda cells: 'name,cost,faces,tags\n"{}",1,,"{}"'.format(*cells).encode()
    )
)
def test_a_table_is_refused_or_reads_the_same_when_written_out(folder, data):
    path = folder / "cards.csv"
    path.write_bytes(data)
    try:
        table = load_table("cards", path, COLUMNS, 10)
    except RulespecError as error:
        assert str(path) in str(error)
    else:
        path.write_bytes(as_csv(table.cells).encode())
        assert load_table("cards", path, COLUMNS, 10) == table
        assert load_table("cards", table.cells, COLUMNS, 10) == table


@QUICK
@given(st.binary() | damaged(RULEBOOK) | texts.map(str.encode), st.sampled_from(["md", "txt"]))
def test_a_rulebook_is_refused_or_each_sentence_can_be_cited(folder, data, suffix):
    path = folder / f"rules.{suffix}"
    path.write_bytes(data)
    try:
        book = Rulebook.read(path)
    except RulespecError as error:
        assert str(path) in str(error)
        return
    sentences = book.sentences()
    assert len(book.prose) == len(book.text)
    assert all(one[1] <= other[0] for one, other in pairwise(sentences))
    for start, end in sentences:
        assert (start, end) in book.sentences_at(book.find(book.text[start:end]))


TRACES = [
    {"game": "pig", "parameters": {"goal": 9}, "readings": {"first-roll": "required"},
     "deal": {}, "moves": ["roll", "shows(3)", "hold"]},
    {"game": "kuhn-poker", "parameters": {}, "readings": {},
     "deal": {"card": ["king", "jack"]}, "moves": ["bet", "fold"]},
]  # fmt: skip
HEAD = {"format": "rulespec-trace", "version": 1, "players": 2}


@QUICK
@given(st.one_of(bad_json(HEAD | trace) for trace in TRACES))
def test_a_trace_is_refused_or_replays(folder, data):
    path = folder / "trace.json"
    path.write_bytes(data)
    try:
        trace = Trace.load(path)
        states = list(trace.states())
    except RulespecError as error:
        assert str(error)
    else:
        assert len(states) == len(trace.moves) + 1
        trace.save(path, overwrite=True)
        assert json.loads(path.read_bytes())["moves"] == list(trace.moves)


@QUICK
@example("\0")
@given(altered(load("gizeh").parameters["characters"][:2]))
def test_rows_stored_in_a_trace_are_refused_or_all_read(rows):
    try:
        table = load_table("cards", rows, [Column("character"), Column("scrolls", range(4))], 9)
    except RulespecError as error:
        assert str(error)
    else:
        assert [row["scrolls"] in range(4) for row in table.rows] == [True] * len(rows)
