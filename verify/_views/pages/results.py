"""Any result, as a notebook shows it."""

from typing import Any

from markupsafe import Markup

from rulespec import System
from rulespec._display.notebook import heading_html
from rulespec._display.picture import draw, image_or_text
from verify._authoring.match import Match
from verify._authoring.replay import Replay
from verify._results.findings import Audit, Check, Comparison, Finding, GameAudit, Pair
from verify._results.likeness import Likeness
from verify._results.witness import Witness
from .page import Page

_WITH_A_PAGE_OF_THEIR_OWN = (
    Audit, Check, Comparison, Finding, GameAudit, Likeness, Pair, Witness, Replay,
)  # fmt: skip
_IN_THE_HEADING = ("game", "players", "sides", "readings", "notes")


def display(result: Any) -> str:
    """Without a page of its own, a result is its JSON, with the parts that can be drawn drawn."""
    if isinstance(result, Comparison):
        result = next((pair for pair in result.pairs if isinstance(pair, Likeness)), result)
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
        game=game or (witness and witness.trace.game),
        chart=result._figures if getattr(result, "lengths", None) else None,
        data={k: v for k, v in data.items() if not drawn.get(k) and v not in (None, [], (), {})},
        witness=witness,
        findings=findings,
    )


def _seats_picture(result: Any) -> str:
    """A stepper shows everything, so what is meant for a seat gets a picture instead."""
    if isinstance(result, Match):
        seats = result.people if result.mover is None else [result.mover]
        return image_or_text(draw(result.state, seats))
    if isinstance(result, Replay) and result.seat is not None:
        return image_or_text(result.final.draw(result.seat))
    return ""
