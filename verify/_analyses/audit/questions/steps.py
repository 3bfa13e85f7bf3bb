"""`steps-clash`: two things are due to happen by themselves, and their order matters."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, product

from rulespec import State, System
from rulespec._base.errors import listing
from rulespec._core import nodes
from rulespec._core.about import RuleInfo
from rulespec._core.nodes import FALSE, Node, and_, or_
from rulespec._core.system import Move, only_one, spell
from rulespec._display.words import place_in_words
from verify._results.questions import Question
from .scene import Scene, Suspicion
from .wording import asked, result_in_words

_MOST_PAIRS = 200  # of moves, for which it is worked out beforehand whether they commute
_STEPS_PER_EFFORT = 4000  # of the interpreter, for each pair of rules

Outcome = tuple[tuple[str, str], ...]
"""How things stand when a player is next to move, or how the game ended."""


def steps_that_clash(system: System) -> Iterator[Suspicion]:
    steps = [rule for rule in system.about.rules if rule.kind == "step"]
    tossed = [rule for rule in system.about.rules if rule.kind == "chance" and not rule.weighted]
    for first, second in combinations(steps + tossed, 2):
        goes = or_(*(move.guard for move in first.moves))
        both = and_(goes, _is_due(first), _is_due(second))
        if both is not FALSE:
            watched = [and_(both, _interfere(first, second)), both]
            yield Suspicion(watched, partial(_judge, first, second, watched))


def _own_guard(move: Move) -> Node:
    return and_(*(condition.node for condition in move.conditions))


def _is_due(rule: RuleInfo) -> Node:
    """A rule of chance is a step only where it has one outcome."""
    own = [replace(move, guard=_own_guard(move)) for move in rule.moves]
    return or_(*(move.guard for move in own)) if rule.kind == "step" else only_one(own)


def _interfere(first: RuleInfo, second: RuleInfo) -> Node:
    """One of them stops the other, or the two orders leave different values at once."""
    if len(first.moves) * len(second.moves) > _MOST_PAIRS:
        return FALSE
    cases = []
    for a, b in product(first.moves, second.moves):
        written = [old for old, _ in a.updates + b.updates]
        ends = [
            nodes.substitute([_own_guard(y), *(dict(y.updates).get(v, v) for v in written)], after)
            for y, after in ((b, dict(a.updates)), (a, dict(b.updates)))
        ]
        differ = or_(*map(nodes.ne, *ends), nodes.not_(ends[0][0]))
        cases.append(and_(a.guard, _own_guard(b), differ))
    return or_(*cases)


def _judge(
    first: RuleInfo, second: RuleInfo, watched: Sequence[Node], scene: Scene
) -> Question | None:
    chances = (move for move in scene.system.moves if move.chance)
    read = [node for move in chances for node in (move.guard, *dict(move.updates).values())]
    follower = _Follower(scene.effort.level * _STEPS_PER_EFFORT)
    for example in (found for node in watched for found in scene.examples(node, read)):
        state = example.state
        one, other = (
            follower.outcomes(state, next(m for m in rule.moves if state._holds(_own_guard(m))))
            for rule in (first, second)
        )
        if follower.steps_left < 0:
            return None
        if one != other:
            question = _question(scene.system, first, second, _contrast(scene.system, one, other))
            return scene.with_frequency(replace(question, witness=example.witness()), watched[-1])
    return None


class _Follower:
    def __init__(self, steps: int) -> None:
        self.steps_left = steps

    def outcomes(self, state: State, move: Move) -> dict[Outcome, Fraction]:
        """The chance of each, if this move goes first and all else goes as the spec says."""
        found: dict[Outcome, Fraction] = {}
        layer: dict[State | None, Fraction] = {_after(state, move): Fraction(1)}
        while layer and self.steps_left >= 0:
            following: dict[State | None, Fraction] = {}
            for reached, chance in layer.items():
                self.steps_left -= 1
                if outcome := _outcome(reached):
                    found[outcome] = found.get(outcome, 0) + chance
                elif reached and self.steps_left >= 0:
                    for name, share in reached.chances.items():
                        later = _after(reached, reached.game.named[name])
                        following[later] = following.get(later, 0) + chance * share
            layer = following
        return found


def _after(state: State, move: Move) -> State | None:
    return None if state._holds(move.faulty) else state._forced(move)


def _outcome(state: State | None) -> Outcome | None:
    """None while chance or a step is still to move."""
    if not state or state._holds(state.game.faulty):
        return (("", "the spec breaks down"),)
    if state.result:
        ending = next(e for e in state.game.endings if state._holds(e.condition))
        return (("", result_in_words(state, ending)),)
    if state.chances:
        return None
    return tuple((name, spell(value)) for name, value in state.view().items())


def _contrast(system: System, *orders: dict[Outcome, Fraction]) -> tuple[str, str]:
    """What follows from each order, as far as it differs."""
    values: list[dict[str, Counter[str]]] = [{}, {}]
    for told, outcomes in zip(values, orders, strict=True):
        for outcome, chance in outcomes.items():
            for name, value in outcome:
                told.setdefault(name, Counter())[value] += chance  # type: ignore[assignment]
    names = [name for name in values[0] | values[1] if values[0].get(name) != values[1].get(name)]
    if "" in names:
        one, other = (" or ".join(told.get("", ["play goes on"])) for told in values)
    else:
        one, other = (
            listing((f"{place_in_words(system, n)} is {_one_of(told[n])}" for n in names), 3)
            for told in values
        )
    return (one, other) if one != other else ("the odds are as now", "the odds are different")


def _one_of(values: Counter[str]) -> str:
    first, *others = sorted(values)
    return f"one of {listing([first, *others], 4)}" if others else first


def _question(
    system: System, first: RuleInfo, second: RuleInfo, results: tuple[str, str]
) -> Question:
    a, b = f"`{first.name}`", f"`{second.name}`"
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
