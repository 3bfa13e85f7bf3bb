"""Any result, as a notebook shows it."""

from typing import Any

from markupsafe import Markup

from rulespec import System
from rulespec._display.overview import heading_html
from rulespec._display.picture import draw
from rulespec._display.view import View
from verify._findings import Audit, Check, Comparison, Figure, Figures, Finding, GameAudit, Pair
from verify._match import Match
from verify._pages.page import Page
from verify._replay import Replay
from verify._witness import Witness

_WITH_A_PAGE_OF_THEIR_OWN = (Audit, Check, Comparison, Finding, GameAudit, Pair, Witness, Replay)
_IN_THE_HEADING = ("game", "players", "readings", "notes")


def display(result: Any) -> str:
    """Without a page of its own, a result is its JSON, with the parts that can be drawn drawn."""
    kind = next((c.__name__ for c in _WITH_A_PAGE_OF_THEIR_OWN if isinstance(result, c)), "")
    holder = result.trace if isinstance(result, Witness | Replay) else result
    game, witness = getattr(holder, "game", None), getattr(result, "witness", None)
    witness = witness if isinstance(witness, Witness) else None
    findings = [item for item in getattr(result, "results", ()) if isinstance(item, Finding)]
    drawn: dict[str, object] = {"witness": witness, "results": findings}
    drawn |= dict.fromkeys(_IN_THE_HEADING, isinstance(game, System))
    data = {} if kind else result.to_json()
    return Page().render(
        "notebook.html",
        kind=kind,
        result=result,
        heading=Markup(heading_html(game) if isinstance(game, System) else ""),
        picture=Markup(_seats_picture(result)),
        chart=_figures(result) if getattr(result, "lengths", None) else None,
        data={k: v for k, v in data.items() if not drawn.get(k) and v not in (None, [], (), {})},
        witness=witness,
        findings=findings,
    )


def _figures(result: Any) -> Figures:
    """Of a simulation, or of odds."""

    def figure(value: Any) -> Figure:
        if isinstance(value, Figure):
            return value
        return Figure(float(value), float(value), float(value), "computed")

    return Figures(
        result.game.players,
        " against ".join(dict.fromkeys(result.policies)),
        tuple(map(figure, result.wins)),
        figure(result.ties),
        figure(result.unfinished),
        None if result.mean_turns is None else figure(result.mean_turns),
        result.lengths,
    )


def _seats_picture(result: Any) -> str:
    """A stepper shows everything, so what is meant for a seat gets a picture instead."""
    if isinstance(result, Match):
        seats = result.people if result.mover is None else [result.mover]
        return draw(View(result.state, seats)).to_svg()
    if isinstance(result, Replay) and result.seat is not None:
        return result.final.draw(result.seat).to_svg()
    return ""
