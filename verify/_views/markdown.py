"""`questions.md`: an audit as a list for an editor to work through."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from textwrap import indent

from rulespec import SpecError, Trace
from rulespec._base.tiles import printable
from rulespec._display.picture import draw
from rulespec._display.stepper import MOST_STEPS
from rulespec._display.steps import tell
from rulespec._display.words import runs_in_words
from verify._results.findings import Audit, Comparison, Finding, GameAudit
from verify._results.witness import Witness
from verify._results.wording import when_it_happens
from verify._runtime.shell import quoted
from .items.agenda import agenda, audited_for, glossary, tally
from .items.contrast import contrast
from .items.item import Item, code_spans
from .items.quotes import Quote

_MOST_TURNS, _LONGEST_RUN = 12, 3
# What Markdown, with GitHub's additions, would read as markup, a link or an entity.
_MARKUP = re.compile(r"[\\`*\[\]<>&#|~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_OPENS_A_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=])")


def questions_for_an_editor(audit: Audit, paths: Mapping[int, str]) -> str:
    """`paths` says where traces were saved, by their id."""
    agendas = [agenda(game) for game in audit.games]
    blocks = [
        "# Questions for the editor",
        "Each item needs a ruling, the gravest first. `index.html` shows the same items, under the "
        "same numbers, with their plays drawn. Seat 0 is the player who moves first, and the spec "
        "is the rulebook written as a program. The other terms are explained at the end.",
    ]
    if not audit.complete:
        blocks.append("**This audit was cut short, so there may be more to find.**")
    for game, items in zip(audit.games, agendas, strict=True):
        blocks += _game(game, items, paths)
    terms = (f"**{term}**: {meaning}" for term, meaning in glossary(audit, agendas))
    return "\n\n".join([*blocks, "## Terms", _bullets(terms)]) + "\n"


def text(written: str) -> str:
    """Markdown that shows as this text, on one line. What stands in backticks is set as code."""
    parts = code_spans(printable(" ".join(written.split())))
    joined = "".join(f"`{p}`" if is_code else _MARKUP.sub(r"\\\g<0>", p) for p, is_code in parts)
    return _OPENS_A_BLOCK.sub(r"\1\\\2", joined)


def _game(audit: GameAudit, items: Sequence[Item], paths: Mapping[int, str]) -> Iterator[str]:
    yield f"## {text(audit.game.title)}"
    counts = ", ".join(tally(item for item in items if item.is_open).values())
    players = f"With {audited_for(audit)}, the" if audit.results else "The"
    yield f"{players} audit found {counts or 'nothing to fix'}."
    yield from map(text, audit.game.notes)
    for item in items:
        if item.is_open:
            yield from _open(item, paths, _shown_before(item, items))
    if settled := [item for item in items if not item.is_open]:
        yield "### Settled"
        yield _bullets(map(_settled, settled))


def _shown_before(item: Item, items: Sequence[Item]) -> Item | None:
    """An earlier item whose play would be told in the very same words."""
    if not (item.witness and isinstance(item.source, Finding)):
        return None
    alike = (
        other
        for other in items[: item.number - 1]
        if other.witness and isinstance(other.source, Finding)
        if other.witness.moves == item.witness.moves
        if [*_witness(other, other.witness)] == [*_witness(item, item.witness)]
    )
    return next(alike, None)


def _open(item: Item, paths: Mapping[int, str], same_play: Item | None) -> Iterator[str]:
    yield f"### {item.number}. {item.term.capitalize()}: {text(item.title)}"
    yield text(item.what)
    yield from (f"> {_quoted(quote)}" for quote in item.quotes)
    facts = [*item.facts, *[("Also", item.also)] * bool(item.also)]
    yield _bullets(f"**{label}:**{_nested(lines)}" for label, lines in facts)
    if item.ask:
        yield f"**Decide:** {text(item.ask)}"
    if item.answers:
        yield _bullets(f"[ ] {text(f'{a.text} {a.aside}')}" for a in item.answers)
    if item.settling:
        yield text(item.settling)
    if item.witness:
        if same_play:
            yield f"**The play.** It is the same as in item {same_play.number}."
        else:
            yield from _witness(item, item.witness)
        if path := paths.get(id(item.witness.trace)):
            yield f"To step through it: `rulespec replay {quoted(path)}`"


def _settled(item: Item) -> str:
    sentences = [item.what, *item.when, item.settling]
    label = f"**{item.number}. {item.term.capitalize()}: {text(item.title)}.**"
    return " ".join([label, *map(text, filter(None, sentences))])


def _quoted(quote: Quote) -> str:
    if quote.is_whole or not (quote.phrase[0].isalnum() and quote.phrase[-1].isalnum()):
        return text(quote.sentence) + quote.caveat  # bold needs a letter on its inside
    before = text(quote.before) + " " * quote.before.endswith(" ")
    after = " " * quote.after.startswith(" ") + text(quote.after)
    return f"{before}**{text(quote.phrase)}**{after}{quote.caveat}"


def _witness(item: Item, witness: Witness) -> Iterator[str]:
    yield f"**The play.** {when_it_happens(witness)}"
    if isinstance(item.source, Comparison):  # its two ends are told under "Why"
        yield from _play(witness.trace, with_outcome=False)
    elif witness.twin:
        for lead, side in zip(("One play:", "Another play:"), contrast(witness), strict=True):
            yield lead
            yield from _play(side.trace)
            yield from map(text, side.facts)
    else:
        yield from _play(witness.trace)


def _play(trace: Trace, *, with_outcome: bool = True) -> Iterator[str]:
    story = tell(trace, MOST_STEPS)
    turn_of = {step.number - 1: step.turn for step in story.steps}
    told = [(turn_of[at], sentence) for at, sentence in runs_in_words(trace) if at in turn_of]
    turns = [
        f"Turn {turn}: {text(' '.join(_condensed(sentence for _, sentence in own)))}"
        for turn, own in groupby(told, key=lambda pair: pair[0])
    ]
    if story.skipped or turns[_MOST_TURNS:]:
        turns = ["The earlier turns are in the replay.", *turns[-_MOST_TURNS:]]
    if with_outcome and story.standing != "open":
        turns.append(text(story.outcome))
    if turns:
        yield _bullets(turns)
    with suppress(SpecError):  # a mistake in the picture is reported when the page is made
        if with_outcome and (picture := str(draw(story.final))):
            yield "The position then" + (
                ", with hidden things in braces:" if "{" in picture else ":"
            )
            yield indent(picture, "    ")


def _condensed(sentences: Iterable[str]) -> Iterator[str]:
    """What one actor does in a row is one sentence, in which many like moves are counted."""
    split = (sentence.removesuffix(".").split(": ", 1) for sentence in sentences)
    for actor, own in groupby(split, key=lambda parts: parts[0]):
        deeds: list[str] = []
        for deed, alike in groupby(deed for _, deed in own):
            times = len(list(alike))
            deeds += [f"{deed} ({times} times)"] if times > _LONGEST_RUN else [deed] * times
        yield f"{actor}: {'; '.join(deeds)}."


def _nested(lines: Sequence[str]) -> str:
    return "".join(("\n  - " if lines[1:] else " ") + text(line) for line in lines)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)
