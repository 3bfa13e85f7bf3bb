"""What can never happen again, from a position on."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from random import Random

from rulespec import State, System
from rulespec._core.evaluate import Program
from rulespec._core.nodes import FALSE, Node, const, ne, substitute, support
from rulespec._core.system import Move, Values
from verify._engines.bots import pick_evenly, play_on
from verify._engines.graph.origins import Origin
from verify._engines.graph.searching import search
from verify._runtime.budget import Budget
from verify._transforms.slicing import sliced

_TRIED_AFTER = (0, 16, 64, 256, 1024)  # moves
_MOST_CASES = 4096
_MOST_STATES = 16_000_000


@dataclass(frozen=True)
class Future:
    """Facts about all the positions that can follow one."""

    frozen: Mapping[Node, Node]  # the variables that never change, with their values
    never: Callable[[Node], bool]  # True only if that is proved
    is_later: bool = False  # it is that of a position further on


def futures_of(position: State, budget: Budget) -> Iterator[Future]:
    """By induction if that shows that no end can come, or else by visiting every position.

    A trap may begin while some rules still apply, so both are tried further in as well.
    """
    system, state = position.game, position
    for moves, state in enumerate(_wander(position)):
        if moves in _TRIED_AFTER:
            future = _by_induction(system, state._values)
            if all(future.never(ending.test) for ending in system.about.endings):
                yield replace(future, is_later=moves > 0)
                return
    for start in dict.fromkeys([position, state]):
        if searched := _by_search(system, start._values, budget):
            yield replace(searched, is_later=start != position)


def _wander(state: State) -> Iterator[State]:
    yield state
    steps = play_on(state, pick_evenly, Random(0), _TRIED_AFTER[-1])
    yield from (step.after for step in steps if step.after)


def _by_induction(system: System, values: Values) -> Future:
    """Take every variable to be frozen, and thaw those that a move might then change."""
    frozen = dict(zip(system.nodes, map(const, values), strict=True))

    def never(node: Node) -> bool:
        return _impossible(substitute([node], frozen)[0])

    live: list[Move] = []
    barred = list(system.moves)
    while True:
        live += [move for move in barred if not never(move.own_guard)]
        barred = [move for move in barred if move not in live]
        updates = [(old, new) for move in live for old, new in move.updates if old in frozen]
        results = substitute([new for _, new in updates], frozen)
        pairs = zip(updates, results, strict=True)
        thawed = {old for (old, _), result in pairs if result is not frozen[old]}
        if not thawed:
            return Future(frozen, never)
        for variable in thawed:
            del frozen[variable]


def _impossible(node: Node) -> bool:
    """Whether it is false for all values. A case too large to try counts as possible."""
    if node.op == "or":
        return all(map(_impossible, node.args))
    inputs = support([node])
    ranges = [range(variable.low, variable.high + 1) for variable in inputs]
    if node is FALSE or prod(map(len, ranges)) > _MOST_CASES:
        return node is FALSE
    program = Program([node], inputs)
    return not any(program(case)[0] for case in product(*ranges))


def _by_search(system: System, values: Values, budget: Budget) -> Future | None:
    asked = [ending.test for ending in system.about.endings]
    parts = [condition.node for move in system.moves for condition in move.conditions]
    small, now = sliced(system, [*asked, *parts]), dict(zip(system.nodes, values, strict=True))
    origin = Origin.at(small, [tuple(now[variable] for variable in small.nodes)])
    changes = [ne(variable, const(now[variable])) for variable in small.nodes]
    found = search(origin, changes, budget, max_states=_MOST_STATES, quick=None)
    if not found.complete:
        return None
    frozen = {
        v: const(now[v]) for v, hit in zip(small.nodes, found.hits, strict=True) if hit is None
    }
    return Future(frozen, lambda node: not found.evaluate([node]).any())
