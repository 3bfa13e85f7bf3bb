"""A rulebook cut into blocks and runs of text, with the marks that lie on each."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from rulespec._base.rulebook import Span


class Mark(NamedTuple):
    span: Span
    kind: Literal["violated", "gap", "differ", "same", "unknown", "uncited"]
    label: str
    anchor: str


class Run(NamedTuple):
    text: str
    mark: Mark | None  # the first of those that cover it
    ending: tuple[Mark, ...]  # those that end with it


class Block(NamedTuple):
    kind: Literal["heading", "item", "paragraph"]
    bullet: str
    runs: tuple[Run, ...]


_COMMENT = re.compile(r"<!--[\s\S]*?-->|^[ \t]*(?:=+|-{3,})[ \t]*$", re.MULTILINE)
_OPENER = r"[ \t]*(?:#+|[-*+\u2022][ \t]|\d+[.)][ \t])"
_BLOCK = re.compile(
    rf"^[ \t]*#+(?P<heading>.*)"
    rf"|^(?P<bullet>{_OPENER})?(?P<text>[ \t]*\S.*(?:\n(?!{_OPENER})[ \t]*\S.*)*)",
    re.MULTILINE,
)


def blocks(text: str, marks: Sequence[Mark]) -> Iterator[Block]:
    """Markdown's headings, items and paragraphs. Any other markup stays as it is written."""
    text = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
    for block in _BLOCK.finditer(text):
        if block["heading"] is not None:
            yield Block("heading", "", _runs(text, block.span("heading"), marks))
        else:
            bullet = re.sub(r"^[-*+]", "•", (block["bullet"] or "").strip())
            runs = _runs(text, block.span("text"), marks)
            yield Block("item" if bullet else "paragraph", bullet, runs)


def _runs(text: str, span: Span, marks: Sequence[Mark]) -> tuple[Run, ...]:
    start, end = span
    marks = [mark for mark in marks if mark.span[0] < end and start < mark.span[1]]
    cuts = sorted({start, end, *(cut for m in marks for cut in m.span if start < cut < end)})
    return tuple(
        Run(
            text[a:b].replace("**", ""),
            next((mark for mark in marks if mark.span[0] <= a < mark.span[1]), None),
            tuple({mark.anchor: mark for mark in marks if mark.span[1] == b}.values()),
        )
        for a, b in pairwise(cuts)
    )
