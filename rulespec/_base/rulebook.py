"""A rulebook's text, its sentences, and where a cited phrase stands in it."""

import os
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property, lru_cache
from typing import Any

from .blocks import Block, Span, outline
from .files import MEGABYTE, StrPath, read_text
from .sentences import split

LARGEST_RULEBOOK = 1 * MEGABYTE

# Left out of comparisons, so that line breaks, hyphenation, quotes and emphasis do not matter.
_IGNORED = re.compile("[\\s\\-\u00ad\u2010-\u2015'\"`*_\u2018-\u201f\u00ab\u00bb\u200b]")
_KEY_LENGTH = 6
_LONGEST_LEAD_IN = 300  # it is repeated before each item


@dataclass(frozen=True)
class Rulebook:
    text: str
    markdown: bool = True

    @classmethod
    def read(cls, path: StrPath) -> "Rulebook":
        markdown = os.fspath(path).lower().endswith((".md", ".markdown"))
        return cls(read_text(path, LARGEST_RULEBOOK), markdown)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rulebook, astuple(self)  # without what is cached

    @property
    def prose(self) -> str:
        """The text, place for place, with spaces for its comments and its quotes' marks."""
        return self._outline[0]

    @property
    def blocks(self) -> Sequence[Block]:
        return self._outline[1]

    def find(self, phrase: str) -> list[Span]:
        """Each place where the phrase occurs: as written, or else across the lines of a quote."""
        return _index(self.text).find(phrase) or _index(self.prose).find(phrase)

    def sentences(self) -> list[Span]:
        """Every sentence and list item. Headings and comments are not sentences."""
        return list(self._sentences)

    def sentences_at(self, cited: Iterable[Span]) -> list[Span]:
        """The sentences in which these spans lie, in the rulebook's order."""
        sentences, found = self._sentences, set()
        for start, end in set(cited):
            first = bisect_right(sentences, start, key=lambda span: span[1])
            found.update(sentences[first : bisect_left(sentences, end, key=lambda span: span[0])])
        return sorted(found)

    def uncited(self, cited: Iterable[Span]) -> list[Span]:
        covered = set(self.sentences_at(cited))
        return [span for span in self._sentences if span not in covered]

    def lead_in(self, span: Span) -> str:
        """For a sentence in a list, the words that introduce the list, and a space."""
        return "".join(f"{self._one_line(lead)} " for lead in self._lead_ins.get(span, ()))

    def quote(self, span: Span) -> str:
        """The text of a span, on one line. A list item follows its lead-in."""
        return self.lead_in(span) + self._one_line(span)

    def _one_line(self, span: Span) -> str:
        return " ".join(self.prose[span[0] : span[1]].split())

    @cached_property
    def _outline(self) -> tuple[str, list[Block]]:
        return outline(self.text, self.markdown)

    @cached_property
    def _lead_ins(self) -> dict[Span, tuple[Span, ...]]:
        return dict(self._walk(self.blocks, (), in_item=False))

    @cached_property
    def _sentences(self) -> list[Span]:
        return list(self._lead_ins)

    def _walk(
        self, blocks: Sequence[Block], outer: tuple[Span, ...], in_item: bool
    ) -> Iterator[tuple[Span, tuple[Span, ...]]]:
        """Each sentence, with its lead-ins from the outermost list inwards."""
        lead: list[Span] = []
        for block in blocks:
            if block.kind == "item":
                yield from self._walk(block.children, (*outer, *lead), in_item=True)
                continue
            yield from self._walk(block.children, outer, in_item=False)
            spans = list(split(self.prose, *block.span)) if block.kind == "paragraph" else []
            yield from ((span, outer) for span in spans)
            lead = [
                (start, end)
                for start, end in spans[-1:]
                if end - start <= _LONGEST_LEAD_IN
                and (in_item or _announces(self.prose[start:end]))
            ]


def _announces(sentence: str) -> bool:
    """`Choose one:` and `You may either` do, but not a whole sentence or a title in capitals."""
    last = sentence.rstrip("*_")[-1]
    return last in ":\uff1a," or last.islower()


class _Index:
    """The letters of a text that count, and where each short run of them occurs."""

    def __init__(self, text: str) -> None:
        self._letters = "".join(map(_essence, text))
        self._origins = [place for place, written in enumerate(text) for _ in _essence(written)]
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, key in enumerate(_keys(self._letters)):
            self._places[key].append(place)

    def find(self, phrase: str) -> list[Span]:
        wanted = "".join(map(_essence, phrase))
        if len(wanted) >= _KEY_LENGTH:
            occurrences = enumerate(self._places.get(key, []) for key in _keys(wanted))
            offset, rarest = min(occurrences, key=lambda found: len(found[1]))
            guesses = (place - offset for place in rarest if place >= offset)
            starts = [start for start in guesses if self._letters.startswith(wanted, start)]
        else:
            matches = re.finditer(f"(?={re.escape(wanted)})", self._letters) if wanted else ()
            starts = [match.start() for match in matches]
        return [(self._origins[at], self._origins[at + len(wanted) - 1] + 1) for at in starts]


_index = lru_cache(maxsize=8)(_Index)


def _keys(letters: str) -> Iterator[str]:
    return (letters[at : at + _KEY_LENGTH] for at in range(len(letters) - _KEY_LENGTH + 1))


@lru_cache(maxsize=4096)
def _essence(written: str) -> str:
    return "" if _IGNORED.match(written) else unicodedata.normalize("NFKD", written).casefold()
