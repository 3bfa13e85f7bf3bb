"""The policy `memory`, which is no part of the rules."""

from collections.abc import Callable, Sequence

from rulespec import Array, Cell, Expr, Field, Game, Pile, Player, Rule, some, when
from rulespec.games._shared.board import SlidingBoard
from rulespec.games._shared.memory import fading, forget_parameter
from rulespec.games._shared.pyramids import PYRAMIDS, Treasure


def declare_memory(
    game: Game,
    kinds: Sequence[Treasure],
    board: SlidingBoard,
    under: Array[Pile],
    rows: Array[Pile],
    lifted: Cell,
    slide: Callable[..., Rule],
    lift: Callable[..., Rule],
) -> None:
    """Bring the right pyramid to the middle if it is known, and otherwise an unseen one."""
    forget = forget_parameter(game)

    @game.policy("memory")
    def memory(me: Player) -> None:
        known = me.array("known", per=PYRAMIDS, of=[None, *kinds])
        guess = me.variable("guess", of=[None, *PYRAMIDS])
        me.remember(fading(me, known, forget))
        me.remember(when(lifted == p).then(known[p].set(under[p].top)) for p in PYRAMIDS)
        unseen = {p: known[p].is_empty for p in PYRAMIDS}
        me.remember(when(~guess.map(unseen, none=False)).then(guess.set(me.pick(unseen))))
        right = {p: known[p] == rows[me.seat].top for p in PYRAMIDS}
        wanted = {p: right[p] | (~some(right.values()) & (guess == p)) for p in PYRAMIDS}
        holds_wanted = {field: board.at[field].map(wanted, none=False) for field in board.fields}
        distance = _slides_to_middle(board)

        def brings_it_nearer(source: Field, target: Field) -> Expr:
            return some(
                holds_wanted[field]
                for field in board.fields
                if field != target
                and distance[target if field == source else field, source] < distance[field, target]
            )

        me.prefer(lift, holds_wanted[board.middle])
        me.prefer(slide, brings_it_nearer)

    game.phrase("memory", "who remember what they have seen")


def _slides_to_middle(board: SlidingBoard) -> dict[tuple[Field, Field], int]:
    """The fewest slides that bring a pyramid to the middle, by its field and the empty one."""
    queue = [(board.middle, empty) for empty in board.fields if empty != board.middle]
    distance = dict.fromkeys(queue, 0)
    for field, empty in queue:
        for source in board.beside(empty):
            after = (empty if source == field else field, source)
            if after not in distance:
                distance[after] = distance[field, empty] + 1
                queue.append(after)
    return distance
