"""A rulebook's shape: its headings, paragraphs, list items and quotes, as places in its text."""

import re
from dataclasses import dataclass, field
from typing import Literal

Span = tuple[int, int]

_DEEPEST = 60

_COMMENT = re.compile(r"<!--[\s\S]*?(-->|\Z)")
_ODD_SPACE = re.compile(r"[^\S\n\t]|\0")
_QUOTE_MARKS = re.compile(r"^[ \t>]*>", re.MULTILINE)
_DOT = re.compile(r"^([ \t>]*)\u2022(?=[ \t])", re.MULTILINE)
_UNDERLINE = re.compile(r"[ \t]*(?:=+|-{3,})[ \t]*")
_LINE = re.compile(
    r"^(?P<indent>[ \t]*)(?:(?P<heading>#+)|(?P<bullet>[-*+\u2022]|\d+[.)])(?=\s))?"
    r"[ \t]*(?P<text>.*)",
    re.MULTILINE,
)


@dataclass
class Block:
    """A heading or a paragraph has a span of text. An item or a quote holds other blocks."""

    kind: Literal["heading", "paragraph", "item", "quote"]
    span: Span = (0, 0)
    bullet: str = ""
    children: list["Block"] = field(default_factory=list)


def outline(text: str, markdown: bool) -> tuple[str, list[Block]]:
    """The text with spaces in place of comments and of quotes' marks, and its blocks."""
    text = _ODD_SPACE.sub(" ", _COMMENT.sub(lambda m: _blanked(m) if m[1] else m[0], text))
    if markdown:
        return _QUOTE_MARKS.sub(_blanked, text), _markdown(text)
    return text, _plain(text)


def _blanked(match: re.Match[str]) -> str:
    return re.sub(".", " ", match[0])


def _markdown(text: str) -> list[Block]:
    from markdown_it import MarkdownIt

    # Code, tables and HTML stay paragraphs, so that no rule in them is overlooked.
    parser = MarkdownIt("zero", {"maxNesting": _DEEPEST})
    parser.enable(["blockquote", "heading", "hr", "lheading", "list"])
    source = _DOT.sub(r"\1-", text)
    tokens = parser.parse(source)
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        return _plain(text)  # the parser would drop whatever follows
    lines = [line.span() for line in re.finditer("^.*", source, re.MULTILINE)]
    nest = [Block("quote")]
    for number, token in enumerate(tokens):
        if token.type in ("list_item_open", "blockquote_open"):
            bullet = token.info + token.markup if token.info else "\u2022"
            block = Block("quote") if token.markup == ">" else Block("item", bullet=bullet)
            nest[-1].children.append(block)
            nest.append(block)
        elif token.type in ("list_item_close", "blockquote_close"):
            nest.pop()
        elif token.map and token.content:
            parts = [part.strip() for part in token.content.split("\n")]
            start = source.rindex(parts[0], *lines[token.map[0]])
            end = source.rindex(parts[-1], *lines[token.map[0] + len(parts) - 1]) + len(parts[-1])
            is_heading = tokens[number - 1].type == "heading_open"
            nest[-1].children.append(Block("heading" if is_heading else "paragraph", (start, end)))
    return nest[0].children


def _plain(text: str) -> list[Block]:
    """A bullet always starts an item, and an indent matters only before a bullet."""
    blocks: list[Block] = []
    nest = [(-1, blocks)]  # the open items: their indents and their children
    paragraph: Block | None = None
    above = (0, 0)
    for line in _LINE.finditer(text):
        span = line.start("text"), line.start("text") + len(line["text"].rstrip())
        if _UNDERLINE.fullmatch(line[0]):
            if paragraph and paragraph.span == above:
                paragraph.kind = "heading"
            elif paragraph:
                paragraph.span = paragraph.span[0], above[0]
                nest[-1][1].append(Block("heading", above))
            paragraph = None
        elif line["bullet"]:
            indent = len(line["indent"].expandtabs())
            while nest[-1][0] >= indent or len(nest) > _DEEPEST // 2:
                nest.pop()
            paragraph = Block("paragraph", span)
            bullet = line["bullet"] if line["bullet"][0].isdigit() else "\u2022"
            item = Block("item", bullet=bullet, children=[paragraph])
            nest[-1][1].append(item)
            nest.append((indent, item.children))
        elif not line["text"]:
            paragraph = None
        elif paragraph and not line["heading"]:
            paragraph.span = paragraph.span[0], span[1]
        else:
            del nest[1:]
            blocks.append(Block("heading" if line["heading"] else "paragraph", span))
            paragraph = None if line["heading"] else blocks[-1]
        above = span
    return blocks
