"""Secrets of the Pyramids, Game 1."""

from rulespec import Expr, Field, Game, Player, Rule, every, some, spec, when
from rulespec.games._memory import fading, forget_parameter
from rulespec.games._pictures import draw_clears_up
from rulespec.games._pyramids import PYRAMIDS, SETS, Treasure, common_assumptions, treasures
from rulespec.games._sliding_board import SlidingBoard

KINDS = treasures(without=[Treasure.PACIFIER])


@spec(
    title="Ramses Clears Up",
    players=range(2, 5),
    rulebook="rulebooks/clears-up.md",
    picture=draw_clears_up,
)
def clears_up(game: Game) -> None:
    """Hide your row of treasures, each under the pyramid that holds its like."""
    unmoved_middle = game.ambiguity(
        "unmoved-middle",
        {
            "any": "Any pyramid in the middle may be lifted without sliding.",
            "only-right": "It may be lifted without sliding only if it is the right one.",
        },
        cites="If the right pyramid",
        why="A player cannot always know whether it is the right one before lifting it.",
    )
    again_after_unmoved = game.ambiguity(
        "again-after-unmoved",
        {
            "on-match": "Lifting an unmoved pyramid earns another go only if it matches.",
            "always": "It earns another go even if it does not match.",
        },
        cites="Afterwards you are on turn again",
        why="Otherwise a player could keep the turn for ever.",
    )
    row_order = game.ambiguity(
        "row-order",
        {"random": "A row is in random order.", "chosen": "Its owner chooses the order."},
        cites="in a row",
        why="The rulebook mentions no choice.",
    )
    common_assumptions(game)
    game.assume("The mummy is an ordinary treasure: the counts need it.", cites="eight each")
    game.assume("Any legal deal is as likely as any other.")
    game.assume("The board is not reset between turns.")
    game.cite("The box holds eight pyramids", "The four pacifiers stay in the box")

    in_box = 1 if game.players == 2 else 0
    row_length = 6 if game.players == 4 else 8
    board = SlidingBoard(game, cites="neighbouring")
    under = game.piles("under", per=PYRAMIDS, of=KINDS, holds=SETS - in_box, hidden=True)
    rows = game.piles("row", of=KINDS, holds=row_length)
    lifted = game.variable("lifted", of=[None, *PYRAMIDS])
    slid = game.variable("slid", of=bool)

    game.deal(KINDS, into=under, cites="Eight different treasures go under the pyramids")
    if game.players == 4:
        no_twins = every(row.count(kind) <= 1 for row in rows for kind in KINDS)
        game.deal(3 * KINDS, into=rows, such_that=no_twins, cites="nobody has a treasure twice")
    else:
        for own in rows:
            game.deal(KINDS, into=own, cites="nobody has a treasure twice")

    row, middle = rows[game.mover], board.at[board.middle]
    searching, uncovered = lifted.is_empty, ~lifted.is_empty
    game.reveal(under[lifted], when=uncovered)

    if row_order == "chosen":
        laid = game.variable("laid", of=range(row_length))
        laying = game.variable("laying", of=bool, start=True)
        searching = searching & ~laying

        @game.rule(cites="lays their chips face up", over={"place": range(row_length)})
        def lay(place: int) -> Rule:
            """Of the chips not laid yet, the one at this place comes next."""
            return when(laying, place >= laid, ~row[place].is_empty, ~row[laid].is_empty).then(
                row[laid].swap(row[place]),
                when(laid < row_length - 2)
                .then(laid.add(1))
                .otherwise(
                    laid.set(0), laying.set(game.next_seat != 0), game.mover.set(game.next_seat)
                ),
            )

    @game.rule(cites="as often as you like", over=board.slides)
    def slide(source: Field, target: Field) -> Rule:
        return when(searching, board.can_slide(source, target)).then(
            board.slide(source, target), slid.set(True)
        )

    @game.rule(cites=["stands in the middle, lift it", "you may lift it without any sliding"])
    def lift() -> Rule:
        may_stay = True if unmoved_middle == "any" else under[middle].top == row.top
        return when(searching, ~middle.is_empty, slid | may_stay).then(lifted.set(middle))

    is_mine = under[lifted].top == row.top
    close = [lifted.set(None), slid.set(False)]

    @game.rule(cites=["add your chip to that pyramid", "the leftmost treasure of your row"])
    def hide() -> Rule:
        return when(uncovered, is_mine).then(row.give_top(to=under[lifted]), close, game.go_again)

    @game.rule(cites="If it shows another treasure, cover it again")
    def cover() -> Rule:
        keeps_turn = ~slid & (again_after_unmoved == "always")
        return when(uncovered, ~is_mine).then(
            close, when(keeps_turn).then(game.go_again).otherwise(game.end_turn)
        )

    cleared = [own.is_empty for own in rows]
    game.ending("cleared", when=some(cleared), winners=cleared, cites="whole row is hidden wins")

    game.always(
        "chips-conserved",
        {kind: under.count(kind) + rows.count(kind) + in_box == SETS for kind in KINDS},
    )
    game.always(
        "like-with-like",
        {
            f"pyramid {p} holds one kind": every(c.is_empty | (c == pile.top) for c in pile)
            for p, pile in under.items()
        },
    )

    forget = forget_parameter(game)

    @game.policy("memory")
    def memory(me: Player) -> None:
        known = me.array("known", per=PYRAMIDS, of=[None, *KINDS])
        guess = me.variable("guess", of=[None, *PYRAMIDS])
        me.remember(fading(me, known, forget))
        me.remember(when(lifted == p).then(known[p].set(under[p].top)) for p in PYRAMIDS)
        unseen = {p: known[p].is_empty for p in PYRAMIDS}
        me.remember(when(~guess.map(unseen, none=False)).then(guess.set(me.pick(unseen))))
        right = {p: known[p] == rows[me.seat].top for p in PYRAMIDS}
        wanted = {p: right[p] | (~some(right.values()) & (guess == p)) for p in PYRAMIDS}
        holds_wanted = {field: board.at[field].map(wanted, none=False) for field in board.fields}
        distance = slides_to_middle(board)

        def brings_it_nearer(source: Field, target: Field) -> Expr:
            return some(
                holds_wanted[field]
                for field in board.fields
                if field != target
                and distance[target if field == source else field, source] < distance[field, target]
            )

        me.prefer(lift, holds_wanted[board.middle])
        me.prefer(slide, brings_it_nearer)


def slides_to_middle(board: SlidingBoard) -> dict[tuple[Field, Field], int]:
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
