"""The sentences that a result cites, and where they stand in the rulebook."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rulespec import System
from rulespec._base.blocks import Span
from rulespec._base.rulebook import Rulebook


class Quote(NamedTuple):
    """A sentence, cut round the phrase that is cited. That may be all of it."""

    before: str
    phrase: str
    after: str
    span: Span | None  # of the phrase, if there is a rulebook
    restated: bool

    @property
    def sentence(self) -> str:
        return self.before + self.phrase + self.after

    @property
    def caveat(self) -> str:
        return " (restated)" * self.restated

    @property
    def is_whole(self) -> bool:
        return not any(letter.isalnum() for letter in self.before + self.after)


def quotes_of(game: System, cites: Iterable[str]) -> tuple[Quote, ...]:
    """One for each sentence. `cites` may hold phrases and whole sentences."""
    book, restated = game.about.spec.rulebook, game.about.spec.restated
    whole = {book.quote(span): span for span in book.sentences()} if book else {}
    cited: dict[Span, list[int]] = {}
    loose = []
    for text in dict.fromkeys(cites):
        spans = [whole[text]] if text in whole else book.find(text) if book else []
        if not (book and spans):
            loose.append(Quote("", text, "", None, restated))
            continue
        for span in spans:
            for sentence in book.sentences_at([span]) or [span]:  # a heading is no sentence
                cited.setdefault(sentence, []).extend(span)
    found = (
        _cut(book, (start, end), (max(start, min(ends)), min(end, max(ends))), restated)
        for (start, end), ends in cited.items()
        if book
    )
    return (*found, *loose)


def _cut(book: Rulebook, sentence: Span, phrase: Span, restated: bool) -> Quote:
    parts = (sentence[0], phrase[0]), phrase, (phrase[1], sentence[1])
    before, cited, after = (
        re.sub(r"\s+", " ", book.prose[a:b]).replace("**", "") for a, b in parts
    )
    return Quote(book.lead_in(sentence).replace("**", "") + before, cited, after, phrase, restated)
