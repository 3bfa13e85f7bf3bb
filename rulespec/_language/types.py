"""The types of expressions, and the finite sets of plain values that authors declare."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import islice
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from rulespec._base.errors import listing
from rulespec._core.system import EMPTY, Domain, spell
from .mistakes import mistake

Finite = Any
"""`bool`, a range, an Enum class, `SomeEnum | None`, a Literal, or a list of plain values."""

MOST_MEMBERS = 4096
LARGEST_NUMBER = 2**31 - 1


@dataclass(frozen=True)
class Type:
    """An enumeration codes its members from 0, and None as -1."""

    kind: Literal["bool", "int", "enum"]
    members: tuple[Hashable, ...] = ()

    @cached_property
    def codes(self) -> Mapping[Hashable, int]:
        return {member: code for code, member in enumerate(self.members)}

    @cached_property
    def is_numeric(self) -> bool:
        return all(map(is_whole, self.members))

    def member(self, code: int) -> Any:
        if self.kind == "enum":
            return None if code == EMPTY else self.members[code]
        return bool(code) if self.kind == "bool" else code

    def has_field(self, name: str) -> bool:
        """Whether every member has data of this name, as a card has a suit."""
        found = [getattr(member, name, callable) for member in self.members]
        return bool(found) and not any(map(callable, found))

    def domain(self, low: int, high: int) -> Domain:
        return Domain(self.kind, low, high, tuple(map(label, self.members)))

    def __str__(self) -> str:
        if self.kind != "enum":
            return "a condition" if self.kind == "bool" else "a number"
        if len(self.members) > 1:
            return f"one of {listing(map(label, self.members), 8)}"
        return repr(self.members[0]) if self.members else "None"


BOOL = Type("bool")
INT = Type("int")


def is_whole(value: object) -> bool:
    """A number, or a member of an IntEnum."""
    return isinstance(value, int) and not isinstance(value, bool)


def is_number(value: object) -> bool:
    return is_whole(value) and not isinstance(value, Enum)


def label(value: Any) -> int | str:
    """The stable name of a plain value, as used in moves, views and traces."""
    if isinstance(value, Enum):
        return value.name.lower().replace("_", "-")
    if isinstance(value, tuple) and type(value).__str__ is object.__str__:
        return "-".join(str(label(part)) for part in value)
    return value if is_number(value) else spell(value)


def values_of(finite: Finite) -> list[Any]:
    """The plain values in a finite set, in order."""
    if finite is bool:
        return [False, True]
    if hasattr(finite, "_copies"):  # a deck
        return list(finite._copies)
    if finite is type(None):
        return [None]
    origin: object = get_origin(finite)
    if origin is Literal:
        return list(get_args(finite))
    if origin in (Union, UnionType):
        return [value for part in get_args(finite) for value in values_of(part)]
    if isinstance(finite, set | frozenset):
        raise mistake("A set has no fixed order.", "Use a list, or sorted(...).")
    if isinstance(finite, str) or not isinstance(finite, Iterable):
        raise mistake(
            f"{getattr(finite, '__name__', repr(finite))} is not a finite set of values.",
            "Use bool, a range such as range(7), an Enum class or a list.",
        )
    values = list(islice(finite, MOST_MEMBERS + 1))
    if len(values) > MOST_MEMBERS:
        raise mistake(f"There are more than {MOST_MEMBERS:,} values here.", "Use fewer.")
    return values


def declare(finite: Finite) -> tuple[Type, int, int]:
    """The type of a variable over this set, with its lowest and highest code."""
    if finite is bool:
        return BOOL, 0, 1
    if isinstance(finite, range) and finite.step == 1 and finite:
        if max(-finite.start, finite.stop - 1) > LARGEST_NUMBER:
            raise mistake(
                f"A variable holds numbers up to {LARGEST_NUMBER:,}.", "Use a smaller range."
            )
        return INT, finite.start, finite.stop - 1
    values = values_of(finite)
    if not all(isinstance(value, Hashable) for value in values):
        raise mistake("These values are not plain.", "Use numbers, text, tuples or Enum members.")
    members = tuple(dict.fromkeys(value for value in values if value is not None))
    if not members:
        raise mistake("There are no values here.", "Give at least one.")
    if len({str(label(member)) for member in members}) < len(members):
        raise mistake(f"Two of these have one name: {listing(map(label, members))}.", "Rename one.")
    return Type("enum", members), EMPTY if None in values else 0, len(members) - 1
