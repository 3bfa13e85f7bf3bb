"""Typed tables, such as card lists, checked cell by cell."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from inspect import isfunction
from typing import Any

from rulespec._base.errors import RulespecError, SpecError, listing
from rulespec._base.sheets import cell_text, loosely, normal
from rulespec._base.spreadsheets import Record, read_records
from .types import Finite, label, values_of

# Three zeros are left out, because 5.000 may mean five thousand.
_NUMBER = re.compile(r"[+-]?\d{1,15}(?:[.,](?:0|00|0{4,30})|(?:[.,]\d{1,30})?[eE][+-]?\d\d?)?")
# The second sign of `skip++2` belongs to the value.
_PLUS = re.compile(r"(?<=[^\s+,;])\s*\+\s*")
# A comma between digits may be a number's own.
_COMMA = re.compile(r"\s*(?:;|(?<!\d),|,(?!\d))\s*")
_LONGEST_TEXT = 5000
_MOST_PROBLEMS = 200

YES_OR_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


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


def is_copy(table: Table, name: str, path: str, columns: Sequence[Column]) -> bool:
    """Whether the file holds the same rows, in any order."""
    try:
        other = load_table(name, path, columns, len(table.rows))
    except RulespecError:
        return False  # it is longer, or does not fit the user's other tables
    ours, theirs = (
        sorted(list(map(loosely, row.values())) for row in t.cells) for t in (table, other)
    )
    return ours == theirs


def load_table(name: str, source: object, columns: Sequence[Column], most_rows: int) -> Table:
    """Read a file, or the rows stored in a trace. All bad cells are reported at once."""
    records: list[Record]
    if isinstance(source, str | os.PathLike):
        where = os.path.expanduser(source)  # not every shell does this after `NAME=`
        records = read_records(where, [column.name for column in columns], name)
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
            except SpecError:
                raise
            except RulespecError as problem:
                problems.append(f"{where}, row {number}, column {column.name}: {problem}")
            except KeyError:
                if len(row) == list(columns).index(column):
                    raise  # otherwise it depends on a cell that has been reported
        rows.append(row)
    if problems:
        if len(problems) > _MOST_PROBLEMS:
            problems[_MOST_PROBLEMS:] = [f"... and {len(problems) - _MOST_PROBLEMS} more."]
        raise RulespecError("\n".join(problems))
    return Table(rows, [{c.name: _write_cell(row[c.name], c) for c in columns} for row in rows])


def _read_cell(text: str, column: Column, row: Mapping[str, Any], texts: dict[str, str]) -> Any:
    of = column.of(row) if isfunction(column.of) else column.of
    if not text and column.blank:
        return None
    if not column.several:
        return _read_text(text, column, texts) if of is str else _read_value(text, of)
    if of is str:  # a comma may be part of a free text
        return tuple(_read_text(part, column, texts) for part in _PLUS.split(text))
    return tuple(_read_values(text, of))


def _read_values(text: str, of: Finite) -> list[Any]:
    """An allowed value is not split, though it may hold a plus or a comma."""

    def split(whole: str, separator: re.Pattern[str]) -> list[str]:
        return [whole] if _meanings(whole, of) else separator.split(whole)

    return [_read_value(part, of) for some in split(text, _PLUS) for part in split(some, _COMMA)]


def _read_text(text: str, column: Column, earlier: dict[str, str]) -> str:
    """Texts that are loosely the same are one, spelled as it first was."""
    if not 1 <= len(text) <= _LONGEST_TEXT:
        raise RulespecError(f"it needs a text of 1 to {_LONGEST_TEXT:,} characters.")
    key = loosely(text)
    if key not in earlier and len(earlier) == column.most_different:
        raise RulespecError(f"{text!r} is one name too many. Allowed: {listing(earlier.values())}.")
    return earlier.setdefault(key, text)


def _read_value(text: str, of: Finite) -> Any:
    meanings = _meanings(text, of)
    if len(meanings) == 1:
        return meanings[0]
    found = repr(text[:60]) if text else "a blank"
    if meanings:
        raise RulespecError(f"{found} could be any of: {listing(map(label, meanings))}.")
    if isinstance(of, range):
        allowed = f"a whole number from {of[0]} to {of[-1]}"
    else:
        allowed = listing(map(label, values_of(of)))
    raise RulespecError(f"{found} is not allowed. Allowed: {allowed}.")


def _meanings(text: str, of: Finite) -> list[Any]:
    """The allowed values that are spelled most like the text."""
    number = _whole_number(text)
    if isinstance(of, range):
        return [number] if number is not None and number in of else []
    if of is bool and normal(text) in YES_OR_NO:
        return [YES_OR_NO[normal(text)]]
    values = {str(label(value)): value for value in values_of(of)}
    for form in (str, normal, loosely):
        wanted = form(text)
        if found := [value for name, value in values.items() if form(name) == wanted]:
            return found
    if text.startswith("+") and any(name.startswith("+") for name in values):
        return []  # among such values, +4 is not 4
    return [values[str(number)]] if number is not None and str(number) in values else []


def _whole_number(text: str) -> int | None:
    text = text.replace("\u2212", "-")
    if not _NUMBER.fullmatch(text):
        return None
    number = Fraction(text.replace(",", "."))
    return number.numerator if number.denominator == 1 else None


def _write_cell(value: Any, column: Column) -> str:
    if value is None:
        return ""
    return "+".join(str(label(part)) for part in (value if column.several else [value]))
