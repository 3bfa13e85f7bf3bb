"""A game's items in the order in which to deal with them, and the words that they use."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rulespec._base.errors import counted
from verify._results.findings import Audit, Finding, GameAudit
from verify._results.questions import Question
from verify._results.wording import players_of
from .defects import defect
from .item import TERMS, Item, ItemKind
from .phrases import phrase
from .questions import question

_CONTRADICTIONS = ("rules-clash", "endings-clash", "steps-clash", "leak")
_BASICS = {
    "spec": "The rulebook written as a program, which the audit plays and examines.",
    "seat": "A player's place in the order of play. Seat 0 moves first, and seat 1 second.",
    "play": "A set-up and the moves made from it.",
    "move": "One thing that a player or chance does. A turn may take several moves.",
    "position": "How everything stands at one moment of a play.",
}
_READING = {
    "reading": "One way to understand a phrase. The default readings are those that the spec's "
    "author thinks likeliest, with a rule supplied for each gap."
}
_VERDICTS = {
    "proved": "True of every position that play can reach, for the players and readings stated.",
    "tested": "It rests on a sample of plays, which may have missed something.",
}


def agenda(audit: GameAudit) -> list[Item]:
    """The gravest first, and those that are settled last."""
    game, gaps = audit.game, {finding._gap for finding in audit._defects}
    compared = (c for c in audit.ambiguities if c.pairs)  # a limit may have left some out
    items = [
        *(defect(game, finding, audit.results) for finding in audit._defects),
        *(question(game, raised) for raised in audit.questions),
        *(phrase(c) for c in compared if not (c.ambiguity and c.ambiguity.name in gaps)),
        *(question(game, raised, settled=True) for raised in audit.settled),
    ]
    items.sort(key=gravity)
    return [replace(item, number=number) for number, item in enumerate(items, 1)]


def gravity(item: Item) -> int:
    """Lower is graver. What every reader runs into comes before what one reading leads to."""
    if isinstance(item.source, Finding):
        return 2 if item.readings else 0
    if isinstance(item.source, Question) and item.is_open:
        return 1 if item.source.kind in _CONTRADICTIONS else 3
    return 4 + list(TERMS).index(item.kind)


def audited_for(audit: GameAudit) -> str:
    """The numbers of players. Empty if the audit was cut short before any result."""
    counts = {count for finding in audit.results for count in finding.players}
    return players_of(counts) if counts else ""


def tally(items: Iterable[Item]) -> dict[ItemKind, str]:
    """Such as `2 gaps`, for each kind that there is."""
    counts = Counter(item.kind for item in items)
    return {kind: counted(counts[kind], term) for kind, (term, _) in TERMS.items() if counts[kind]}


def glossary(audit: Audit, agendas: Sequence[Sequence[Item]]) -> Iterator[tuple[str, str]]:
    """The words that these items use, each with its meaning."""
    yield from _BASICS.items()
    if any(game.ambiguities for game in audit.games):
        yield from _READING.items()
    if any(game.game.about.spec.restated for game in audit.games):
        yield "restated", "The sentence retells the published rulebook, and is not its wording."
    yield from (TERMS[kind] for kind in tally(item for items in agendas for item in items))
    yield from _VERDICTS.items()
