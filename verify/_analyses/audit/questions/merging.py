"""One question for each thing to rule on, however many player counts and readings raise it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from rulespec import System
from rulespec._core.about import QUESTION_KINDS, Choice
from verify._analyses.audit.evidence import Variant
from verify._results.questions import Question
from verify._results.wording import players_of

Asked = tuple[Variant, Question]


def merged(raised: Iterable[Asked], system: Callable[[int, Variant], System]) -> list[Question]:
    """The gravest first. Those that the spec has settled have its reason."""
    groups: dict[tuple[object, ...], list[Asked]] = {}
    for variant, question in sorted(raised, key=lambda item: (item[0], item[1].players)):
        about = system(question.players[0], variant).about
        reason = about.reason_for(question.kind, question.about)
        groups.setdefault((_subject(question), reason), []).append(
            (variant, replace(question, reason=reason))
        )
    questions = [(bool(group[0][0]), _as_one(group)) for group in groups.values()]
    questions.sort(key=lambda item: (item[0], QUESTION_KINDS.index(item[1].kind)))
    return [question for _, question in questions]


def _subject(question: Question) -> tuple[object, ...]:
    # One rule may have several dead effects.
    return question.kind, question.about, question.details * (question.kind == "dead-effect")


def _as_one(group: Sequence[Asked]) -> Question:
    """It is told for the first readings that raise it, which are the defaults if those do."""
    variant, first = group[0]
    alike = [question for other, question in group if other == variant]
    counts = dict.fromkeys(count for question in alike for count in question.players)
    lines = [*first.details, *(_beside(first, other) for other in alike[1:])]
    others = dict.fromkeys(str(Choice(*other[0])) for other, _ in group if other != variant)
    if variant and others:
        lines.append(f"It also arises under {' and under '.join(others)}.")
    return replace(first, players=tuple(counts), details=tuple(filter(None, lines)))


def _beside(first: Question, other: Question) -> str:
    if other.kind in ("unfair-seats", "many-ties"):
        return other.summary
    says_more = other.kind in ("forced-result", "stalling") and other.summary != first.summary
    return f"With {players_of(other.players)}: {other.summary}" if says_more else ""
