"""Secrets of the Pyramids, Game 1."""

from rulespec import Field, Game, Rule, every, some, spec, when
from rulespec.games._shared.board import SlidingBoard
from rulespec.games._shared.pyramids import PYRAMIDS, SETS, Treasure, common_assumptions, treasures
from .picture import picture
from .policy import declare_memory

KINDS = treasures(without=[Treasure.PACIFIER])


@spec(
    title="Ramses Clears Up",
    players=range(2, 5),
    rulebook="rulebook.md",
    restated=True,
    picture=picture,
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
            next_row = laid.set(0), laying.set(game.next_seat != 0), game.mover.set(game.next_seat)
            return when(laying, place >= laid, ~row[place].is_empty, ~row[laid].is_empty).then(
                row[laid].swap(row[place]),
                when(laid < row_length - 2).then(laid.add(1)).otherwise(next_row),
            )

        game.phrase("laid", "the number of chips laid")
        game.phrase(laying, "the rows are being laid")
        game.phrase(lay, "lay the chip at position {place} (from 0) next")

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

    in_play = {kind: under.count(kind) + rows.count(kind) for kind in KINDS}
    game.always("chips-conserved", {kind: in_play[kind] + in_box == SETS for kind in KINDS})
    alike = {p: every(c.is_empty | (c == under[p].top) for c in under[p]) for p in PYRAMIDS}
    game.always("like-with-like", {f"pyramid {p} holds one kind": alike[p] for p in PYRAMIDS})

    declare_memory(game, KINDS, board, under, rows, lifted, slide, lift)

    game.phrase("under", "the stack under pyramid {key}")
    game.phrase("under.top", "the top chip under pyramid {key}")
    game.phrase("row.top", "the leftmost chip of seat {key}'s row")
    game.phrase("lifted", "the lifted pyramid")
    game.phrase(slid, "a pyramid has been slid in this turn")
    game.phrase(slide, "slide the pyramid on {source} to {target}")
    game.phrase(lift, "lift the pyramid in the middle")
    game.phrase(hide, "hide the leftmost chip under the pyramid")
    game.phrase(cover, "cover the stack again")
