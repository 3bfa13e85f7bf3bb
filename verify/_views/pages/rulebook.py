"""A rulebook's blocks cut into runs of text, with the marks that lie on each."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from rulespec._base.blocks import Span
from rulespec._base.rulebook import Rulebook
from verify._views.items.item import ItemKind


class Mark(NamedTuple):
    span: Span
    kind: ItemKind | Literal["uncited"]
    label: str
    anchor: str
    name: str = ""


class Run(NamedTuple):
    text: str
    mark: Mark | None  # the first of those that cover it
    ending: tuple[Mark, ...]  # those that end with it
    start: int


class Marked:
    def __init__(self, book: Rulebook, marks: Sequence[Mark]) -> None:
        self.blocks, self._prose = book.blocks, book.prose
        self._cuts = cuts = sorted({cut for mark in marks for cut in mark.span})
        self._covering: dict[int, Mark] = {}  # by the number of cuts before the run
        self._ending: dict[int, dict[str, Mark]] = defaultdict(dict)
        for mark in marks:
            start, end = mark.span
            self._ending[end][mark.anchor] = mark
            for stretch in range(bisect_right(cuts, start), bisect_right(cuts, end)):
                self._covering.setdefault(stretch, mark)

    def runs(self, span: Span) -> list[Run]:
        """Any markup within a block stays as it is written, apart from bold and backticks."""
        start, end = span
        first = bisect_right(self._cuts, start)
        cuts = [start, *self._cuts[first : bisect_left(self._cuts, end)], end]
        return [
            Run(
                self._prose[a:b].replace("**", "").replace("`", ""),
                self._covering.get(stretch),
                tuple(self._ending[b].values()),
                a,
            )
            for stretch, (a, b) in enumerate(pairwise(cuts), first)
        ]
