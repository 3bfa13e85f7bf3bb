"""`examples`: the files of the tutorial, the exercises and the rest of the manual."""

import os
from dataclasses import dataclass
from pathlib import Path

import rulespec
from rulespec import RulespecError
from rulespec._base.files import MEGABYTE, StrPath, read_source, write_together
from verify._results.encoding import Displayed

HOME = Path(rulespec.__file__).with_name("examples")
SOLUTIONS = HOME / "solutions"


@dataclass(frozen=True)
class Examples(Displayed):
    """The result of :func:`examples`."""

    files: tuple[str, ...]
    """Each file's path within the folder, such as `exercises/jugs.py`."""
    folder: Path | None = None
    """Where they were copied to, if they were."""
    kept: tuple[str, ...] = ()
    """Those that the folder already had in another version, which was left as it is."""


def examples(folder: StrPath | None = None, *, overwrite: bool = False) -> Examples:
    """List the manual's files, or copy them into a folder. The exercises' solutions stay behind.

    A file that the folder already has is kept, unless `overwrite`.
    """
    texts = {path.relative_to(HOME).as_posix(): path.read_text("utf-8") for path in _sources()}
    if folder is None:
        return Examples(tuple(texts))
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise RulespecError(f"Cannot copy into {folder}: it is not a folder.")
    other = [name for name, text in texts.items() if not _holds(Path(folder, name), text)]
    kept = () if overwrite else tuple(n for n in other if os.path.lexists(Path(folder, n)))
    write_together({Path(folder, n): texts[n] for n in other if n not in kept}, overwrite=overwrite)
    return Examples(tuple(texts), Path(folder), kept)


def _sources() -> list[Path]:
    """An installer compiles the specs, and a file manager leaves hidden files."""
    return [
        path
        for path in sorted(HOME.rglob("*"))
        if path.is_file()
        and not path.is_relative_to(SOLUTIONS)
        and not any(part.startswith((".", "__")) for part in path.relative_to(HOME).parts)
    ]


def _holds(path: Path, text: str) -> bool:
    try:
        return path.is_file() and read_source(path, MEGABYTE) == text
    except RulespecError:
        return False
