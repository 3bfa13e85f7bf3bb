"""Rules pasted from a PDF or a word processor, made into plain paragraphs."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

_WIDTH = 100
_LONGEST_HEADING = 50
_FULL_LINE = 0.7  # of a typical line: one that is shorter did not end for lack of room

_PLAIN = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f", '"'),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\u200b\u2060\ufeff", ""),
    **dict.fromkeys("\f\v\x85\u2028", "\n"),
    "\u2029": "\n\n",
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
}
# Soft hyphens, a terminal's colours and control characters.
_INVISIBLE = re.compile(r"\u00ad(?:[ \t]*\n)?|\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f]")
_BULLET = re.compile("^(?:[\u2022\u25aa\u25cb\u25cf\u25e6\u2023\uf0a7\uf0b7] ?|[*+\u2013\u00b7] )")
_HOLLOW = ("\u25cb", "\u25e6")  # a word processor's second level, which a PDF does not indent
_ITEM = re.compile(r"( *)(- |\d{1,3}[.)] )")
_DEEPEST = 8
_KEPT = re.compile(r"#|\||>|<!--|[=-]{3,}$")  # Markdown that is a line of its own
_PAGE_NUMBER = re.compile(r"(?:page )?(?:- ?)?\d{1,3}(?: ?-| of \d+| ?/ ?\d+)?", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?:][\"')]*$")


def tidy(text: str) -> str:
    """Rejoin lines and split words, straighten quotes and drop page numbers. No word changes."""
    text = unicodedata.normalize("NFC", text).translate(str.maketrans(_PLAIN))
    text = _INVISIBLE.sub("", text)
    lines = list(map(_plain_line, text.split("\n")))
    words = Counter(re.findall(r"\w+(?:-\w+)*", text.lower()))
    tidied = ""
    items: list[tuple[int, int]] = []
    for block in _blocks(_without_page_numbers(lines)):
        paragraph = block[0]
        for line in block[1:]:
            paragraph = _join(paragraph, line.lstrip(), words)
        same_list = bool(items and _ITEM.match(paragraph))
        paragraph = _nested(paragraph, items)
        attached = paragraph.startswith(("|", "===")) and not tidied.endswith(".")
        tidied += ("\n" if same_list or attached else "\n\n") + _wrap(paragraph)
    return tidied.strip() + "\n"


def _plain_line(line: str) -> str:
    """Only an item of a list keeps its indent."""
    text, wide = " ".join(line.split()), line.expandtabs(4)
    indent = len(wide) - len(wide.lstrip()) + 2 * text.startswith(_HOLLOW)
    text = _BULLET.sub("- ", text)
    return " " * indent + text if _ITEM.match(text) else text


def _nested(paragraph: str, items: list[tuple[int, int]]) -> str:
    """Indent an item as Markdown needs. Each open item has its indent as given, and its text's."""
    if not (item := _ITEM.match(paragraph)):
        items.clear()
        return paragraph
    while items and (len(item[1]) < items[-1][0] + 2 or len(items) == _DEEPEST):
        items.pop()
    margin = items[-1][1] if items else 0
    items.append((len(item[1]), margin + len(item[2])))
    return " " * margin + paragraph.lstrip()


def _without_page_numbers(lines: Sequence[str]) -> list[str]:
    """A bare number is a page's if it stands apart or says so. A sentence goes on across it."""
    kept: list[str] = []
    broken = False
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if _PAGE_NUMBER.fullmatch(line) and not (line.isdecimal() and above and below):
            broken = True
        elif line and broken:
            while kept and not kept[-1]:
                kept.pop()
            unfinished = kept and len(kept[-1]) > _LONGEST_HEADING and kept[-1][-1] not in '.!?:"'
            kept += [line] if unfinished or line[0].islower() else ["", line]
            broken = False
        elif not broken:
            kept.append(line)
    return kept


def _blocks(lines: Sequence[str]) -> Iterator[list[str]]:
    lengths = sorted(len(line) for line in lines if line)
    full = _FULL_LINE * lengths[len(lengths) * 3 // 4] if lengths else 0
    block: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        ended = not block or _SENTENCE_END.search(block[-1])
        heading = ended and len(line) < min(full, _LONGEST_HEADING) and _is_heading(line, following)
        item = _ITEM.match(line) and (ended or line.lstrip()[0] == "-" or _ITEM.match(block[0]))
        if block and (not line or heading or item or _KEPT.match(line)):
            yield block
            block = []
        if heading:
            yield [f"## {line}"]
        elif line:
            block.append(line)
            if _KEPT.match(line) or (len(line) < full and _SENTENCE_END.search(line)):
                yield block
                block = []
    if block:
        yield block


def _is_heading(line: str, following: str) -> bool:
    bare = line[:1].isupper() and line[-1] not in ".,;:\"'-)" and len(line.split()) <= 6
    return bare and not following[:1].islower() and not following.startswith(("==", "--"))


def _join(paragraph: str, line: str, words: Counter[str]) -> str:
    """A word split at a line's end keeps its hyphen if the text has it so elsewhere."""
    head, tail = re.search(r"(\w+)-$", paragraph[-80:]), re.match(r"\w+", line)
    if not (head and tail):
        return f"{paragraph} {line}"
    compound = words[f"{head[1]}-{tail[0]}".lower()] > words[f"{head[1]}{tail[0]}".lower()]
    kept = compound or not (head[1].isalpha() and tail[0].islower())
    return (paragraph if kept else paragraph[:-1]) + line


def _wrap(paragraph: str) -> str:
    if _KEPT.match(paragraph):
        return paragraph
    item = _ITEM.match(paragraph)
    # A line that began with a number or a dash would read as a new item.
    glued = re.sub(r"(?<=\S) (?=[-*+#] |\d+[.)] )", "\u00a0", paragraph)
    wrapped = textwrap.fill(
        glued, _WIDTH, subsequent_indent=" " * (item.end() if item else 0),
        break_long_words=False, break_on_hyphens=False,
    )  # fmt: skip
    return wrapped.replace("\u00a0", " ")
