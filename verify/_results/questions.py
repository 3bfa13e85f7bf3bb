"""What an editor should rule on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rulespec._core.about import QuestionKind
from .encoding import Displayed
from .figures import Figure
from .witness import Witness


@dataclass(frozen=True)
class Question(Displayed):
    """Something about the rules that breaks no property, and that an editor should rule on."""

    kind: QuestionKind
    """Such as `endings-clash`. The :doc:`manual </questions/audit>` lists the eleven."""
    about: tuple[str, ...]
    """The names of the endings, rules or places that it is about. Empty for the whole game."""
    summary: str
    """What was found, in a sentence or two."""
    ask: str
    """The question to rule on."""
    answers: tuple[str, ...]
    """The rival answers. The first is what the spec does now."""
    players: tuple[int, ...]
    """The player counts that it holds for. The witness and the frequency are for the first."""
    verdict: Literal["proved", "tested"] = "proved"
    """Whether the summary is certain, or rests on sampled games."""
    basis: str = ""
    """How much stands behind that, such as `all 5,478 positions` or `20,000 plays`."""
    witness: Witness | None = None
    frequency: Figure | None = None
    """The share of games under `policy` that the summary speaks of."""
    policy: str = "uniform"
    readings: Mapping[str, str] = field(default_factory=dict)
    """The readings it takes, where they are not the defaults."""
    cites: tuple[str, ...] = ()
    """The rulebook's sentences that are involved."""
    details: tuple[str, ...] = ()
    """Further lines, such as the figures for other player counts."""
    reason: str = ""
    """For a settled question: why the spec says that it is intended."""
