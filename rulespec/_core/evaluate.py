"""The meaning of each operator, a plain evaluator, and applying a move."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter, not_, pos
from typing import Any

from .nodes import Node, walk
from .system import Move, System, Values

# Each takes its operands as one tuple; "not" takes its only operand bare.
_MEANING: dict[str, Callable[[Any], int]] = {
    "add": sum,
    "mul": lambda x: x[0] * x[1],
    "div": lambda x: x[0] // x[1] if x[1] else 0,
    "mod": lambda x: x[0] % x[1] if x[1] else 0,
    "eq": lambda x: x[0] == x[1],
    "lt": lambda x: x[0] < x[1],
    "not": not_,
    "and": all,
    "or": any,
    "ite": lambda x: x[1] if x[0] else x[2],
    "pick": lambda x: x[x[0] + 1] if 0 <= x[0] < len(x) - 1 else x[-1],
}


class Program:
    """Evaluates `roots` for given values of `inputs`, each shared node once."""

    def __init__(self, roots: Sequence[Node], inputs: Sequence[Node]) -> None:
        nodes = walk(roots)
        constants = [node for node in nodes if node.op == "const"]
        operations = [node for node in nodes if node.args]
        place = {node: i for i, node in enumerate([*inputs, *constants, *operations])}
        self._constants = [node.low for node in constants]
        self._steps = [
            (_MEANING[node.op], itemgetter(*[place[arg] for arg in node.args]))
            for node in operations
        ]
        self._results = [place[root] for root in roots]

    def __call__(self, inputs: Sequence[int]) -> list[int]:
        values = [*inputs, *self._constants]
        for meaning, operands in self._steps:
            values.append(meaning(operands(values)))
        return list(map(pos, map(values.__getitem__, self._results)))  # pos turns True into 1


def after(system: System, move: Move, values: Values) -> Values:
    """The state that a move's updates give, legal or not. Any noise follows the variables."""
    known = _updates_of(system)
    if move not in known:
        inputs = system.nodes + system.noise
        place = {node: i for i, node in enumerate(inputs)}
        program = Program([new for _, new in move.updates], inputs)
        known[move] = program, [place[old] for old, _ in move.updates]
    program, places = known[move]
    result = list(values)
    for at, code in zip(places, program(values), strict=True):
        result[at] = code
    return tuple(result)


@lru_cache(maxsize=16)
def _updates_of(system: System) -> dict[Move, tuple[Program, list[int]]]:
    return {}
