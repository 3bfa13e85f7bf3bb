"""JavaScript's spelling. Whatever an author wrote stays text, in code and in a page's script."""

import json
import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

WIDTH = 100

_RESERVED = """
    arguments async await break case catch class const continue debugger default delete do else enum
    eval export exports extends false finally for function globalThis if implements import in
    instanceof interface let module new null package private process protected public require
    return static super switch this throw true try typeof undefined var void while with yield Array
    Boolean Error Infinity JSON Map Math NaN Number Object Promise RangeError Set String WeakMap
"""
RESERVED = frozenset(_RESERVED.split())

_ENDS_A_SCRIPT = re.compile(r"<(?=/|!|script)", re.IGNORECASE)


def _words(text: str) -> list[str]:
    return "".join(c if c != "_" and f"a{c}".isidentifier() else " " for c in text).split()


def camel(text: str) -> str:
    first, *rest = _words(text) or ["x"]
    name = (first.lower() if first.isupper() else first[0].lower() + first[1:]) + "".join(
        word[0].upper() + word[1:] for word in rest
    )
    return name if name.isidentifier() else f"_{name}"


def upper(text: str) -> str:
    name = "_".join(_words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))).upper()
    return name if name.isidentifier() and name.isupper() else "TABLE"


def plural(noun: str) -> str:
    if noun in ("", "n", "item", "key"):
        return ""  # nothing worth saying
    if noun == "die":
        return "dice"
    return noun + (" lists" if noun.endswith("s") else "es" if noun.endswith("x") else "s")


def unused(candidates: Sequence[str], taken: set[str]) -> str:
    """The first name that is free, or else the last with a number. It is then taken."""
    numbered = (f"{candidates[-1]}{n}" for n in range(2, len(taken) + 3))
    name = next(n for names in (candidates, numbered) for n in names if n not in taken)
    taken.add(name)
    return name


def _escaped(text: str) -> str:
    inside = json.dumps(text, ensure_ascii=False)[1:-1]
    visible = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in inside)
    return _ENDS_A_SCRIPT.sub(r"\\u003c", visible)


def quoted(text: str) -> str:
    return f'"{_escaped(text)}"'


def in_backticks(text: str) -> str:
    return _escaped(text).replace("`", "\\`").replace("$", "\\$")


def is_name(text: object) -> bool:
    return isinstance(text, str) and text.isascii() and text.isidentifier()


def property_key(key: object) -> str:
    """In an object literal, where a bare `__proto__` would set the prototype."""
    if key == "__proto__":
        return '["__proto__"]'
    return str(key) if is_name(key) or (type(key) is int and key >= 0) else quoted(str(key))


def comment(paragraphs: Iterable[str], tags: Sequence[str] = (), indent: str = "") -> str:
    """A JSDoc comment, with the end of its line."""
    lines = []
    for paragraph in paragraphs:
        safe = "".join(c if c.isprintable() else " " for c in paragraph).replace("@", "\\@")
        safe = _ENDS_A_SCRIPT.sub(r"<\\", safe.replace("*/", "*\\/"))
        lines += textwrap.wrap(safe, WIDTH - len(indent) - 3, break_long_words=False)
    lines += tags
    if len(lines) == 1 and len(indent + lines[0]) + 7 <= WIDTH:
        return f"{indent}/** {lines[0]} */\n"
    inside = "".join(f"{indent} * {line}\n" for line in lines)
    return f"{indent}/**\n{inside}{indent} */\n" if lines else ""


class Break(NamedTuple):
    """Where a line may end, and what stands there if it does not. None if it must."""

    flat: str | None
    before: str = ""  # this and `after` are written only if the line ends
    after: str = ""


class Group(NamedTuple):
    """Text on one line if it fits, and otherwise with a new line at each of its own breaks."""

    parts: tuple["Doc", ...]
    flat: str | None
    is_indent: bool = False  # its breaks are those of the group around it
    fills: bool = False  # it breaks only where a line is full


Doc: TypeAlias = str | Break | Group
SPACE, SOFT, HARD, LAST = Break(" "), Break(""), Break(None), Break("", ",")


def group(*parts: Doc, is_indent: bool = False, fills: bool = False) -> Group:
    flats = [part if isinstance(part, str) else part.flat for part in parts]
    flat = None if None in flats else "".join(filter(None, flats))
    return Group(parts, flat if flat is not None and len(flat) <= WIDTH else None, is_indent, fills)


def indented(*parts: Doc, fills: bool = False) -> Group:
    return group(*parts, is_indent=True, fills=fills)


def separated(items: Sequence[Doc], *between: Doc) -> list[Doc]:
    return [part for n, item in enumerate(items) for part in (*(between if n else ()), item)]


def listed(opening: str, items: Sequence[Doc], closing: str, *, fills: bool = False) -> Doc:
    if not items:
        return opening + closing
    gap = " " if opening.endswith("{") else ""
    inside = indented(Break(gap), *separated(items, ",", SPACE), fills=fills)
    return group(opening, inside, Break(gap, ","), closing)


def laid_out(doc: Doc) -> str:
    lines = [""]

    def write(found: Doc, indent: int, tail: int) -> None:
        if isinstance(found, str):
            lines[-1] += found
        elif isinstance(found, Break):
            lines[-1] = (lines[-1] + found.before).rstrip()
            lines.append(" " * indent + found.after)
        elif not found.is_indent and fits(found, tail):
            lines[-1] += found.flat or ""
        else:
            for n, part in enumerate(found.parts):
                after = found.parts[n + 1] if n + 1 < len(found.parts) else None
                if found.fills and n and after and isinstance(part, Break) and fits(after, 2):
                    lines[-1] += " "
                else:
                    rest = tail if after is None else len(after) if isinstance(after, str) else 0
                    write(part, indent + 2 * found.is_indent, rest)

    def fits(found: Doc, tail: int) -> bool:
        flat = found if isinstance(found, str) else found.flat
        return flat is not None and len(lines[-1]) + len(flat) + tail <= WIDTH

    write(doc, 0, 0)
    return "\n".join(lines)
