"""The policy `memory`, which is no part of the rules."""

from collections.abc import Callable, Sequence

from rulespec import Array, Cell, Game, Player, Rule, when
from rulespec.games._shared.memory import fading, forget_parameter
from rulespec.games._shared.pyramids import PYRAMIDS, Treasure


def declare_memory(
    game: Game,
    kinds: Sequence[Treasure],
    ring: Array[Cell],
    opened: Cell,
    turned: Cell,
    phase: Cell,
    search: Callable[..., Rule],
) -> None:
    """Search where the treasure is known to lie, and otherwise somewhere unseen."""
    forget = forget_parameter(game)

    @game.policy("memory")
    def memory(me: Player) -> None:
        known = me.array("known", per=PYRAMIDS, of=[None, *kinds])
        me.remember(fading(me, known, forget))
        me.remember(when(opened == place).then(known[place].set(ring[place])) for place in PYRAMIDS)
        me.remember(when(phase == "after-mummy").then(fact.set(None) for fact in known))
        me.prefer(search, lambda place: known[place] == turned)
        me.prefer(search, lambda place: known[place].is_empty)

    game.phrase("memory", "who remember what they have seen")
