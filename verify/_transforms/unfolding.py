"""Turning the luck that is not a move, deals and policies' dice, into ordinary chance moves.

The new moves belong to no rule, and to no turn.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, TRUE, Node, add, and_, const, eq, ite, lt, not_, sub
from rulespec._core.system import Domain, Move, Variable

_Updates = Sequence[tuple[Node, Node]]


def noise_as_moves(system: System) -> System:
    """Before each move the dice are rolled, one binary digit at a time from the highest."""
    digits = [(die, 1 << n) for die in system.noise for n in reversed(range(die.high.bit_length()))]
    if not digits:
        return system
    rolled = nodes.own("(dice rolled)", 0, len(digits))
    going = not_(nodes.or_(system.over, system.faulty))
    rolls = []
    for step, (die, digit) in enumerate(digits):
        faces_left = sub(const(die.high + 1), die)
        for value in (0, digit):
            weight = _clamped(sub(faces_left, const(value)), 0, digit)
            face = _clamped(add(die, const(value)), 0, die.high)
            due = and_(going, eq(rolled, const(step)))
            rolls.append(_luck(die.name, due, weight, [(die, face), (rolled, const(step + 1))]))
    added = (*system.noise, rolled)
    moves = [
        replace(
            move,
            guard=and_(move.guard, eq(rolled, const(len(digits)))),
            updates=(*move.updates, *((node, FALSE) for node in added)),
        )
        for move in system.moves
    ]
    variables = (*system.variables, *map(_blank, added))
    return replace(system, variables=variables, moves=(*moves, *rolls), noise=())


def deals_as_moves(system: System) -> tuple[System, Node]:
    """The cards go out one by one before play. Also gives the condition that play has begun."""
    if not system.slots:
        return system, TRUE
    dealt = nodes.own("(cards dealt)", 0, len(system.slots) + 1)
    begun = eq(dealt, const(dealt.high))
    moves: list[Move] = []
    working = list(system.slots)
    for deal in system.deals:
        for card, copies in Counter(deal.cards).items():
            gone = nodes.own(f"({deal.name} {card} gone)", 0, copies)
            working.append(gone)
            one_more = _clamped(add(gone, TRUE), 0, copies)
            for slot in deal.slots:
                step = system.slots.index(slot)
                updates = [(slot, const(card)), (gone, one_more), (dealt, const(step + 1))]
                left = sub(const(copies), gone)
                moves.append(_luck(slot.name, eq(dealt, const(step)), left, updates))
    all_out = eq(dealt, const(len(system.slots)))
    accepted = and_(*(deal.condition for deal in system.deals))
    cleared = [(node, const(node.low)) for node in working]
    placed = [(v.node, v.start) for v in system.variables if v.start.op != "const"]
    moves += [
        _luck("deal again", and_(all_out, not_(accepted)), TRUE, [*cleared, (dealt, FALSE)]),
        _luck(
            "begin", and_(all_out, accepted), TRUE, [*cleared, *placed, (dealt, const(dealt.high))]
        ),
        *(replace(move, guard=and_(begun, move.guard)) for move in system.moves),
    ]
    variables = [v if v.start.op == "const" else _blank(v.node) for v in system.variables]
    return replace(
        system,
        variables=(*variables, *map(_blank, (*working, dealt))),
        deals=(),
        moves=tuple(move for move in moves if move.guard is not FALSE),
        endings=tuple(replace(e, condition=and_(begun, e.condition)) for e in system.endings),
        faults=tuple(replace(f, condition=and_(begun, f.condition)) for f in system.faults),
    ), begun


def _luck(name: str, due: Node, weight: Node, updates: _Updates) -> Move:
    return Move(name, "", and_(due, lt(FALSE, weight)), tuple(updates), True, weight, FALSE)


def _blank(node: Node) -> Variable:
    return Variable(node, Domain("int", node.low, node.high), const(node.low))


def _clamped(number: Node, low: int, high: int) -> Node:
    number = ite(lt(number, const(low)), const(low), number)
    return ite(lt(const(high), number), const(high), number)
