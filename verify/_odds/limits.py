"""What a computation may cost, and how far out it may be."""

from rulespec import LimitError
from verify._budget import Budget

MOST_ERROR = 1e-9


def keep_going(budget: Budget, doing: str) -> None:
    if budget.expired:
        raise LimitError(f"The time limit was hit while {doing}.")
    budget.report(doing.capitalize())


def afford(budget: Budget, size: int, doing: str) -> None:
    if size > budget.memory:
        raise LimitError(f"The memory limit was hit while {doing}.")
