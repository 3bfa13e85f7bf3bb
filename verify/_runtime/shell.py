"""Commands as this platform's shell writes and finds them."""

import os
import re
import shlex
import shutil
import sys


def quoted(*words: object) -> str:
    """The words, to be pasted into a shell."""
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, map(str, words)))


def _for_windows(word: str) -> str:
    """Double quotes are the only kind that both cmd and PowerShell know."""
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    doubled = re.sub(r'\\+(?="|\Z)', r"\g<0>\g<0>", word)  # or they would escape the quote
    return '"' + doubled.replace('"', '""') + '"'


def program(name: str) -> str:
    """What to start for a command's first word. Windows itself finds no `npx.cmd` for `npx`."""
    if sys.platform != "win32":
        return name
    # Before Python 3.12, `which` tries no endings on a name with a folder.
    endings = (".exe", ".cmd", ".bat", "") if os.path.dirname(name) else ("",)
    return next(filter(None, (shutil.which(name + ending) for ending in endings)), name)
