"""What the templates may use while they make one page."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import inf
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rulespec import Trace
from rulespec._core.sides import win_labels
from rulespec._display.overview import settings
from rulespec._display.stepper import Stage
from verify._results import wording
from verify._results.findings import Audit, Comparison, Difference, Finding, GameAudit
from verify._results.witness import Witness
from verify._runtime.shell import quoted
from verify._views.items.agenda import agenda, audited_for, glossary, gravity, tally
from verify._views.items.conditions import conditions
from verify._views.items.contrast import contrast
from verify._views.items.defects import defect
from verify._views.items.item import Item, code_spans
from verify._views.items.phrases import meanings, pair_conditions, phrase, players_in
from . import figures
from .rulebook import Mark, Marked

_PLAYED_ON = '<p class="quiet">Both plays go on a little here, until the difference shows.</p>'


class Page:
    """`paths` says where traces were saved, by their id. A `still` page reads without a script."""

    def __init__(
        self, name: str = "", paths: Mapping[int, str] | None = None, *, still: bool = True
    ) -> None:
        self._stage = Stage(name)
        self._paths = paths or {}
        self._still = still
        self._anchors: dict[int, str] = {}
        self._agendas: dict[int, list[Item]] = {}
        self._prefix = f"{self._stage.name}-" * still  # a notebook holds many pages

    def render(self, template: str, **values: Any) -> str:
        return _environment().get_template(template).render(page=self, **values)

    def stepper(
        self, witness: Witness, labels: Sequence[str] = (), found: Sequence[Difference] = ()
    ) -> Markup:
        if witness.twin is None:
            return self.play(witness.trace)
        traces, facts = zip(*contrast(witness, found), strict=True)
        titles = labels or ("One play", "Another play")
        note = _PLAYED_ON if traces[0] is not witness.trace else ""
        return Markup(note + self._stage.stepper(traces, titles, facts, still=self._still))

    def play(self, trace: Trace) -> Markup:
        return Markup(self._stage.stepper([trace], still=self._still))

    def script(self) -> Markup:
        return Markup(self._stage.script())

    def files(self, witness: Witness) -> list[str]:
        traces = (witness.trace, witness.twin)
        return [self._paths[id(trace)] for trace in traces if id(trace) in self._paths]

    def anchor(self, thing: object) -> str:
        return self._anchors.setdefault(id(thing), f"{self._prefix}at-{len(self._anchors)}")

    def agenda(self, audit: GameAudit) -> list[Item]:
        if id(audit) not in self._agendas:
            self._agendas[id(audit)] = agenda(audit)
        return self._agendas[id(audit)]

    def glossary(self, audit: Audit) -> list[tuple[str, str]]:
        return list(glossary(audit, list(map(self.agenda, audit.games))))

    def gravest_first(self, audits: Sequence[GameAudit]) -> list[GameAudit]:
        return sorted(audits, key=lambda a: min(map(gravity, self.agenda(a)), default=inf))

    def rulebook(self, audit: GameAudit) -> Marked | None:
        book = audit.game.about.spec.rulebook
        if book is None:
            return None
        marks = [
            Mark(quote.span, item.kind, str(item.number), self.anchor(item.source), item.name)
            for item in self.agenda(audit)
            for quote in item.quotes
            if quote.span
        ]
        marks.sort(key=lambda mark: mark.span[1] - mark.span[0])  # a phrase shows in its sentence
        uncited = set(audit.uncited)
        marks += [
            Mark(span, "uncited", "uncited", f"{self.anchor(audit)}-uncited")
            for span in book.sentences()
            if book.quote(span) in uncited
        ]
        return Marked(book, marks)


def comparison_of(item: Item, audit: GameAudit | None) -> Comparison | None:
    """The readings to show side by side in the item's card."""
    if isinstance(item.source, Comparison):
        return item.source
    compared = audit.ambiguities if audit and item.kind == "gap" else ()
    return next((c for c in compared if c.ambiguity and c.ambiguity.name == item.name), None)


def failures(finding: Finding, items: Sequence[Item]) -> list[Item]:
    """The items that are about the same property."""
    return [i for i in items if isinstance(i.source, Finding) and i.source.name == finding.name]


def prose(text: str) -> Markup:
    """Text stays text, and what stands in backticks is set as code."""
    return Markup().join(
        Markup("<code>{}</code>").format(part) if is_code else part
        for part, is_code in code_spans(text)
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (
        audited_for, comparison_of, conditions, defect, failures, meanings, pair_conditions, phrase,
        players_in, quoted, settings, tally, win_labels,
    )  # fmt: skip
    environment.globals.update({f.__name__: f for f in helpers}, words=wording, figures=figures)
    environment.filters["prose"] = prose
    return environment
