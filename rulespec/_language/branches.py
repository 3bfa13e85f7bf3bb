"""When each of the author's conditional effects happens, so that the audit can find dead ones.

The conditions travel among an effect's hazards, as they need the same care: they are narrowed by
the conditions around them, and rewritten by `in_order`. Lowering takes them out again.
"""

from rulespec._core import nodes
from rulespec._core.nodes import FALSE, Node
from rulespec._core.source import Source
from rulespec._core.system import Branch
from .expr import Hazards

_THEN, _OTHERWISE = "=then", "=otherwise"
_RULED_OUT = nodes.own("a condition that the ranges rule out", 0, 1)  # FALSE would be dropped


def branch(condition: Node, source: Source | None, *, otherwise: bool = False) -> Hazards:
    key = _OTHERWISE if otherwise else _THEN
    return {(key, source): _RULED_OUT if condition is FALSE else condition} if source else {}


def split_off(hazards: Hazards) -> tuple[Hazards, tuple[Branch, ...]]:
    """The real hazards, and the branches."""
    taken = {key: node for key, node in hazards.items() if key[0] in (_THEN, _OTHERWISE)}
    branches = tuple(
        Branch(node, source, key == _OTHERWISE)
        for (key, source), node in nodes.replaced(taken, {_RULED_OUT: FALSE}).items()
    )
    return {key: node for key, node in hazards.items() if key not in taken}, branches
