"""Which readings close a gap or a trap: under them it is gone, and no fault comes first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulespec._core.about import UNRULED, Choice
from verify._results.findings import Cause, Finding, Verdict
from .evidence import DEFAULTS, Evidence, Variant, gap_in

_ENOUGH_TO_MISS = 20  # what shows in this many games would hardly be absent by luck


class Closing:
    def __init__(self, evidence: Evidence, finding: Finding, deep: bool) -> None:
        self._evidence, self._finding = evidence, finding
        self._thorough = deep or all(map(evidence.is_small, finding.players))
        self._names = (finding.name, "in-range")
        self._variant = (
            evidence.variant_of(finding.witness.trace.game) if finding.witness else DEFAULTS
        )
        self._gap = gap_in(self._variant) if finding.name == "never-stuck" else None
        is_trap = finding._cause is Cause.HOPELESS and not self._variant
        self._candidates = dict(self._find_candidates()) if self._gap or is_trap else {}

    def trials(self) -> Iterator[tuple[int, Variant, Sequence[str]]]:
        """The properties that have yet to be checked, for a player count and a variant."""
        for choice, variant in self._candidates.items():
            for count in self._finding.players:
                is_first = count == self._finding.players[0]
                if self._thorough or is_first or not self._was_absent(count, choice):
                    known = self._evidence.checked(count, variant)
                    yield count, variant, [name for name in self._names if name not in known]

    def closed(self) -> Finding:
        verdicts = {str(choice): self._verdict(choice) for choice in self._candidates}
        closures = {name: verdict for name, verdict in verdicts.items() if verdict}
        return replace(self._finding, closed_by=tuple(closures), closures=closures)

    def _verdict(self, choice: Choice) -> Verdict | None:
        verdicts: set[Verdict] = set()
        for count in self._finding.players:
            known = self._evidence.checked(count, self._candidates[choice])
            played: Verdict = "tested" if self._was_absent(count, choice) else "unknown"
            verdicts |= {known[name].verdict if name in known else played for name in self._names}
        return (
            "proved"
            if verdicts == {"proved"}
            else "tested"
            if verdicts <= {"proved", "tested"}
            else None
        )

    def _find_candidates(self) -> Iterator[tuple[Choice, Variant]]:
        """The gap's own readings, and those others under which random play did not find it."""
        counts, evidence = self._finding.players, self._evidence
        assert self._finding.witness
        besides = tuple(item for item in self._variant if item[0] != self._gap)
        for gap in (a for a in self._finding.witness.trace.game.ambiguities if a.name == self._gap):
            usual = evidence.bases[counts[0]].readings.get(gap.name, gap.default)
            for reading in (reading for reading in gap.readings if reading != UNRULED):
                own = [(gap.name, reading)] * (reading != usual)
                yield Choice(gap.name, reading), tuple(sorted([*besides, *own]))
        for single in () if besides else evidence.variants(counts[0]):
            choice = Choice(*single[0])
            is_rival = choice.ambiguity != self._gap and choice.reading != UNRULED
            is_offered = all(single in evidence.variants(count) for count in counts)
            if is_rival and is_offered and (self._thorough or self._may_close(choice)):
                yield choice, tuple(sorted([*self._variant, *single]))

    def _may_close(self, choice: Choice) -> bool:
        counts = self._finding.players
        usual = self._evidence.surveys.get((counts[0], DEFAULTS))
        lead = usual and usual.gaps.get(self._gap or "")
        games = lead.games if lead else usual.capped if usual and not self._gap else 0
        return games >= _ENOUGH_TO_MISS and all(self._was_absent(n, choice) for n in counts)

    def _was_absent(self, count: int, choice: Choice) -> bool:
        """Whether the games under this one reading were played out, and showed nothing."""
        is_own = choice.ambiguity == self._gap
        survey = self._evidence.surveys.get(
            (count, self._candidates[choice] if is_own else (choice,))
        )
        if not (survey and survey.complete) or survey.leads.keys() & {"never-stuck", "in-range"}:
            return False
        return is_own or (self._gap in survey.avoided if self._gap else not survey.capped)
