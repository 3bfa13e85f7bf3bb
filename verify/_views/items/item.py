"""One thing for an editor to fix or rule on. Its texts may put a spec's names in backticks."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from verify._results.findings import Comparison, Finding
from verify._results.questions import Question
from verify._results.witness import Witness
from .quotes import Quote

ItemKind = Literal["defect", "gap", "question", "unclear", "undecided", "harmless", "intended"]

TERMS: dict[ItemKind, tuple[str, str]] = {
    "defect": ("defect", "The rules, followed to the letter, go wrong."),
    "gap": ("gap", "Play can reach a case for which the rulebook has no rule."),
    "question": ("question", "Nothing breaks, but the rules do something that may not be meant."),
    "unclear": ("unclear phrase", "Its readings give different games."),
    "undecided": ("undecided phrase", "Its readings were shown neither to differ nor to agree."),
    "harmless": ("harmless phrase", "Its readings are proved to give the same game."),
    "intended": ("settled question", "The spec says that this is meant, and why."),
}
"""The one word for each kind, and what it means."""


def code_spans(text: str) -> list[tuple[str, bool]]:
    """The parts of a text, and whether each stood in backticks."""
    parts = re.split(r"`([^`]+)`", text)
    return [(part, place % 2 == 1) for place, part in enumerate(parts) if part]


class Answer(NamedTuple):
    text: str
    reading: str = ""  # its name in the spec
    remark: str = ""

    @property
    def aside(self) -> str:
        parts = [f"`{self.reading}`"] * bool(self.reading) + [self.remark] * bool(self.remark)
        return f"({', '.join(parts)})" if parts else ""


ANOTHER_RULE = Answer("Another rule, which is yet to be written.")


@dataclass(frozen=True)
class Item:
    source: Finding | Question | Comparison
    kind: ItemKind
    name: str
    """The property, ambiguity or kind of question."""
    what: str
    gist: str
    """For whom and how often, in half a line."""
    why: tuple[str, ...] = ()
    when: tuple[str, ...] = ()
    often: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    quotes: tuple[Quote, ...] = ()
    ask: str = ""
    answers: tuple[Answer, ...] = ()
    settling: str = ""
    """What to write in the spec if all is as it should be."""
    witness: Witness | None = None
    readings: tuple[str, ...] = ()
    """Each `ambiguity=reading` that it takes."""
    number: int = 0
    """Its place in the game's list, from 1."""

    @property
    def term(self) -> str:
        return TERMS[self.kind][0]

    @property
    def title(self) -> str:
        return ", if ".join([self.name, *[" and ".join(self.readings)] * bool(self.readings)])

    @property
    def is_open(self) -> bool:
        return self.kind not in ("harmless", "intended")

    @property
    def facts(self) -> list[tuple[str, tuple[str, ...]]]:
        labelled = [("Why", self.why), ("When", self.when), ("How often", self.often)]
        return [(label, lines) for label, lines in labelled if lines]
