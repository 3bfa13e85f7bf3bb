"""Plays as HTML that steps through them. All the steppers of a page share their pieces."""

import json
import os
from collections.abc import Hashable, Sequence
from html import escape
from importlib.resources import files
from itertools import zip_longest
from typing import Any

from rulespec._base.tiles import Panel, Tile
from rulespec._interpreter.state import State
from rulespec._trace import Trace
from . import svg
from .picture import draw, image_or_text
from .steps import Story, tell
from .words import move_in_words, play_in_words

MOST_STEPS = 500
"""Of a longer play, a stepper holds the last moves."""


class Stage:
    """Makes steppers. Put `script()` on the page after the last of them."""

    def __init__(self, name: str = "") -> None:
        self.name = name or os.urandom(6).hex()
        self._pieces: dict[Hashable, int] = {}  # texts, bits of SVG, and tuples of their numbers
        self._panels: dict[Panel, int] = {}
        self._identities: dict[Hashable, int] = {}  # a tile in its place, whatever the layout
        self._plays: list[Any] = []

    def stepper(
        self,
        traces: Sequence[Trace],
        labels: Sequence[str] = (),
        facts: Sequence[Sequence[str]] = (),
        *,
        still: bool = False,
    ) -> str:
        """One play, or several side by side. With `still`, it shows its end without a script.

        `facts` says for each what sets its end apart from the other's.
        """
        stories = [tell(trace, MOST_STEPS, worded=True) for trace in traces]
        viewer = _viewer([story.final for story in stories])
        sides = [
            self._side(trace, story, viewer) | {"label": label or "", "facts": own or []}
            for trace, story, label, own in zip_longest(traces, stories, labels, facts)
        ]
        self._plays.append({"sides": sides, "viewer": viewer})
        fallback = "".join(
            f"{image_or_text(draw(story.final, viewer)) if still else ''}"
            f"<p>{escape(' '.join(side['facts']) or story.outcome)}</p>"
            for story, side in zip(stories, sides, strict=True)
        )
        return (
            f'<div class="rs-stepper" data-stage="{escape(self.name)}" '
            f'data-play="{len(self._plays) - 1}">{fallback}</div>'
        )

    def script(self) -> str:
        if not self._plays:
            return ""
        data = {
            "name": self.name,
            "root": svg.ROOT,
            "pieces": list(self._pieces),
            "plays": self._plays,
        }
        # A lone surrogate or a `<` in a name must not end the script.
        packed = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
        style, code = (files(__package__).joinpath(f"stepper.{kind}") for kind in ("css", "js"))
        return (
            f"<style>{style.read_text('utf-8')}</style>"
            f"<script>(() => {{\n{code.read_text('utf-8')}\nstage({packed});\n}})();</script>"
        )

    def _side(self, trace: Trace, story: Story, viewer: list[int] | None) -> dict[str, Any]:
        opening = f"After {story.skipped:,} moves" if story.skipped else "The set-up"
        sentences = play_in_words(trace)[story.skipped :]
        frames = [self._frame(story.start, viewer, opening, "", "")]
        frames += [
            self._frame(step.state, viewer, f"Turn {step.turn}", sentence, step.summary)
            for step, sentence in zip(story.steps, sentences, strict=False)
        ]
        legal = story.final.legal_moves if story.standing == "open" else ()
        return {
            "skipped": story.skipped,
            "frames": frames,
            "standing": story.standing,
            "outcome": story.outcome,
            "legal": [move_in_words(trace.game, move) for move in legal],
        }

    def _frame(self, state: State, viewer: list[int] | None, *texts: str) -> list[int]:
        return [*map(self._number, texts), *map(self._panel, draw(state, viewer).panels)]

    def _panel(self, panel: Panel) -> int:
        if panel not in self._panels:
            layout = svg.lay_out(panel)
            places = (
                self._number((x, y, self._number(piece), self._identity(what, piece)))
                for x, y, piece, what in layout.places
            )
            self._panels[panel] = self._number((layout.width, layout.height, *places))
        return self._panels[panel]

    def _identity(self, what: tuple[int, int, Tile] | None, piece: str) -> int:
        """A hand has no order, so an item that only slides along it is the same as before."""
        key = (what[2]._item, what[2]) if what and what[2]._item else what or piece
        return self._identities.setdefault(key, len(self._identities))

    def _number(self, piece: Hashable) -> int:
        return self._pieces.setdefault(piece, len(self._pieces))


def _viewer(ends: Sequence[State]) -> list[int] | None:
    """Everything is shown, unless positions then look alike that some seat can tell apart."""
    viewers = [None, *([seat] for seat in range(ends[0].game.players))] if ends[1:] else []
    return next((v for v in viewers if len({draw(end, v) for end in ends}) > 1), None)


def stepper_html(traces: Sequence[Trace], name: str = "") -> str:
    """A stepper that needs nothing else on its page."""
    stage = Stage(name)
    return stage.stepper(traces, still=True) + stage.script()
