"""The tasks of one game's audit: what a worker is given for each kind of work."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from rulespec import Trace
from rulespec._core.about import UNRULED
from verify._analyses.answers import unsettled
from verify._analyses.check.properties import check_properties, property_names
from verify._analyses.compare.survey import Order, Survey, survey, unsurveyed
from verify._results.findings import Finding
from verify._runtime.rounds import Task, Tasks
from verify._search.inquiry import Effort
from .builds import Builds
from .closing import Trial, nothing_new
from .evidence import DEFAULTS, Duel, Evidence, Variant, gap_in, with_unruled
from .questions.asking import watching


class Tasking:
    """`announce` hears of each check's findings at once."""

    def __init__(
        self,
        evidence: Evidence,
        builds: Builds,
        effort: Effort,
        announce: Callable[[Sequence[Finding]], None],
    ) -> None:
        self._evidence, self._bases, self._announce = evidence, evidence.bases, announce
        self._builds, self._system, self._playable = builds, builds.system, builds.playable
        self._duels: set[tuple[int, Duel]] = set()  # that have been asked for
        self._effort = effort
        self.quick = replace(effort, seeks_shortest=effort.level > 1)
        self.sparing, self.thrifty = (
            replace(self.quick, thrift=thrift if effort.level == 1 else 1) for thrift in (2, 4)
        )

    def checking(
        self, count: int, variant: Variant, leads: Mapping[str, Trace | None], shortest: bool = True
    ) -> Tasks:
        """A task that checks these properties, if there are any."""

        def build() -> Callable[[], list[Finding]]:
            known = {name: trace for name, trace in leads.items() if trace}
            effort = self._effort if shortest else self.quick
            return partial(
                check_properties, self._playable(count, variant), list(leads), effort, known
            )

        def unknown(why: str) -> list[Finding]:
            return [unsettled(self._system(count, variant), name, why) for name in leads]

        task = Task(build, self._announce, unknown)
        return {(("check", *leads), count, variant): task} if leads else {}

    def trying(self, trial: Trial) -> Tasks:
        """Only the verdicts count here, so no time is spent on short witnesses."""
        count, variant, names, beside = trial
        effort = replace(self.sparing, seeks_shortest=False)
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

    def surveying(self, count: int, variant: Variant) -> Tasks:
        labels = next(((self._bases[count].readings[a], reading) for a, reading in variant), None)
        unknown = partial(unsurveyed, count, labels)
        task = Task(partial(self._survey, count, variant), unknown=unknown)
        return {("survey", count, variant): task}

    def _survey(self, count: int, variant: Variant) -> Callable[[], Survey]:
        order = Order(self._playable(count, variant), self.quick, polish=count == min(self._bases))
        if variant:
            [(name, reading)] = variant
            base = self._bases[count]
            order = replace(
                order,
                effort=self._for_rival(count),
                rival=base,
                labels=(base.readings[name], reading),
            )
        if not gap_in(variant):
            gaps = {
                gap: self._system(count, with_unruled(variant, gap))
                for gap in self.gaps(count, variant, but=self._stay_open(count, variant))
            }
            usual = self._evidence.surveys.get((count, DEFAULTS))
            known = frozenset(usual.gaps if usual else ())
            order = replace(order, gaps=gaps, known=known, defects=True, watching=watching(variant))
        if variant:  # few are played again
            self._builds.drop_policies(count, variant)
        return partial(survey, order)

    def _for_rival(self, count: int) -> Effort:
        """The figures for the fewest players are those that are shown first."""
        return self.sparing if count == min(self._bases) else self.thrifty

    def _stay_open(self, count: int, variant: Variant) -> set[str]:
        """Gaps of the defaults that this reading did not close for the fewest players."""
        fewest = min(self._bases)
        keys = (count, DEFAULTS), (fewest, DEFAULTS), (fewest, variant)
        usual, first, tried = map(self._evidence.surveys.get, keys)
        if not (usual and first and tried and tried.complete):
            return set()
        return (usual.gaps.keys() & first.gaps.keys()) - tried.avoided

    def gaps(self, count: int, variant: Variant, but: Collection[str] = ()) -> list[str]:
        ambiguities = self._system(count, variant).ambiguities
        return [
            a.name
            for a in ambiguities
            if a.is_gap and a.chosen != UNRULED and a.name not in (*dict(variant), *but)
            if self._builds.allows(count, with_unruled(variant, a.name), played=False)
        ]

    def duelling(self, count: int) -> Iterator[Tasks]:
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
            order = Order(
                playable, self._for_rival(count), self._system(count, rival), labels, polish
            )
            return partial(survey, order)

        return {("pair", count, duel): Task(build, unknown=partial(unsurveyed, count, labels))}
