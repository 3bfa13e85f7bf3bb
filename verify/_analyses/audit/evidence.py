"""What an audit has found out about one game so far."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rulespec import Ambiguity, System
from rulespec._core.about import UNRULED
from verify._analyses.compare.survey import Survey
from verify._results.findings import Finding, Method
from verify._search.inquiry import Claim

Variant = tuple[tuple[str, str], ...]
"""The readings in which a system differs from the base for its player count."""
DEFAULTS: Variant = ()


class Duel(NamedTuple):
    """Two readings of one ambiguity, and the other readings meanwhile."""

    home: Variant
    ambiguity: str
    first: str
    second: str


@dataclass
class Evidence:
    bases: Mapping[int, System]
    surveys: dict[tuple[int, Variant], Survey] = field(default_factory=dict)
    other_pairs: dict[tuple[int, Duel], Survey] = field(default_factory=dict)
    findings: list[tuple[Variant, Finding]] = field(default_factory=list)
    trials: list[tuple[Variant, Finding]] = field(default_factory=list)  # of what closes a defect
    systems: dict[tuple[int, Variant], System] = field(default_factory=dict)
    trapped: set[tuple[int, Variant]] = field(default_factory=set)  # explored, but with no finding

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
                again = {(key, finding.name, finding.players) for finding in result}
                self.findings = [
                    *((v, f) for v, f in self.findings if (v, f.name, f.players) not in again),
                    *((key, finding) for finding in result),
                ]

    def copy(self) -> "Evidence":
        return Evidence(*map(copy, vars(self).values()))

    def played(self, count: int, variant: Variant) -> Survey | None:
        """A survey with the variant's figures."""
        for (n, duel), survey in self.other_pairs.items() if len(variant) > 1 else ():
            if n == count and self.changed(n, duel.home, duel.ambiguity, duel.second) == variant:
                return survey
        return self.surveys.get((count, variant))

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

    def ambiguities(self, count: int) -> list[tuple[Variant, Ambiguity]]:
        """Each with the fewest readings that it is declared under, as far as those were played."""
        singles = (variant for n, variant in self.surveys if n == count)
        duels = (duel for n, duel in self.other_pairs if n == count)
        nested = (self.changed(count, d.home, d.ambiguity, d.second) for d in duels)
        found: list[tuple[Variant, Ambiguity]] = []
        for home in sorted(dict.fromkeys([DEFAULTS, *singles, *nested]), key=len):
            if (count, home) in self.systems and not gap_in(home):
                known = {a.name for other, a in found if set(other) <= set(home)}
                declared = self.systems[count, home].ambiguities
                found += [(home, a) for a in declared if a.name not in known]
        return found

    def rivals(self, count: int) -> list[Variant]:
        """Each other reading, with those that its ambiguity is declared under."""
        return [
            self.changed(count, home, a.name, reading)
            for home, a in self.ambiguities(count)
            for reading in a.readings
            if reading != a.chosen
        ]

    def changed(self, count: int, variant: Variant, ambiguity: str, reading: str) -> Variant:
        """The variant, but with this reading."""
        others = tuple(item for item in variant if item[0] != ambiguity)
        usual = self.systems.get((count, others), self.bases[count]).readings.get(ambiguity)
        return others if reading == usual else tuple(sorted([*others, (ambiguity, reading)]))

    def variant_of(self, game: System) -> Variant:
        usual = self.bases[game.players].readings
        rivals = (a for a in game.ambiguities if a.chosen != usual.get(a.name, a.default))
        return tuple(sorted((a.name, a.chosen) for a in rivals))


def gap_in(variant: Variant) -> str | None:
    return next((name for name, reading in variant if reading == UNRULED), None)


def with_unruled(variant: Variant, gap: str) -> Variant:
    return tuple(sorted((*variant, (gap, UNRULED))))
