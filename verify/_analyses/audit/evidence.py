"""What an audit has found out about one game so far."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from rulespec import System
from rulespec._core.about import UNRULED
from verify._analyses.compare.survey import Survey
from verify._results.findings import Finding, Method
from verify._search.inquiry import Claim

Variant = tuple[tuple[str, str], ...]
"""The readings in which a system differs from the base for its player count."""
DEFAULTS: Variant = ()


@dataclass
class Evidence:
    bases: Mapping[int, System]
    surveys: dict[tuple[int, Variant], Survey] = field(default_factory=dict)
    other_pairs: dict[tuple[int, tuple[str, str, str]], Survey] = field(default_factory=dict)
    findings: list[tuple[Variant, Finding]] = field(default_factory=list)
    trials: list[tuple[Variant, Finding]] = field(default_factory=list)  # of what closes a defect
    systems: dict[tuple[int, Variant], System] = field(default_factory=dict)

    def add(self, results: Mapping[Any, Any]) -> None:
        """Take in the results of some of the plan's tasks."""
        for (kind, count, key), result in results.items():
            if kind == "survey":
                self.surveys[count, key] = result
            elif kind == "pair":
                self.other_pairs[count, key] = result
            elif kind[0] == "trial":
                self.trials += [(key, finding) for finding in result]
            elif kind[0] == "check":
                self.findings += [(key, finding) for finding in result]

    def copy(self) -> "Evidence":
        return Evidence(*map(copy, vars(self).values()))

    def under_defaults(self, count: int) -> dict[str, Finding]:
        return {f.name: f for variant, f in self.findings if not variant and f.players == (count,)}

    def checked(self, count: int, variant: Variant) -> dict[str, Finding]:
        every = (*self.findings, *self.trials)
        return {f.name: f for other, f in every if other == variant and f.players == (count,)}

    def is_small(self, count: int) -> bool:
        """Whether the game was exhausted, so that every reading can afford the whole check."""
        findings = self.under_defaults(count).values()
        return any(f.verdict == "proved" and f.method is Method.EXHAUSTION for f in findings)

    def unused(self, variant: Variant) -> dict[Claim, int]:
        """What playouts met at no player count, each with the fewest players that declare it."""
        surveys = {n: survey for (n, other), survey in self.surveys.items() if other == variant}
        used = {hope for survey in surveys.values() for hope in survey.used}
        return {hope: n for n in sorted(surveys, reverse=True) for hope in surveys[n].unused - used}

    def variants(self, count: int) -> list[Variant]:
        """Each single other reading."""
        ambiguities = self.bases[count].ambiguities
        return [((a.name, r),) for a in ambiguities for r in a.readings if r != a.chosen]

    def variant_of(self, game: System) -> Variant:
        return tuple(sorted(game.readings.items() - self.bases[game.players].readings.items()))


def gap_in(variant: Variant) -> str | None:
    return next((name for name, reading in variant if reading == UNRULED), None)
