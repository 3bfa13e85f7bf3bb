"""Finding the rows of a table in a CSV, TSV or xlsx file, as people really save them."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest

from .errors import RulespecError, listing
from .files import StrPath
from .sheets import FORMULA, Sheet, loosely, normal, readings_of

Record = tuple[int, dict[str, str]]
"""A row's number in its file, and its cells by column."""


def read_records(path: StrPath, columns: Sequence[str], sheet_name: str) -> list[Record]:
    """The rows under the first line that names all the columns."""
    missing = list(columns)
    for sheet in readings_of(path, sheet_name):
        for number, line in sheet.lines.items():
            found = _find_columns(line, columns)
            absent = [column for column in columns if not found[column]]
            if not absent:
                for column, places in found.items():
                    if places[1:]:
                        raise RulespecError(
                            f"{path}, row {number}: there are two columns called {column}."
                        )
                places_of = {column: places[0] for column, places in found.items()}
                return list(_records(path, sheet, number, places_of))
            missing = min(missing, absent, key=len)
    raise RulespecError(
        f"{path} needs a header row: {listing(columns)}. Missing: {listing(missing)}."
    )


def as_csv(rows: Sequence[Mapping[str, str]]) -> str:
    """A table as text that a spreadsheet opens unchanged, and `read_records` reads back."""
    import csv

    text = io.StringIO()
    for line in [list(rows[0]), *(row.values() for row in rows)]:
        cells = ["'" + cell if FORMULA.match(cell) else cell for cell in line]
        csv.writer(text, lineterminator="\n").writerow(cells)
    # Without the mark, Excel takes UTF-8 for a Windows code page.
    return ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue()


def _find_columns(line: Sequence[str], columns: Sequence[str]) -> dict[str, list[int]]:
    """Where the line names each column. A closer spelling wins."""
    close: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    for at, cell in enumerate(line):
        if cell:
            close.setdefault(normal(cell), []).append(at)
            loose.setdefault(loosely(cell), []).append(at)
    return {name: close.get(normal(name)) or loose.get(loosely(name), []) for name in columns}


def _records(path: StrPath, sheet: Sheet, top: int, places: Mapping[str, int]) -> Iterator[Record]:
    header = sheet.lines[top]
    if sheet.open_quote:
        raise RulespecError(f'{path}, row {sheet.open_quote}: a quote (") is never closed.')
    names = {at: column for column, at in places.items()}
    for (number, at), cause in sheet.unreadable.items():
        if number > top and at in names:
            raise RulespecError(f"{path}, row {number}, column {names[at]}: {cause}")
    merged: dict[str, tuple[int, str]] = {}  # by column: the last row, and the text
    for number, line in sheet.lines.items():
        if number <= top:
            continue
        if _swallows_rows(sheet, number, len(header)):
            raise RulespecError(
                f'{path}, row {number}: a stray quote (") joins the lines below to this row. '
                'Put quotes around the whole cell, and write a quote within it twice ("").'
            )
        cells = {column: line[at] if at < len(line) else "" for column, at in places.items()}
        if all(loosely(text) == loosely(column) for column, text in cells.items()):
            continue
        for column, at in places.items():
            if (number, at) in sheet.merged:
                merged[column] = sheet.merged[number, at], cells[column]
        cells |= {column: text for column, (last, text) in merged.items() if number <= last}
        if not any(cells.values()):
            continue
        if sheet.separator and _spills(sheet, number, header):
            raise RulespecError(
                f"{path}, row {number}: there are more cells than the header has names. "
                "Put quotes around a cell that holds the separator, or name the extra column."
            )
        yield number, cells


def _swallows_rows(sheet: Sheet, number: int, width: int) -> bool:
    """Whether a cell of several lines lies between two quotes that were never meant as a pair."""
    import csv

    written, separator = sheet.written.get(number, ""), re.escape(sheet.separator)
    if "\n" not in written:
        return False
    unpadded = re.sub(rf'" +(?={separator}|$)', '"', written)
    try:
        next(csv.reader([unpadded], delimiter=sheet.separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    # The quotes pair up, but each line is a whole row. A comma in a sentence has a space after it.
    counts = {len(re.split(f"{separator}(?! )", line)) for line in written.split("\n") if line}
    return width > 2 and counts == {width}


def _spills(sheet: Sheet, number: int, header: Sequence[str]) -> bool:
    """Whether a separator seems to have cut a cell. An unnamed column may also hold a note."""
    line = sheet.lines[number]
    if any(line[len(header) :]):
        return True
    named = list(zip_longest(header, line, fillvalue=""))
    overflows = [
        (before, text)
        for (left, before), (name, text) in pairwise(named)
        if left and text and not name
    ]
    unquoted = re.sub('"[^"]*"', '""', sheet.written[number])
    cuts_a_sentence = sheet.separator in ",;" and f"{sheet.separator} " in unquoted
    return any(
        cuts_a_sentence or (sheet.separator == "," and before.isdigit() and text.isdigit())
        for before, text in overflows
    )
