"""Evaluating nodes through z3, so that its encodings can be held against the interpreter."""

from collections.abc import Sequence

from rulespec import System
from rulespec._core.nodes import Node, const, eq
from verify._engines.smt.booleans import Booleans
from verify._engines.smt.integers import Integers
from verify._engines.smt.solver import Solver
from verify._runtime.budget import Budget


def evaluate(system: System, nodes: Sequence[Node], values: Sequence[int]) -> list[int]:
    """The nodes' values in a state, as z3 finds them. The two encodings must agree."""

    answers = []
    for encoding in (Booleans(), Integers()):
        solver = Solver(encoding, Budget.of())
        for node in nodes:
            encoding.form(node)
        solver.add(*(eq(v, const(code)) for v, code in zip(system.nodes, values, strict=True)))
        if not solver.check(limit=0):
            raise AssertionError(f"{values} is not a state of {system!r}.")
        answers.append(solver.values(nodes))
    if answers[0] != answers[1]:
        raise AssertionError(f"The encodings disagree: {answers[0]} and {answers[1]}.")
    return answers[0]
