"""How a spec, game, position or trace shows itself in a notebook."""

from typing import Any


def without_maths(html: str) -> str:
    """MathJax would set whatever stands between two `$` as a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'  # for versions 2 and 3


class Shown:
    def _repr_html_(self) -> str:
        from rulespec._display.notebook import html

        return without_maths(html(self))

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))  # or Hypothesis would print every field
