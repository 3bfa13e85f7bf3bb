"""The module's declarations for TypeScript, with this game's own names as types."""

from collections.abc import Iterable, Mapping
from importlib.resources import files

from rulespec import System
from rulespec._core.system import Domain, Variable
from .constants import literal
from .layout import Key, Layout, is_array
from .terms import const
from .text import HARD, SPACE, Doc, comment, group, indented, laid_out, property_key, separated


def declarations(system: System, layout: Layout) -> str:
    def cells(items: Mapping[Key, Doc]) -> Doc:
        kinds = list(dict.fromkeys(items.values()))
        inner = group(*separated(kinds, " |", SPACE))
        if is_array(list(items)):
            return group("ReadonlyArray<", inner, ">")
        if kinds[1:]:
            return _record({key.value: kind for key, kind in items.items()})
        return group("Readonly<Record<", _union(key.value for key in items), ", ", inner, ">>")

    def cell(variable: Variable) -> Doc:
        return _values(variable.domain)

    rules = [rule for rule in system.about.rules if rule.moves]
    moves = [
        _record(
            {
                "name": "string" if rule.parameters else _union([rule.name]),
                "rule": _union([rule.name]),
                "args": group(
                    "readonly [",
                    *separated(
                        [_union(c) for c in zip(*(m.arguments for m in rule.moves), strict=True)],
                        ", ",
                    ),
                    "]",
                ),
            }
        )
        for rule in rules
    ]
    deals = {deal.name: group("ReadonlyArray<", _values(deal.domain), ">") for deal in system.deals}
    types = {
        ("State", "A position. It is plain JSON data, and must not be changed."): _record(
            {part.name: part.folded(cell, cells) for part in layout.parts}
        ),
        ("Move", "Its `name` is how traces and the port protocol spell it."): _alternatives(moves),
        ("Deal", "What the set-up gives out, in order."): _record(deals),
        ("Ending", "The ways for the game to end."): _union(e.name for e in system.endings),
    }
    own = (
        comment([doc]) + laid_out(group(f"export type {name} = ", kind, ";")).replace(" \n", "\n")
        for (name, doc), kind in types.items()
    )
    heading = comment([f"{system.title}, for {system.players}. Written by `rulespec export`."])
    shared = files(__package__).joinpath("interface.d.mts").read_text(encoding="utf-8")
    return "\n\n".join([heading.rstrip(), *own, shared])


def _values(domain: Domain) -> Doc:
    if domain.kind != "enum":
        return "boolean" if domain.kind == "bool" else "number"
    return _union([*domain.labels, *[None] * (domain.low < 0)])


def _union(values: Iterable[object]) -> Doc:
    items = [literal(const(value).data) for value in dict.fromkeys(values)]
    return group(indented(*separated(items, " |", SPACE), fills=True)) if items else "never"


def _alternatives(kinds: list[Doc]) -> Doc:
    lines = (doc for kind in kinds for doc in (HARD, "| ", kind))
    return group(indented(*lines)) if kinds else "never"


def _record(fields: Mapping[object, Doc] | Mapping[str, Doc]) -> Doc:
    lines = [group("readonly ", property_key(key), ": ", kind) for key, kind in fields.items()]
    if not lines:
        return "Record<string, never>"
    return group(
        "{", indented(SPACE, *separated(lines, ";", SPACE)), SPACE._replace(before=";"), "}"
    )
