"""A table reads the same however it was saved, and bad cells are all reported."""

import csv
import io
import re
import zipfile
from enum import Enum
from pathlib import Path

import openpyxl
import pytest

import rulespec.games
from rulespec import Column, RulespecError, SpecError, Trace, load, random_deal
from rulespec._language.tables import load_table

FOLDER = Path(rulespec.games.__file__).parent / "_gizeh" / "tables"
CLEAN = {
    name: list(csv.reader((FOLDER / f"gizeh-{name}.csv").read_text().splitlines()))
    for name in ("rooms", "characters")
}
GIZEH = load("gizeh")

Kind = Enum("Kind", "MOBILE_PHONE CAT")
COLUMNS = [
    Column("name"),
    Column("kind", Kind),
    Column("cost", range(-1, 6), blank=True),
    Column("dice", [1, 2, 3], several=True),
]


def each_cell(change):
    return lambda rows: [[change(cell) for cell in row] for row in rows]


MESSES = {
    "clean": lambda rows: rows,
    "other case": lambda rows: [
        [cell.upper() if n == 0 or n > 16 else cell for cell in row] for n, row in enumerate(rows)
    ],
    "stray spaces": each_cell(lambda cell: f" {cell.replace('+', ' + ')}\u00a0"),
    "5.0": each_cell(lambda cell: f"{cell}.0" if cell.isdigit() else cell),
    "5,00": each_cell(lambda cell: f"{cell},00" if cell.isdigit() else cell),
    "extra columns": lambda rows: [["Nº", *row[::-1], 'a "note"; two,\nlines'] for row in rows],
    "empty rows": lambda rows: [line for row in rows for line in ([], row, [""] * 4)],
    "title": lambda rows: [["Gizeh! – my cards; v2, draft"], [], *(["", *row] for row in rows)],
    "header repeated": lambda rows: [*rows[:9], rows[0], *rows[9:]],
}


def as_text(separator, encoding, **dialect):
    def save(path, rows):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, **dialect).writerows(rows)
        path.write_bytes(text.getvalue().encode(encoding))

    return save


def as_workbook(path, rows=(), **sheets):
    book = openpyxl.Workbook()
    for title, lines in {"Sheet1": rows, **sheets}.items():
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append([float(cell) if cell.isdigit() else cell or None for cell in line])
    book.save(path)


FORMS = {
    "csv": as_text(",", "utf-8"),
    "quoted with a mark": as_text(",", "utf-8-sig", quoting=csv.QUOTE_ALL),
    "semicolons in Windows-1252": as_text(";", "cp1252"),
    "tsv in UTF-16": as_text("\t", "utf-16", lineterminator="\r"),
    "xlsx": as_workbook,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("mess", MESSES)
def test_a_messy_table_reads_like_the_clean_one(tmp_path, mess, form):
    columns = {
        "characters": [
            Column("character"),
            Column("scarab"),
            Column("sky"),
            Column("scrolls", range(4)),
        ],
        "rooms": [
            Column("test", ["scarabs", "sky", "scrolls"]),
            Column(
                "needs", lambda row: range(9) if row["test"] == "scrolls" else str, several=True
            ),
            Column("treasure", blank=True),
        ],
    }
    for name, (header, *rows) in CLEAN.items():
        FORMS[form](tmp_path / name, MESSES[mess]([header, *rows]))
        table = load_table(name, tmp_path / name, columns[name], 99)
        assert table.cells == [dict(zip(header, row, strict=True)) for row in rows]


def test_one_messy_workbook_gives_the_same_game_as_the_shipped_tables(tmp_path):
    def messy(rows):
        return MESSES["title"](MESSES["stray spaces"](MESSES["other case"](rows)))

    as_workbook(tmp_path / "cards.xlsx", **{n.title(): messy(rows) for n, rows in CLEAN.items()})
    game = load("gizeh", parameters=dict.fromkeys(CLEAN, str(tmp_path / "cards.xlsx")))
    assert [(m.name, m.guard, m.updates) for m in game.moves] == [
        (m.name, m.guard, m.updates) for m in GIZEH.moves
    ]
    assert game.notes == GIZEH.notes


def read(tmp_path, content, columns=COLUMNS):
    path = tmp_path / "cards.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_table("cards", path, columns, 10).rows


def test_cells_read_as_their_columns_types(tmp_path):
    assert read(tmp_path, "name,kind,cost,dice\n007,Mobile phone,,1+3\n5.0,CAT,-1,2.0") == [
        {"name": "007", "kind": Kind.MOBILE_PHONE, "cost": None, "dice": (1, 3)},
        {"name": "5.0", "kind": Kind.CAT, "cost": -1, "dice": (2,)},
    ]
    assert read(tmp_path, "rare\nYes\nFALSE", [Column("rare", bool)]) == [
        {"rare": True},
        {"rare": False},
    ]


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        (Column("c", ["2", "+2"]), "+2", "+2"),
        (Column("c", ["+2", "2"]), "2.0", "2"),
        (Column("c", ["7", "007"]), "007", "007"),
        (Column("c", [1, 2]), "+2", 2),
        (Column("c", range(99)), "1.2E+01", 12),
        (Column("c", [12, 13]), "1,20e1", 12),
        (Column("c", range(-3, 3)), "\u22122", -2),
        (Column("c", ["red", "blue"], several=True), "red, blue;Red", ("red", "blue", "red")),
        (Column("c", range(9), several=True), "1, 0", (1, 0)),
        (Column("c", ["2", "+2", "skip"], several=True), "+2+skip++2", ("+2", "skip", "+2")),
        (Column("c", ["2", "+2", "skip"], several=True), "skip, +2", ("skip", "+2")),
        (Column("c", ["a", "b", "a, b"], several=True), "a, b+b", ("a, b", "b")),
        (Column("c", several=True), "Tom, the cat+Ann", ("Tom, the cat", "Ann")),
        (Column("c"), "Draw a card. " * 70 + "Stop", "Draw a card. " * 70 + "Stop"),
    ],
    ids=lambda given: given[:20] if isinstance(given, str) else "",
)
def test_a_cell_means_the_value_that_is_spelled_most_like_it(tmp_path, column, cell, value):
    assert read(tmp_path, f'c\n"{cell}"', [column]) == [{"c": value}]


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        (Column("c", ["4", "+2"]), "+4", "is not allowed"),
        (Column("c", range(99)), "1.25E+01", "is not allowed"),
        (Column("c", range(999), several=True), "1,200", "is not allowed"),
        (Column("c", ["M", "m", "a-b", "a_b"]), "A B", "could be any of: a-b, a_b"),
    ],
)
def test_a_cell_is_not_guessed_at(tmp_path, column, cell, message):
    with pytest.raises(RulespecError, match=message):
        read(tmp_path, f'c\n"{cell}"', [column])


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1252", "Mühle"),
        ("cp1251", "Старая мельница"),
        ("cp932", "カードを一枚引く"),
        ("gb18030", "抽一张牌然后结束回合"),
        ("utf-16-be", "Mühle"),
        ("utf-32", "Mühle"),
    ],
)
def test_the_encoding_is_worked_out(tmp_path, encoding, name):
    content = f"name,cost\n{name},3\n".encode(encoding)
    assert read(tmp_path, content, [Column("name")]) == [{"name": name}]


@pytest.mark.parametrize(
    "content",
    [
        "Card name\nZoë",
        "Card name,card_name\nx,Zoë",
        "BMX cards\ncard_name\nZoë",
        "card_name\nZoë\n\x1a",
        "card_name,\nZoë,check this",
        'a,b,card_name\n1,"Draw\nthen pay 1, 2, or 3" ,Zoë',
    ],
)
def test_what_only_looks_like_a_fault_is_read(tmp_path, content):
    assert read(tmp_path, content, [Column("card_name")]) == [{"card_name": "Zoë"}]


def read_sheet(tmp_path, rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(tmp_path / "cards.xlsx")
    columns = [Column("name"), Column("text", blank=True)]
    table = load_table("cards", tmp_path / "cards.xlsx", columns, 9)
    return [tuple(row.values()) for row in table.rows]


def test_a_merged_cell_holds_its_value_in_each_of_its_rows(tmp_path):
    rows = [["name", "text"], ["a", "x"], ["b"], ["c"], ["tall", "y"], [], ["d"]]
    found = read_sheet(tmp_path, rows, "B1:C1", "B2:C3", "A5:A6", "B5:B6")
    assert found == [("a", "x"), ("b", "x"), ("c", None), ("tall", "y"), ("d", None)]


def test_a_line_break_in_a_workbook_is_a_space_like_any_other(tmp_path):
    rows = [["name", "text"], ["a", "Draw._x000D_\nPlay.", "=1+1"]]
    assert read_sheet(tmp_path, rows) == [("a", "Draw. Play.")]


@pytest.mark.parametrize(
    ("cell", "cause"), [("=A2", "its formula has no saved result"), ("#REF!", "it shows the error")]
)
def test_a_formula_without_a_result_is_refused(tmp_path, cell, cause):
    with pytest.raises(RulespecError, match=f"row 2, column text: {cause}"):
        read_sheet(tmp_path, [["name", "text"], ["a", cell]])


def test_a_formula_reads_as_its_saved_result_even_if_that_is_blank(tmp_path):
    with pytest.raises(RulespecError):
        read_sheet(tmp_path, [["name", "text"], ["=1", "=2"]])
    saved = io.BytesIO()
    with zipfile.ZipFile(tmp_path / "cards.xlsx") as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            part = re.sub(rb"><f>1</f><v ?/?>(</v>)?", b' t="str"><f>1</f><v>a</v>', old.read(name))
            new.writestr(name, part.replace(b"><f>2</f>", b' t="str"><f>2</f>'))
    columns = [Column("name"), Column("text", blank=True)]
    assert read(tmp_path, saved.getvalue(), columns) == [{"name": "a", "text": None}]


def test_one_name_typed_in_several_ways_is_one_name(tmp_path):
    rows = read(tmp_path, "name\nOld Tom\nold  tom\nOld Tom.\nTom", [Column("name")])
    assert [row["name"] for row in rows] == ["Old Tom", "Old Tom", "Old Tom", "Tom"]


def test_all_bad_cells_are_reported_with_their_place_and_what_is_allowed(tmp_path):
    with pytest.raises(RulespecError) as caught:
        read(tmp_path, "My cards\nname;kind;cost;dice\nx;dog;2.5;1\n\n;cat;5.000;1+4")
    file = tmp_path / "cards.csv"
    numbers = "is not allowed. Allowed: a whole number from -1 to 5."
    assert str(caught.value).splitlines() == [
        f"{file}, row 3, column kind: 'dog' is not allowed. Allowed: mobile-phone, cat.",
        f"{file}, row 3, column cost: '2.5' {numbers}",
        f"{file}, row 5, column name: it needs a text of 1 to 5,000 characters.",
        f"{file}, row 5, column cost: '5.000' {numbers}",
        f"{file}, row 5, column dice: '4' is not allowed. Allowed: 1, 2, 3.",
    ]


def test_a_cell_that_depends_on_a_bad_one_is_not_blamed():
    rooms = [{"test": "scarab", "needs": "red"}, {"test": "sky", "needs": "red"}]
    with pytest.raises(RulespecError) as caught:
        load("gizeh", parameters={"rooms": rooms})
    first, second = str(caught.value).splitlines()
    assert "row 1, column test" in first
    assert "row 2, column needs: 'red' is not allowed. Allowed: sun, moon" in second


def zipped(content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part.xml", content)
    return data.getvalue()


HEADER, ROW = "name,kind,cost,dice\n", "x,cat,1,1\n"
UNREADABLE = {
    "Missing: cost": "name,kind,dice\nx,cat,1",
    "needs a header row": "",
    "has 0 rows": HEADER,
    "has 11 rows; it needs 1 to 10": HEADER + 11 * ROW,
    "two columns called kind": "name,kind,cost,dice,Kind\n" + ROW,
    "row 2: there are more cells than the header": HEADER + "x,cat,1,1,2",
    "row 3: there are more cells": "kind,cost,dice,name,\ncat,1,1,x,\ncat,1,1,Ann, Bo",
    "row 4: there are more cells": "name,kind,dice,cost,\n\n\nx,cat,1,1,200",
    "row 2: a stray quote": HEADER + '"x,cat,1,1\n' + ROW + 'a 6" nail,cat,1,1',
    "row 3: a stray quote": HEADER + ROW + '"x,cat,1,1\n' + ROW + 'nail 6",cat,1,1',
    "row 2: a quote .* is never closed": "name,kind,cost,dice,note\n" + 'x,cat,1,1,"\n' + ROW,
    "longer than the limit of 20,000 lines": HEADER + ROW + 30_000 * "\n" + ROW,
    "larger than the limit of 2 MB": HEADER + 300_000 * ROW,
    "old or locked Excel file": b"\xd0\xcf\x11\xe0" + bytes(99),
    "not a text file": b"\x89PNG\r\n\x1a\n\0\0\0",
    "damaged, or not an xlsx file": zipped("<a/>"),
    "unpacks to more than 20 MB": zipped(" " * 21_000_000),
}


@pytest.mark.parametrize("message", UNREADABLE)
def test_a_file_that_is_no_such_table_is_refused_with_the_cause(tmp_path, message):
    with pytest.raises(RulespecError, match=message):
        read(tmp_path, UNREADABLE[message])


def test_a_wrong_column_is_the_authors_mistake_and_not_the_tables(tmp_path):
    with pytest.raises(SpecError, match="int is not a finite set"):
        read(tmp_path, "n\n1", [Column("n", int)])


def test_a_stand_in_is_called_that_until_its_cards_change():
    rooms = GIZEH.parameters["rooms"]
    note = "The rooms table is a stand-in: figures are not about the published game."
    assert note in load("gizeh", parameters={"rooms": rooms[::-1]}).notes
    shorter = load("gizeh", parameters={"rooms": rooms[:5]})
    assert note not in shorter.notes
    assert "Warning: the rooms table has 5 rows, not 32." in shorter.notes


def test_a_trace_carries_its_tables_and_names_stay_text(tmp_path):
    names = {
        "first": "<b>Zoë</b>, 'the' \"1st\"",
        "second": "none",
        "third": "a[0]=b",
        "fourth": "1",
    }
    header, *rows = CLEAN["characters"]
    FORMS["csv"](tmp_path / "mine.csv", [header, *([names[r[0]], *r[1:]] for r in rows)])
    game = load("gizeh", parameters={"characters": tmp_path / "mine.csv"})
    Trace(game, [f"choose_character({names['first']})"], random_deal(game)).save(tmp_path / "t")
    (tmp_path / "mine.csv").unlink()
    trace = Trace.load(tmp_path / "t")
    assert trace.final["character[0]"] == names["first"]
    assert next(trace.states()).legal_moves == tuple(
        f"choose_character({n})" for n in names.values()
    )
