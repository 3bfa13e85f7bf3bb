"""Why a game cannot end from a position, and which sentences of the rulebook make it so."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from rulespec import System
from rulespec._core.about import RuleInfo
from rulespec._core.nodes import FALSE, Node, and_, or_, support
from rulespec._core.system import Condition, Move
from rulespec._display.conditions import (
    as_written,
    condition_in_words,
    node_in_words,
    value_in_words,
)
from verify._results.findings import Finding
from verify._runtime.budget import Budget
from verify._search.frozen import Future, futures_of
from .sticking import barring, cannot

_MOST_RULES = 2
_MOST_VALUES = 4


class _Block(NamedTuple):
    """Why a rule never applies. Each condition is listed once for each of its moves."""

    rule: RuleInfo
    given: list[list[Condition]]
    blocking: list[Condition]  # false wherever the given ones hold


def with_reason(finding: Finding, budget: Budget) -> Finding:
    """For a finding whose witness ends in a trap."""
    assert finding.witness
    trace = finding.witness.trace
    game, about = trace.game, trace.game.about
    needed = _needed_rules(game)
    blamable = [rule for rule in needed if rule.kind != "die"]  # it lands if it is thrown
    future, told = None, []
    for future in futures_of(trace.final, budget):
        if told := list(islice(_blocks(blamable, future), _MOST_RULES)):
            break
    why = " ".join(_never_applies(game, block) for block in told) or _no_ending(game)
    conditions = [condition.node for block in told for condition in block.blocking]
    values = _frozen_values(game, future, conditions or [e.test for e in about.endings])
    if unsaid := [value for value in values if value not in why]:
        why += f" This never changes: {', and '.join(unsaid)}."
    if told and future and future.is_later:
        why = f"From there, play can reach a dead end. {why}"
    rules = [block.rule for block in told] or needed[:_MOST_RULES]
    endings = [phrase for ending in about.endings for phrase in ending.cites]
    bars = barring(condition for block in told for condition in block.blocking)
    phrases = [phrase for rule in rules for phrase in rule.cites] + bars + endings
    return replace(finding, why=why, cites=about.quoting_in_turn(phrases))


def _possible(rule: RuleInfo) -> list[Move]:
    return [move for move in rule.moves if move.guard is not FALSE]


def _needed_rules(game: System) -> list[RuleInfo]:
    """Those that change what an ending reads, then those that change what they read, and so on."""
    rest = [rule for rule in game.about.rules if rule.kind != "under way" and _possible(rule)]
    read = set(support(ending.test for ending in game.about.endings)) - {game.mover}
    needed: list[RuleInfo] = []
    while nearest := [
        rule for rule in rest if any(old in read for m in rule.moves for old, _ in m.updates)
    ]:
        needed += nearest
        rest = [rule for rule in rest if rule not in nearest]
        read = set(support(move.own_guard for rule in nearest for move in rule.moves))
    return needed + rest


def _blocks(rules: Iterable[RuleInfo], future: Future) -> Iterator[_Block]:
    """Of rules that one condition blocks, only the first."""
    seen: set[Node] = set()
    for block in filter(None, (_block(rule, future) for rule in rules)):
        if fresh := {condition.node for condition in block.blocking} - seen:
            seen |= fresh
            yield block


def _block(rule: RuleInfo, future: Future) -> _Block | None:
    """The first condition that no move gets past, with the earlier ones that this depends on."""
    moves = _possible(rule)

    def fails(*parts: int) -> bool:
        tests = (and_(*(c.node for c in _at([move], parts))) for move in moves)
        return future.never(or_(*tests))

    count = max(len(move.conditions) for move in moves)
    last = next((part for part in range(count) if fails(*range(part + 1))), None)
    if last is None:
        return None
    given = list(range(last))
    for part in reversed(range(last)):
        if fails(*(fewer := [other for other in given if other != part]), last):
            given = fewer
    return _Block(rule, [_at(moves, [part]) for part in given], _at(moves, [last]))


def _at(moves: Iterable[Move], parts: Sequence[int]) -> list[Condition]:
    return [move.conditions[i] for move in moves for i in parts if i < len(move.conditions)]


def _never_applies(game: System, block: _Block) -> str:
    rule, given, blocking = block

    def clause(alike: list[Condition], holds: bool) -> str:
        if len({condition.node for condition in alike}) == 1:
            return condition_in_words(game, alike[0], holds=holds)
        return " or ".join(dict.fromkeys(as_written(each, holds=holds) for each in alike))

    what = cannot(game, rule)
    where = " and ".join(clause(part, True) for part in given)
    return f"{what}: {f'whenever {where}' if given else 'from then on'}, {clause(blocking, False)}."


def _no_ending(game: System) -> str:
    needs = [
        f"“{name}”"
        + (f", which needs that {words}" if (words := node_in_words(game, test)) else "")
        for name, _, test, _ in game.about.endings
    ]
    if not needs:
        return "The game has no ending."
    return f"No move leads to the ending {', or to '.join(needs)}."


def _frozen_values(game: System, future: Future | None, conditions: Iterable[Node]) -> list[str]:
    """Those that the conditions read, unless they are too many to take in."""
    frozen = future.frozen if future else {}
    read = [variable for variable in support(conditions) if variable in frozen]
    return [] if read[_MOST_VALUES:] else [value_in_words(game, v, frozen[v].low) for v in read]
