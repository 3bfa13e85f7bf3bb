"""A rulebook's text, its sentences, and where a cited phrase stands in it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from .files import MEGABYTE, StrPath, read_text

Span = tuple[int, int]

LARGEST_RULEBOOK = 1 * MEGABYTE

# Left out of comparisons, so that line breaks, hyphenation, quotes and emphasis do not matter.
_IGNORED = re.compile("[\\s\\-\u00ad\u2010-\u2015'\"`*_\u2018-\u201f\u00ab\u00bb\u200b]")
_BLOCK_START = re.compile(r"\n\s*\n|\n(?=[ \t\f]*(?:[-*+\u2022]|\d+[.)])\s)")
_HEADING = re.compile(r"^[ \t]*#.*$|^.+\n[ \t]*(?:=+|-{3,})[ \t]*$|<!--[\s\S]*?-->", re.MULTILINE)
_MARKER = re.compile(r"\s*(?:(?:[-*+\u2022]|\d+[.)])\s+)?")
_SENTENCE_END = re.compile("[.!?]+[\"')\u2019\u201d]*(?=\\s+[^a-z\\s]|\\s*$)")


@dataclass(frozen=True)
class Rulebook:
    text: str

    @classmethod
    def read(cls, path: StrPath) -> "Rulebook":
        return cls(read_text(path, LARGEST_RULEBOOK))

    def find(self, phrase: str) -> list[Span]:
        """Each place where the phrase occurs."""
        letters, origins = _essence(self.text)
        wanted, _ = _essence(phrase)
        starts = re.finditer(f"(?={re.escape(wanted)})", letters) if wanted else ()
        return [(origins[m.start()], origins[m.start() + len(wanted) - 1] + 1) for m in starts]

    def sentences(self) -> list[Span]:
        """Every sentence and list item. Headings and comments are not sentences."""
        text = _HEADING.sub(lambda heading: "\n" * len(heading[0]), self.text)
        cuts = [0, *(match.end() for match in _BLOCK_START.finditer(text)), len(text)]
        spans = []
        for start, block_end in pairwise(cuts):
            start = _MARKER.match(text, start, block_end).end()  # type: ignore[union-attr]
            ends = [match.end() for match in _SENTENCE_END.finditer(text, start, block_end)]
            for end in [*ends, block_end]:
                sentence = text[start:end]
                if any(letter.isalpha() for letter in sentence):
                    spans.append((end - len(sentence.lstrip()), start + len(sentence.rstrip())))
                start = end
        return spans

    def sentences_at(self, cited: Iterable[Span]) -> list[Span]:
        """The sentences in which these spans lie, in the rulebook's order."""
        spans = set(cited)
        return [s for s in self.sentences() if any(a < s[1] and s[0] < b for a, b in spans)]

    def uncited(self, cited: Iterable[Span]) -> list[Span]:
        return sorted(set(self.sentences()).difference(self.sentences_at(cited)))

    def quote(self, span: Span) -> str:
        """The text of a span, on one line."""
        return " ".join(self.text[span[0] : span[1]].split())


@lru_cache(maxsize=512)
def _essence(text: str) -> tuple[str, list[int]]:
    """The letters that count, and where in the text each came from."""
    kept = [
        (letter, place)
        for place, written in enumerate(text)
        if not _IGNORED.match(written)
        for letter in unicodedata.normalize("NFKD", written).casefold()
    ]
    return "".join(letter for letter, _ in kept), [place for _, place in kept]
