"""Holding a function to its time and memory limits, whatever its loops do."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

from .budget import Budget

P = ParamSpec("P")
T = TypeVar("T")

CALLBACKS = ("progress", "on_finding")


def limited(function: Callable[P, T]) -> Callable[P, T]:
    """With `time_limit` or `memory_limit`, the function runs in a process that can be killed.

    It must write no file, and should publish what it learns with `Budget.so_far`.
    """

    @wraps(function)
    def keeping_limits(*args: P.args, **kwargs: P.kwargs) -> T:
        given: Mapping[str, Any] = kwargs
        budget = Budget.of(given.get("time_limit"), given.get("memory_limit"))
        if not budget.needs_watching or _is_tied_here(given, *args):
            return function(*args, **kwargs)
        return within(budget, partial(keeping_limits, *args, **kwargs))

    return keeping_limits


def within(budget: Budget, work: "partial[T]", when: str = "before there was an answer") -> T:
    """The work's result, or else the last that it published, or else a `LimitError`."""
    if not budget.needs_watching:
        return work()
    from .watching import CannotTravel, watch  # start-up counts

    try:
        return watch(work, budget, CALLBACKS, when)
    except CannotTravel:
        pass
    with replace(budget, publish=lambda _: None).in_force():
        return work()


def _is_tied_here(named: Mapping[str, Any], *args: object) -> bool:
    """A user's executor cannot be copied, and a copy of a user's function would not do."""
    values = [*args, *(value for name, value in named.items() if name not in CALLBACKS)]
    values += [item for value in values if isinstance(value, list | tuple) for item in value]
    return named.get("executor") is not None or any(map(callable, values))
