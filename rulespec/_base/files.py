"""Reading users' files, and writing ours without losing theirs."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from .errors import RulespecError

StrPath = str | os.PathLike[str]

MEGABYTE = 1_000_000

_PACKAGE = Path(os.path.abspath(__file__)).parents[1]
# Unrestricted, chardet misreads short files in Windows-1252.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1251", "cp932", "gb18030"),
)
# To chardet, a title such as BMX or OTTO is a binary format's signature, and Ctrl-Z is no text.
_MISLEADING = re.compile(rb"\A[A-Z]{2}|\x1a\Z")


def read_bytes(path: StrPath, most: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise RulespecError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError:
        raise RulespecError(f"Cannot read {path!r}: no file can have that name.") from None
    if len(data) > most:
        raise RulespecError(f"{path} is larger than the limit of {most // MEGABYTE} MB.")
    return data


def read_text(path: StrPath, most: int) -> str:
    """The text of a file, with plain line ends."""
    data = read_bytes(path, most)
    is_ours = Path(os.path.abspath(path)).is_relative_to(_PACKAGE)
    encoding = "utf-8" if is_ours else _encoding_of(data)
    if encoding is None or "\0" in (text := data.decode(encoding, errors="replace")):
        raise RulespecError(f"{path} is not a text file.")
    return _plain_line_ends(text)


def read_source(path: StrPath, most: int) -> str:
    """Python is UTF-8, which saves loading chardet. A file saved otherwise is read as any text."""
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := read_bytes(path, most).decode("utf-8-sig")):
            return _plain_line_ends(text)
    return read_text(path, most)


def _encoding_of(data: bytes) -> str | None:
    import chardet

    data = _MISLEADING.sub(b"", data)
    return chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"]


def _plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_document(path: StrPath, kind: str, version: int, most: int) -> dict[str, Any]:
    """One of our JSON files, checked to be of this kind and no newer than this version."""
    try:
        document = json.loads(read_text(path, most))
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise RulespecError(f"{path} is damaged, cut off or not JSON: {cause}.") from None
    if not isinstance(document, dict) or document.get("format") != kind:
        raise RulespecError(f'{path} is not a {kind} file: it lacks "format": "{kind}".')
    found = document.get("version")
    if type(found) is not int or found < 1:
        raise RulespecError(f"{path} is damaged: its version is missing or not a number.")
    if found > version:
        raise RulespecError(
            f"{path} has format version {found}, and this rulespec reads up to {version}. "
            "Upgrade rulespec."
        )
    return document


def check_writable(path: StrPath, *, overwrite: bool = False) -> None:
    """Refuse what `write_text` would, so that a command can do so before its long work."""
    if os.path.exists(path or os.curdir) and not os.path.isfile(path):
        raise RulespecError(f"Cannot write {path}: it is a folder or a device. Name a file.")
    if not overwrite and os.path.lexists(path):
        raise RulespecError(f"{path} already exists. Choose another name, or use --force.")


def check_folder_writable(folder: StrPath) -> None:
    """The folder need not exist yet."""
    from tempfile import TemporaryFile

    nearest = next(p for p in (folder, *Path(folder).absolute().parents) if os.path.lexists(p))
    try:
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise RulespecError(f"Cannot write to {folder}: {error.strerror}.") from None


def write_text(path: StrPath, text: str, *, overwrite: bool = False) -> None:
    """Write the whole file or nothing."""
    write_together({path: text}, overwrite=overwrite)


def write_together(texts: Mapping[Any, str], *, overwrite: bool = False) -> None:
    """Write all these files or none: each is drafted before any takes its place."""
    for path in texts:
        check_writable(path, overwrite=overwrite)
    targets = {path: Path(os.path.realpath(path)) for path in texts}
    drafts = {p: t.parent / f".{t.name}.{os.urandom(4).hex()}.tmp" for p, t in targets.items()}
    new = {p for t in targets.values() for p in (t, *t.parents) if not os.path.lexists(p)}
    try:
        for path, text in texts.items():
            targets[path].parent.mkdir(parents=True, exist_ok=True)
            drafts[path].write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
        for path in texts:
            drafts[path].replace(targets[path])
    except BaseException as error:
        for made in (*drafts.values(), *sorted(new, reverse=True)):
            with suppress(OSError):
                made.rmdir() if made.is_dir() else made.unlink()
        if isinstance(error, OSError):
            raise RulespecError(f"Cannot write {path}: {error.strerror}.") from None
        raise
