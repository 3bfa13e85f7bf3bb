"""Writing a game's tables out for editing."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from rulespec import RulespecError, System, load
from rulespec._base.files import StrPath, write_together
from rulespec._base.spreadsheets import as_csv
from rulespec._loading import GameRef
from verify._results.encoding import Displayed


@dataclass(frozen=True)
class Tables(Displayed):
    """The result of :func:`write_tables`."""

    game: System
    files: Mapping[str, Path]
    """Where each table was written, by the name of its parameter."""


def write_tables(game: GameRef, *, out: StrPath = ".", overwrite: bool = False) -> Tables:
    """Write each table in force, such as a card list, to `NAME.csv` in the folder `out`."""
    system = load(game)
    tables = {p.name: p.value for p in system.about.parameters if p.is_table}
    if not tables:
        raise RulespecError(f"{system.name} has no tables.")
    files = {name: Path(out) / f"{name.replace('/', '-')}.csv" for name in tables}
    texts = {files[name]: as_csv(cast(list[dict[str, str]], rows)) for name, rows in tables.items()}
    write_together(texts, overwrite=overwrite)
    return Tables(system, files)
