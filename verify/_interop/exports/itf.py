"""A trace in the Informal Trace Format (Apalache's ADR-015), which Quint's tools read too."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rulespec import Trace
from rulespec._core.system import EMPTY, Domain, Variable, spell

_ACTION = "mbt::actionTaken"  # Quint's name for it
_INTEGER = re.compile(r"0|-?[1-9][0-9]*")

Keys = tuple[str, ...]


def to_itf(trace: Trace) -> str:
    """One ITF variable for each component. Arrays, grids, piles and hands are maps."""
    components = _components(trace.game.variables)
    states = []
    for index, state in enumerate(trace._sound_states()):
        codes = dict(zip(trace.game.nodes, state._values, strict=True))
        values = {
            name: _nest({keys: _value(v.domain, codes[v.node]) for keys, v in cells.items()})
            for name, cells in components.items()
        }
        action = trace.moves[index - 1] if index else "init"
        states.append({"#meta": {"index": index}, **values, _ACTION: action})
    types = {name: _type(cells) for name, cells in components.items()} | {_ACTION: "Str"}
    meta = {
        "format": "ITF",
        "format-description": "https://apalache-mc.org/docs/adr/015adr-trace.html",
        "source": trace.game.name,
        "description": " ".join([f"A play of {trace.game.title}", *trace.game.notes]),
        "varTypes": types,
    }
    lines = ",\n  ".join(map(json.dumps, states))
    return (
        f'{{"#meta": {json.dumps(meta)},\n "vars": {json.dumps(list(types))},\n'
        f' "states": [\n  {lines}\n ]}}\n'
    )


def _components(variables: Sequence[Variable]) -> dict[str, dict[Keys, Variable]]:
    groups: dict[str, dict[Keys, Variable]] = {}
    for variable in variables:
        groups.setdefault(variable.place.component, {})[variable.place.keys] = variable
    components: dict[str, dict[Keys, Variable]] = {}
    for name, cells in groups.items():
        identifier = re.sub(r"\W|^(?=\d)", "_", name)
        while identifier in components:
            identifier += "_"
        if len(set(map(len, cells))) > 1:  # the author wrote keys into some names only
            cells = {("][".join(keys),): variable for keys, variable in cells.items()}
        components[identifier] = cells
    return components


def _nest(values: Mapping[Keys, Any]) -> Any:
    if () in values:
        return values[()]
    groups: dict[str, dict[Keys, Any]] = {}
    for keys, value in values.items():
        groups.setdefault(keys[0], {})[keys[1:]] = value
    numeric = _are_integers(groups)
    return {"#map": [[{"#bigint": k} if numeric else k, _nest(v)] for k, v in groups.items()]}


def _type(cells: Mapping[Keys, Variable]) -> str:
    levels = ["Int" if _are_integers(keys) else "Str" for keys in zip(*cells, strict=True)]
    return " -> ".join([*levels, _kind(next(iter(cells.values())).domain)])


def _are_integers(keys: Iterable[str]) -> bool:
    return all(_INTEGER.fullmatch(key) for key in keys)


def _kind(domain: Domain) -> str:
    if domain.kind == "bool":
        return "Bool"
    # ITF has no null, and a variable has one type. So what may be empty is text, such as "none".
    is_text = domain.low == EMPTY or any(isinstance(label, str) for label in domain.labels)
    return "Str" if domain.kind == "enum" and is_text else "Int"


def _value(domain: Domain, code: int) -> Any:
    value = domain.decode(code)
    return {"Bool": value, "Int": {"#bigint": str(value)}, "Str": spell(value)}[_kind(domain)]
