"""How large a graph may get, known before it is built."""

from math import prod

from rulespec import System

# Measured on CPython's dictionaries inside a networkx MultiDiGraph, and rounded up.
_BYTES_A_STATE = 1000
_BYTES_AN_EDGE = 450


def graph_bytes(system: System, states: int, transitions: int) -> int:
    return states * (_BYTES_A_STATE + 8 * len(system.variables)) + transitions * _BYTES_AN_EDGE


def most_states(system: System) -> int:
    """How many states the variables' ranges allow. Far fewer may be reachable."""
    return prod(node.high - node.low + 1 for node in system.nodes)
