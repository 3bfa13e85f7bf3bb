"""The names of the files in which witnesses are saved."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

_LONGEST_NAME = 80
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # no file can be called so on Windows


def plain(name: str) -> str:
    """Safe in any file system, shell and link."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))


def as_written(name: str) -> str:
    return re.sub(r"[^\w-]+", "-", name)


def short_paths(paths: Sequence[str]) -> list[str]:
    """Without `.py`, and without the folders that they all begin with."""
    split = [os.path.normpath(path).removesuffix(".py").split(os.sep) for path in paths]
    while split and all(parts[1:] and parts[0] == split[0][0] for parts in split):
        split = [parts[1:] for parts in split]
    return ["/".join(parts) for parts in split]


def file_stems(names: Iterable[str], spelled: Callable[[str], str] = plain) -> list[str]:
    """A different one for each name."""
    taken: list[str] = []
    for name in names:
        unique = stem = spelled(name)[:_LONGEST_NAME] or "unnamed"
        number = 1
        while unique in taken or _DEVICES.fullmatch(unique):
            number += 1
            unique = f"{stem}-{number}"
        taken.append(unique)
    return taken
