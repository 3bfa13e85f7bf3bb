"""A spec as parts of a Sphinx page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from docutils import nodes
from sphinx.addnodes import only

from rulespec import System, Trace, start
from rulespec._base.errors import counted
from rulespec._base.rulebook import Rulebook
from rulespec._core.about import RuleInfo
from rulespec._display.overview import Table, parameter_table, state_table, subtitle
from rulespec._display.stepper import MOST_STEPS, stepper_html
from rulespec._display.steps import tell
from verify._analyses.check.checking import check
from verify._results.wording import how_sure
from . import phases, readable
from .page import Page

Nodes = list[nodes.Node]

_SAMPLE_MOVES = 60
_PAGE_WIDTH = 80  # in letters, for builders of plain text
_STYLE = """<style>
.rs-rule { display: flex; flex-wrap: wrap; gap: 0 1.2em; border-top: 1px solid #8884 }
.rs-rule > div { flex: 2 1 13em; min-width: 0 }
.rs-rule > div + div { flex: 3 1 22em }
.rs-rule pre { white-space: pre-wrap }
.rs-rule :is(p, div[class*="highlight-"]) { margin: .4em 0 }
</style>"""
# Sphinx marks a search term in an SVG with a rectangle behind the text. Unless the theme says
# otherwise, the rectangle takes the text's own colour.
_SEARCH_MARK = "<style>rect.highlighted { fill: #fbe54e; fill-opacity: .4 }</style>"


@dataclass(frozen=True)
class Manual:
    game: System
    name: str  # no other on the page has it
    claims: Sequence[str]
    time_limit: float | None

    def picture(self) -> Nodes:
        picture = start(self.game).draw()
        summary = f"{self.game.about.spec.summary} Shown for {subtitle(self.game)}."
        text = nodes.literal_block(text=str(picture), language="none")
        image = [*_image(f"<p>{picture.to_svg()}</p>"), only("", text, expr="not html")]
        return [nodes.paragraph(text=summary.strip()), *image]

    def rules(self) -> Nodes:
        about = self.game.about
        shown = _on_the_web(_STYLE)
        shown += [nodes.paragraph(text=f"{about.spec.says}:")] * about.spec.restated
        for rule in (rule for rule in about.rules if not rule.optional):
            code = readable.rule_text(rule) or (rule.effects.text if rule.effects else "")
            shown.append(self._beside(rule.name, _kind(rule), rule.cites, rule.meaning, code))
        for sentence in about.restrictions:
            code = readable.restriction_text(sentence)
            shown.append(self._beside(sentence.name, "", sentence.cites, "", code))
        for ending in self.game.endings:
            cites = [c.phrase for c in about.cited_by("ending", ending.name)]
            code = readable.ending_text(self.game, ending.name)
            shown.append(self._beside(ending.name, "an ending", cites, "", code))
        if terms := readable.terms(self.game):
            rows = [(nodes.literal(text=a), nodes.literal(text=b)) for a, b in terms.items()]
            shown.append(_table(("Name in the rules", "Stands for"), rows))
        return shown

    def phases(self) -> Nodes:
        declared = any(component.kind == "phases" for component in self.game.about.components)
        boxes = "the phases" if declared else "the sets of rules that are open at once"
        caption = (
            f"The boxes are {boxes}. The arrows are those met in {phases.MOVES:,} random moves."
        )
        found = phases.arrows(self.game)
        return [*_image(phases.diagram(found)), nodes.paragraph(text=caption)] if found else []

    def state(self) -> Nodes:
        return _plain_table(state_table(self.game))

    def parameters(self) -> Nodes:
        return _plain_table(parameter_table(self.game))

    def ambiguities(self) -> Nodes:
        rows = []
        for about in self.game.ambiguities:
            name = nodes.paragraph("", "", nodes.literal(text=about.name))
            name += nodes.Text(" (a gap)" * about.is_gap)
            phrases = [nodes.paragraph("", "", nodes.emphasis(text=p)) for p in about.cites]
            readings = nodes.bullet_list()
            for reading, meaning in about.readings.items():
                default = f" The default. {about.why}" if reading == about.default else ""
                line = nodes.paragraph(
                    "", "", nodes.literal(text=reading), nodes.Text(f" {meaning}")
                )
                readings += nodes.list_item("", line)
                line += nodes.emphasis(text=default) if default else []
            rows.append((nodes.container("", name, *phrases), readings))
        quoted = "Ambiguity and phrase" + ", as restated" * self.game.about.spec.restated
        return [_table((quoted, "Readings"), rows)] if rows else []

    def assumptions(self) -> Nodes:
        items = [
            nodes.list_item("", nodes.paragraph(text=a.text)) for a in self.game.about.assumptions
        ]
        return [nodes.bullet_list("", *items)] if items else []

    def properties(self) -> Nodes:
        result = check(self.game, properties=self.claims, time_limit=self.time_limit)
        page = Page(f"{self.name}-properties").render("properties.html", result=result)
        plain = _table(("Property", "Verdict"), [(f.name, how_sure(f)) for f in result.results])
        return _on_the_web(_SEARCH_MARK + page, plain)

    def play(self) -> Nodes:
        return stepper(phases.sample_play(self.game, _SAMPLE_MOVES), f"{self.name}-play")

    def _beside(
        self, name: str, kind: str, cites: Sequence[str], meaning: str, code: str
    ) -> nodes.container:
        title = nodes.paragraph("", "", nodes.literal(text=name), nodes.Text(f" {kind}"))
        words = nodes.container("", title, *_sentences(self.game.about.spec.rulebook, cites))
        words += [nodes.paragraph("", "", nodes.emphasis(text=meaning))] if meaning else []
        block = [nodes.literal_block(code, code, language="python", force=True)] if code else []
        return nodes.container("", words, nodes.container("", *block), classes=["rs-rule"])


PARTS: dict[str, tuple[str, Callable[[Manual], Nodes]]] = {
    "picture": ("", Manual.picture),
    "rules": ("Rules", Manual.rules),
    "phases": ("Phases", Manual.phases),
    "state": ("State", Manual.state),
    "parameters": ("Parameters", Manual.parameters),
    "ambiguities": ("Ambiguities", Manual.ambiguities),
    "assumptions": ("Assumptions", Manual.assumptions),
    "properties": ("Properties", Manual.properties),
    "play": ("A random play", Manual.play),
}


def stepper(trace: Trace, name: str) -> Nodes:
    story = tell(trace, MOST_STEPS)
    rows = [(str(step.number), step._who, step.move, step.summary) for step in story.steps]
    moves = [_table(("Number", "Who", "Move", "Changes"), rows)] if rows else []
    outcome = nodes.paragraph(text=story.outcome)
    return _on_the_web(_SEARCH_MARK + stepper_html([trace], name=name), *moves, outcome)


def notes(game: System) -> Nodes:
    return [nodes.note("", *(nodes.paragraph(text=note) for note in game.notes))] * bool(game.notes)


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def _image(svg: str) -> Nodes:
    return [*_on_the_web(_SEARCH_MARK), _html(svg)]


def _on_the_web(text: str, *elsewhere: nodes.Node) -> Nodes:
    """An epub counts as HTML, but must be XML, with no style in its body and no stray script."""
    return [
        only("", _html(text), expr="html and not epub"),
        only("", *elsewhere, expr="epub or not html"),
    ]


def _kind(rule: RuleInfo) -> str:
    count = sum(move.guard.high for move in rule.moves)
    if rule.kind == "step":
        return "a step"
    return counted(count, "outcome") + " of chance" if rule.chance else counted(count, "move")


def _sentences(book: Rulebook | None, cites: Sequence[str]) -> Nodes:
    """The sentences in which the phrases stand, with the phrases in bold."""
    if book is None:
        return [nodes.paragraph(text=phrase) for phrase in cites]
    spans = sorted(span for phrase in cites for span in book.find(phrase))
    shown: Nodes = []
    for place, end in book.sentences_at(spans):
        sentence = nodes.paragraph(text=book.lead_in((place, end)))
        for first, last in spans:
            if first < end and place < last:
                first, last = max(first, place), min(last, end)
                sentence += [
                    nodes.Text(book.prose[place:first]),
                    nodes.strong(text=book.prose[first:last]),
                ]
                place = last
        sentence += nodes.Text(book.prose[place:end])
        shown.append(sentence)
    return shown


def _plain_table(table: Table) -> Nodes:
    rows: list[list[str | nodes.Element]] = [
        [nodes.literal(text=name), *rest] for name, *rest in table.rows
    ]
    return [_table(table.header, rows)] if rows else []


def _table(header: Sequence[str], rows: Iterable[Iterable[str | nodes.Element]]) -> nodes.table:
    def entry(content: str | nodes.Element) -> nodes.entry:
        if isinstance(content, str):
            return nodes.entry("", nodes.paragraph(text=content))
        inline = isinstance(content, nodes.Inline)
        return nodes.entry("", nodes.paragraph("", "", content) if inline else content)

    group = nodes.tgroup(
        "", *(nodes.colspec(colwidth=_PAGE_WIDTH // len(header)) for _ in header), cols=len(header)
    )
    group += nodes.thead("", nodes.row("", *map(entry, header)))
    group += nodes.tbody("", *(nodes.row("", *map(entry, row)) for row in rows))
    return nodes.table("", group, classes=["colwidths-auto"], align="left")
