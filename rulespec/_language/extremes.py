"""The largest and the smallest of several values."""

from collections.abc import Callable, Sequence
from typing import Any

from rulespec._core import nodes
from rulespec._core.nodes import Node
from .expr import Expr, flatten, number, unify
from .mistakes import mistake


def largest(*values: object, key: Callable[[Any], Expr | int] | None = None) -> Expr:
    """The largest of the numbers or, as with `max`, the first value with the largest `key`."""
    return _extreme(flatten(values), key, nodes.lt)


def smallest(*values: object, key: Callable[[Any], Expr | int] | None = None) -> Expr:
    """The smallest of the numbers or, as with `min`, the first value with the smallest `key`."""
    return _extreme(flatten(values), key, lambda a, b: nodes.lt(b, a))


def _extreme(
    values: Sequence[object],
    key: Callable[[Any], Expr | int] | None,
    loses: Callable[[Node, Node], Node],
) -> Expr:
    if not values:
        raise mistake("There are no numbers here to choose from.", "Give at least one.")
    sizes = [number(key(value) if key else value) for value in values]
    options = unify(values) if key else sizes
    record, best = sizes[0]._node, options[0]._node
    for size, option in zip(sizes[1:], options[1:], strict=True):
        beaten = loses(record, size._node)
        record, best = nodes.ite(beaten, size._node, record), nodes.ite(beaten, option._node, best)
    parts = [*sizes, *options] if key else sizes
    return Expr(best, options[0]._type, *(part._hazards for part in parts))
