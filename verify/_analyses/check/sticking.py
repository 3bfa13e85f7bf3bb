"""Why nothing applies in a stuck position: the rules and endings that come nearest to it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from rulespec import State, System
from rulespec._core.about import EndingInfo, RuleInfo
from rulespec._core.nodes import FALSE, TRUE, Node, not_, support
from rulespec._core.system import Condition
from rulespec._display.conditions import as_written, failure_in_words, node_in_words
from rulespec._display.words import move_in_words, rule_in_words, series
from verify._results.findings import Finding

_MOST_TOLD = 2
_MOST_REASONS = 3


class Miss(NamedTuple):
    """How near a rule, by its nearest move, or an ending comes to applying."""

    what: RuleInfo | EndingInfo
    met: Sequence[Condition]  # before the first that fails
    failing: Sequence[Condition]
    alike: Sequence[Condition] = ()  # the first to fail, of each other move that comes as near
    move: str = ""


def near_misses(state: State) -> list[Miss]:
    """The nearest first. What fails at its first condition is not about this case, as a rule."""
    misses = sorted(_misses(state), key=_distance)
    near = [miss for miss in misses if miss.met and len(miss.failing) == 1]
    rules = [miss for miss in misses if isinstance(miss.what, RuleInfo)]
    if near and len(rules) <= _MOST_TOLD:  # there is room to tell of them all
        return near + [miss for miss in rules if miss not in near]
    return near or rules


def _distance(miss: Miss) -> tuple[int, int, bool]:
    """Steps and chance are idle most of the time, so a player's rule that is as near says more."""
    return -len(miss.met), len(miss.failing), isinstance(miss.what, RuleInfo) and miss.what.chance


def with_near_misses(finding: Finding) -> Finding:
    assert finding.witness
    state = finding.witness.trace.final
    misses, about = near_misses(state), state.game.about
    rules = [miss for miss in misses if isinstance(miss.what, RuleInfo)][:_MOST_TOLD]
    endings = [miss for miss in misses if isinstance(miss.what, EndingInfo)][:_MOST_TOLD]
    sentences = [_told(state, miss) for miss in (*rules, *endings)]
    phrases = [phrase for miss in (*endings, *rules) for phrase in miss.what.cites]
    phrases += barring(each for miss in rules for each in (miss.failing[0], *miss.alike))
    why = " ".join(sentences) or "The game has no rule."
    return replace(finding, why=why, cites=about.quoting_in_turn(phrases))


def _misses(state: State) -> Iterator[Miss]:
    about = state.game.about
    # A die lands whenever it is thrown, so the rule that would throw it is the one to blame.
    for rule in (rule for rule in about.rules if rule.kind not in ("under way", "die")):
        possible = (move for move in rule.moves if move.guard is not FALSE)
        moves = (_miss(state, rule, m.conditions)._replace(move=m.name) for m in possible)
        failed = [miss for miss in moves if miss.failing]
        for _, (nearest, *others) in islice(groupby(sorted(failed, key=_distance), _distance), 1):
            yield nearest._replace(alike=[other.failing[0] for other in others])
    for ending in about.endings:
        parts = _parts(ending.test)
        # Its parts have no order of their own, so those that hold come first.
        ordered = sorted(parts, key=lambda part: not state._holds(part))
        if (miss := _miss(state, ending, list(map(Condition, ordered)))).failing:
            yield miss


def _parts(test: Node) -> Sequence[Node]:
    return test.args if test.op == "and" else [test]


def _miss(state: State, what: RuleInfo | EndingInfo, conditions: Sequence[Condition]) -> Miss:
    conditions = [condition for condition in conditions if condition.node is not TRUE]
    true = dict(zip(conditions, state._evaluate(*(c.node for c in conditions)), strict=True))
    met = list(takewhile(true.__getitem__, conditions))
    return Miss(what, met, [condition for condition in conditions if not true[condition]])


def _told(state: State, miss: Miss) -> str:
    game, what, failing = state.game, miss.what, miss.failing[0]
    if isinstance(what, EndingInfo):
        reason = failure_in_words(state, failing.node) or "one of its conditions fails"
        return f"The ending “{what.name}” does not quite apply: {reason}."
    reasons = list(dict.fromkeys(_reason(state, each) for each in (failing, *miss.alike)))
    subjects = {frozenset(support([each.node])) for each in (failing, *miss.alike)}
    if len(reasons) > min(len(subjects), _MOST_REASONS):  # several about one thing read badly
        example = f"“{move_in_words(game, miss.move)}” is ruled out because {reasons[0]}"
        return f"{cannot(game, what)}. For example, {example}."
    return f"{cannot(game, what)}: {series(reasons, _MOST_REASONS)}."


def _reason(state: State, failing: Condition) -> str:
    return (
        node_in_words(state.game, not_(failing.node))
        or failure_in_words(state, failing.node)
        or as_written(failing, holds=False)
    )


def barring(conditions: Iterable[Condition]) -> list[str]:
    """The phrases of each `must` and `never` among them."""
    return [phrase for c in conditions if c.restriction for phrase in c.restriction.cites]


def cannot(game: System, rule: RuleInfo) -> str:
    name = rule_in_words(game, rule.name)
    return f"{name} cannot happen" if rule.chance else f"Nobody can {name}"
