"""The search that gives a state graph, by either engine."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal, get_args

from rulespec import RulespecError, System
from rulespec._base.errors import require
from rulespec._core.nodes import Node
from verify._runtime.budget import Budget
from .found import Found, most_states
from .origins import Origin

Engine = Literal["auto", "networkx", "native"]
ENGINES: tuple[str, ...] = get_args(Engine)

# In states times moves. Below this, Python is done before LLVM has loaded.
_SMALL = 20_000
_WORTH_OPTIMISING = 5_000_000  # states


def engine_for(system: System, engine: str) -> str:
    require("engine", [engine], ENGINES)
    if engine != "auto":
        return engine
    return "networkx" if most_states(system) * len(system.moves) < _SMALL else "native"


def search(
    origin: Origin,
    watch: Sequence[Node],
    budget: Budget,
    *,
    engine: str = "native",
    max_states: int | None = None,
    stop: bool = False,
    keep_edges: bool = False,
    quick: bool | Literal["by size"] | None = "by size",
) -> Found:
    """Breadth first, noting the first state in which each watch holds. `stop` ends it at a hit.

    `quick` is as for `Explorer`. By default it goes by how large the graph may get.
    """
    system, starts = origin.system, list(origin.deals)
    if max_states is not None and max_states < 1:
        raise RulespecError("The limit on positions must be more than 0.")
    if engine_for(system, engine) == "networkx":
        from .walking import walk

        return walk(system, starts, watch, budget, max_states=max_states, stop=stop)

    if quick == "by size":
        quick = min(most_states(system), max_states or _WORTH_OPTIMISING) < _WORTH_OPTIMISING
    explorer = _explorer(system, tuple(watch), quick)
    found: Found = explorer.run(
        budget, starts, max_states=max_states, stop=stop, keep_edges=keep_edges
    )
    return found


@lru_cache(maxsize=1)  # a system may be searched from one position after another
def _explorer(system: System, watch: tuple[Node, ...], quick: bool | None) -> Any:
    from verify._engines.native.explorer import Explorer

    return Explorer(system, watch, quick=quick)
