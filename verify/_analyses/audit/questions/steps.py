"""`steps-clash`: two things are due to happen by themselves, and their order matters."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, product

from rulespec import System
from rulespec._core import nodes
from rulespec._core.about import RuleInfo
from rulespec._core.nodes import FALSE, Node, and_, or_
from rulespec._core.system import only_one
from rulespec._display.words import rule_in_words
from verify._results.questions import Question
from .scene import Scene, Suspicion
from .sequels import Follower
from .wording import asked

_MOST_PAIRS = 200  # of moves, for which it is worked out beforehand whether they commute
_STEPS_PER_EFFORT = 4000  # of the interpreter, for each pair of rules


def steps_that_clash(system: System) -> Iterator[Suspicion]:
    steps = [rule for rule in system.about.rules if rule.kind == "step"]
    tossed = [rule for rule in system.about.rules if rule.kind == "chance" and not rule.weighted]
    for first, second in combinations(steps + tossed, 2):
        goes = or_(*(move.guard for move in first.moves))
        both = and_(goes, _is_due(first), _is_due(second))
        if both is not FALSE:
            watched = [and_(both, _interfere(first, second)), both]
            yield Suspicion(watched, partial(_judge, first, second, watched))


def _is_due(rule: RuleInfo) -> Node:
    """A rule of chance is a step only where it has one outcome."""
    own = [replace(move, guard=move.own_guard) for move in rule.moves]
    return or_(*(move.guard for move in own)) if rule.kind == "step" else only_one(own)


def _interfere(first: RuleInfo, second: RuleInfo) -> Node:
    """One of them stops the other, or the two orders leave different values at once."""
    if len(first.moves) * len(second.moves) > _MOST_PAIRS:
        return FALSE
    cases = []
    for a, b in product(first.moves, second.moves):
        written = [old for old, _ in a.updates + b.updates]
        ends = [
            nodes.substitute([y.own_guard, *(dict(y.updates).get(v, v) for v in written)], after)
            for y, after in ((b, dict(a.updates)), (a, dict(b.updates)))
        ]
        differ = or_(*map(nodes.ne, *ends), nodes.not_(ends[0][0]))
        cases.append(and_(a.guard, b.own_guard, differ))
    return or_(*cases)


def _judge(
    first: RuleInfo, second: RuleInfo, watched: Sequence[Node], scene: Scene
) -> Question | None:
    system = scene.system
    chances = (move for move in system.moves if move.chance)
    read = [node for move in chances for node in move.expressions]
    follower = Follower(scene.effort.level * _STEPS_PER_EFFORT, scene.effort.seed)
    for example in (found for node in watched for found in scene.examples(node, read)):
        state = example.state
        moves = (next(m for m in r.moves if state._holds(m.own_guard)) for r in (first, second))
        if contrast := follower.contrast(state, *moves):
            question = replace(
                _question(system, first, second, contrast.results),
                witness=example.witness(),
                verdict="proved" if contrast.is_exact else "tested",
            )
            return scene.with_frequency(question, watched[-1])
        if follower.is_spent:
            break
    return None


def _question(
    system: System, first: RuleInfo, second: RuleInfo, results: tuple[str, str]
) -> Question:
    a, b = (rule_in_words(system, rule.name) for rule in (first, second))
    answers = [f"{a} goes first.", f"{b} goes first."]
    is_tossed = first.kind == "chance"
    question = asked(
        system,
        "steps-clash",
        [first.name, second.name],
        f"{a} and {b} can be due at the same moment, and their order matters. With {a} first, "
        f"{results[0]}. With {b} first, {results[1]}.",
        "Which of the two happens first?",
        ["A coin is tossed between them."] * is_tossed + answers,
        system.about.cites_of(first.name, second.name),
    )
    return replace(question, details=("The frequency counts the games in which both are due.",))
