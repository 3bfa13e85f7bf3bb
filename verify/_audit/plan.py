"""The work of auditing one game, in rounds. The tasks of a round can run side by side."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

from rulespec import System, Trace, load
from rulespec._core.about import UNRULED
from verify._audit.conclusions import DEFAULTS, Choice, Evidence, conclude, is_news
from verify._check.peeking import twin_condition
from verify._check.properties import check_properties, property_names
from verify._compare.survey import Lead, Order, Survey, survey
from verify._findings import Finding, GameAudit
from verify._hunting import Playable
from verify._inquiry import Effort
from verify._rounds import Rounds, Task


class Plan:
    """A choice is the readings in which a system differs from the base for its player count."""

    def __init__(
        self,
        bases: Mapping[int, System],
        effort: Effort,
        on_finding: Callable[[System, Finding], None] | None,
    ) -> None:
        self._bases, self._effort, self._on_finding = bases, effort, on_finding
        self._quick = replace(effort, seeks_shortest=effort.level > 1)
        self._systems: dict[tuple[int, Choice], System] = {
            (count, DEFAULTS): base for count, base in bases.items()
        }
        self._playables: dict[tuple[int, Choice], Playable] = {}
        self._evidence = Evidence(bases)

    def rounds(self) -> Rounds[GameAudit]:
        evidence, counts = self._evidence, list(self._bases)
        yield from self._round(
            {("survey", n, DEFAULTS): Task(partial(self._survey, n, DEFAULTS)) for n in counts}
        )

        tasks: dict[Any, Task] = {}
        leads = [
            (n, gap, lead) for (n, _), s in evidence.surveys.items() for gap, lead in s.gaps.items()
        ]
        for count, gap, lead in leads:
            # Only the soonest witness is kept, so only it need be proved the soonest.
            rivals = [(other.trace.turns, n) for n, name, other in leads if name == gap]
            soonest = min(rivals)[1] == count
            tasks |= self._checking(count, ((gap, UNRULED),), {"never-stuck": lead.trace}, soonest)
        for count in counts:
            tasks |= self._checking(
                count, DEFAULTS, dict.fromkeys(property_names(self._bases[count]))
            )
            for choice in self._choices(count):
                tasks["survey", count, choice] = Task(partial(self._survey, count, choice))
                if not _is_gap(choice):
                    tasks["peeking", count, choice] = Task(
                        partial(self._peeking, count, choice), partial(self._announce, choice)
                    )
            for name, first, second in self._other_pairs(count):
                tasks["pair", count, (name, first, second)] = Task(
                    partial(self._pair, count, name, first, second)
                )
        yield from self._round(tasks)

        yield from self._round(dict(task for found in self._follow_ups() for task in found.items()))
        evidence.citations = [
            c for system in self._systems.values() for c in system.about.citations
        ]
        return conclude(evidence)

    def _round(self, tasks: Mapping[Any, Task]) -> Rounds[None]:
        for (kind, count, key), result in (yield tasks).items():
            if kind == "survey":
                self._evidence.surveys[count, key] = result
            elif kind == "pair":
                self._evidence.other_pairs[count, key] = result
            else:
                self._evidence.findings += [(key, finding) for finding in result]

    def _follow_ups(self) -> Iterator[dict[Any, Task]]:
        """Look closely at whatever a reading does that the defaults do not."""
        best: dict[tuple[Choice, str], tuple[int, Lead]] = {}
        for (count, choice), surveyed in self._evidence.surveys.items():
            usual = self._evidence.surveys.get((count, DEFAULTS), surveyed)
            verdicts = self._evidence.under_defaults(count)
            fine = [name for name, finding in verdicts.items() if finding.verdict != "violated"]
            if _is_gap(choice):
                continue
            if self._effort.level > 1 or any(_is_exhaustive(f) for f in verdicts.values()):
                yield from self._in_full(count, choice, surveyed, usual, fine)
                continue
            suspects = ["rules-used"] * bool(surveyed.unused - usual.unused)
            suspects += ["can-finish"] * bool(surveyed.capped and choice and "can-finish" in fine)
            yield self._checking(count, choice, dict.fromkeys(suspects))
            leads = {
                (choice, name): lead
                for name, lead in surveyed.leads.items()
                if choice and name in fine
            }
            for gap, lead in surveyed.gaps.items():
                if gap not in usual.gaps:
                    leads[((gap, UNRULED),), "never-stuck"] = lead
            for key, lead in leads.items():
                if key not in best or lead.trace.turns < best[key][1].trace.turns:
                    best[key] = count, lead
        for (_, name), (count, lead) in best.items():
            readings = lead.trace.game.readings.items() - self._bases[count].readings.items()
            yield self._checking(count, tuple(sorted(readings)), {name: lead.trace})

    def _in_full(
        self, count: int, choice: Choice, surveyed: Survey, usual: Survey, fine: Sequence[str]
    ) -> Iterator[dict[Any, Task]]:
        if choice:
            names = set(property_names(self._system(count, choice))) - {"no-peeking"}
            leads = {name: lead.trace for name, lead in surveyed.leads.items()}
            yield self._checking(count, choice, {n: leads.get(n) for n in fine if n in names})
        for gap in self._gaps(count, choice):
            if (
                gap not in usual.gaps
                and "never-stuck" in fine
                and "never-stuck" not in surveyed.leads
            ):
                lead = surveyed.gaps.get(gap)
                both = tuple(sorted((*choice, (gap, UNRULED))))
                yield self._checking(count, both, {"never-stuck": lead.trace if lead else None})

    def _checking(
        self, count: int, choice: Choice, leads: Mapping[str, Trace | None], shortest: bool = True
    ) -> dict[Any, Task]:
        """A task that checks these properties, if there are any."""

        def build() -> Callable[[], list[Finding]]:
            known = {name: trace for name, trace in leads.items() if trace}
            effort = self._effort if shortest else self._quick
            return partial(
                check_properties, self._playable(count, choice), list(leads), effort, known
            )

        task = Task(build, partial(self._announce, choice))
        return {(tuple(leads), count, choice): task} if leads else {}

    def _announce(self, choice: Choice, findings: Sequence[Finding]) -> None:
        for finding in findings:
            if self._on_finding and finding.verdict == "violated" and is_news(choice, finding):
                self._on_finding(self._bases[finding.players[0]], finding)

    def _peeking(self, count: int, choice: Choice) -> Callable[[], list[Finding]]:
        system = self._system(count, choice)
        if twin_condition(system, ()) is twin_condition(self._bases[count], ()):
            return list
        return partial(
            check_properties, self._playable(count, choice), ["no-peeking"], self._effort
        )

    def _survey(self, count: int, choice: Choice) -> Callable[[], Survey]:
        order = Order(self._playable(count, choice), self._quick, polish=count == min(self._bases))
        if choice:
            [(name, reading)] = choice
            base = self._bases[count]
            order = replace(order, rival=base, labels=(base.readings[name], reading))
        if not _is_gap(choice):
            gaps = {
                gap: self._system(count, tuple(sorted((*choice, (gap, UNRULED)))))
                for gap in self._gaps(count, choice)
            }
            order = replace(order, gaps=gaps, defects=True)
        return partial(survey, order)

    def _pair(self, count: int, name: str, first: str, second: str) -> Callable[[], Survey]:
        played, rival = (
            self._playable(count, ((name, second),)),
            self._system(count, ((name, first),)),
        )
        return partial(
            survey, Order(played, self._quick, rival, (first, second), count == min(self._bases))
        )

    def _choices(self, count: int) -> list[Choice]:
        ambiguities = self._bases[count].ambiguities
        return [
            ((a.name, reading),)
            for a in ambiguities
            for reading in a.readings
            if reading != a.chosen
        ]

    def _other_pairs(self, count: int) -> list[tuple[str, str, str]]:
        return [
            (a.name, *pair)
            for a in self._bases[count].ambiguities
            for pair in combinations([reading for reading in a.readings if reading != a.chosen], 2)
        ]

    def _gaps(self, count: int, choice: Choice) -> list[str]:
        ambiguities = self._system(count, choice).ambiguities
        return [
            a.name
            for a in ambiguities
            if a.is_gap and a.chosen != UNRULED and a.name not in dict(choice)
        ]

    def _system(self, count: int, choice: Choice) -> System:
        if (count, choice) not in self._systems:
            self._systems[count, choice] = load(self._bases[count], readings=dict(choice))
        return self._systems[count, choice]

    def _playable(self, count: int, choice: Choice) -> Playable:
        if (count, choice) not in self._playables:
            self._playables[count, choice] = Playable.of(self._system(count, choice))
        return self._playables[count, choice]


def _is_gap(choice: Choice) -> bool:
    return any(reading == UNRULED for _, reading in choice)


def _is_exhaustive(finding: Finding) -> bool:
    """The game is small, so every reading can afford the whole check."""
    return (finding.name, finding.verdict, finding.method) == ("in-range", "proved", "exhaustion")
