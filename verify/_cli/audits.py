"""An audit as the terminal shows it: on one screen, or in full."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import wrap

from rulespec._base.errors import counted
from verify._results.findings import BUILDS, Audit, Finding, GameAudit
from verify._results.questions import Question
from verify._results.wording import players_of
from verify._runtime.shell import quoted
from verify._views.items.agenda import agenda, audited_for, tally
from verify._views.items.item import Item
from verify._views.report import QUESTIONS
from .findings import Replay, say_comparison, say_finding
from .output import say

Line = tuple[str, str]
"""A text and its style."""

_COLUMNS, _ROWS = 100, 42
_FEWEST_ROWS = 7  # for each game, however many there are
_INDENT, _LABEL = 5, 11
_QUOTES_IN_A_SUMMARY = 2
_STYLES = {"defect": "bold red", "gap": "bold red", "question": "bold yellow"}


def say_summary(audit: Audit, replay: Replay, page: Path | None) -> None:
    rows = max(_ROWS // max(len(audit.games), 1), _FEWEST_ROWS)
    for game in audit.games:
        items = [item for item in agenda(game) if item.is_open]
        counts = ", ".join(tally(items).values()) or "nothing to fix was found"
        say((game.game.title, "bold underline"), *_after_the_title(game), f" · {counts}")
        caveats = [*game.game.notes, *(f.summary for f in game.results if f.name == BUILDS)]
        notes = [(line, "yellow") for note in caveats for line in _wrapped("  ", note)]
        for line in [*notes, *_gravest(items, rows - len(notes) - 1, replay)]:
            say(line)
        say()
    _say_closing(audit, page)
    say(
        (
            "Add --verbose to list everything, with what was proved. Seat 0 is who moves first.",
            "dim",
        )
    )


def _gravest(items: Sequence[Item], rows: int, replay: Replay) -> list[Line]:
    """As many as fit. The first is told in full, if that leaves half the room for the others."""
    told = [list(_in_brief(item)) for item in items]
    if items and len(first := list(_in_full(items[0], replay, brief=True))) <= rows // 2:
        told[0] = first
    lines: list[Line] = []
    for shown, own in enumerate(told):
        if shown and len(lines) + len(own) + (shown < len(told) - 1) > rows:
            return [
                *lines,
                (f"{'':{_INDENT}}And {', '.join(tally(items[shown:]).values())}.", "dim"),
            ]
        lines += own
    return lines


def _headline(item: Item, most: int | None = None) -> Iterator[Line]:
    text = f"{item.term.capitalize()} ({item.title}): {item.what}"
    lines = _wrapped(f"{item.number:>{_INDENT - 2}}. ", text, most)
    return ((line, _STYLES.get(item.kind, "")) for line in lines)


def _in_brief(item: Item) -> Iterator[Line]:
    yield from _headline(item, most=2)
    if isinstance(item.source, Finding) and item.source.why:
        yield from ((line, "") for line in _wrapped(" " * _INDENT, item.source.why, most=2))
    cited = [f"See “{q.phrase}”" for q in item.quotes[:1] if f"“{q.phrase}”" not in item.what]
    yield _wrapped(" " * _INDENT, " ".join([f"{item.gist}.", *cited]), most=1)[0], "dim"


def _in_full(item: Item, replay: Replay, *, brief: bool = False) -> Iterator[Line]:
    yield from _headline(item)
    quotes = item.quotes[: _QUOTES_IN_A_SUMMARY if brief else None]
    rows = [*item.facts, ("Look at", tuple(f"“{q.sentence}”{q.caveat}" for q in quotes))]
    if not brief:
        answers = tuple(f"- {answer.text} {answer.aside}" for answer in item.answers)
        rows += [("Also", item.also), ("Decide", (item.ask, *answers, item.settling))]
    for label, texts in rows:
        for place, text in enumerate(filter(None, texts)):
            lead = f"{'':{_INDENT}}{label * (place == 0):{_LABEL}}"
            yield from ((line, "") for line in _wrapped(lead, text))
    if path := item.witness and replay(item.witness):  # a command is never wrapped
        yield f"{'':{_INDENT}}{'See it':{_LABEL}}rulespec replay {quoted(path)}", ""


def _wrapped(lead: str, text: str, most: int | None = None) -> list[str]:
    return wrap(
        text, _COLUMNS, initial_indent=lead, subsequent_indent=" " * len(lead), max_lines=most,
        placeholder=" …", break_on_hyphens=False,
    )  # fmt: skip


def say_everything(audit: Audit, replay: Replay, page: Path | None) -> None:
    for game in audit.games:
        _say_game(game, replay)
    defects = sum(len(game._defects) for game in audit.games)
    questions = sum(len(game.questions) for game in audit.games)
    pairs = [pair for game in audit.games for c in game.ambiguities for pair in c.pairs]
    differing = sum(pair.verdict == "differ" for pair in pairs)
    totals = f"{counted(defects, 'finding')}; {counted(questions, 'open question')}"
    say((f"{totals}; {differing} of {len(pairs)} pairs differ.", "bold"))
    _say_closing(audit, page)


def _say_game(audited: GameAudit, replay: Replay) -> None:
    say((audited.game.title, "bold underline"), *_after_the_title(audited))
    for note in audited.game.notes:
        say((f"  {note}", "yellow"))
    for finding in audited.results:
        say_finding(audited.game, finding, replay, among=audited.results)
    if questions := [item for item in agenda(audited) if isinstance(item.source, Question)]:
        _say_section("Questions")
    for line in (line for item in questions for line in _in_full(item, replay)):
        say(line)
    if compared := [comparison for comparison in audited.ambiguities if comparison.pairs]:
        others = " · each with the other readings at their defaults" * (len(compared) > 1)
        figures = f" · figures for {players_of([audited.game.players])}"
        _say_section("Where the readings part", figures, others)
    for comparison in compared:
        say_comparison(comparison, replay, brief=True)
    if audited.uncited:
        _say_section("Sentences of the rulebook that nothing cites")
    for sentence in audited.uncited:
        say(f"    {sentence}")
    say()


def _after_the_title(audited: GameAudit) -> list[str]:
    return [f" · {players}" for players in [audited_for(audited)] if players]


def _say_section(title: str, *remarks: str) -> None:
    say()
    say("  ", (title, "bold underline"), *remarks)


def _say_closing(audit: Audit, page: Path | None) -> None:
    if not audit.complete:
        say((f"{audit._setback}, so some readings and properties are missing.", "yellow"))
    if page:
        say(f"The report is {page}, and the list for an editor {page.with_name(QUESTIONS)}")
    else:
        say("Add --out DIR for a report with plays to step through, and a list for an editor.")
