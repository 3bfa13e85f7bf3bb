"""`new`: a working spec, rulebook and test to grow from."""

import builtins
import keyword
import re
import sys
import unicodedata
from importlib.resources import files
from pathlib import Path
from string import Template

import rulespec
from rulespec import RulespecError
from rulespec._base.files import StrPath, read_bytes, read_text, write_together
from rulespec._base.rulebook import LARGEST_RULEBOOK, Rulebook
from .sentences import as_comments, literal
from .tidying import tidy

_LONGEST_NAME = 60
_NOT_TEXT = {b"%PDF": "a PDF", b"PK\x03\x04": "a word processor's", b"{\\rtf": "an RTF"}
_CITES = re.compile(r',\s+cites="[^"]*"')


def new_game(
    name: str, *, rulebook: StrPath | None = None, folder: StrPath = ".", overwrite: bool = False
) -> tuple[Path, Path, Path]:
    """Write a spec, its rulebook and a test, and return their paths in that order.

    The spec is a small card game, there to be replaced. `rulebook` is a file with your own rules.
    It gets a tidied copy, and the spec lists its sentences as comments to work through. Its
    title becomes the game's, if `name` is in lower case.
    """
    title = " ".join(name.removesuffix(".py").split())
    module = _module_name(title)
    paths = spec, book, test = (
        Path(folder, f"{module}.py"),
        Path(folder, f"{module}_rules.md"),
        Path(folder, f"test_{module}.py"),
    )
    values = {"module": module, "title": title, "quoted": literal(title), "book": book.name}
    rules, body = _template("rulebook", **values), _template("game").rstrip()
    if rulebook is not None:
        if book.exists() and Path(rulebook).exists() and book.samefile(rulebook):
            raise RulespecError(f"The tidied rulebook would replace {rulebook}. Rename that first.")
        rules = _read_rulebook(rulebook)
        parsed = Rulebook(rules)
        sentences = as_comments(parsed)
        if title.islower():  # a name for the files, rather than one for people
            values["quoted"] = literal(_title_of(parsed, rules, module) or title)
        body = _template("waiting", sentences=sentences, game=_CITES.sub("", body)).rstrip()
    texts = _template("spec", body=body, **values), rules, _template("test", **values)
    write_together(dict(zip(paths, texts, strict=True)), overwrite=overwrite)
    return spec, book, test


def _title_of(book: Rulebook, text: str, module: str) -> str | None:
    """The opening heading, unless it may be that of a mere section, such as "Setting up"."""
    first, *rest = book.blocks
    if first.kind != "heading":
        return None
    heading = " ".join(book.quote(first.span).split())
    is_alone = [top.start() for top in re.finditer(r"^(?:# |.+\n===)", text, re.MULTILINE)] == [0]
    is_title = is_alone or (rest and rest[0].kind == "heading") or _slug(heading) == module
    return heading if is_title and len(heading) <= _LONGEST_NAME else None


def _slug(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "_".join(re.findall("[a-z0-9]+", plain.replace("'", "")))


def _module_name(title: str) -> str:
    if re.search(r"[/\\]", title):
        raise RulespecError(f"{title!r} is a path. Give a name, and the place with --folder.")
    module = _slug(title)
    if not 1 <= len(module) <= _LONGEST_NAME or not title.isprintable():
        raise RulespecError(
            f"A game's name needs 1 to {_LONGEST_NAME} Latin letters or digits, such as my-game."
        )
    taken = {*sys.stdlib_module_names, *vars(builtins), *rulespec.__all__, "rulespec", "verify"}
    if module[0].isdigit() or module.startswith("test") or keyword.iskeyword(module):
        return f"game_{module}"
    return f"{module}_game" if module in taken else module


def _template(kind: str, **values: str) -> str:
    text = files(__package__).joinpath("templates", f"{kind}.txt").read_text("utf-8")
    return Template(text).substitute(values)


def _read_rulebook(path: StrPath) -> str:
    opening = read_bytes(path, 100 * LARGEST_RULEBOOK)[:8]
    for signature, kind in _NOT_TEXT.items():
        if opening.startswith(signature):
            raise RulespecError(f"{path} is {kind} file. Paste its text into a plain text file.")
    text = tidy(read_text(path, LARGEST_RULEBOOK))
    if not Rulebook(text).sentences():
        raise RulespecError(f"{path} has no sentences in it.")
    return text
