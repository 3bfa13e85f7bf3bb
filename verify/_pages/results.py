"""Any result, as a notebook shows it."""

from typing import Any

from markupsafe import Markup

from rulespec import System, Trace
from rulespec._display.overview import heading_html
from rulespec._display.picture import draw
from rulespec._display.view import View
from verify._findings import Audit, Check, Comparison, Finding, GameAudit, Pair
from verify._match import Match
from verify._pages.page import Page
from verify._replay import Replay
from verify._witness import Witness

_WITH_A_PAGE_OF_THEIR_OWN = (Audit, Check, Comparison, Finding, GameAudit, Pair, Witness, Replay)
_IN_THE_HEADING = ("game", "players", "readings", "notes")


def display(result: Any) -> str:
    game = result.trace.game if isinstance(result, Witness | Replay) else None
    game = game or getattr(result, "game", None)
    has_game = isinstance(game, System)
    kind = next((c.__name__ for c in _WITH_A_PAGE_OF_THEIR_OWN if isinstance(result, c)), "")
    data = {} if kind else dict(result.to_json())
    for key in _IN_THE_HEADING * has_game:
        data.pop(key, None)
    witness = getattr(result, "witness", None)
    if isinstance(witness, Trace):
        witness = Witness(witness)
    if not isinstance(witness, Witness):
        witness = None
    elif not kind:
        data.pop("witness", None)
    return Page().render(
        "notebook.html",
        kind=kind,
        result=result,
        heading=Markup(heading_html(game) if isinstance(game, System) else ""),
        picture=Markup(_seats_picture(result)),
        data=data,
        witness=witness,
    )


def _seats_picture(result: Any) -> str:
    """A stepper shows everything, so what is meant for a seat gets a picture instead."""
    if isinstance(result, Match):
        seats = result.people if result.mover is None else [result.mover]
        return draw(View(result.state, seats)).to_svg()
    if isinstance(result, Replay) and result.seat is not None:
        return result.final.draw(result.seat).to_svg()
    return ""
