"""The work of auditing one game, in rounds. The tasks of a round can run side by side."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, combinations
from typing import Any

from rulespec import System, Trace
from rulespec._core.about import UNRULED
from verify._analyses.answers import unsettled
from verify._analyses.check.peeking import twin_condition
from verify._analyses.check.properties import check_properties, property_names
from verify._analyses.compare.survey import Lead, Order, Survey, survey, unsurveyed
from verify._results.findings import Cause, Finding, GameAudit, Method
from verify._runtime.rounds import Rounds, Task
from verify._search.inquiry import Effort
from verify._search.sampling.hunting import PILOT_GAMES
from .builds import Builds
from .closing import Closing, Trial, nothing_new
from .conclusions import across_counts, conclude, merged_findings, refused
from .evidence import DEFAULTS, Duel, Evidence, Variant, gap_in
from .questions.asking import Asking, watching
from .together import Together

Tasks = Mapping[Any, Task]

_BY_SOLVER = ("no-peeking", "rules-used")


class Plan:
    def __init__(
        self,
        bases: Mapping[int, System],
        effort: Effort,
        on_finding: Callable[[System, Finding], None] | None,
    ) -> None:
        self._bases, self._effort, self._on_finding = bases, effort, on_finding
        self._quick = replace(effort, seeks_shortest=effort.level > 1)
        self._for_rivals = (
            effort if effort.level > 1 else replace(self._quick, fewest_games=PILOT_GAMES)
        )
        self._builds = Builds(bases)
        self._system, self._playable = self._builds.system, self._builds.playable
        self._evidence = Evidence(bases, systems=self._builds.systems)
        self._asking = Asking(self._evidence, self._quick, self._playable)
        self._duels: set[tuple[int, Duel]] = set()  # that have been asked for
        self._fresh: dict[Any, Any] = {}  # the results of a round that is not over

    def rounds(self) -> Rounds[GameAudit]:
        counts, evidence = self._bases, self._evidence
        yield from self._round(self._surveying(count, DEFAULTS) for count in counts)
        fewest, *more = sorted(counts)
        # The longest tasks come early, so that no worker is left with one at the end of a round.
        checks = (
            self._checking(n, DEFAULTS, dict.fromkeys(property_names(counts[n]))) for n in counts
        )
        yield from self._round(chain(self._open_gaps(), checks, self._rivals(fewest)))
        yield from self._round(chain(self._asking.under_defaults(), *map(self._rivals, more)))
        yield from self._round(chain(self._follow_ups(), self._asking.follow_ups()))
        yield from self._round(self._at_other_counts())
        while duels := [tasks for count in counts for tasks in self._duelling(count)]:
            yield from self._round(duels)
        culprits = yield from Together(evidence, self._builds, self._for_rivals).rounds()
        yield from self._round(
            self._checking(count, tuple(sorted(readings)), {name: lead})
            for count, name, readings, lead in culprits
        )
        findings = merged_findings(evidence)
        for finding in findings if len(counts) > 1 else ():
            if finding._uses and finding.verdict == "violated":
                self._tell(finding)
        closings = [Closing(evidence, finding, self._effort.level > 1) for finding in findings]
        yield from self._round(self._trying(trial) for c in closings for trial in c.trials())
        return self._concluded(evidence)

    def so_far(self) -> GameAudit:
        evidence = self._evidence.copy()
        evidence.add(self._fresh)
        return self._concluded(evidence)

    def _concluded(self, evidence: Evidence) -> GameAudit:
        closings = (Closing(evidence, f, self._effort.level > 1) for f in merged_findings(evidence))
        findings = [closing.closed() for closing in closings]
        findings += refused(self._builds.refusals)
        return self._asking.added_to(conclude(evidence, findings))

    def _open_gaps(self) -> Iterator[Tasks]:
        surveys = self._evidence.surveys.items()
        leads = [(n, gap, lead.trace) for (n, _), s in surveys for gap, lead in s.gaps.items()]
        for count, gap, trace in leads:
            # Only the soonest witness is kept, so only it need be proved the soonest.
            _, soonest = min((other.turns, n) for n, name, other in leads if name == gap)
            yield self._checking(count, ((gap, UNRULED),), {"never-stuck": trace}, soonest == count)

    def _rivals(self, count: int) -> Iterator[Tasks]:
        # An unruled gap comes first: if no game comes to it, that takes a proof.
        for variant in sorted(self._evidence.variants(count), key=lambda v: not gap_in(v)):
            yield self._surveying(count, variant)
        yield from self._duelling(count)

    def _round(self, work: Iterable[Tasks]) -> Rounds[None]:
        tasks = {key: task for tasks in work for key, task in tasks.items()}
        results = yield {
            key: replace(task, done=partial(self._hear, key, task)) for key, task in tasks.items()
        }
        self._evidence.add(results)
        self._fresh = {}

    def _hear(self, key: Any, task: Task, result: Any) -> None:
        self._fresh[key] = result
        task.done(result)

    def _follow_ups(self) -> Iterator[Tasks]:
        """Look closely at whatever a reading does that the defaults do not."""
        soonest: dict[tuple[Variant, str], Trace] = {}
        idle = self._evidence.unused(DEFAULTS).keys()
        for (count, variant), surveyed in self._evidence.surveys.items():
            usual = self._evidence.surveys.get((count, DEFAULTS), surveyed)
            verdicts = self._evidence.under_defaults(count)
            names = property_names(self._system(count, variant))
            own = [name for name in names if verdicts and name not in verdicts]  # to this reading
            told = (across_counts(self._evidence, DEFAULTS, f) for f in verdicts.values())
            fine = [finding.name for finding in told if finding.verdict != "violated"]
            yield self._checking(count, variant, {n: _trace(surveyed.leads.get(n)) for n in own})
            if gap_in(variant):
                continue
            if self._effort.level > 1 or self._evidence.is_small(count):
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

    def _at_other_counts(self) -> Iterator[Tasks]:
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
            names = property_names(self._system(count, variant))
            leads = {name: lead.trace for name, lead in surveyed.leads.items()}
            yield self._checking(count, variant, {n: leads.get(n) for n in fine if n in names})
        for gap in self._gaps(count, variant):
            if (
                gap not in usual.gaps
                and "never-stuck" in fine
                and "never-stuck" not in surveyed.leads
            ):
                both = _unruled(variant, gap)
                yield self._checking(count, both, {"never-stuck": _trace(surveyed.gaps.get(gap))})

    def _checking(
        self, count: int, variant: Variant, leads: Mapping[str, Trace | None], shortest: bool = True
    ) -> Tasks:
        """A task that checks these properties, if there are any."""

        def build() -> Callable[[], list[Finding]]:
            known = {name: trace for name, trace in leads.items() if trace}
            effort = self._effort if shortest else self._quick
            return partial(
                check_properties, self._playable(count, variant), list(leads), effort, known
            )

        def unknown(why: str) -> list[Finding]:
            return [unsettled(self._system(count, variant), name, why) for name in leads]

        task = Task(build, self._announce, unknown)
        return {(("check", *leads), count, variant): task} if leads else {}

    def _announce(self, findings: Sequence[Finding]) -> None:
        for finding in findings:
            may_be_excused = finding._uses and len(self._bases) > 1  # by another player count
            is_defect = finding.verdict == "violated" and finding._cause is not Cause.HALTS
            if is_defect and not may_be_excused:
                self._tell(finding)

    def _tell(self, finding: Finding) -> None:
        if self._on_finding:
            self._on_finding(self._bases[finding.players[0]], finding)

    def _trying(self, trial: Trial) -> Tasks:
        """Only the verdicts count here, so no time is spent on short witnesses."""
        count, variant, names, beside = trial
        effort = replace(self._effort, seeks_shortest=False)
        if not all(self._builds.allows(count, each) for each in (variant, *(beside or ()))):
            return {}
        if not beside:
            names = [name for name in names if name in property_names(self._system(count, variant))]

        def build() -> Callable[[], list[Finding]]:
            playable = self._playable(count, variant)
            if not beside:
                return partial(check_properties, playable, names, effort)
            ruled, unruled = (self._system(count, other) for other in beside)
            return partial(nothing_new, playable, ruled, unruled, names[0], effort)

        return {(("trial", *names), count, variant): Task(build)} if names else {}

    def _is_as_blind(self, count: int, variant: Variant, verdicts: Mapping[str, Finding]) -> bool:
        """Whether the defaults' proof of `no-peeking` carries over to this reading."""
        usual, other = (twin_condition(self._system(count, c), ()) for c in (DEFAULTS, variant))
        return usual is other and verdicts["no-peeking"].method is Method.DEPENDENCIES

    def _surveying(self, count: int, variant: Variant) -> Tasks:
        labels = next(((self._bases[count].readings[a], reading) for a, reading in variant), None)
        unknown = partial(unsurveyed, count, labels)
        task = Task(partial(self._survey, count, variant), unknown=unknown)
        return {("survey", count, variant): task}

    def _survey(self, count: int, variant: Variant) -> Callable[[], Survey]:
        order = Order(self._playable(count, variant), self._quick, polish=count == min(self._bases))
        if variant:
            [(name, reading)] = variant
            base = self._bases[count]
            order = replace(
                order, effort=self._for_rivals, rival=base, labels=(base.readings[name], reading)
            )
        if not gap_in(variant):
            gaps = {
                gap: self._system(count, _unruled(variant, gap))
                for gap in self._gaps(count, variant, but=self._stay_open(count, variant))
            }
            usual = self._evidence.surveys.get((count, DEFAULTS))
            known = frozenset(usual.gaps if usual else ())
            order = replace(order, gaps=gaps, known=known, defects=True, watching=watching(variant))
        return partial(survey, order)

    def _duelling(self, count: int) -> Iterator[Tasks]:
        """The pairs of an ambiguity's readings that no reading's own survey compares."""
        for home, a in self._evidence.ambiguities(count):
            readings = sorted(a.readings, key=lambda reading: reading != a.chosen)
            for first, second in combinations(readings, 2):
                duel = Duel(home, a.name, first, second)
                if (home or first != a.chosen) and (count, duel) not in self._duels:
                    self._duels.add((count, duel))
                    yield self._duel(count, duel)

    def _duel(self, count: int, duel: Duel) -> Tasks:
        labels = duel.first, duel.second
        rival, played = (
            self._evidence.changed(count, duel.home, duel.ambiguity, r) for r in labels
        )
        if duel.home and not all(self._builds.allows(count, each) for each in (rival, played)):
            return {}

        def build() -> Callable[[], Survey]:
            playable, polish = self._playable(count, played), count == min(self._bases)
            order = Order(playable, self._for_rivals, self._system(count, rival), labels, polish)
            return partial(survey, order)

        return {("pair", count, duel): Task(build, unknown=partial(unsurveyed, count, labels))}

    def _stay_open(self, count: int, variant: Variant) -> set[str]:
        """Gaps of the defaults that this reading did not close for the fewest players."""
        fewest = min(self._bases)
        keys = (count, DEFAULTS), (fewest, DEFAULTS), (fewest, variant)
        usual, first, tried = map(self._evidence.surveys.get, keys)
        if not (usual and first and tried and tried.complete):
            return set()
        return (usual.gaps.keys() & first.gaps.keys()) - tried.avoided

    def _gaps(self, count: int, variant: Variant, but: Collection[str] = ()) -> list[str]:
        ambiguities = self._system(count, variant).ambiguities
        return [
            a.name
            for a in ambiguities
            if a.is_gap and a.chosen != UNRULED and a.name not in (*dict(variant), *but)
            if self._builds.allows(count, _unruled(variant, a.name), played=False)
        ]


def _unruled(variant: Variant, gap: str) -> Variant:
    return tuple(sorted((*variant, (gap, UNRULED))))


def _trace(lead: Lead | None) -> Trace | None:
    return lead.trace if lead else None
