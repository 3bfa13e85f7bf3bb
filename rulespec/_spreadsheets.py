"""Finding the rows of a table in a CSV, TSV or xlsx file, as people really save them."""

import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rulespec._errors import RulespecError, listing
from rulespec._files import MEGABYTE, StrPath, read_bytes, read_text

Record = tuple[int, dict[str, str]]
"""A row's number in its file, and its cells by column."""

LARGEST_TABLE = 2 * MEGABYTE
_LARGEST_UNPACKED = 20 * MEGABYTE
_MOST_LINES = 20_000
_MOST_COLUMNS = 200


def normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def cell_text(value: object) -> str:
    return "" if value is None else " ".join(str(value).replace("\u200b", "").split())


def read_records(path: StrPath, columns: Sequence[str], sheet: str) -> list[Record]:
    """The rows under the first line that names all the columns."""
    data = read_bytes(path, LARGEST_TABLE)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise RulespecError(f"{path} is an old or locked Excel file. Save it as xlsx or CSV.")
    wanted = [normal(column) for column in columns]
    missing = list(columns)
    for grid in _sheets(path, data, sheet) if data.startswith(b"PK\3\4") else _splittings(path):
        lines = [[cell_text(cell) for cell in line] for line in islice(grid, _MOST_LINES + 1)]
        if any(lines[_MOST_LINES:] and lines[-1]):
            raise RulespecError(f"{path} is longer than the limit of {_MOST_LINES:,} lines.")
        for number, line in enumerate(lines, 1):
            header = [normal(cell) for cell in line]
            absent = [c for c, name in zip(columns, wanted, strict=True) if name not in header]
            if not absent:
                return _records(path, lines, number, columns)
            missing = min(missing, absent, key=len)
    raise RulespecError(
        f"{path} needs a header row: {listing(columns)}. Missing: {listing(missing)}."
    )


def _records(
    path: StrPath, lines: list[list[str]], top: int, columns: Sequence[str]
) -> list[Record]:
    header = [normal(cell) for cell in lines[top - 1]]
    for column in columns:
        if header.count(normal(column)) > 1:
            raise RulespecError(f"{path}, row {top}: there are two columns called {column}.")
    places = {column: header.index(normal(column)) for column in columns}
    records = []
    for number, line in enumerate(lines[top:], top + 1):
        cells = {column: line[at] if at < len(line) else "" for column, at in places.items()}
        repeats_header = all(normal(text) == normal(column) for column, text in cells.items())
        if any(cells.values()) and not repeats_header:
            records.append((number, cells))
    return records


def _splittings(path: StrPath) -> Iterator[Iterable[Sequence[object]]]:
    import csv

    text = read_text(path, LARGEST_TABLE)
    for separator in ",;\t|":
        try:
            yield list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise RulespecError(f"{path} cannot be read as a table: {error}.") from None


def _sheets(path: StrPath, data: bytes, preferred: str) -> list[list[Sequence[object]]]:
    """Every sheet's rows, those of the sheet named after the table first."""
    import warnings
    import zipfile

    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked <= _LARGEST_UNPACKED:
            with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter
                book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
                sheets = sorted(book.worksheets, key=lambda s: normal(s.title) != normal(preferred))
                limits = {"max_row": _MOST_LINES + 1, "max_col": _MOST_COLUMNS}
                return [list(s.iter_rows(1, values_only=True, **limits)) for s in sheets]
    except Exception as error:  # openpyxl raises many kinds
        raise RulespecError(f"{path} is damaged, or not an xlsx file: {error}.") from None
    raise RulespecError(f"{path} unpacks to more than {_LARGEST_UNPACKED // MEGABYTE} MB.")
