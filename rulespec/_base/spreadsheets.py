"""Finding the rows of a table in a CSV, TSV or xlsx file, as people really save them."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from .errors import RulespecError, listing
from .files import MEGABYTE, StrPath, read_bytes, read_text

Record = tuple[int, dict[str, str]]
"""A row's number in its file, and its cells by column."""

LARGEST_TABLE = 2 * MEGABYTE
_LARGEST_UNPACKED = 20 * MEGABYTE
_MOST_LINES = 20_000
_MOST_COLUMNS = 200
_MOST_SHEETS = 50

# A spreadsheet would run such a text as a formula, unless an apostrophe goes before it.
_FORMULA = re.compile(r"'*(?!-\d+$)[-+=@]")
_INVISIBLE = re.compile("[\u200b\ufeff\u00ad\x1a]")
_LAST_LINE = "\0"


@dataclass(frozen=True)
class _Sheet:
    lines: dict[int, list[str]]  # those with any text, by number
    is_text: bool = False
    open_quote: int | None = None  # the line on which a quote opens and never closes


def normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def cell_text(value: object) -> str:
    return "" if value is None else " ".join(_INVISIBLE.sub("", str(value)).split())


def read_records(path: StrPath, columns: Sequence[str], sheet_name: str) -> list[Record]:
    """The rows under the first line that names all the columns."""
    data = read_bytes(path, LARGEST_TABLE)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise RulespecError(f"{path} is an old or locked Excel file. Save it as xlsx or CSV.")
    missing = list(columns)
    is_workbook = data.startswith(b"PK\3\4")
    for sheet in _worksheets(path, data, sheet_name) if is_workbook else _splittings(path):
        for number, line in sheet.lines.items():
            header = {normal(cell) for cell in line}
            absent = [column for column in columns if normal(column) not in header]
            if not absent:
                return _records(path, sheet, number, columns)
            missing = min(missing, absent, key=len)
    raise RulespecError(
        f"{path} needs a header row: {listing(columns)}. Missing: {listing(missing)}."
    )


def as_csv(rows: Sequence[Mapping[str, str]]) -> str:
    """A table as text that a spreadsheet opens unchanged, and `read_records` reads back."""
    import csv

    text = io.StringIO()
    for line in [list(rows[0]), *(row.values() for row in rows)]:
        cells = ["'" + cell if _FORMULA.match(cell) else cell for cell in line]
        csv.writer(text, lineterminator="\n").writerow(cells)
    # Without the mark, Excel takes UTF-8 for a Windows code page.
    return ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue()


def _records(path: StrPath, sheet: _Sheet, top: int, columns: Sequence[str]) -> list[Record]:
    header = [normal(cell) for cell in sheet.lines[top]]
    for column in columns:
        if header.count(normal(column)) > 1:
            raise RulespecError(f"{path}, row {top}: there are two columns called {column}.")
    if sheet.open_quote:
        raise RulespecError(f'{path}, row {sheet.open_quote}: a quote (") is never closed.')
    places = {column: header.index(normal(column)) for column in columns}
    records = []
    for number, line in sheet.lines.items():
        cells = {column: line[at] if at < len(line) else "" for column, at in places.items()}
        repeats_header = all(normal(text) == normal(column) for column, text in cells.items())
        if number <= top or repeats_header or not any(cells.values()):
            continue
        if sheet.is_text and any(line[len(header) :]):
            raise RulespecError(
                f"{path}, row {number}: there are more cells than the header has. "
                "Put quotes around a cell that holds the separator, or name the extra column."
            )
        records.append((number, cells))
    return records


def _lines(path: StrPath, rows: Iterable[Sequence[object]]) -> dict[int, list[str]]:
    lines = {}
    for number, row in enumerate(rows, 1):
        if row.count(None) < len(row) and any(cell not in (None, "") for cell in row):
            if number > _MOST_LINES:
                raise RulespecError(f"{path} is longer than the limit of {_MOST_LINES:,} lines.")
            lines[number] = [_unescaped(cell_text(cell)) for cell in row[:_MOST_COLUMNS]]
    return lines


def _unescaped(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text


def _splittings(path: StrPath) -> Iterator[_Sheet]:
    """The file as split by each likely separator. The header will tell which is right."""
    import csv

    text = f"{read_text(path, LARGEST_TABLE)}\n{_LAST_LINE}"
    for separator in ",;\t|":
        try:
            rows = list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise RulespecError(f"{path} cannot be read as a table: {error}.") from None
        open_quote = None if rows[-1] == [_LAST_LINE] else len(rows)
        yield _Sheet(_lines(path, rows[:-1]), is_text=True, open_quote=open_quote)


def _worksheets(path: StrPath, data: bytes, preferred: str) -> Iterator[_Sheet]:
    """Each sheet of a workbook, the one named after the table first and hidden ones last."""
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
            key=lambda s: (
                normal(s.title.strip()) != normal(preferred),
                s.sheet_state != "visible",
            ),
        )[:_MOST_SHEETS]:
            sheet.reset_dimensions()  # some programs state them wrongly
            with warnings.catch_warnings(action="ignore"):
                lines = _lines(path, sheet.iter_rows(max_col=_MOST_COLUMNS, values_only=True))
            yield _Sheet(lines)
    except RulespecError:
        raise
    except Exception as error:  # openpyxl raises many kinds
        raise RulespecError(f"{path} is damaged, or not an xlsx file: {error}.") from None
