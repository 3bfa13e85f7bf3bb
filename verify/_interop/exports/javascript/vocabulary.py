"""The author's names for lists and tables, and for one item of a list."""

from collections.abc import Iterable, Sequence
from enum import EnumType
from typing import Any

from rulespec._language.components.boards import Field
from rulespec._language.types import Type
from .recording import Recording, is_plain
from .terms import Data, data_of, table
from .text import plural


def singular(name: str) -> str:
    for ending, single in (("ies", "y"), ("xes", "x"), ("ss", ""), ("s", "")):
        if name.lower().endswith(ending):
            return "" if ending == "ss" else name.lower().removesuffix(ending) + single
    return ""


def _as_data(value: Any) -> Data:
    if isinstance(value, EnumType) or type(value) is tuple:
        value = list(value)
    if type(value) is dict and is_plain(list(value)) and is_plain(list(value.values())):
        return table({data_of(key): data_of(item) for key, item in value.items()})
    return data_of(value) if isinstance(value, list | range) and is_plain(value) else None


class Vocabulary:
    def __init__(self, recording: Recording) -> None:
        draft = recording.draft
        self._seats = tuple(range(draft.players))
        self.names: dict[Data, list[str]] = {self._seats: ["seats"]}
        """What each list or table is called."""
        self._nouns: dict[frozenset[Data], str] = {}
        self._of_types: dict[Type, str] = {}
        for rule in draft.rules:
            columns = zip(*(arguments for arguments, _ in rule.moves.values()), strict=True)
            domains = [frozenset(map(data_of, column)) for column in columns]
            for name, domain in zip(rule.parameters, domains, strict=False):
                if rule.kind != "under way" and domains.count(domain) == 1:  # unlike `source`
                    self._nouns.setdefault(domain, name)
        for name, value in recording.constants():
            if data := _as_data(value):
                called = plural(name) if isinstance(value, EnumType) else name
                self.names.setdefault(data, []).append(called)
                if type(data) is tuple and (noun := singular(called)):
                    self._nouns.setdefault(frozenset(data), noun)

    def noun_of(self, enumeration: Type) -> str:
        if enumeration not in self._of_types:
            self._of_types[enumeration] = self.noun(enumeration.members)
        return self._of_types[enumeration]

    def noun(self, values: Iterable[Any]) -> str:
        """A word for one of these plain values, or nothing."""
        listed: Sequence[Any] = list(values)
        if listed and all(isinstance(value, Field) for value in listed):
            return "field"
        data = tuple(map(data_of, listed))
        found = self._nouns.get(frozenset(data), "")
        return "seat" if data == self._seats and not (found and len(data) > 4) else found
