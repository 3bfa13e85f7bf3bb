"""The policy `memory`, which is no part of the rules."""

from collections.abc import Callable, Sequence

from rulespec import Array, Expr, Game, Pile, Player, Rule, SecretChoices, when
from rulespec.games._shared.memory import fading, forget_parameter
from .cards import Cards, agreed_part, to_row_end


def declare_memory(
    game: Game,
    cards: Cards,
    room: Expr,
    rows: Array[Pile],
    lengths: Sequence[Expr],
    picks: SecretChoices,
    failed: Expr,
    moves_to_end: bool,
    pick: Callable[..., Rule],
) -> None:
    """Players may talk, so they share each test out. They toss a coin on whether to flee."""
    forget = forget_parameter(game)
    rooms, faces = cards.rooms, cards.faces
    positions = range(max(map(len, cards.characters.values())))

    @game.policy("memory")
    def memory(me: Player) -> None:
        own, known = rows[me.seat], me.array("known", per=positions, of=[None, *faces])
        me.remember(fading(me, known, forget))
        me.remember(when(me.sees(own[p])).then(known[p].set(own[p])) for p in positions)
        if moves_to_end:
            shift = to_row_end(list(known), picks[me.seat], lengths[me.seat])
            me.remember(when(failed).then(shift))
        part = room.map(lambda number: agreed_part(rooms[number], me.seat, game.players))

        def plays_my_part(position: int) -> Expr:
            return part.map(
                lambda p: known[position].map(lambda n: faces[n][p[0]] == p[1], none=False)
            )

        me.prefer(pick, plays_my_part)
        me.prefer(pick, lambda position: known[position].is_empty)

    game.phrase("memory", "who remember what they have seen")
