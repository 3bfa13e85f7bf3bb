"""Positions as people type them: `board[b2]=5`, or all of `board=1,2,3/4,_,5/6,7,8`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from rulespec import RulespecError, System
from rulespec._base.errors import unknown
from rulespec._core.about import Component
from rulespec._core.nodes import Node
from rulespec._core.system import EMPTY, Domain, Sight, Values, spell

_NOTHING = "_"
_ANYTHING = ("?", "*")


def wanted_codes(system: System, wanted: Mapping[str, object]) -> list[tuple[Node, int]]:
    """Each variable or shown value that is named, and the code that it should have."""
    sights = {sight.name: sight for sight in system.sights}
    layouts = _layouts(system.about.components)
    pairs: list[tuple[str, object]] = []
    for typed, value in wanted.items():
        name = _loosely(typed, [*sights, *layouts])
        if name in sights:
            pairs.append((name, value))
        elif name in layouts:
            pairs += _spread(name, *layouts[name], value)
        else:
            raise RulespecError(unknown("variable", name, [*layouts, *sights]))
    return [(sights[n].value, _code(sights[n], v)) for n, v in pairs if v not in _ANYTHING]


def writer(system: System) -> Callable[[Values], list[str]]:
    """A function that writes a state as `NAME=VALUE` texts, leaving out what cannot vary."""
    place = {variable.name: i for i, variable in enumerate(system.variables)}
    domains = [variable.domain for variable in system.variables]
    layouts = [
        (component.name, [[place[cell] for cell in cells] for _, cells in component.rows])
        for component in system.about.components
        if all(cell in place for _, cells in component.rows for cell in cells)
    ]
    layouts = [
        (name, rows) for name, rows in layouts if domains[rows[0][0]].low < domains[rows[0][0]].high
    ]

    def write(values: Values) -> list[str]:
        texts = [_text(domain, code) for domain, code in zip(domains, values, strict=True)]
        return [
            f"{name}={'/'.join([','.join([texts[i] for i in row]) for row in rows])}"
            for name, rows in layouts
        ]

    return write


def _text(domain: Domain, code: int) -> str:
    if domain.kind == "enum":
        return _NOTHING if code == EMPTY else str(domain.labels[code])
    return spell(domain.decode(code))


def _layouts(components: Sequence[Component]) -> dict[str, tuple[str, list[tuple[str, ...]]]]:
    """The kind and the rows of each component, and of each single pile or hand among several."""
    layouts = {c.name: (str(c.kind), [cells for _, cells in c.rows]) for c in components}
    for component in components:
        for key, cells in component.rows if component.kind in ("pile", "hand") else ():
            if key:
                layouts[f"{component.name}[{key}]"] = component.kind, [cells]
    return layouts


def _spread(
    name: str, kind: str, rows: list[tuple[str, ...]], value: object
) -> Iterator[tuple[str, object]]:
    given = _rows(value)
    if len(given) == 1 and len(given[0]) == sum(map(len, rows)):
        rows = [sum(rows, ())]
    if kind == "pile":
        given = [line + [None] * (len(rows[0]) - len(line)) for line in given]
    if list(map(len, given)) != list(map(len, rows)):
        shape = f"{len(rows)} rows, with / between them, of " if len(rows) > 1 else ""
        raise RulespecError(
            f"{name} takes {shape}{len(rows[0])} values, with commas between them. "
            f"Write _ for an empty place and ? for any value, or name one place: {rows[0][0]}=..."
        )
    for cells, line in zip(rows, given, strict=True):
        yield from zip(cells, line, strict=True)


def _rows(value: object) -> list[list[object]]:
    if isinstance(value, list | tuple):
        nested = all(isinstance(row, list | tuple) for row in value)
        return [list(row) for row in value] if nested and value else [list(value)]
    lines = [line.strip() for line in str(value).split("/")]
    separator = r"\s*,\s*" if "," in str(value) else r"\s+"
    return [list(re.split(separator, line)) if line else [] for line in lines]


def _code(sight: Sight, value: object) -> int:
    domain = sight.domain
    if value in (_NOTHING, "") and value not in domain.labels:
        value = None
    elif isinstance(value, str):
        value = _loosely(value, [*map(str, domain.labels), "none", "true", "false"])
    try:
        return domain.encode(value)
    except RulespecError as problem:
        empty = f" Write {_NOTHING} for none." if domain.kind == "enum" and domain.low < 0 else ""
        raise RulespecError(f"{sight.name}: {problem}{empty}") from None


def _loosely(typed: str, names: Sequence[str]) -> str:
    """The name that was meant, if only the case of its letters differs."""
    return (
        typed if typed in names else {n.casefold(): n for n in names}.get(typed.casefold(), typed)
    )
