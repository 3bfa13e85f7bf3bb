"""From a finished draft to the transition system."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm

from rulespec._core import nodes
from rulespec._core.about import About, RuleInfo
from rulespec._core.nodes import FALSE, Node, and_, const, not_, or_
from rulespec._core.system import Fault, Move, Property, Sight, System
from .draft import TURN_ENDS, Draft, DraftRule
from .effects import Effect, Rule, resolve
from .expr import Expr, Hazards, lift, merge, number, only_if
from .mistakes import mistake
from .types import label


def lower(draft: Draft) -> System:
    scale = lcm(*(_denominator(rule) for r in draft.rules for _, rule in r.moves.values()))
    lowered = [_lower_rule(rule, scale, draft.afterwards) for rule in draft.rules]
    moves = [move for rule_moves, _ in lowered for move in rule_moves]

    going = not_(or_(*(ending.condition for ending in draft.endings)))
    chance_applies = or_(*(move.guard for move in moves if move.chance))
    open_to = {True: going, False: and_(going, not_(chance_applies))}
    hazards = [
        only_if(open_to[r.chance], h) for r, (_, h) in zip(draft.rules, lowered, strict=True)
    ]
    hazards.append(only_if(going, _all_weights_zero(draft, moves)))
    faults = _faults(merge(*draft.hazards, *hazards))
    sound = not_(or_(*(fault.condition for fault in faults)))

    turnless = all(move.ends_turn is FALSE for move in moves)
    moves = [
        replace(
            move,
            guard=and_(move.guard, nodes.lt(FALSE, move.weight), open_to[move.chance], sound),
            ends_turn=const(not move.chance) if turnless else move.ends_turn,
        )
        for move in moves
    ]
    possible = tuple(move for move in moves if move.guard is not FALSE)
    sights = [
        Sight(v.place, node, v.domain, tuple(draft.seen[node]))
        for node, v in draft.variables.items()
    ]
    rankings = [
        _ranking(name, measures + draft.countdowns, possible)
        for name, measures in draft.rankings.items()
    ]
    return System(
        players=draft.players,
        variables=tuple(draft.variables.values()),
        deals=tuple(draft.deals),
        moves=possible,
        mover=next(iter(draft.variables)),
        endings=tuple(replace(e, condition=and_(e.condition, sound)) for e in draft.endings),
        sights=(*sights, *draft.shown),
        faults=faults,
        properties=(*draft.properties, *rankings),
        hints=tuple(draft.hints),
        about=_about(draft, moves),
    )


def _lower_rule(
    declared: DraftRule, scale: int, afterwards: Mapping[Node, Node]
) -> tuple[list[Move], Hazards]:
    """The rule's moves with their own guards only, and the hazards in choosing among them."""
    moves, hazards = [], []
    for name, (arguments, rule) in declared.moves.items():
        guard = rule._head._guard
        weight = _weight(declared, rule, scale)
        updates, failures = resolve(Effect() if guard._node is FALSE else rule._body)
        if any(write.value in afterwards for write in rule._body._writes):
            values = nodes.substitute(list(afterwards.values()), updates)
            news = nodes.substitute(
                list(updates.values()), dict(zip(afterwards, values, strict=True))
            )
            updates = dict(zip(updates, news, strict=True))
        negative = {("a weight is negative", rule._source): nodes.lt(weight._node, FALSE)}
        hazards += [guard._hazards, only_if(guard._node, merge(weight._hazards, negative))]
        ends_turn = nodes.substitute([updates.pop(TURN_ENDS, FALSE)], {TURN_ENDS: FALSE})[0]
        changes = tuple((old, new) for old, new in updates.items() if new is not old)
        faults = _faults({k: c for k, c in failures.items() if and_(guard._node, c) is not FALSE})
        moves.append(
            Move(
                name, declared.name, guard._node, changes, declared.chance, weight._node,
                ends_turn, faults, rule._head._conditions, tuple(map(label, arguments)),
            )
        )  # fmt: skip
    if moves and all(move.weight is FALSE for move in moves):
        raise mistake(
            f"Every weight of `{declared.name}` is zero.", "Make one positive.", declared.source
        )
    return moves, merge(*hazards)


def _denominator(rule: Rule) -> int:
    return rule._weight.denominator if isinstance(rule._weight, Fraction) else 1


def _weight(declared: DraftRule, rule: Rule, scale: int) -> Expr:
    given = 1 if rule._weight is None else rule._weight
    if not declared.chance:
        if rule._weight is not None:
            raise mistake(
                "A player's move has no weight.", "Declare it with @game.chance.", rule._source
            )
        return lift(1)
    if not isinstance(given, int | Fraction | Expr):
        raise mistake(f"The weight {given!r} is not exact.", "Use Fraction(1, 6).", rule._source)
    weight = number(given) * scale if isinstance(given, Expr) else lift(int(given * scale))
    if weight._node.high < 0 and rule._head._guard._node is not FALSE:
        raise mistake(
            "A weight cannot be negative.", "Use 0 for an outcome that cannot happen.", rule._source
        )
    return weight


def _all_weights_zero(draft: Draft, moves: Sequence[Move]) -> Hazards:
    outcomes = [move for move in moves if move.chance]
    applies = or_(*(move.guard for move in outcomes))
    possible = or_(*(and_(move.guard, nodes.lt(FALSE, move.weight)) for move in outcomes))
    return {
        ("every weight is zero", rule.source): and_(
            or_(*(move.guard for move in outcomes if move.rule == rule.name)), not_(possible)
        )
        for rule in draft.rules
        if rule.chance and possible is not applies
    }


def _faults(hazards: Hazards) -> tuple[Fault, ...]:
    return tuple(
        Fault(condition, *key) for key, condition in hazards.items() if condition is not FALSE
    )


def _ranking(name: str, measures: Sequence[Node], moves: Sequence[Move]) -> Property:
    by_rule: dict[str, list[Node]] = {}
    for move in moves:
        after = nodes.substitute(measures, dict(move.updates))
        falls = FALSE
        for old, new in reversed(list(zip(measures, after, strict=True))):
            change = nodes.sub(new, old)
            falls = or_(nodes.lt(change, FALSE), and_(nodes.eq(change, FALSE), falls))
        by_rule.setdefault(move.rule, []).append(nodes.implies(move.succeeds, falls))
    clauses = ((f"{rule} lowers the ranking", and_(*parts)) for rule, parts in by_rule.items())
    return Property(name, "ranking", tuple(clauses))


def _about(draft: Draft, moves: Sequence[Move]) -> About:
    named = {move.name: move for move in moves}
    rules = [
        RuleInfo(
            rule.name,
            rule.cites,
            rule.meaning,
            rule.chance,
            tuple(named[name] for name in rule.moves),
            next((made._source for _, made in rule.moves.values()), None),
        )
        for rule in draft.rules
    ]
    return About(
        spec=draft.spec,
        parameters=tuple(draft.parameters),
        ambiguities=tuple(draft.ambiguities),
        assumptions=tuple(draft.assumptions),
        citations=tuple(draft.citations),
        rules=tuple(rules),
        components=tuple(draft.components),
        policies=tuple(draft.policies),
        notes=tuple(draft.notes),
    )
