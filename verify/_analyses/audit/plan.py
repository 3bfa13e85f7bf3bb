"""The work of auditing one game, in rounds. The tasks of a round can run side by side."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from rulespec import System
from verify._analyses.check.properties import property_names
from verify._results.findings import Finding, GameAudit
from verify._runtime.rounds import Rounds, Task, Tasks
from verify._search.inquiry import Effort
from .builds import Builds
from .closing import Closing
from .conclusions import conclude, merged_findings, refused
from .evidence import DEFAULTS, Evidence, gap_in, with_unruled
from .follow_ups import FollowUps
from .questions.asking import Asking
from .tasks import Tasking
from .together import Culprit, Together


class Plan:
    def __init__(
        self,
        bases: Mapping[int, System],
        effort: Effort,
        on_finding: Callable[[System, Finding], None] | None,
    ) -> None:
        self._bases, self._deep, self._on_finding = bases, effort.level > 1, on_finding
        self._builds = Builds(bases)
        self._evidence = Evidence(bases, systems=self._builds.systems)
        self._tasks = Tasking(self._evidence, self._builds, effort, self._announce)
        self._asking = Asking(self._evidence, self._tasks.sparing, self._builds.playable)
        self._fresh: dict[Any, Any] = {}  # the results of a round that is not over

    def rounds(self) -> Rounds[GameAudit]:
        """Cheap findings come first. After that, a round's longest tasks do."""
        evidence, tasks, asking = self._evidence, self._tasks, self._asking
        fewest, *more = counts = sorted(self._bases)
        yield from self._round([tasks.surveying(fewest, DEFAULTS)])
        early = self._open_gaps() if more else ()
        yield from self._round(early, (tasks.surveying(count, DEFAULTS) for count in more))
        yield from self._round(self._open_gaps(), map(self._check, counts), self._rivals(fewest))
        yield from self._round(asking.under_defaults(), *map(self._rivals, more))
        follow_ups = FollowUps(evidence, tasks, deep=self._deep)
        yield from self._round(follow_ups.of_surveys(), asking.follow_ups())
        yield from self._round(self._trials(), follow_ups.at_other_counts())
        for finding in merged_findings(evidence) if more else ():
            if finding._uses and finding.verdict == "violated":
                self._tell(finding)
        while nested := [duel for count in counts for duel in tasks.duelling(count)]:
            yield from self._round(nested)
        culprits = yield from Together(evidence, self._builds, tasks.thrifty).rounds()
        yield from self._round(self._confirming(culprits))
        yield from self._round(self._trials())
        return self._concluded(evidence)

    def so_far(self) -> GameAudit:
        evidence = self._evidence.copy()
        evidence.add(self._fresh)
        return self._concluded(evidence)

    def _concluded(self, evidence: Evidence) -> GameAudit:
        findings = [closing.closed() for closing in self._closings(evidence)]
        findings += refused(self._builds.refusals)
        return self._asking.added_to(conclude(evidence, findings))

    def _closings(self, evidence: Evidence) -> list[Closing]:
        return [Closing(evidence, finding, self._deep) for finding in merged_findings(evidence)]

    def _trials(self) -> Iterator[Tasks]:
        """Of what may close the defects so far, where that has not been tried."""
        for closing in self._closings(self._evidence):
            yield from map(self._tasks.trying, closing.trials())

    def _confirming(self, culprits: Sequence[Culprit]) -> Iterator[Tasks]:
        """A large game's trap has been explored already. Only the fewest players get a witness."""
        for count, name, readings, lead in culprits:
            variant = tuple(sorted(readings))
            fewest = min(c.players for c in culprits if (c.name, c.readings) == (name, readings))
            if name == "can-finish" and count > fewest and not self._evidence.is_small(count):
                self._evidence.trapped.add((count, variant))
            else:  # the soonest way into a trap is too dear to look for here
                yield self._tasks.checking(count, variant, {name: lead}, name != "can-finish")

    def _check(self, count: int) -> Tasks:
        names = property_names(self._bases[count])
        return self._tasks.checking(count, DEFAULTS, dict.fromkeys(names))

    def _open_gaps(self) -> Iterator[Tasks]:
        """Only the soonest witness is kept, so only it is proved the soonest, once all are in."""
        surveys = self._evidence.surveys
        leads = [
            (n, gap, lead.trace) for (n, _), s in surveys.items() for gap, lead in s.gaps.items()
        ]
        for count, gap, trace in leads:
            _, soonest = min((other.turns, n) for n, name, other in leads if name == gap)
            is_kept = soonest == count and len(surveys) == len(self._bases)
            variant = with_unruled(DEFAULTS, gap)
            if is_kept or not self._evidence.checked(count, variant):
                yield self._tasks.checking(count, variant, {"never-stuck": trace}, is_kept)

    def _rivals(self, count: int) -> Iterator[Tasks]:
        # An unruled gap comes first: if no game comes to it, that takes a proof.
        for variant in sorted(self._evidence.variants(count), key=lambda v: not gap_in(v)):
            yield self._tasks.surveying(count, variant)
        yield from self._tasks.duelling(count)

    def _round(self, *work: Iterable[Tasks]) -> Rounds[None]:
        tasks = {key: task for tasks in chain(*work) for key, task in tasks.items()}
        results = yield {
            key: replace(task, done=partial(self._hear, key, task)) for key, task in tasks.items()
        }
        self._evidence.add(results)
        self._fresh = {}

    def _hear(self, key: Any, task: Task, result: Any) -> None:
        self._fresh[key] = result
        task.done(result)

    def _announce(self, findings: Sequence[Finding]) -> None:
        for finding in findings:
            may_be_excused = finding._uses and len(self._bases) > 1  # by another player count
            if finding._is_defect and not may_be_excused:
                self._tell(finding)

    def _tell(self, finding: Finding) -> None:
        if self._on_finding:
            self._on_finding(self._bases[finding.players[0]], finding)
