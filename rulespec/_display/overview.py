"""A game's declarations as plain tables."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rulespec._base.errors import counted, listing
from rulespec._core.about import Component
from rulespec._core.nodes import FALSE, TRUE
from rulespec._core.system import Domain, System, spell


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def state_table(game: System) -> Table:
    sights = {sight.name: sight for sight in game.sights}
    rows = []
    for component in game.about.components:
        names = [name for _, row in component.rows for name in row]
        own = [sights.pop(name) for name in names if name in sights]
        if own and component.kind != "internal":
            seen = _audience(node for sight in own for node in sight.seen)
            values = _values(own[0].domain)
            if component.kind == "hand":
                values = f"{values} each of {listing(component.columns, 10)}"
            rows.append((component.name, _form(component), values, seen))
    rows += [(s.name, "derived", _values(s.domain), _audience(s.seen)) for s in sights.values()]
    return Table("State", ("Name", "Form", "Holds", "Seen"), rows)


def parameter_table(game: System) -> Table:
    rows = [
        (p.name, "a table" if p.is_table else spell(p.value), p.meaning)
        for p in game.about.parameters
    ]
    return Table("Parameters", ("Name", "Value", "Meaning"), rows)


def settings(game: System) -> list[str]:
    """Whatever is not as by default."""
    about = game.about
    changed = [f"{name}={reading}" for name, reading in about.rival_readings.items()]
    changed += [
        f"{p.name}={p.value}" for p in about.parameters if not p.is_table and p.value != p.default
    ]
    return changed


def subtitle(game: System) -> str:
    return " · ".join([counted(game.players, "player"), *settings(game)])


def _form(component: Component) -> str:
    count, size = len(component.rows), len(component.rows[0][1])
    several = f"{count} {component.kind}s" if count > 1 else component.kind
    forms = {
        "grid": f"grid of {count} × {size}",
        "array": f"array of {size}",
        "pile": f"{several} of up to {size}",
    }
    return forms.get(component.kind, several)


def _values(domain: Domain) -> str:
    if domain.kind == "int":
        return f"{domain.low} to {domain.high}"
    codes = [*range(domain.high + 1), *range(domain.low, 0)]
    return listing((spell(domain.decode(code)) for code in codes), 10)


def _audience(seen: Iterable[object]) -> str:
    conditions = set(seen)
    return "always" if conditions == {TRUE} else "never" if conditions == {FALSE} else "in part"
