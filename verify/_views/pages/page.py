"""What the templates may use while they make one page."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rulespec import Trace
from rulespec._core.about import UNRULED
from rulespec._core.sides import win_labels
from rulespec._display.overview import settings
from rulespec._display.stepper import Stage
from verify._results import wording
from verify._results.findings import Change, Comparison, Finding, GameAudit, Impact, Pair
from verify._results.witness import Witness
from verify._runtime.shell import quoted
from . import figures
from .rulebook import Mark, Marked

_GRAVEST_FIRST = ("differ", "unknown", "same")


class Page:
    """`paths` says where traces were saved, by their id. A `still` page reads without a script."""

    def __init__(
        self, name: str = "", paths: Mapping[int, str] | None = None, *, still: bool = True
    ) -> None:
        self._stage = Stage(name)
        self._paths = paths or {}
        self._still = still
        self._anchors: dict[int, str] = {}
        self._prefix = f"{self._stage.name}-" * still  # a notebook holds many pages

    def render(self, template: str, **values: Any) -> str:
        return _environment().get_template(template).render(page=self, **values)

    def stepper(self, witness: Witness, labels: tuple[str, ...] = ()) -> Markup:
        if witness.twin is None:
            return self.play(witness.trace)
        traces, labels = [witness.trace, witness.twin], labels or ("This play", "Its twin")
        return Markup(self._stage.stepper(traces, labels, still=self._still))

    def play(self, trace: Trace) -> Markup:
        return Markup(self._stage.stepper([trace], still=self._still))

    def script(self) -> Markup:
        return Markup(self._stage.script())

    def files(self, witness: Witness) -> list[str]:
        traces = (witness.trace, witness.twin)
        return [self._paths[id(trace)] for trace in traces if id(trace) in self._paths]

    def anchor(self, thing: object) -> str:
        return self._anchors.setdefault(id(thing), f"{self._prefix}at-{len(self._anchors)}")

    def rulebook(self, audit: GameAudit) -> Marked | None:
        book = audit.game.about.spec.rulebook
        if book is None:
            return None
        marks = [
            Mark(span, "violated", finding.name, self.anchor(finding))
            for finding in audit.results
            if finding.verdict == "violated" and not gap_of(finding)
            for phrase in finding.cites
            for span in book.find(phrase)
        ]
        for comparison in audit.ambiguities:
            if about := comparison.ambiguity:
                shown = [f for f in audit.results if f.witness and gap_of(f) == about.name]
                kind: Any = "gap" if shown else verdict_of(comparison)
                anchor = self.anchor(shown[0] if shown else comparison)
                spans = (span for phrase in about.cites for span in book.find(phrase))
                marks += [Mark(span, kind, about.name, anchor) for span in spans]
        uncited = set(audit.uncited)
        marks += [
            Mark(span, "uncited", "uncited", f"{self.anchor(audit)}-uncited")
            for span in book.sentences()
            if book.quote(span) in uncited
        ]
        return Marked(book, marks)


def gap_of(finding: Finding) -> str | None:
    """The gap that the finding shows to be real, if it is about one."""
    gaps = (name for name, reading in finding.readings.items() if reading == UNRULED)
    return next(gaps, None) if finding.name == "never-stuck" else None


def verdict_of(comparison: Comparison) -> Any:
    verdicts = [pair.verdict for pair in comparison.pairs]
    return min(verdicts, key=_GRAVEST_FIRST.index, default="unknown")


def largest_change(comparison: Comparison) -> tuple[Pair, Impact, Change] | None:
    """Of the changes beyond noise, the largest in a share of games, or else in length."""
    changes = [
        (pair, impact, change)
        for pair in comparison.pairs
        for impact in pair.impacts
        for change in impact.changes
        if not change.within_noise
    ]
    return max(
        changes,
        key=lambda found: (found[2]._unit == "share", abs(found[2].difference.value)),
        default=None,
    )


def tally(audit: GameAudit) -> dict[str, int]:
    """How many there are of each kind of result."""
    counts = dict.fromkeys(["violated", "gap", "differ", "unknown", "tested", "proved", "same"], 0)
    for finding in audit._defects:
        counts["gap" if gap_of(finding) else "violated"] += 1
    for finding in audit.results:
        counts[finding.verdict] += finding.verdict != "violated"
    gaps = {gap_of(finding) for finding in audit.results if finding.verdict == "violated"}
    for comparison in audit.ambiguities:
        if not (comparison.ambiguity and comparison.ambiguity.name in gaps):
            counts[verdict_of(comparison)] += 1
    return counts


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (gap_of, verdict_of, largest_change, tally, settings, quoted, win_labels)
    environment.globals.update({f.__name__: f for f in helpers}, words=wording, figures=figures)
    return environment
