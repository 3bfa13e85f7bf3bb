"""From a declared rule to its moves, each with its own guard only."""

from dataclasses import replace
from fractions import Fraction
from math import lcm

from rulespec._core import nodes
from rulespec._core.nodes import FALSE, Node, and_, or_, replaced
from rulespec._core.system import Fault, Move
from .branches import split_off
from .draft import TURN_ENDS, Draft, DraftRule, Made
from .effects import Effect, Rule, resolve
from .expr import Expr, Hazards, lift, merge, number, only_if
from .mistakes import mistake
from .shuffles import Shuffles
from .types import label


def lower_rule(
    draft: Draft, declared: DraftRule, scale: int, shuffles: Shuffles
) -> list[tuple[Move, Hazards]]:
    """Each move, and the hazards in finding out whether it is legal."""
    lowered = []
    for name, (arguments, rule) in declared.moves.items():
        guard, weight = rule._head._guard, _weight(declared, rule, scale)
        updates, failures = resolve(Effect() if guard._node is FALSE else rule._body, guard._node)
        _check_direction(draft, rule)
        if declared.kind != "under way":
            updates, failures = _with_afterwards(draft, updates, failures)
        updates, failures = shuffles.without_needless_keys(updates, failures)
        failures, branches = split_off(failures)
        ends_turn = nodes.substitute([updates.pop(TURN_ENDS, FALSE)], {TURN_ENDS: FALSE})[0]
        changes = tuple((old, new) for old, new in updates.items() if new is not old)
        faults = as_faults({k: c for k, c in failures.items() if and_(guard._node, c) is not FALSE})
        move = Move(
            name, declared.name, guard._node, changes, declared.chance, weight._node, ends_turn,
            faults, rule._head._conditions, arguments=tuple(map(label, arguments)),
            branches=branches,
        )  # fmt: skip
        negative = {("a weight is negative", rule._source): nodes.lt(weight._node, FALSE)}
        lowered.append(
            (move, merge(guard._hazards, only_if(guard._node, merge(weight._hazards, negative))))
        )
    if lowered and all(move.weight is FALSE for move, _ in lowered):
        raise mistake(
            f"Every weight of `{declared.name}` is zero.", "Make one positive.", declared.source
        )
    return lowered


def with_records(draft: Draft, moves: list[Move], shuffles: Shuffles) -> list[Move]:
    """With the updates by which components keep their records."""
    if not draft.recorders:
        return moves
    bodies = {name: made._body for rule in draft.rules for name, (_, made) in rule.moves.items()}
    recorded = []
    for move in moves:
        written: dict[Node, Node] = {}
        writes = [(write.reached, write.variable) for write in bodies[move.name]._writes]
        for reached, variable in (*writes, *shuffles.mixed_by(move.rule)):
            written[variable] = or_(written.get(variable, FALSE), reached)
        written = shuffles.without_needless_keys(written, {})[0]
        updates = dict(move.updates)
        made = Made(written, dict(updates), move.ends_turn, move.chance)
        for recorder in draft.recorders:
            updates |= recorder(made)
        changes = tuple((old, new) for old, new in updates.items() if new is not old)
        recorded.append(replace(move, updates=changes))
    return recorded


def common_denominator(draft: Draft) -> int:
    weights = (rule._weight for declared in draft.rules for _, rule in declared.moves.values())
    return lcm(*(weight.denominator for weight in weights if isinstance(weight, Fraction)))


def as_faults(hazards: Hazards) -> tuple[Fault, ...]:
    return tuple(
        Fault(condition, *key) for key, condition in hazards.items() if condition is not FALSE
    )


def _with_afterwards(
    draft: Draft, updates: dict[Node, Node], hazards: Hazards
) -> tuple[dict[Node, Node], Hazards]:
    """A shuffle or a draw may depend on what the rest of its move leaves."""
    stand_ins = {
        k: v for variable in updates for k, v in draft.afterwards.get(variable, {}).items()
    }
    if not stand_ins:
        return updates, hazards
    updates = replaced(updates, draft.at_rest)
    values = {**draft.at_rest, **replaced(stand_ins, draft.at_rest | updates)}
    return replaced(updates, values), replaced(hazards, values)


def _check_direction(draft: Draft, rule: Rule) -> None:
    writes = [write for write in rule._body._writes if write.cell]  # not those that are in order
    turning = [write for write in writes if write.variable is draft.direction]
    for write in (write for write in writes if turning and write.variable is draft.mover):
        at_once = any(and_(write.reached, other.reached) is not FALSE for other in turning)
        if at_once and draft.direction in nodes.support([write.value]):
            raise mistake(
                "This passes the turn in the old direction, as all effects read the old position.",
                "Say which comes first: in_order(order.reverse, game.end_turn).",
                write.source,
            )


def _weight(declared: DraftRule, rule: Rule, scale: int) -> Expr:
    given = 1 if rule._weight is None else rule._weight
    if declared.kind in ("player", "step"):
        if rule._weight is not None:
            whose = "A step" if declared.chance else "A player's move"
            raise mistake(f"{whose} has no weight.", "Declare it with @game.chance.", rule._source)
        return lift(1)
    if not isinstance(given, int | Fraction | Expr):
        raise mistake(f"The weight {given!r} is not exact.", "Use Fraction(1, 6).", rule._source)
    weight = number(given) * scale if isinstance(given, Expr) else lift(int(given * scale))
    if weight._node.high < 0 and rule._head._guard._node is not FALSE:
        raise mistake(
            "A weight cannot be negative.", "Use 0 for an outcome that cannot happen.", rule._source
        )
    return weight
