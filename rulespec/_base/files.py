"""Reading users' files, and writing ours without losing theirs."""

import json
import os
from pathlib import Path
from typing import Any

from .errors import RulespecError

StrPath = str | os.PathLike[str]

MEGABYTE = 1_000_000


def read_bytes(path: StrPath, most: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise RulespecError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > most:
        raise RulespecError(f"{path} is larger than the limit of {most // MEGABYTE} MB.")
    return data


def read_text(path: StrPath, most: int) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with plain line ends."""
    data = read_bytes(path, most)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise RulespecError(f"{path} is not a text file.")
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
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name}.{os.urandom(4).hex()}.tmp"
    try:
        check_writable(path, overwrite=overwrite)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RulespecError(f"Cannot write {path}: {error.strerror}.") from None
