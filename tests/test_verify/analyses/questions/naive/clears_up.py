"""Ramses Clears Up, typed in sentence by sentence, with no ambiguity or gap."""

from importlib.resources import files

from rulespec import every, some, spec, when

KINDS = PYRAMIDS = range(1, 9)


@spec(players=2, rulebook=str(files("rulespec.games._clears_up") / "rulebook.md"), restated=True)
def clears_up(game):
    around = iter(PYRAMIDS)
    board = game.grid(
        "board",
        rows=3,
        cols=3,
        of=[None, *PYRAMIDS],
        start=lambda field: None if (field.row, field.col) == (1, 1) else next(around),
    )
    under = game.array("under", per=PYRAMIDS, of=KINDS, hidden=True)
    rows = game.piles("row", of=KINDS, holds=len(KINDS))
    slid = game.variable("slid", of=bool)
    game.deal(KINDS, into=under, cites="Eight different treasures go under the pyramids")
    for own in rows:
        game.deal(KINDS, into=own, cites="nobody has a treasure twice")

    row, middle = rows[game.mover], board[1, 1]
    fields = [field for field, _ in board.items()]

    @game.rule(over={"source": fields, "target": fields}, cites="as often as you like")
    def slide(source, target):
        is_near = source in board.neighbours(target)
        return when(every(is_near, board[target].is_empty)).then(
            board[source].swap(board[target]), slid.set(True)
        )

    @game.rule(cites=["stands in the middle, lift it", "cover it again", "add your chip"])
    def lift():
        return when(slid, ~middle.is_empty).then(
            slid.set(False),
            when(under[middle] == row.top)
            .then(row.remove(), game.go_again)
            .otherwise(game.end_turn),
        )

    @game.rule(cites="you may lift it without any sliding")
    def lift_at_once():
        return when(~slid, ~middle.is_empty, under[middle] == row.top).then(
            row.remove(), game.go_again
        )

    cleared = [own.is_empty for own in rows]
    game.ending("cleared", when=some(cleared), winners=cleared, cites="whole row is hidden wins")
