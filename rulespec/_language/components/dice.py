"""Single dice, and pools of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rulespec._core import nodes
from rulespec._core.about import Chore
from rulespec._language.arrays import Array
from rulespec._language.draft import Cites
from rulespec._language.effects import Cell, Effect, Effects, Rule, together, when
from rulespec._language.expr import Expr, choose, firsts, some, total
from rulespec._language.rules import Rules
from rulespec._language.types import BOOL


class Die:
    """A die, a coin or a spinner. A face listed twice is twice as likely."""

    def __init__(self, game: Rules, name: str, rolling: Cell, faces: Sequence[Any]) -> None:
        self._game = game
        self._name = name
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
            self._game._declare(
                outcome, effects.__name__, cites, {"face": list(self._faces)}, "die"
            )
            self._game._draft.chores[effects.__name__] = Chore("throw", self._name)

        return declare

    def _stopping(self, effect: Effect) -> Effect:
        """The die lies still afterwards, unless the effect throws it again."""
        rolling = self._rolling._node
        again = nodes.or_(*(w.reached for w in effect._writes if w.variable is rolling))
        rest = Effect((w for w in effect._writes if w.variable is not rolling), effect._hazards)
        return together(rest, self._rolling.set(Expr(again, BOOL)))


class Dice(Array[Cell]):
    """A pool of like dice, numbered from 0. A die is None while it is in the air."""

    def __init__(self, game: Rules, dice: Array[Cell], faces: Sequence[Any], cites: Cites) -> None:
        super().__init__(dice._name, dict(dice.items()))
        weights, cells = Counter(faces), list(dice)
        in_the_air = some(die.is_empty for die in cells)
        is_next = firsts([die.is_empty for die in cells])

        def lands(face: object) -> Rule:
            """The first die in the air lands on this face."""
            landing = (
                when(turn).then(die.set(face)) for turn, die in zip(is_next, cells, strict=True)
            )
            return when(in_the_air).then(landing).weighted(weights[face])

        name = f"{self._name}_show"
        game._declare_moves(lands, name, cites, [(face,) for face in weights], kind="under way")
        game._draft.chores[name] = Chore("throw", str(self._name))
        game._draft.under_way[name,] = in_the_air._node
        game._draft.countdowns.append(self.count(None)._node)

    @property
    def roll(self) -> Effect:
        """Throw them all. They land after the move, before anything else happens."""
        return self.roll_again(self._items)

    def roll_again(self, which: Iterable[Expr | int] | Callable[[Cell], Expr]) -> Effect:
        """Throw some: those with these numbers, or those of which a function holds."""
        if callable(which):
            return together(when(which(die)).then(die.set(None)) for die in self)
        return together(self[number].set(None) for number in which)

    @property
    def total(self) -> Expr:
        """The sum of the faces."""
        return total(choose(die.is_empty, 0, die) for die in self)
