"""A spec, game, position or trace as HTML."""

from collections.abc import Sequence
from html import escape
from typing import Any

from rulespec._base.errors import listing
from rulespec._core.system import System
from rulespec._interpreter.state import State, start
from rulespec._loading import load
from rulespec._trace import Trace
from .overview import Table, parameter_table, state_table, subtitle
from .picture import image_or_text
from .stepper import stepper_html
from .steps import standing


def html(thing: Any) -> str:
    if isinstance(thing, Trace):
        return heading_html(thing.game) + stepper_html([thing])
    if isinstance(thing, State):
        return f"{image_or_text(thing.draw())}<p>{escape(standing(thing)[1])}</p>"
    return _game_html(load(thing))


def heading_html(game: System) -> str:
    notes = "".join(f"<p><em>{escape(note)}</em></p>" for note in game.notes)
    return f"<p><b>{escape(game.title)}</b> · {escape(subtitle(game))}</p>{notes}"


def _game_html(game: System) -> str:
    rules = [(rule.name, " … ".join(rule.cites) or rule.meaning) for rule in game.about.rules]
    readings = [
        (a.name, " … ".join(a.cites), a.chosen, listing(r for r in a.readings if r != a.chosen))
        for a in game.ambiguities
    ]
    tables = [
        Table("Rules", ("Name", "Says" + ", as restated" * game.about.spec.restated), rules),
        Table("Ambiguities", ("Name", "Phrase", "In force", "Other readings"), readings),
        state_table(game),
        parameter_table(game),
    ]
    picture = image_or_text(start(game).draw())
    return heading_html(game) + picture + "".join(_table_html(t) for t in tables if t.rows)


def _table_html(table: Table) -> str:
    def row(tag: str, texts: Sequence[str]) -> str:
        cells = (f'<{tag} style="text-align:left">{escape(text)}</{tag}>' for text in texts)
        return f"<tr>{''.join(cells)}</tr>"

    body = row("th", table.header) + "".join(row("td", texts) for texts in table.rows)
    return f"<details><summary>{table.title}</summary><table>{body}</table></details>"
