"""From a finished draft to the transition system."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm

from rulespec._core import nodes
from rulespec._core.about import About, Correction, RuleInfo
from rulespec._core.nodes import FALSE, Node, and_, const, not_, or_
from rulespec._core.system import Ending, Fault, Move, Property, Sight, System, only_one
from .draft import NO_SEAT, TURN_ENDS, Draft, DraftEnding, DraftRule
from .effects import Rule
from .expr import Expr, Hazards, lift, merge, number, only_if
from .mistakes import mistake
from .shuffles import Shuffles
from .types import label


def lower(draft: Draft) -> System:
    scale = lcm(*(_denominator(rule) for r in draft.rules for _, rule in r.moves.values()))
    shuffles = Shuffles(draft)
    lowered = [_lower_rule(rule, scale, shuffles) for rule in draft.rules]
    unguarded = [move for rule_moves, _ in lowered for move in rule_moves]
    endings, ending_hazards = _lower_endings(draft.endings, shuffles.under_way)

    going = not_(or_(*(ending.condition for ending in endings)))
    outcomes = [move for move in unguarded if move.chance and move.rule not in shuffles.turn]
    chance_applies = or_(*(move.guard for move in unguarded if move.chance))
    chances_turn = and_(going, not_(shuffles.under_way))
    open_to = {
        r.name: chances_turn if r.chance else and_(going, not_(chance_applies)) for r in draft.rules
    }
    open_to |= {rule: and_(going, is_next) for rule, is_next in shuffles.turn.items()}
    hazards = [only_if(open_to[r.name], h) for r, (_, h) in zip(draft.rules, lowered, strict=True)]
    hazards.append(only_if(chances_turn, _all_weights_zero(draft, outcomes)))
    faults = _faults(merge(*draft.hazards, ending_hazards, *hazards))
    sound = not_(or_(*(fault.condition for fault in faults)))

    turnless = all(move.ends_turn is FALSE for move in unguarded)
    moves = [
        replace(
            move,
            guard=and_(move.guard, nodes.lt(FALSE, move.weight), open_to[move.rule], sound),
            ends_turn=const(not move.chance) if turnless else move.ends_turn,
            settles=move.rule in shuffles.turn or (turnless and move.chance),
        )
        for move in unguarded
    ]
    possible = tuple(move for move in moves if move.guard is not FALSE)
    sights = [Sight(v.place, n, v.domain, tuple(draft.seen[n])) for n, v in draft.variables.items()]
    countdowns = [shuffle.left for shuffle in draft.shuffles]
    rankings = [_ranking(name, [*m, *countdowns], possible) for name, m in draft.rankings.items()]
    waiting = [
        *(m.guard for m in outcomes),
        *(e.test._node for e in draft.endings if not e.at_once),
    ]
    corrections = [*shuffles.corrections(or_(*waiting)), _no_seat(faults)]
    return System(
        players=draft.players,
        sides=draft.sides,
        variables=(*draft.variables.values(), *shuffles.variables),
        deals=tuple(draft.deals),
        moves=possible,
        mover=next(iter(draft.variables)),
        endings=tuple(replace(e, condition=and_(e.condition, sound)) for e in endings),
        sights=(*sights, *draft.shown),
        faults=faults,
        properties=(*draft.properties, *rankings),
        hints=tuple(draft.hints),
        settling=_settling(possible),
        about=_about(draft, moves, corrections),
    )


def _lower_endings(
    declared: Sequence[DraftEnding], shuffling: Node
) -> tuple[list[Ending], Hazards]:
    """Of several that apply, the first counts."""
    endings: list[Ending] = []
    hazards = []
    for ending in declared:
        tested = not_(or_(*(earlier.condition for earlier in endings)))
        tested = tested if ending.at_once else and_(tested, not_(shuffling))
        applies = and_(tested, ending.test._node)
        hazards += [only_if(tested, ending.test._hazards), only_if(applies, ending.hazards)]
        endings.append(Ending(ending.name, applies, ending.winners, ending.scores, ending.draw))
    return endings, merge(*hazards)


def _settling(moves: Sequence[Move]) -> Node:
    """Whether the next move only settles what the last one began, and so starts no turn."""
    outcomes = [move for move in moves if move.chance and not move.settles]
    ends_turn = or_(*(and_(move.guard, move.ends_turn) for move in outcomes))
    is_step = and_(only_one(outcomes), not_(ends_turn))
    return or_(is_step, *(move.guard for move in moves if move.settles))


def _no_seat(faults: Sequence[Fault]) -> Correction:
    condition = or_(*(fault.condition for fault in faults if fault.problem is NO_SEAT))
    return Correction("a seat that does not exist could win, or be shown something", condition)


def _lower_rule(declared: DraftRule, scale: int, shuffles: Shuffles) -> tuple[list[Move], Hazards]:
    """The rule's moves with their own guards only, and the hazards in choosing among them."""
    moves, hazards = [], []
    for name, (arguments, rule) in declared.moves.items():
        guard = rule._head._guard
        weight = _weight(declared, rule, scale)
        updates, failures = shuffles.resolve(rule)
        negative = {("a weight is negative", rule._source): nodes.lt(weight._node, FALSE)}
        hazards += [guard._hazards, only_if(guard._node, merge(weight._hazards, negative))]
        ends_turn = nodes.substitute([updates.pop(TURN_ENDS, FALSE)], {TURN_ENDS: FALSE})[0]
        changes = tuple((old, new) for old, new in updates.items() if new is not old)
        faults = _faults({k: c for k, c in failures.items() if and_(guard._node, c) is not FALSE})
        moves.append(
            Move(
                name, declared.name, guard._node, changes, declared.chance, weight._node,
                ends_turn, faults, rule._head._conditions, arguments=tuple(map(label, arguments)),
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


def _all_weights_zero(draft: Draft, outcomes: Sequence[Move]) -> Hazards:
    applies = or_(*(move.guard for move in outcomes))
    possible = or_(*(and_(move.guard, nodes.lt(FALSE, move.weight)) for move in outcomes))
    hazards = []
    for rule in draft.rules if possible is not applies else ():
        own = or_(*(move.guard for move in outcomes if move.rule == rule.name))
        hazards.append({("every weight is zero", rule.source): and_(own, not_(possible))})
    return merge(*hazards)  # rules declared in a loop share their line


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


def _about(draft: Draft, moves: Sequence[Move], corrections: Sequence[Correction]) -> About:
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
        corrections=tuple(c for c in corrections if c.condition is not FALSE),
    )
