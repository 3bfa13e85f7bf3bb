"""A whole game as terms."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rulespec import RulespecError, System
from rulespec._language.components.boards import Grid
from rulespec._language.components.decks import Deck
from rulespec._language.components.dice import Dice
from rulespec._language.components.secrets import SecretChoices
from rulespec._language.rules import Rules
from . import expressions  # noqa: F401  (it declares its words)
from .effects import DECKS, SHUFFLES
from .helpers import Function
from .position import WrittenDeal, written_deals, written_view
from .rules import (
    WrittenEnding,
    WrittenRestriction,
    WrittenRule,
    written_endings,
    written_restriction,
    written_rule,
)
from .terms import Term, block, data_of
from .translation import Translation, watched

_NAMED = {
    watched(Rules.next_seat, "self"): ("next seat", ""),
    watched(Rules.end_turn, "self"): ("end turn", ""),
    watched(Dice.total, "self"): ("{0._name} total", "The sum of the faces."),
    watched(Deck.available, "self"): (
        "{0._name} available",
        "How many cards can be drawn, with those that a refill would bring.",
    ),
    watched(SecretChoices.all_made, "self"): (
        "all made {0._choices._name}",
        "Whether everyone has made their secret choice.",
    ),
    SHUFFLES: ("start {3}", "Chance shuffles after this move, one swap at a time."),
}
_LINES = watched(Grid.lines)


class Written(NamedTuple):
    translation: Translation
    rules: Sequence[WrittenRule]
    restrictions: Sequence[WrittenRestriction]
    endings: Sequence[WrittenEnding]
    deals: Sequence[WrittenDeal]
    view: Function


def written(system: System) -> Written:
    """An attempt shows which of the author's functions cannot stand, and the next does without."""
    t = Translation(system)
    _name_the_languages_own(t)
    draft = t.recording.draft
    restrictions = sorted(draft.restrictions, key=lambda r: r._kind == "must")  # as they apply
    try:
        while True:
            t.begin()
            game = Written(
                t,
                [written_rule(t, rule) for rule in draft.rules if rule.moves],
                [written_restriction(t, restriction) for restriction in restrictions],
                written_endings(t),
                list(written_deals(t)),
                written_view(t),
            )
            t.finish()
            if t.helpers.settle(_bodies(game)):
                return game
    except RecursionError:
        raise RulespecError(
            "A rule of this game is nested too deeply to be written as JavaScript, or its moves "
            "are of too many different forms. Keep like things in an array."
        ) from None


def _name_the_languages_own(t: Translation) -> None:
    recording = t.recording
    for code, (name, doc) in _NAMED.items():
        for _, operands, made in recording.calls[code]:
            recording.name(made, name.format(*operands), doc)
    for _, (deck, _, drawing, _), _ in recording.calls[DECKS]:
        recording.name(drawing, f"{deck._name} owes cards", "Whether a draw is under way.")
    for step in recording.calls[_LINES]:
        t.vocabulary.names.setdefault(data_of(step.result), []).append("lines")


def _bodies(written: Any) -> Iterator[Term]:
    if isinstance(written, Function):
        yield block(written.body)
    elif isinstance(written, list | tuple | dict):
        for part in written.values() if isinstance(written, dict) else written:
            yield from _bodies(part)
