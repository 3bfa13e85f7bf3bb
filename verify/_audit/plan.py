"""The work of auditing one game, in rounds. The tasks of a round can run side by side."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, combinations
from typing import Any

from rulespec import System, Trace, load
from rulespec._core.about import UNRULED
from verify._audit.conclusions import DEFAULTS, Choice, Evidence, conclude, is_news
from verify._check.peeking import twin_condition
from verify._check.properties import check_properties, property_names
from verify._compare.survey import Order, Survey, survey
from verify._findings import Finding, GameAudit
from verify._hunting import Playable
from verify._inquiry import Effort
from verify._rounds import Rounds, Task

Tasks = Mapping[Any, Task]

_BY_SOLVER = ("no-peeking", "rules-used")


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
        counts, evidence = self._bases, self._evidence
        yield from self._round(self._surveying(count, DEFAULTS) for count in counts)
        yield from self._round(chain(self._open_gaps(), *map(self._main_work, counts)))
        yield from self._round(self._follow_ups())
        yield from self._round(self._at_other_counts())
        evidence.citations = [c for s in self._systems.values() for c in s.about.citations]
        return conclude(evidence)

    def _open_gaps(self) -> Iterator[Tasks]:
        surveys = self._evidence.surveys.items()
        leads = [(n, gap, lead.trace) for (n, _), s in surveys for gap, lead in s.gaps.items()]
        for count, gap, trace in leads:
            # Only the soonest witness is kept, so only it need be proved the soonest.
            _, soonest = min((other.turns, n) for n, name, other in leads if name == gap)
            yield self._checking(count, ((gap, UNRULED),), {"never-stuck": trace}, soonest == count)

    def _main_work(self, count: int) -> Iterator[Tasks]:
        yield self._checking(count, DEFAULTS, dict.fromkeys(property_names(self._bases[count])))
        for choice in self._choices(count):
            yield self._surveying(count, choice)
        for pair in self._other_pairs(count):
            yield {("pair", count, pair): Task(partial(self._pair, count, *pair))}

    def _round(self, work: Iterable[Tasks]) -> Rounds[None]:
        results = yield {key: task for tasks in work for key, task in tasks.items()}
        for (kind, count, key), result in results.items():
            if kind == "survey":
                self._evidence.surveys[count, key] = result
            elif kind == "pair":
                self._evidence.other_pairs[count, key] = result
            else:
                self._evidence.findings += [(key, finding) for finding in result]

    def _follow_ups(self) -> Iterator[Tasks]:
        """Look closely at whatever a reading does that the defaults do not."""
        soonest: dict[tuple[Choice, str], Trace] = {}
        for (count, choice), surveyed in self._evidence.surveys.items():
            if _is_gap(choice):
                continue
            usual = self._evidence.surveys.get((count, DEFAULTS), surveyed)
            verdicts = self._evidence.under_defaults(count)
            fine = [name for name, finding in verdicts.items() if finding.verdict != "violated"]
            if self._effort.level > 1 or any(map(_is_exhaustive, verdicts.values())):
                yield from self._in_full(count, choice, surveyed, usual, fine)
                continue
            if choice and count == min(self._bases):
                if surveyed.unused - usual.unused:
                    yield self._checking(count, choice, {"rules-used": None})
                if "no-peeking" in fine and not self._is_as_blind(count, choice, verdicts):
                    yield self._checking(count, choice, {"no-peeking": None})
            if choice and surveyed.capped and "can-finish" in fine:
                yield self._checking(count, choice, {"can-finish": None})
            leads = {
                (choice, n): lead for n, lead in surveyed.leads.items() if choice and n in fine
            }
            for gap in surveyed.gaps.keys() - usual.gaps.keys():
                leads[((gap, UNRULED),), "never-stuck"] = surveyed.gaps[gap]
            for key, lead in sorted(leads.items()):
                soonest[key] = min(soonest.get(key, lead.trace), lead.trace, key=lambda t: t.turns)
        for (_, name), trace in soonest.items():
            count = trace.game.players
            readings = trace.game.readings.items() - self._bases[count].readings.items()
            yield self._checking(count, tuple(sorted(readings)), {name: trace})

    def _at_other_counts(self) -> Iterator[Tasks]:
        """What takes a solver was tried for the fewest players. If it was found, try the rest."""
        findings = self._evidence.findings
        tried = {(finding.players[0], choice, finding.name) for choice, finding in findings}
        for choice, finding in findings:
            if choice and finding.verdict == "violated" and finding.name in _BY_SOLVER:
                for count in self._bases:
                    if (count, choice, finding.name) not in tried and choice in self._choices(
                        count
                    ):
                        yield self._checking(count, choice, {finding.name: None})

    def _in_full(
        self, count: int, choice: Choice, surveyed: Survey, usual: Survey, fine: Sequence[str]
    ) -> Iterator[Tasks]:
        if choice:
            names = property_names(self._system(count, choice))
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
    ) -> Tasks:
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

    def _is_as_blind(self, count: int, choice: Choice, verdicts: Mapping[str, Finding]) -> bool:
        """Whether the defaults' proof of `no-peeking` carries over to this reading."""
        usual, other = (twin_condition(self._system(count, c), ()) for c in (DEFAULTS, choice))
        return usual is other and verdicts["no-peeking"].method == "dependencies"

    def _surveying(self, count: int, choice: Choice) -> Tasks:
        return {("survey", count, choice): Task(partial(self._survey, count, choice))}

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
