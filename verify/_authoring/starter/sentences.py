"""A rulebook's sentences as comments in a spec, each with a phrase that cites it."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from rulespec._base.blocks import Block, Span
from rulespec._base.errors import counted
from rulespec._base.rulebook import Rulebook

MOST_SENTENCES = 1000  # or the spec could pass its own limit of size

_WIDTH = 100
_LONGEST_COMMENT = 600
_WORD = re.compile(r"\S{1,12}(?:\w{1,4}\b)?")  # in pieces, where a script has no spaces
_FEWEST_WORDS = 4
_STOPS_TRIED = 4
_WORDS_BEFORE = (2, 6, 24)
_REACH = 400  # in characters


def as_comments(book: Rulebook) -> str:
    """The headings and sentences in the rulebook's order, indented for a function's body."""
    sentences = book.sentences()
    is_once = cache(lambda phrase: len(book.find(phrase)) == 1)
    headings, comments = list(_headings(book.blocks))[::-1], []
    for span in sentences[:MOST_SENTENCES]:
        above = []
        while headings and headings[-1] < span:
            above.append(_comment(f"== {book.quote(headings.pop())} =="))
        phrase = _phrase(book.prose, span, is_once)
        cites = f"cites={literal(phrase)}" if phrase else "(Reword this: the rulebook repeats it.)"
        comments += [*above[-3:], f"{_comment(book.quote(span))}\n    #     {cites}"]
    if rest := len(sentences[MOST_SENTENCES:]):
        comments.append(_comment(f"The rulebook goes on, for {counted(rest, 'more sentence')}."))
    return "\n\n".join(comments)


def literal(text: str) -> str:
    """Python for the text, on one line."""
    return '"' + _printable(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _comment(text: str) -> str:
    if len(text) > _LONGEST_COMMENT:
        text = f"{text[: _LONGEST_COMMENT // 2]} [...] {text[-_LONGEST_COMMENT // 2 :]}"
    return textwrap.fill(
        _printable(text), _WIDTH, initial_indent="    # ", subsequent_indent="    # "
    )


def _headings(blocks: Sequence[Block]) -> Iterator[Span]:
    for block in blocks:
        if block.kind == "heading":
            yield block.span
        yield from _headings(block.children)


def _phrase(prose: str, sentence: Span, is_once: Callable[[str], bool]) -> str | None:
    """The sentence's first words. One that is repeated needs the words before it too."""
    start, end = sentence
    own = list(_WORD.finditer(prose, start, min(end, start + _REACH)))
    # A phrase that stops at "the" or "of" reads badly.
    stops = [word.end() for word in own[_FEWEST_WORDS - 1 : -1] if len(word[0]) > len("the")]
    before = [word.start() for word in _WORD.finditer(prose, max(0, start - _REACH), start)]
    spans = [(start, stop) for stop in (*stops[:_STOPS_TRIED], own[-1].end())]
    spans += [(before[-count:][0], spans[-1][1]) for count in _WORDS_BEFORE if before]
    phrases = (" ".join(prose[first:last].split()).rstrip(".,;:") for first, last in spans)
    return next(filter(is_once, phrases), None)
