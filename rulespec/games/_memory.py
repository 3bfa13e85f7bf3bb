"""The rulebook games' `memory` policies: recall what was seen, and go for what is known.

They are no part of the rules. Each takes the pieces and rules of its game that it needs.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from rulespec import (
    Array,
    Cell,
    Effect,
    Expr,
    Field,
    Game,
    Hand,
    Pile,
    Player,
    Rule,
    SecretChoices,
    some,
    when,
)
from rulespec.games._gizeh_cards import Cards, agreed_part, to_row_end
from rulespec.games._pyramids import PYRAMIDS, Treasure
from rulespec.games._sliding_board import SlidingBoard


def clears_up_memory(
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
    forget = _forget_parameter(game)

    @game.policy("memory")
    def memory(me: Player) -> None:
        known = me.array("known", per=PYRAMIDS, of=[None, *kinds])
        guess = me.variable("guess", of=[None, *PYRAMIDS])
        me.remember(_fading(me, known, forget))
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


def whats_where_memory(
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
    forget = _forget_parameter(game)
    slides = len(list(moved))

    @game.policy("memory")
    def memory(me: Player) -> None:
        known = me.array("known", per=PYRAMIDS, of=[None, "nothing", *kinds])
        me.remember(_fading(me, known, forget))
        for p, stack in under.items():
            top = stack.top.map(lambda kind: kind, none="nothing")
            note = when(me.sees(stack.top)).then(known[p].set(top)).otherwise(known[p].set(None))
            me.remember(when(lifted, moved.top == p).then(note))
        own = found[me.seat]
        needed = {p: some((known[p] == k) & ~own.has(k) for k in kinds) for p in PYRAMIDS}
        unseen = {p: known[p].is_empty for p in PYRAMIDS}

        def can_end_on(wanted: Mapping[int, Expr], *path: Field) -> Expr:
            """Whether the empty field, going on along this path, can end the turn well."""
            ends_here = moved.size == slides + 1 - len(path)
            onward = board.beside(path[-1]) if len(path) <= slides else []
            return some(
                ends_here & board.at[path[-1]].map(wanted, none=False),
                (can_end_on(wanted, *path, field) for field in onward if field not in path),
            )

        me.prefer(take)
        me.prefer(slide, lambda source, target: can_end_on(needed, target, source))
        me.prefer(slide, lambda source, target: can_end_on(unseen, target, source))


def mummy_memory(
    game: Game,
    kinds: Sequence[Treasure],
    places: range,
    ring: Array[Cell],
    opened: Cell,
    turned: Cell,
    phase: Cell,
    search: Callable[..., Rule],
) -> None:
    """Search where the treasure is known to lie, and otherwise somewhere unseen."""
    forget = _forget_parameter(game)

    @game.policy("memory")
    def memory(me: Player) -> None:
        known = me.array("known", per=places, of=[None, *kinds])
        me.remember(_fading(me, known, forget))
        me.remember(when(opened == place).then(known[place].set(ring[place])) for place in places)
        me.remember(when(phase == "after-mummy").then(fact.set(None) for fact in known))
        me.prefer(search, lambda place: known[place] == turned)
        me.prefer(search, lambda place: known[place].is_empty)


def gizeh_memory(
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
    forget = _forget_parameter(game)
    rooms, faces = cards.rooms, cards.faces
    positions = range(max(map(len, cards.characters.values())))

    @game.policy("memory")
    def memory(me: Player) -> None:
        own, known = rows[me.seat], me.array("known", per=positions, of=[None, *faces])
        me.remember(_fading(me, known, forget))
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


def _forget_parameter(game: Game) -> Fraction:
    meaning = "For the policy `memory`: the chance of forgetting each fact at each new turn."
    return game.parameter("forget", Fraction(0), meaning=meaning)


def _fading(me: Player, memory: Array[Cell], forget: Fraction) -> list[Effect]:
    return [when(me.new_turn, me.chance(forget)).then(fact.set(None)) for fact in memory]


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
