"""A position, drawn."""

from collections.abc import Collection
from dataclasses import dataclass
from html import escape

from rulespec._base.notebook import without_maths
from rulespec._base.tiles import Panel
from rulespec._core.spec import Spec
from rulespec._core.system import System
from rulespec._interpreter.state import State
from rulespec._interpreter.view import View
from rulespec._loading import authors_code, find_spec, is_shipped
from . import svg, text
from .default import default_picture

_SHOW_THE_IMAGE = ".rs-drawn[hidden]{display:block!important}.rs-written{display:none!important}"


@dataclass(frozen=True, repr=False)
class Picture:
    """What :meth:`State.draw` returns. Print it for text; a notebook shows the image."""

    panels: tuple[Panel, ...]

    def __repr__(self) -> str:
        return "\n".join("".join(part for part, _ in line) for line in text.lines(self.panels))

    def to_svg(self) -> str:
        """The picture as an SVG document."""
        return svg.svg(self.panels, " ".join(str(self).split()))

    def _repr_html_(self) -> str:
        return without_maths(image_or_text(self))


def image_or_text(picture: Picture) -> str:
    """HTML for the image. An untrusted notebook strips SVG and styles, which leaves the text."""
    # Jupyter would drop a `hidden` with no value, and show the words of the SVG in a heap.
    return (
        f"<style>{_SHOW_THE_IMAGE}</style>"
        f'<div class="rs-drawn" hidden="hidden">{picture.to_svg()}</div>'
        f'<pre class="rs-written">{escape(str(picture))}</pre>'
    )


def spec_to_draw(game: System) -> Spec:
    """A spec that came from another process has lost its functions."""
    spec = game.about.spec
    return find_spec(spec.name) if spec.define is None and is_shipped(spec) else spec


def draw(state: State, seats: Collection[int] | None = None) -> Picture:
    game, view = state.game, View(state, seats)
    spec = spec_to_draw(game)
    if spec.picture is None:
        return Picture(tuple(default_picture(game, view)))
    code = getattr(spec.picture, "__code__", None)
    with authors_code(spec, code.co_filename if code else ""):
        panels = tuple(spec.picture(game, view))
        if not all(isinstance(panel, Panel) for panel in panels):
            raise TypeError("a picture must be a list of Panel(title, rows)")
    return Picture(panels)
