"""One clock and one allowance of memory for all that a command does."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

from rulespec import LimitError
from verify._runtime.budget import GRACE, Budget
from verify._runtime.limits import within
from .output import say_json

P = ParamSpec("P")
T = TypeVar("T")
Command = Callable[..., int | None]


def keeps_limits(**unanswered: Any) -> Callable[[Command], Command]:
    """Goes above the options that build the game, so that building counts too.

    `unanswered` is what --json prints, beside `limit`, if a limit leaves no result at all.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def limited_command(**given: Any) -> int | None:
            try:
                with Budget.of(given["time_limit"], given["memory_limit"]).in_force():
                    return command(**given)
            except LimitError as error:
                # Other kinds refuse the input, as too many deals do, and exit with 2.
                if given["as_json"] and type(error) in (LimitError, Unanswered):
                    known = error.known if isinstance(error, Unanswered) else {}
                    say_json({**unanswered, "limit": str(error), **known})
                raise

        return limited_command

    return decorate


class Unanswered(LimitError):
    """With more keys for the JSON."""

    def __init__(self, message: str, known: dict[str, Any]) -> None:
        super().__init__(message)
        self.known = known


def built(build: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call something that runs a spec. That heeds no budget, so it is given no grace."""
    budget = Budget.of()
    budget = replace(budget, deadline=budget.deadline - GRACE)
    return within(budget, partial(build, *args, **kwargs), "while building the game")
