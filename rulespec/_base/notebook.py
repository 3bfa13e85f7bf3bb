"""How a spec, game, position or trace shows itself in a notebook."""

from typing import Any


class Shown:
    def _repr_html_(self) -> str:
        from rulespec._display.notebook import html

        return html(self)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))  # or Hypothesis would print every field
