"""The end of a class's audit, as the terminal shows it."""

from textwrap import indent, shorten

from rulespec._base.errors import counted
from verify._results.marking import Marking
from .findings import say_likeness
from .output import say

_COLUMNS, _NARROWEST_REMARK = 120, 50
_STYLES = {"error": "bold red", "differ": "bold red", "cut short": "yellow", "unknown": "magenta"}


def say_marking(marking: Marking, verbose: bool) -> None:
    for path, message in marking.errors.items():
        say()
        say((path, "bold underline"), " · could not be audited")
        say(indent(message, "  "))
    compared = [(row.path, row.against) for row in marking.submissions if row.against]
    for path, pair in compared if verbose else ():
        say()
        say_likeness(pair, (path, str(marking.against)), lambda _: None)
    say()
    _say_table(marking.table)
    failed = f", of which {len(marking.errors)} could not be audited" * bool(marking.errors)
    say((f"{counted(len(marking.submissions), 'file')}{failed}.", "bold"))
    if not verbose and any(pair.witness for _, pair in compared):
        say((f"--verbose also shows where each parts from {marking.against}.", "dim"))


def _say_table(table: list[dict[str, str]]) -> None:
    rows = [{column: column for column in table[0]}, *table]
    columns = [column for column in table[0] if column not in ("game", "remarks")]
    widths = {column: max(len(row[column]) for row in rows) + 2 for column in columns}
    room = max(_COLUMNS - sum(widths.values()), _NARROWEST_REMARK)
    for number, row in enumerate(rows):
        cells = [
            (row[column].ljust(widths[column]), _STYLES.get(row[column], "")) for column in columns
        ]
        cells.append((shorten(row["remarks"], room, placeholder=" …"), ""))
        say(*((text, style if number else "bold") for text, style in cells))
