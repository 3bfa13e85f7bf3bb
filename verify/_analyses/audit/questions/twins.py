"""`same-moves`: two rules that are legal together, and then always do the same."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, islice

from rulespec import State, System
from rulespec._core.about import RuleInfo
from rulespec._core.nodes import FALSE, Node, and_, eq, implies, or_
from rulespec._core.system import Move
from rulespec._display.words import moves_in_words, rule_in_words
from verify._analyses.answers import basis
from verify._results.questions import Question
from verify._search.inquiry import Inquiry
from .scene import Scene, Suspicion
from .wording import asked

_EXAMPLES = 8  # on which rules must agree before it is worth asking whether they always do
_MOST_PAIRS = 40_000  # of moves


def rules_that_may_be_twins(system: System) -> Iterator[Suspicion]:
    rules = [rule for rule in system.about.rules if not rule.chance]
    applies = {rule.name: or_(*(move.succeeds for move in rule.moves)) for rule in rules}
    for first, second in combinations(rules, 2):
        together = and_(applies[first.name], applies[second.name])
        if together is not FALSE and len(first.moves) * len(second.moves) <= _MOST_PAIRS:
            yield Suspicion([together], partial(_judge, first, second, together))


def _judge(first: RuleInfo, second: RuleInfo, together: Node, scene: Scene) -> Question | None:
    orders, seen = [(second, first), (first, second)], []
    for example in islice(scene.examples(together, scene.system.nodes), _EXAMPLES):
        effects = {rule.name: _effects(example.state, rule) for rule in (first, second)}
        orders = [(a, b) for a, b in orders if effects[a.name].keys() <= effects[b.name].keys()]
        if not orders:
            return None
        seen.append((example, effects))
    for copy, original in orders if seen else ():
        claim = [("each move has its twin", implies(together, _all_match(copy, original)))]
        inquiry = scene.inquiry
        answer = Inquiry(inquiry.playable, {"": claim}, scene.effort, inquiry.support).answer(
            "", polish=False
        )
        if answer.verdict in ("proved", "tested"):
            example, effects = seen[0]
            effect, move = next(iter(effects[copy.name].items()))
            question = replace(
                _question(scene.system, copy, original, (move, effects[original.name][effect])),
                verdict="proved" if answer.verdict == "proved" else "tested",
                basis=basis(answer),
                witness=example.witness(),
            )
            return scene.with_frequency(question, together)
    return None


def _effects(state: State, rule: RuleInfo) -> dict[tuple[State, bool], str]:
    """Each position that the rule can lead to, whether the turn ends, and a move that does it."""
    legal = (move for move in state._legal if move.rule == rule.name)
    return {state._step(m.name): m.name for m in legal if not state._holds(m.faulty)}


def _all_match(copy: RuleInfo, original: RuleInfo) -> Node:
    return and_(
        *(
            implies(a.succeeds, or_(*(and_(b.succeeds, _same(a, b)) for b in original.moves)))
            for a in copy.moves
            if a.guard is not FALSE
        )
    )


def _same(a: Move, b: Move) -> Node:
    ours, theirs = dict(a.updates), dict(b.updates)
    values = (eq(ours.get(old, old), theirs.get(old, old)) for old in ours | theirs)
    return and_(eq(a.ends_turn, b.ends_turn), *values)


def _question(
    system: System, copy: RuleInfo, original: RuleInfo, moves: tuple[str, str]
) -> Question:
    a, b = (rule_in_words(system, rule.name) for rule in (copy, original))
    question = asked(
        system,
        "same-moves",
        [original.name, copy.name],
        f"Whenever a player may choose between {a} and {b}, {a} does nothing that {b} cannot do.",
        "Are these meant to be two different moves?",
        ["They are one move, described twice.", "One of them is meant to do something else."],
        system.about.cites_of(original.name, copy.name),
    )
    example = (
        f"After the play, these lead to the same position: {moves_in_words(system, moves, 2)}."
    )
    return replace(question, details=(example,) * (moves != (copy.name, original.name)))
