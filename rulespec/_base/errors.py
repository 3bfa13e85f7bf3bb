"""Everything that rulespec raises on purpose."""

from collections.abc import Collection, Iterable
from typing import Any


class RulespecError(Exception):
    """Bad input. The message names the cause."""


class SpecError(RulespecError):
    """A mistake in a spec. The message gives the file, the line and the mend."""


class IllegalMoveError(RulespecError):
    """A move that the rules do not allow here."""


class FaultError(RulespecError):
    """The spec left a range, used a bad index or divided by zero during play."""


class LimitError(RulespecError):
    """A limit of time, memory or size was hit before there was an answer."""


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is no `kind`, and offer the nearest valid names."""
    from difflib import get_close_matches

    names = list(known)
    problem = f"There is no {kind} {str(name)[:80]!r}."
    if not names:
        return f"{problem} There are none."
    if near := get_close_matches(str(name)[:80], names, n=3):
        return f"{problem} Did you mean {' or '.join(near)}?"
    return f"{problem} Choose from: {listing(names)}."


def listing(names: Iterable[object], most: int = 16) -> str:
    shown = [str(name) for name in names]
    rest = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def require(kind: str, names: Iterable[object], known: Collection[Any]) -> None:
    """Refuse the first of the names that is not known."""
    for name in names:
        if name not in known:
            raise RulespecError(unknown(kind, name, map(str, known)))


def one_or_more(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
