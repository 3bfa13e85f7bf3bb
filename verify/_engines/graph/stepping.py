"""A system as one generated Python function, which is quicker than the interpreter."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from rulespec import System
from rulespec._core.nodes import Node, walk
from rulespec._core.system import Values

Stepper = Callable[[Values], tuple[list[int], list[tuple[int, Values]]]]
"""From a state to the watched values, and each successor with the number of its move."""

_FORMS = {
    "mul": "{0} * {1}",
    "div": "{0} // {1} if {1} else 0",
    "mod": "{0} % {1} if {1} else 0",
    "eq": "1 if {0} == {1} else 0",
    "lt": "1 if {0} < {1} else 0",
    "not": "1 - {0}",
    "ite": "{1} if {0} else {2}",
}


def stepper(system: System, watch: Sequence[Node]) -> Stepper:
    """The source holds numbers and names made up here, and nothing that a user wrote."""
    names = {node: f"v{i}" for i, node in enumerate(system.nodes)}
    lines = [f"[{', '.join(names.values())}] = state", "found = []"]
    lines += _assignments([*watch, *(move.succeeds for move in system.moves)], names)
    shared = len(names)
    for number, move in enumerate(system.moves):
        updates = dict(move.updates)
        lines.append(f"if {names[move.succeeds]}:")
        lines += [f"    {line}" for line in _assignments(updates.values(), names)]
        after = "".join(f"{names[updates.get(node, node)]}, " for node in system.nodes)
        lines.append(f"    found.append(({number}, ({after})))")
        while len(names) > shared:  # what was worked out under this `if` is not there for the next
            names.popitem()
    lines.append(f"return [{', '.join(names[node] for node in watch)}], found")
    scope: dict[str, Any] = {}
    exec("\n    ".join(["def step(state):", *lines]), scope)
    step: Stepper = scope["step"]
    return step


def _assignments(roots: Iterable[Node], names: dict[Node, str]) -> Iterator[str]:
    """A line for each operation that has no name yet. It names them as it goes."""
    for node in walk(roots, names):
        if node.op == "const":
            names[node] = f"({node.low})"
        else:
            names[node] = f"v{len(names)}"
            yield f"{names[node]} = {_form(node.op, [names[arg] for arg in node.args])}"


def _form(op: str, operands: Sequence[str]) -> str:
    if op in ("and", "or"):
        return f" {op} ".join(operands)
    if op == "add":  # Python's compiler recurses over a long chain of +
        return " + ".join(operands) if len(operands) < 50 else f"sum(({', '.join(operands)}))"
    if op == "pick":
        index, *options = operands
        return f"({', '.join(options)},)[{index} if 0 <= {index} < {len(options)} else -1]"
    return _FORMS[op].format(*operands)
