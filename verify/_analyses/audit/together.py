"""Rival readings tried together, and each defect blamed on the fewest readings that cause it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from rulespec import System, Trace
from rulespec._core.about import UNRULED
from verify._analyses.check.properties import property_names
from verify._results.findings import BUILDS
from verify._runtime.rounds import Rounds, Task
from verify._search.inquiry import Effort
from .builds import Builds
from .covering import Covering, Readings
from .evidence import DEFAULTS, Evidence, Variant, gap_in
from .probing import Defects, by_checking, by_playing

MOST_PAIRS = 100
"""A small game's pairs are each checked by themselves, up to so many for a player count."""

_FEW_ROWS = 12
_STUCK = "never-stuck"


class Culprit(NamedTuple):
    """Readings under which a property is violated."""

    players: int
    name: str
    readings: Readings
    lead: Trace | None = None


class Probed(NamedTuple):
    readings: Readings
    defects: Defects


class Together:
    """Starts from what the defaults and each reading alone are known to do."""

    def __init__(self, evidence: Evidence, builds: Builds, effort: Effort) -> None:
        self._evidence, self._builds, self._effort = evidence, builds, effort
        self._known = list(_culprits(evidence))
        self._found: list[Culprit] = []

    def rounds(self) -> Rounds[list[Culprit]]:
        yield from self._cover()
        yield from self._at_other_counts()
        return self._news()

    def _cover(self) -> Rounds[None]:
        """A row that shows a new defect may hide another, so its pairs are tried again."""
        coverings = {count: self._covering(count) for count in self._evidence.bases}
        while rows := [(n, row) for n, c in coverings.items() for row in c.rows(self._hiding(n))]:
            tasks = {
                (count, row, unruled): Task(partial(self._probe, count, row, unruled))
                for count, row in rows
                for unruled in self._ways(count, row)
            }
            results: dict[tuple[int, Readings, bool], Probed] = yield tasks
            for (count, *_), (readings, defects) in results.items():
                for name, lead in defects.items():
                    if not self._explains(count, name, readings):
                        yield from self._blame(Culprit(count, name, readings, lead))
            if len(results) < len(tasks):  # a limit was hit
                return
            spoilt = {key[:2] for key, probed in results.items() if probed.defects}
            for count, row in rows:
                if (count, row) not in spoilt:
                    coverings[count].tick(row, self._hiding(count))

    def _covering(self, count: int) -> Covering:
        rivals = [frozenset(v) for v in self._evidence.rivals(count) if not gap_in(v)]
        singly = Covering(rivals, singly=True)
        is_small = self._evidence.is_small(count)
        if is_small and len(singly) <= MOST_PAIRS:
            return singly
        wary, hiding = Covering(rivals, rivals), self._hiding(count)
        if is_small or self._effort.level > 1:
            return wary
        if count > min(self._evidence.bases):
            return Covering(rivals)
        if len(list(wary.rows(hiding))) <= _FEW_ROWS:
            return wary
        return Covering(rivals, [rival for rival in rivals if rival not in hiding])

    def _ways(self, count: int, row: Readings) -> list[bool]:
        """Whether to leave the gaps unruled. Until a game is stuck that should change nothing."""
        if self._explains(count, BUILDS, row):
            return []
        if not (self._evidence.is_small(count) and self._builds.allows(count, _variant(row))):
            return [True]
        system = self._builds.system(count, _variant(row))
        return [False] + [True] * (self._unruling(count, row, system) != row)

    def _blame(self, culprit: Culprit) -> Rounds[None]:
        """Flip readings back, gaps first, for as long as the defect stays."""
        count, name = culprit.players, culprit.name
        innocent: set[Readings] = set()
        while flips := [r for r in _flips(culprit.readings) if r not in innocent]:
            lead = culprit.lead
            results = yield {0: Task(partial(self._probe, count, flips[0], False, name, lead))}
            if not results:
                return
            if name in results[0].defects:
                culprit = Culprit(count, name, flips[0], results[0].defects[name])
            else:
                innocent.add(flips[0])
        self._found.append(culprit)

    def _at_other_counts(self) -> Rounds[None]:
        results = yield {
            (count, name, readings): Task(partial(self._probe, count, readings, False, name))
            for _, name, readings, _ in self._news()
            for count in self._evidence.bases
            if not self._explains(count, name, readings) and self._offers(count, readings)
        }
        for (count, name, readings), probed in results.items():
            if name in probed.defects:
                self._found.append(Culprit(count, name, readings, probed.defects[name]))

    def _news(self) -> list[Culprit]:
        """Under `unruled` only a stuck game is a defect. The builds keep their own refusals."""
        return [
            culprit
            for culprit in self._found
            if culprit.name != BUILDS
            and len(culprit.readings - _ruled(culprit.readings)) <= (culprit.name == _STUCK)
            and not any(self._explains(*culprit[:2], fewer) for fewer in _flips(culprit.readings))
        ]

    def _probe(
        self,
        count: int,
        readings: Readings,
        unruled: bool,
        name: str | None = None,
        lead: Trace | None = None,
    ) -> Callable[[], Probed]:
        """For one defect, or for any that is not known under some of these readings."""
        tried = self._unruling(count, readings) if unruled else readings
        if not self._builds.allows(count, _variant(tried)):
            return partial(Probed, tried, {BUILDS: None})
        playable = self._builds.playable(count, _variant(tried))
        self._builds.drop_policies(count, _variant(tried))
        if unruled and (more := self._unruling(count, tried, playable.system)) != tried:
            return self._probe(count, more, unruled)  # it takes several readings to declare a gap
        is_small = self._evidence.is_small(count)
        may_peek = is_small or self._effort.level > 1
        names = [
            own
            for own in property_names(playable.system)
            if own != "rules-used" and (may_peek or own != "no-peeking")
            if not self._explains(count, own, tried)
        ]
        names = [name] * (name in property_names(playable.system)) if name else names
        look = by_checking if is_small else partial(by_playing, lead=lead)
        return partial(_probed, tried, partial(look, playable, names, self._effort))

    def _unruling(self, count: int, readings: Readings, *more: System) -> Readings:
        """With each gap unruled that is not known to open under these readings."""
        if self._explains(count, _STUCK, readings):
            return readings
        parts = [DEFAULTS, *(v for v in self._evidence.variants(count) if readings.issuperset(v))]
        built = (self._builds.system(count, variant) for variant in parts)
        ambiguities = (a for system in (*built, *more) for a in system.ambiguities)
        for gap in dict.fromkeys(a.name for a in ambiguities if a.is_gap and a.chosen != UNRULED):
            wider = readings | {(gap, UNRULED)}
            opens = any((gap, UNRULED) in c.readings <= wider for c in self._at(count))
            if not (opens or gap in dict(readings)):
                readings = wider
        return readings

    def _offers(self, count: int, readings: Readings) -> bool:
        return readings <= {choice for v in self._evidence.rivals(count) for choice in v}

    def _at(self, count: int) -> Iterator[Culprit]:
        return (culprit for culprit in (*self._known, *self._found) if culprit.players == count)

    def _explains(self, count: int, name: str, readings: Readings) -> bool:
        return any(c.name == name and c.readings <= readings for c in self._at(count))

    def _hiding(self, count: int) -> set[Readings]:
        return {_ruled(culprit.readings) for culprit in self._at(count)}


def _probed(readings: Readings, look: Callable[[], Defects]) -> Probed:
    return Probed(readings, look())


def _culprits(evidence: Evidence) -> Iterator[Culprit]:
    for variant, finding in evidence.findings:
        if finding._is_defect and finding.name != "rules-used":
            yield Culprit(finding.players[0], finding.name, frozenset(variant))
    for (count, variant), survey in evidence.surveys.items():
        yield from (Culprit(count, name, frozenset(variant)) for name in survey.leads)
        yield from (
            Culprit(count, _STUCK, frozenset([*variant, (g, UNRULED)])) for g in survey.gaps
        )


def _flips(readings: Readings) -> list[Readings]:
    order = sorted(readings, key=lambda choice: (choice[1] != UNRULED, choice))
    return [readings - {choice} for choice in order]


def _ruled(readings: Iterable[tuple[str, str]]) -> Readings:
    return frozenset(choice for choice in readings if choice[1] != UNRULED)


def _variant(readings: Readings) -> Variant:
    return tuple(sorted(readings))
