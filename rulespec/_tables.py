"""Typed tables, such as card lists, checked cell by cell."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import isfunction
from os import PathLike
from typing import Any

from rulespec._errors import RulespecError, listing
from rulespec._language.types import Finite, label, values_of
from rulespec._spreadsheets import Record, cell_text, normal, read_records

_WHOLE_NUMBER = re.compile(r"[+-]?\d{1,15}(?=([.,]0{1,2})?$)")
_LONGEST_TEXT = 200
_MOST_PROBLEMS = 200


@dataclass(frozen=True)
class Column:
    """A column of a table."""

    name: str
    of: Finite | Callable[[Mapping[str, Any]], Finite] = str
    """A finite set, `str` for any text, or a function from the row so far to either."""
    blank: bool = False
    """Whether a cell may be blank, which reads as None."""
    several: bool = False
    """Whether a cell lists values, as in `red+blue`. It then reads as a tuple."""
    most_different: int | None = None
    """How many different texts the column may hold."""


@dataclass(frozen=True)
class Table:
    rows: list[dict[str, Any]]
    cells: list[dict[str, str]]  # the rows as clean text, which is how a trace stores them

    def copies(self, path: str, columns: Sequence[Column]) -> bool:
        """Whether a clean file holds the same rows."""
        records = read_records(path, [column.name for column in columns], "")
        theirs, ours = [cells for _, cells in records], self.cells
        return normal(repr(theirs)) == normal(repr(ours))


def load_table(name: str, source: object, columns: Sequence[Column], most_rows: int) -> Table:
    """Read a file, or the rows stored in a trace. All bad cells are reported at once."""
    records: list[Record]
    if isinstance(source, str | PathLike):
        where, records = str(source), read_records(source, [c.name for c in columns], name)
    elif isinstance(source, Sequence) and all(isinstance(row, Mapping) for row in source):
        where = f"The {name} table"
        records = [
            (number, {column.name: cell_text(row.get(column.name)) for column in columns})
            for number, row in enumerate(source, 1)
        ]
    else:
        raise RulespecError(f"The parameter {name} must be a table file, or a list of rows.")
    if not 1 <= len(records) <= most_rows:
        raise RulespecError(f"{where} has {len(records):,} rows; it needs 1 to {most_rows:,}.")

    texts: dict[str, dict[str, str]] = {column.name: {} for column in columns}
    rows, problems = [], []
    for number, cells in records:
        row: dict[str, Any] = {}
        for column in columns:
            try:
                row[column.name] = _read_cell(cells[column.name], column, row, texts[column.name])
            except RulespecError as problem:
                problems.append(f"{where}, row {number}, column {column.name}: {problem}")
            except KeyError:
                if len(row) == list(columns).index(column):
                    raise  # otherwise it depends on a cell that has been reported
        rows.append(row)
    if problems:
        rest = [f"... and {len(problems) - _MOST_PROBLEMS} more."] * (
            len(problems) > _MOST_PROBLEMS
        )
        raise RulespecError("\n".join(problems[:_MOST_PROBLEMS] + rest))
    return Table(rows, [{c.name: _write_cell(row[c.name], c) for c in columns} for row in rows])


def _read_cell(text: str, column: Column, row: Mapping[str, Any], texts: dict[str, str]) -> Any:
    of = column.of(row) if isfunction(column.of) else column.of
    if not text and column.blank:
        return None
    parts = re.split(r"(?<=\S)\s*\+\s*", text) if column.several else [text]
    values = [_read_text(p, column, texts) if of is str else _read_value(p, of) for p in parts]
    return tuple(values) if column.several else values[0]


def _read_text(text: str, column: Column, earlier: dict[str, str]) -> str:
    """Texts that differ only in case are one, spelled as it first was."""
    if not 1 <= len(text) <= _LONGEST_TEXT:
        raise RulespecError(f"it needs a text of 1 to {_LONGEST_TEXT} characters.")
    if normal(text) not in earlier and len(earlier) == column.most_different:
        raise RulespecError(f"{text!r} is one name too many. Allowed: {listing(earlier.values())}.")
    return earlier.setdefault(normal(text), text)


def _read_value(text: str, of: Finite) -> Any:
    number = _WHOLE_NUMBER.match(text)
    if isinstance(of, range):
        if number and int(number[0]) in of:
            return int(number[0])
        allowed = f"a whole number from {of[0]} to {of[-1]}"
    else:
        names = _names(of)
        for key in (normal(text), str(int(number[0])) if number else ""):
            if key in names:
                return names[key]
        allowed = listing(map(label, names.values()))
    found = repr(text[:60]) if text else "a blank"
    raise RulespecError(f"{found} is not allowed. Allowed: {allowed}.")


def _names(of: Finite) -> dict[str, Any]:
    return {normal(str(label(value))): value for value in values_of(of)}


def _write_cell(value: Any, column: Column) -> str:
    if value is None:
        return ""
    return "+".join(str(label(part)) for part in (value if column.several else [value]))
