"""Faulty moves as moves that lead somewhere, so that they count like any other."""

from dataclasses import replace

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import FALSE
from rulespec._core.source import Source
from rulespec._core.system import Domain, Fault, Variable

_BROKEN = Variable(nodes.own("a faulty move was made", 0, 1), Domain("bool", 0, 1), FALSE)


def faults_as_states(system: System) -> System:
    """A faulty move changes nothing but one last variable, and its position is then `faulty`."""
    broken = _BROKEN.node
    moves = tuple(
        replace(
            move,
            guard=nodes.and_(move.guard, nodes.not_(broken)),
            updates=(
                *((old, nodes.ite(move.faulty, old, new)) for old, new in move.updates),
                (broken, move.faulty),
            ),
            faults=(),
        )
        for move in system.moves
    )
    fault = Fault(broken, "a faulty move was made", Source(system.about.spec.file, 1))
    return replace(
        system, variables=(*system.variables, _BROKEN), moves=moves, faults=(*system.faults, fault)
    )
