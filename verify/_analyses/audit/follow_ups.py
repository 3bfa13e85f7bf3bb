"""Looking closely at whatever a rival reading does that the defaults do not."""

from collections.abc import Iterator, Mapping, Sequence

from rulespec import Trace
from rulespec._core.about import UNRULED
from verify._analyses.check.peeking import twin_condition
from verify._analyses.check.properties import property_names
from verify._analyses.compare.survey import Lead, Survey
from verify._results.findings import Finding, Method
from verify._runtime.rounds import Tasks
from .conclusions import across_counts
from .evidence import DEFAULTS, Evidence, Variant, gap_in, with_unruled
from .tasks import Tasking

_BY_SOLVER = ("no-peeking", "rules-used")


class FollowUps:
    def __init__(self, evidence: Evidence, tasking: Tasking, *, deep: bool) -> None:
        self._evidence, self._bases, self._deep = evidence, evidence.bases, deep
        self._checking, self._gaps = tasking.checking, tasking.gaps

    def of_surveys(self) -> Iterator[Tasks]:
        soonest: dict[tuple[Variant, str], Trace] = {}
        idle = self._evidence.unused(DEFAULTS).keys()
        for (count, variant), surveyed in self._evidence.surveys.items():
            usual = self._evidence.surveys.get((count, DEFAULTS), surveyed)
            verdicts = self._evidence.under_defaults(count)
            names = property_names(self._evidence.systems[count, variant])
            own = [name for name in names if verdicts and name not in verdicts]  # to this reading
            told = (across_counts(self._evidence, DEFAULTS, f) for f in verdicts.values())
            fine = [finding.name for finding in told if finding.verdict != "violated"]
            yield self._checking(count, variant, {n: _trace(surveyed.leads.get(n)) for n in own})
            if unruled := gap_in(variant):
                if "in-range" in fine and self._matters_but_never_sticks(unruled, surveyed):
                    yield self._checking(count, variant, {"in-range": None})
                continue
            if self._deep or self._evidence.is_small(count):
                yield from self._in_full(count, variant, surveyed, usual, fine)
                continue
            unused = self._evidence.unused(variant)
            if any(unused[hope] == count for hope in unused.keys() - idle):
                yield self._checking(count, variant, {"rules-used": None})
            may_peek = variant and count == min(self._bases) and "no-peeking" in fine
            if may_peek and not self._is_as_blind(count, variant, verdicts):
                yield self._checking(count, variant, {"no-peeking": None})
            if variant and surveyed.capped and "can-finish" in fine:
                yield self._checking(count, variant, {"can-finish": None})
            leads = {
                (variant, n): lead for n, lead in surveyed.leads.items() if variant and n in fine
            }
            for gap in surveyed.gaps.keys() - usual.gaps.keys():
                leads[((gap, UNRULED),), "never-stuck"] = surveyed.gaps[gap]
            for key, lead in sorted(leads.items()):
                soonest[key] = min(soonest.get(key, lead.trace), lead.trace, key=lambda t: t.turns)
        for (_, name), trace in soonest.items():
            yield self._checking(
                trace.game.players, self._evidence.variant_of(trace.game), {name: trace}
            )

    def at_other_counts(self) -> Iterator[Tasks]:
        """What takes a solver was tried for the fewest players. If it was found, try the rest."""
        findings = self._evidence.findings
        tried = {(finding.players[0], variant, finding.name) for variant, finding in findings}
        for variant, finding in findings:
            if variant and finding.verdict == "violated" and finding.name in _BY_SOLVER:
                for count in self._bases:
                    is_new = (count, variant, finding.name) not in tried
                    if is_new and variant in self._evidence.variants(count):
                        yield self._checking(count, variant, {finding.name: None})

    def _in_full(
        self, count: int, variant: Variant, surveyed: Survey, usual: Survey, fine: Sequence[str]
    ) -> Iterator[Tasks]:
        if variant:
            names = property_names(self._evidence.systems[count, variant])
            leads = {name: lead.trace for name, lead in surveyed.leads.items()}
            yield self._checking(count, variant, {n: leads.get(n) for n in fine if n in names})
        for gap in self._gaps(count, variant):
            if (
                gap not in usual.gaps
                and "never-stuck" in fine
                and "never-stuck" not in surveyed.leads
            ):
                both = with_unruled(variant, gap)
                yield self._checking(count, both, {"never-stuck": _trace(surveyed.gaps.get(gap))})

    def _matters_but_never_sticks(self, gap: str, unruled: Survey) -> bool:
        """Such a gap may end in a fault instead, as a draw from an empty deck does."""
        sticks = any(gap in survey.gaps for survey in self._evidence.surveys.values())
        return not sticks and unruled.pair is not None and unruled.pair.verdict == "differ"

    def _is_as_blind(self, count: int, variant: Variant, verdicts: Mapping[str, Finding]) -> bool:
        """Whether the defaults' proof of `no-peeking` carries over to this reading."""
        usual, other = (
            twin_condition(self._evidence.systems[count, c], ()) for c in (DEFAULTS, variant)
        )
        return usual is other and verdicts["no-peeking"].method is Method.DEPENDENCIES


def _trace(lead: Lead | None) -> Trace | None:
    return lead.trace if lead else None
