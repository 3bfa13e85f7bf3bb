"""The module's declarations for TypeScript, with this game's own names as types."""

import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Any

from rulespec._core.about import RuleInfo
from rulespec._core.system import Domain
from .constants import literal
from .layout import Key, is_array
from .terms import Data
from .text import (
    HARD,
    RESERVED,
    SPACE,
    Doc,
    camel,
    comment,
    group,
    indented,
    laid_out,
    property_key,
    separated,
    unused,
)
from .translation import Translation

_OWN = ("State", "Move", "Deal", "Ending", "Readonly", "ReadonlyArray", "Record")


def declarations(t: Translation) -> str:
    system = t.system
    shared = files(__package__).joinpath("interface.d.mts").read_text(encoding="utf-8")
    types = _Types(t, {*RESERVED, *_OWN, *re.findall(r"(?:type|interface|class) (\w+)", shared)})
    state = {
        part.name: part.folded(lambda variable: types.values(variable.domain), types.cells)
        for part in t.layout.parts
    }
    moves = [doc for r in system.about.rules if r.moves for doc in (HARD, "| ", types.move(r))]
    deals = {d.name: group("ReadonlyArray<", types.values(d.domain), ">") for d in system.deals}
    endings = _union([ending.name for ending in system.endings])
    texts = [
        comment([f"{system.title}, for {system.players}. Written by `rulespec export`."]).rstrip(),
        *(_type(name, _union(values)) for values, name in types.names.items()),
        _type("State", _record(state), "A position. It is plain JSON data, and is never changed."),
        _type("Move", indented(*moves) if moves else "never", "Traces spell it by its `name`."),
        _type("Deal", _record(deals), "What the set-up gives out, in order."),
        _type("Ending", endings, "The ways for the game to end."),
    ]
    return "\n\n".join([*texts, shared])


class _Types:
    def __init__(self, t: Translation, taken: set[str]) -> None:
        self._vocabulary, self._taken = t.vocabulary, taken
        self.names: dict[tuple[Data, ...], str] = {}
        """For the sets of values that the author has a word for."""

    def one_of(self, given: Iterable[Data], noun: str) -> Doc:
        values = tuple(dict.fromkeys(given))
        noun = self._vocabulary.noun(values) or noun
        if values not in self.names and noun not in ("", "key", "item") and len(values) > 3:
            name = camel(noun)
            self.names[values] = unused([name[0].upper() + name[1:]], self._taken)
        return self.names.get(values) or _union(values)

    def values(self, domain: Domain) -> Doc:
        if domain.kind != "enum":
            return "boolean" if domain.kind == "bool" else "number"
        return group(self.one_of(domain.labels, ""), " | null" * (domain.low < 0))

    def cells(self, items: Mapping[Key, Doc]) -> Doc:
        keys, kinds = list(items), list(dict.fromkeys(items.values()))
        if is_array(keys):
            return group("ReadonlyArray<", *separated(kinds, " | "), ">")
        if kinds[1:]:
            return _record({key.value: kind for key, kind in items.items()})
        known = self.one_of((key.value for key in keys), keys[0].noun)
        return group("Readonly<Record<", known, ", ", kinds[0], ">>")

    def move(self, rule: RuleInfo) -> Doc:
        columns = zip(*(move.arguments for move in rule.moves), strict=True)
        args = [self.one_of(column, "") for column in columns]
        fields = {
            "name": "string" if args else literal(rule.name),
            "rule": literal(rule.name),
            "args": group("readonly [", *separated(args, ", "), "]"),
        }
        return _record(fields)


def _type(name: str, kind: Doc, *said: str) -> str:
    return comment(said) + laid_out(group(f"export type {name} = ", kind, ";"))


def _union(values: Sequence[Data]) -> Doc:
    items = list(map(literal, values))
    return group(indented(*separated(items, " |", SPACE), fills=True)) if items else "never"


def _record(fields: Mapping[Any, Doc]) -> Doc:
    lines = [group(f"readonly {property_key(key)}: ", kind) for key, kind in fields.items()]
    if not lines:
        return "Record<string, never>"
    inside = indented(SPACE, *separated(lines, ";", SPACE))
    return group("{", inside, SPACE._replace(before=";"), "}")
