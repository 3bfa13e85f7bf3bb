"""The rules, the restrictions and the endings of a game, as functions."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rulespec._core.nodes import FALSE
from rulespec._core.system import Condition
from rulespec._language.draft import DraftEnding, DraftRule, Restriction
from rulespec._language.effects import Rule, When
from rulespec._language.expr import Expr
from rulespec._language.moves import common_denominator
from rulespec._language.rules import Rules
from rulespec._language.types import label
from .effects import afterwards, chore, records
from .helpers import Function, function_of
from .terms import Term, Variable, array, block, const, term
from .translation import Translation, watched

_HEADS = watched(When.__init__, "self", "tests")
_ENDINGS = watched(Rules.ending, "won", "points")


class WrittenRule(NamedTuple):
    declared: DraftRule
    check: Function
    apply: Function
    weight: Function


class WrittenRestriction(NamedTuple):
    declared: Restriction
    when: Function
    moves: Mapping[str, Function]
    exceptions: Sequence[Mapping[str, Function]]


class WrittenEnding(NamedTuple):
    declared: DraftEnding
    when: Function
    winners: Function
    scores: Function


def alone(body: Term) -> Function:
    """A function with one case."""
    found = function_of([], [({}, body)])
    assert found
    return found


def _over_moves(rule: DraftRule, bodies: Mapping[str, Term]) -> Function:
    """A function of the rule's parameters, from a body for each of some moves."""
    parameters = [Variable(name, rule.name) for name in rule.parameters]
    cases = [
        (dict(zip(parameters, map(_as_argument, rule.moves[move][0]), strict=True)), body)
        for move, body in bodies.items()
    ]
    found = function_of(parameters, cases) if cases else Function(parameters, block(), {})
    assert found, "a rule's arguments tell its moves apart"
    return found


def _as_argument(value: Any) -> Any:
    """A move's argument is always a number or a text. A record keeps its fields."""
    return label(value) if value is None or isinstance(value, bool | list | range) else value


def written_rule(t: Translation, rule: DraftRule) -> WrittenRule:
    made = {name: made for name, (_, made) in rule.moves.items()}
    possible = {name: m for name, m in made.items() if m._head._guard._node is not FALSE}
    return WrittenRule(
        rule,
        _over_moves(rule, {name: _check(t, rule, m) for name, m in made.items()}),
        _over_moves(rule, {name: _apply(t, rule, name, m) for name, m in possible.items()}),
        _over_moves(rule, {name: _weight(t, name, m) for name, m in possible.items()}),
    )


def _check(t: Translation, declared: DraftRule, rule: Rule) -> Term:
    [tests] = t.recording.called_on(_HEADS, rule._head)
    pairs = zip(tests, rule._head._conditions, strict=True)
    if declared.chance:  # nobody asks why not
        return t.value(rule._head._guard)
    return term("sequence", *(term("require", t.value(x), data=_failure(c)) for x, c in pairs))


def _failure(condition: Condition) -> str:
    """Without the spec's text, the interpreter would quote the core's."""
    is_written = condition.source and condition.source.arguments()
    return condition.failure if is_written else "one of its conditions does not hold"


def _apply(t: Translation, declared: DraftRule, name: str, rule: Rule) -> Term:
    move = t.system.named[name]
    later = [] if declared.kind == "under way" else afterwards(t, move, rule)
    own = chore(t, declared.name, declared.moves[name][0]) or t.effect(rule._body)
    return term("sequence", own, block(*later), records(t, move))


def _weight(t: Translation, name: str, rule: Rule) -> Term:
    if isinstance(rule._weight, Expr):
        return term("*", t.number(rule._weight), const(common_denominator(t.recording.draft)))
    return const(t.system.named[name].weight.low)


def written_restriction(t: Translation, restriction: Restriction) -> WrittenRestriction:
    def by_rule(tests: Mapping[str, Expr]) -> dict[str, Function]:
        return {
            rule.name: _over_moves(rule, {m: t.value(tests[m]) for m in rule.moves if m in tests})
            for rule in t.recording.draft.rules
            if not tests.keys().isdisjoint(rule.moves)
        }

    return WrittenRestriction(
        restriction,
        alone(t.value(restriction._when)),
        by_rule(restriction._where),
        list(map(by_rule, restriction._exceptions)),
    )


def written_endings(t: Translation) -> list[WrittenEnding]:
    results = (step.operands for step in t.recording.calls[_ENDINGS])
    return [
        WrittenEnding(
            ending,
            alone(t.value(ending.test)),
            alone(array(map(t.value, won))),
            alone(array(map(t.number, points))),
        )
        for ending, (won, points) in zip(t.recording.draft.endings, results, strict=True)
    ]


def waits_for(t: Translation, rule: DraftRule) -> list[str]:
    """The rules that go first if they are under way too."""
    draft = t.recording.draft
    for n, shuffle in enumerate(draft.shuffles):
        if shuffle.rule == rule.name:
            return [other.rule for other in draft.shuffles[:n] if other.places & shuffle.places]
    earlier = [shuffle.rule for shuffle in draft.shuffles]
    for names in draft.under_way:
        if rule.name in names:
            return earlier
        earlier += names
    return []
