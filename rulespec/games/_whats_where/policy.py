"""The policy `memory`, which is no part of the rules."""

from collections.abc import Callable, Mapping, Sequence

from rulespec import Array, Expr, Field, Game, Hand, Pile, Player, Rule, some, when
from rulespec.games._shared.board import SlidingBoard
from rulespec.games._shared.memory import fading, forget_parameter
from rulespec.games._shared.pyramids import PYRAMIDS, Treasure


def declare_memory(
    game: Game,
    kinds: Sequence[Treasure],
    board: SlidingBoard,
    under: Array[Pile],
    found: Array[Pile] | Array[Hand],
    moved: Pile,
    lifted: Expr,
    slide: Callable[..., Rule],
    take: Callable[..., Rule],
) -> None:
    """End the turn on a treasure that is needed if one is in reach, and otherwise on an unseen."""
    forget = forget_parameter(game)
    slides = len(list(moved))

    @game.policy("memory")
    def memory(me: Player) -> None:
        known = me.array("known", per=PYRAMIDS, of=[None, "nothing", *kinds])
        me.remember(fading(me, known, forget))
        for p, stack in under.items():
            top = stack.top.map(lambda kind: kind, none="nothing")
            note = when(me.sees(stack.top)).then(known[p].set(top)).otherwise(known[p].set(None))
            me.remember(when(lifted, moved.top == p).then(note))
        own = found[me.seat]
        needed = {p: some((known[p] == k) & ~own.has(k) for k in kinds) for p in PYRAMIDS}
        unseen = {p: known[p].is_empty for p in PYRAMIDS}

        def fields(pyramids: Mapping[int, Expr]) -> dict[Field, Expr]:
            return {field: cell.map(pyramids, none=False) for field, cell in board.at.items()}

        def can_end_on(wanted: Mapping[Field, Expr], *path: Field) -> Expr:
            """Whether the empty field, going on along this path, can end the turn well."""
            ends_here = moved.size == slides + 1 - len(path)
            onward = board.beside(path[-1]) if len(path) <= slides else []
            return some(
                ends_here & wanted[path[-1]],
                (can_end_on(wanted, *path, field) for field in onward if field not in path),
            )

        me.prefer(take)
        on_needed, on_unseen = fields(needed), fields(unseen)
        me.prefer(slide, lambda source, target: can_end_on(on_needed, target, source))
        me.prefer(slide, lambda source, target: can_end_on(on_unseen, target, source))

    game.phrase("memory", "who remember what they have seen")
