"""The lines of a CSV, TSV or xlsx file, and what is wrong with any of them."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO

from .errors import RulespecError
from .files import MEGABYTE, StrPath, read_bytes, read_text

Place = tuple[int, int]
"""A row's number, from 1, and a column's, from 0."""

LARGEST_TABLE = 2 * MEGABYTE
_LARGEST_UNPACKED = 20 * MEGABYTE
_MOST_LINES = 20_000
_MOST_COLUMNS = 200
_MOST_SHEETS = 50

# A spreadsheet would run such a text as a formula, unless an apostrophe goes before it.
FORMULA = re.compile(r"'*(?!-\d+$)[-+=@]")
_INVISIBLE = re.compile("[\u200b\ufeff\u00ad\x1a]")
_ESCAPED_CONTROL = re.compile("_x00[01][0-9A-Fa-f]_")  # how xlsx stores a carriage return
_LAST_LINE = "\0"


@dataclass(frozen=True)
class Sheet:
    lines: dict[int, list[str]]  # those with any text, by number
    separator: str = ""
    written: dict[int, str] = field(default_factory=dict)  # each row as a text file has it
    open_quote: int | None = None  # the row in which a quote opens and never closes
    unreadable: dict[Place, str] = field(default_factory=dict)  # and why
    merged: dict[Place, int] = field(default_factory=dict)  # a merged cell's last row


def normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def loosely(text: str) -> str:
    """`MOBILE_PHONE`, `mobile-phone` and `Mobile phone.` are one name."""
    return re.sub(r"(?<=\w)([-_](?=\w)|\.$)", " ", normal(text)).strip()


def cell_text(value: object) -> str:
    return "" if value is None else " ".join(_INVISIBLE.sub("", str(value)).split())


def readings_of(path: StrPath, preferred: str) -> Iterator[Sheet]:
    """Each sheet of a workbook, or each way to split a text. The header will tell which to use."""
    data = read_bytes(path, LARGEST_TABLE)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise RulespecError(f"{path} is an old or locked Excel file. Save it as xlsx or CSV.")
    return _worksheets(path, data, preferred) if data.startswith(b"PK\3\4") else _splittings(path)


def _lines(path: StrPath, rows: Iterable[Sequence[object]]) -> dict[int, list[str]]:
    lines = {}
    for number, row in enumerate(rows, 1):
        if row.count(None) < len(row) and any(cell not in (None, "") for cell in row):
            if number > _MOST_LINES:
                raise RulespecError(f"{path} is longer than the limit of {_MOST_LINES:,} lines.")
            lines[number] = [_unescaped(cell) for cell in row[:_MOST_COLUMNS]]
    return lines


def _unescaped(cell: object) -> str:
    text = cell_text(_ESCAPED_CONTROL.sub(" ", cell) if isinstance(cell, str) else cell)
    return text.removeprefix("'") if FORMULA.match(text) else text


def _splittings(path: StrPath) -> Iterator[Sheet]:
    import csv

    lines = io.StringIO(f"{read_text(path, LARGEST_TABLE)}\n{_LAST_LINE}").readlines()
    for separator in ",;\t|":
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows: list[list[str]] = []
        written, read = {}, 0
        try:
            for row in reader:
                rows.append(row)
                if row:
                    written[len(rows)] = "".join(lines[read : reader.line_num]).removesuffix("\n")
                read = reader.line_num
        except csv.Error as error:
            raise RulespecError(f"{path}, row {len(rows) + 1} cannot be read: {error}.") from None
        open_quote = None if rows[-1] == [_LAST_LINE] else len(rows)
        yield Sheet(_lines(path, rows[:-1]), separator, written, open_quote)


def _worksheets(path: StrPath, data: bytes, preferred: str) -> Iterator[Sheet]:
    """The one named after the table comes first, and hidden ones last."""
    import warnings
    import zipfile

    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > _LARGEST_UNPACKED:
            raise RulespecError(f"{path} unpacks to more than {_LARGEST_UNPACKED // MEGABYTE} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in sorted(
            book.worksheets,
            key=lambda s: (loosely(s.title) != loosely(preferred), s.sheet_state != "visible"),
        )[:_MOST_SHEETS]:
            sheet.reset_dimensions()  # some programs state them wrongly
            with warnings.catch_warnings(action="ignore"):
                lines = _lines(path, sheet.iter_rows(max_col=_MOST_COLUMNS, values_only=True))
            with sheet._get_source() as source:  # type: ignore[attr-defined]
                yield _with_markup(Sheet(lines), source)
    except RulespecError:
        raise
    except Exception as error:  # openpyxl raises many kinds
        raise RulespecError(f"{path} is damaged, or not an xlsx file: {error}.") from None


def _with_markup(sheet: Sheet, source: IO[bytes]) -> Sheet:
    """openpyxl tells of merged cells only if it may make each of them, which has no bound."""
    from xml.etree.ElementTree import iterparse

    from openpyxl.utils.cell import coordinate_to_tuple

    def place(name: str) -> Place:
        row, column = coordinate_to_tuple(name)
        return row, column - 1

    for _, element in iterparse(source):
        tag = element.tag.rpartition("}")[2]
        if tag == "mergeCell":
            corners = element.attrib["ref"].split(":")
            sheet.merged[place(corners[0])] = place(corners[-1])[0]
        elif tag == "c" and (name := element.get("r")):
            kind, value = element.get("t"), element.findtext("{*}v")
            is_saved = value or kind == "inlineStr" or (kind == "str" and value == "")
            if kind == "e":
                sheet.unreadable[place(name)] = f"it shows the error {value}. Mend its formula."
            elif not is_saved and element.find("{*}f") is not None:
                sheet.unreadable[place(name)] = (
                    "its formula has no saved result. Open the file in a spreadsheet, and save it."
                )
        elif tag == "row":
            element.clear()
    return sheet
