"""The tasks that raise one game's questions. They build on the audit's surveys."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from rulespec import RulespecError, System, load
from rulespec._core.nodes import FALSE, Node
from verify._analyses.audit.evidence import DEFAULTS, Evidence, Variant, gap_in
from verify._results.findings import GameAudit
from verify._runtime.rounds import Task, Tasks
from verify._search.inquiry import Answer, Effort
from verify._transforms.playable import Playable
from .dead import Event, events, look_for, never_happens
from .fairness import fairness
from .holes import NAME, Hole, find_holes, told_apart
from .merging import Asked, merged
from .raising import ALL, CLASHES, Detectors, Raised, conditions, raise_questions, to_watch


def watching(variant: Variant) -> Callable[[System], Sequence[Node]]:
    """For the survey of these readings."""
    return partial(to_watch, CLASHES if variant else ALL)


class Asking:
    def __init__(
        self, evidence: Evidence, effort: Effort, playable: Callable[[int, Variant], Playable]
    ) -> None:
        self._evidence, self._effort, self._playable = evidence, effort, playable
        self._raised: dict[tuple[int, Variant], Raised] = {}
        self._holes: dict[int, list[Hole]] = {}
        self._unseen: dict[Variant, list[Event]] = {}
        self._answers: dict[tuple[int, Variant], dict[Event, Answer]] = {}

    def under_defaults(self) -> Iterator[Tasks]:
        """Once the defaults have been surveyed."""
        return (self._raising(count, DEFAULTS, ALL) for count in self._evidence.bases)

    def follow_ups(self) -> Iterator[Tasks]:
        """Once each single reading has been. A large game's is asked only about a clash it met."""
        for count, variant in self._surveyed():
            usual, survey = (
                self._raised.get((count, DEFAULTS)),
                self._evidence.surveys[count, variant],
            )
            if not (variant and usual):
                continue
            if usual.is_small or self._effort.level > 1:
                yield self._raising(count, variant, ALL)
            elif not survey.missed.issuperset(conditions(CLASHES, self._system(count, variant))):
                yield self._raising(count, variant, CLASHES)
        yield from map(self._splitting, self._stuck_counts())
        self._unseen = self._never_seen()
        for count, variant in self._surveyed():
            if variant in self._unseen:
                hear = partial(self._answers.__setitem__, (count, variant))
                yield {
                    ("events", count, variant): Task(partial(self._looking, count, variant), hear)
                }

    def added_to(self, audited: GameAudit) -> GameAudit:
        """With the questions so far, and those that its figures raise."""
        found = [(v, q) for (_, v), raised in self._raised.items() for q in raised.questions]
        for figures in audited.figures:
            found += [(DEFAULTS, q) for q in fairness(self._system(figures.players), figures)]
        if self._holes and len(self._holes) == len(self._stuck_counts()):
            audited = told_apart(audited, self._holes)
        questions = merged([*found, *self._dead(found)], self._system)
        return replace(
            audited,
            questions=tuple(question for question in questions if not question.reason),
            settled=tuple(question for question in questions if question.reason),
        )

    def _system(self, count: int, variant: Variant = DEFAULTS) -> System:
        return self._evidence.systems[count, variant]

    def _surveyed(self) -> list[tuple[int, Variant]]:
        """The defaults first, and no gap left open."""
        surveys = (key for key in self._evidence.surveys if key in self._evidence.systems)
        return sorted((n, v) for n, v in surveys if len(v) < 2 and not gap_in(v))

    def _raising(self, count: int, variant: Variant, detectors: Detectors) -> Tasks:
        def build() -> Callable[[], Raised]:
            survey = self._evidence.surveys.get((count, variant))
            missed = survey.missed if survey else frozenset()
            playable = self._playable(count, variant)
            return partial(raise_questions, playable, self._effort, detectors, missed)

        hear = partial(self._raised.__setitem__, (count, variant))
        return {("questions", count, variant): Task(build, hear)}

    def _stuck_counts(self) -> list[int]:
        found = {n: self._evidence.under_defaults(n).get(NAME) for n in self._evidence.bases}
        return [count for count, finding in found.items() if finding and finding.witness]

    def _splitting(self, count: int) -> Tasks:
        def build() -> Callable[[], list[Hole]]:
            return partial(find_holes, self._playable(count, DEFAULTS), self._effort)

        return {("holes", count, DEFAULTS): Task(build, partial(self._holes.__setitem__, count))}

    def _looking(self, count: int, variant: Variant) -> Callable[[], dict[Event, Answer]]:
        return partial(
            look_for, self._playable(count, variant), self._effort, self._unseen[variant]
        )

    def _never_seen(self) -> dict[Variant, list[Event]]:
        """The events that no game met, under the first readings that do not switch them off."""
        homes: dict[Event, Variant] = {}
        ruled_out: dict[Event, System] = {}
        seen: set[tuple[Event, Variant]] = set()
        for count, variant in sorted(self._surveyed(), key=lambda key: key[1]):
            system, survey = self._system(count, variant), self._evidence.surveys[count, variant]
            for event, condition in events(system).items():
                if condition is FALSE:
                    ruled_out.setdefault(event, system)
                else:
                    homes.setdefault(event, variant)
                    seen |= set() if condition in survey.missed else {(event, variant)}
        for event, system in ruled_out.items():
            if event not in homes and not _is_switched_off(event, system):
                homes[event] = self._evidence.variant_of(system)
        unseen: dict[Variant, list[Event]] = {}
        for event, variant in homes.items():
            if (event, variant) not in seen:
                unseen.setdefault(variant, []).append(event)
        return unseen

    def _dead(self, found: Sequence[Asked]) -> Iterator[Asked]:
        """An ending that always loses a clash has its question already."""
        losers = {question.about[1] for _, question in found if question.kind == "endings-clash"}
        for variant, unseen in self._unseen.items():
            counts = [n for n in self._evidence.bases if set(variant) <= self._offered(n)]
            if any((count, variant) not in self._answers for count in counts):
                continue  # a limit has cut the work short
            for event in (event for event in unseen if event not in losers):
                looked = ((count, self._answers[count, variant]) for count in counts)
                answers = {count: own[event] for count, own in looked if event in own}
                if answers and {a.verdict for a in answers.values()} <= {"proved", "tested"}:
                    yield (
                        variant,
                        never_happens(self._system(min(answers), variant), event, answers),
                    )

    def _offered(self, count: int) -> set[tuple[str, str]]:
        return {reading for variant in self._evidence.variants(count) for reading in variant}


def _is_switched_off(event: Event, system: System) -> bool:
    """Whether another value of a parameter may let it happen."""
    for name, value in ((p.name, v) for p in system.about.parameters for v in p.switches):
        with suppress(RulespecError):
            if events(load(system, parameters={name: value})).get(event, FALSE) is not FALSE:
                return True
    return False
