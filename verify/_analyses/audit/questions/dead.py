"""`dead-ending` and `dead-effect`: what the spec declares, and what never happens."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rulespec import System
from rulespec._core.nodes import TRUE, Node, and_, or_
from rulespec._core.source import Source
from rulespec._core.system import Condition
from rulespec._display.conditions import as_written
from rulespec._display.words import rule_in_words
from verify._analyses.answers import basis
from verify._results.figures import computed, share
from verify._results.findings import Method
from verify._results.questions import Question
from verify._search.inquiry import Answer, Effort, Ground
from verify._transforms.playable import Playable
from .scene import Scene
from .wording import asked, on_endings


class Effect(NamedTuple):
    """A conditional effect. One in a loop or a shared function is one, wherever it is used."""

    source: Source
    otherwise: bool


Event = str | Effect
"""An ending's name, or an effect."""


def events(system: System) -> dict[Event, Node]:
    """When each happens."""
    cases: dict[Event, list[Node]] = {e.name: [e.condition] for e in system.endings}
    for move in system.moves:
        for branch in move.branches:
            taken = and_(move.guard, branch.condition)
            cases.setdefault(Effect(branch.source, branch.otherwise), []).append(taken)
    return {event: or_(*found) for event, found in cases.items()}


def _occasion(system: System, event: Event) -> Node:
    """When an effect's rule applies. If that never does, `rules-used` tells of it."""
    return or_(*(move.guard for move in system.moves if move.rule in _rules_of(system, event)))


def look_for(playable: Playable, effort: Effort, sought: Sequence[Event]) -> dict[Event, Answer]:
    """For each event, the answer to the claim that it never happens."""
    system = playable.system
    happens = events(system)
    occasions = {event: _occasion(system, event) for event in sought if event in happens}
    scene = Scene(playable, effort, [*map(happens.__getitem__, occasions), *occasions.values()])

    def answer(event: Event) -> Answer:
        if scene.whole_graph or scene.meets(happens[event]) or not _is_settled(system, event):
            return scene.inquiry.answer(happens[event], polish=False)
        return Answer("tested", Method.PLAYOUTS, Ground.PLAYS, scene.inquiry.games_played)

    return {e: answer(e) for e in occasions if isinstance(e, str) or scene.meets(occasions[e])}


def _is_settled(system: System, event: Event) -> bool:
    """Then it is not worth a proof."""
    if isinstance(event, str):
        return bool(system.about.reason_for("dead-ending", [event]))
    return bool(system.about.reason_for("dead-effect", _rules_of(system, event)))


def never_happens(system: System, event: Event, answers: dict[int, Answer]) -> Question:
    """`answers` are by player count, and none has a witness."""
    tested = [answer for answer in answers.values() if answer.verdict != "proved"]
    games = sum(answer.amount for answer in tested)
    question = (
        _dead_effect(system, event, not tested)
        if isinstance(event, Effect)
        else _dead_ending(system, event, not tested)
    )
    bases = {basis(answer) for answer in answers.values()}
    return replace(
        question,
        players=tuple(answers),
        verdict="tested" if tested else "proved",
        basis=f"{games:,} plays" if tested else bases.pop() if len(bases) == 1 else "",
        frequency=share(0, games) if tested else computed(0, 0),
    )


def _dead_ending(system: System, name: str, is_proved: bool) -> Question:
    never = "can never happen" if is_proved else "was never seen to happen"
    question = asked(
        system,
        "dead-ending",
        [name],
        f"The ending “{name}” {never}.",
        "Should the game be able to end in this way?",
        ["No: the sentence is not needed.", "Yes: some other rule wrongly stands in its way."],
        on_endings(system, name),
    )
    shadowed = "Either its condition is not met, or an ending declared before it applies as well."
    return replace(question, details=(shadowed,) * (name != system.about.endings[0].name))


def _dead_effect(system: System, effect: Effect, is_proved: bool) -> Question:
    rules = _rules_of(system, effect)
    count = len(effect.source.arguments())
    parts = [Condition(TRUE, effect.source, place) for place in range(count)]
    clauses = [as_written(part, holds=not effect.otherwise) for part in parts]
    case = (" or " if effect.otherwise else " and ").join(clauses) or "a condition is met"
    never = "can never come up" if is_proved else "was never seen to come up"
    question = asked(
        system,
        "dead-effect",
        rules,
        f"The rule {rule_in_words(system, rules[0])} provides for the case that {case}. "
        f"That case {never}.",
        "Should this case be able to come up?",
        [
            "No: this part of the rule is not needed.",
            "Yes: its condition or another rule is wrong.",
        ],
        system.about.cites_of(*rules),
    )
    return replace(question, details=(f"The spec has it at {effect.source}.",))


def _rules_of(system: System, event: Event) -> list[str]:
    users = (m for m in system.moves if any((b.source, b.otherwise) == event for b in m.branches))
    return list(dict.fromkeys(move.rule for move in users))
