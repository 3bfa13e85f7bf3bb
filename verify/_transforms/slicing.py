"""Dropping the variables that cannot matter to a question."""

from collections.abc import Iterable
from dataclasses import replace

from rulespec import System
from rulespec._core.nodes import Node, support


def sliced(system: System, question: Iterable[Node] = ()) -> System:
    """The system with only what can affect the question, the legal moves, the odds or the faults.

    It has the same moves and the same plays. Endings keep their conditions; put their winners or
    scores, the mover or `turn_counting` in the question to keep those readable too.
    """
    play = [node for move in system.moves for node in (move.guard, move.weight, move.faulty)]
    endings = [ending.condition for ending in system.endings]
    kept: set[Node] = set()
    fresh = set(support([*question, *play, *endings, system.faulty]))
    while fresh:
        kept |= fresh
        feeding = (new for move in system.moves for old, new in move.updates if old in fresh)
        fresh = set(support(feeding)) - kept
    variables = tuple(variable for variable in system.variables if variable.node in kept)
    if len(variables) == len(system.variables):
        return system

    def readable(*nodes: Node) -> bool:
        return kept.issuperset(support(nodes))

    return replace(
        system,
        variables=variables,
        moves=tuple(
            replace(move, updates=tuple(update for update in move.updates if update[0] in kept))
            for move in system.moves
        ),
        sights=(),
        properties=tuple(claim for claim in system.properties if readable(claim.holds)),
        hints=tuple(hint for hint in system.hints if readable(hint)),
        noise=tuple(die for die in system.noise if die in kept),
    )
