"""What's Where, Pharaoh?, typed in sentence by sentence, with no ambiguity or gap."""

from importlib.resources import files

from rulespec import every, some, spec, when

KINDS = ["amulet", "cat", "crown", "mummy", "scarab", "vase"]
PYRAMIDS = range(1, 9)


@spec(players=2, rulebook=str(files("rulespec.games._whats_where") / "rulebook.md"), restated=True)
def whats_where(game):
    around = iter(PYRAMIDS)
    board = game.grid(
        "board",
        rows=3,
        cols=3,
        of=[None, *PYRAMIDS],
        start=lambda field: None if (field.row, field.col) == (1, 1) else next(around),
    )
    under = game.piles("under", per=PYRAMIDS, of=KINDS, holds=3, hidden=True)
    found = game.hands("found", of=KINDS)
    moved = game.pile("moved", of=PYRAMIDS, holds=3)
    game.deal(4 * KINDS, into=under, cites="eight face-up stacks of three")

    hand, stack, lifted = found[game.mover], under[moved.top], moved.size == 3
    game.reveal(stack.top, when=lifted)
    done = [[place.set(None) for place in moved], game.end_turn]
    fields = [field for field, _ in board.items()]

    @game.rule(over={"source": fields, "target": fields}, cites="exactly 3 pyramids")
    def slide(source, target):
        is_free = every(source in board.neighbours(target), board[target].is_empty)
        return when(~lifted, is_free, ~moved.has(board[source])).then(
            board[source].swap(board[target]), moved.put(board[source])
        )

    @game.rule(cites="If it is a treasure that you lack")
    def take():
        return when(lifted, ~stack.is_empty, ~hand.has(stack.top)).then(
            stack.give_top(to=hand), done
        )

    @game.rule(cites="cover it again")
    def cover():
        return when(lifted, ~stack.is_empty).then(done)

    @game.rule(over={"kind": KINDS}, cites="If nothing is there")
    def put_back(kind):
        return when(lifted, stack.is_empty, hand.has(kind)).then(hand.give(kind, to=stack), done)

    complete = [own.size == len(KINDS) for own in found]
    game.ending("six", when=some(complete), winners=complete, cites="six different treasures")
