"""Dice."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from rulespec._core import nodes
from rulespec._language.draft import Cites
from rulespec._language.effects import Cell, Effect, Effects, Rule, together, when
from rulespec._language.expr import Expr
from rulespec._language.rules import Rules
from rulespec._language.types import BOOL


class Die:
    """A die, a coin or a spinner. A face listed twice is twice as likely."""

    def __init__(self, game: Rules, rolling: Cell, faces: Sequence[Any]) -> None:
        self._game = game
        self._rolling = rolling
        self._faces = Counter(faces)

    @property
    def roll(self) -> Effect:
        """Throw the die: chance moves next."""
        return self._rolling.set(True)

    def lands(self, *, cites: Cites = ()) -> Callable[[Callable[[Any], Effects]], None]:
        """Declare what happens when it lands. The function takes a face and returns effects."""

        def declare(effects: Callable[[Any], Effects]) -> None:
            def outcome(face: object) -> Rule:
                landing = when(self._rolling).then(self._stopping(together(effects(face))))
                return landing.weighted(self._faces[face])

            outcome.__doc__ = effects.__doc__
            self._game._declare(outcome, effects.__name__, cites, {"face": list(self._faces)}, True)

        return declare

    def _stopping(self, effect: Effect) -> Effect:
        """The die lies still afterwards, unless the effect throws it again."""
        rolling = self._rolling._node
        again = nodes.or_(*(w.reached for w in effect._writes if w.variable is rolling))
        rest = Effect((w for w in effect._writes if w.variable is not rolling), effect._hazards)
        return together(rest, self._rolling.set(Expr(again, BOOL)))
