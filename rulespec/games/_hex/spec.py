"""Hex, with the swap rule."""

from rulespec import Field, Game, Rule, choose, spec, when
from .picture import picture


@spec(title="Hex", players=2, rulebook="rulebook.md", restated=True, picture=picture)
def hex(game: Game) -> None:
    """Join your two edges with a chain of stones, before your opponent joins theirs."""
    swapping = game.ambiguity(
        "swap",
        {
            "colours": "The stone stays, and the players exchange colours.",
            "mirror": "The stone gives way to a blue one, with its row and column exchanged.",
            "never": "The game is played without the swap.",
        },
        cites="make that opening their own",
        why="It leaves the board as it is. Mirroring gives the same game, reflected.",
    )
    size = game.parameter("size", 11, allowed=range(2, 20), meaning="Hexagons along each edge")

    stones, set_up = [None, "red", "blue"], ["eleven by eleven hexagons", "Red begins"]
    board = game.grid("board", rows=size, cols=size, of=stones, hexagonal=True, cites=set_up)
    swapped = game.variable("swapped", of=bool)
    red_seat = choose(swapped & (swapping == "colours"), 1, 0)
    empty = board.count(None)

    @game.rule(over={"field": board.fields}, cites="place a stone of your colour")
    def place(field: Field) -> Rule:
        stone = choose(game.mover == red_seat, "red", "blue")
        return when(board[field].is_empty).then(board[field].set(stone), game.end_turn)

    @game.rule(cites="the second player may swap")
    def swap() -> Rule:
        mirrored = [
            board[col, row].set(choose(board[row, col].is_empty, None, "blue"))
            for row, col in board.fields
            if swapping == "mirror"
        ]
        one_stone = empty == len(board) - 1
        return when(swapping != "never", one_stone, ~swapped).then(
            swapped.set(True), mirrored, game.end_turn
        )

    red = board.connects("red", board.row(0), board.row(-1))
    blue = board.connects("blue", board.column(0), board.column(-1))
    game.ending("red-chain", when=red, winners=red_seat, cites="from the top edge to the bottom")
    # On a full board Blue has a chain if Red has none. `no-draws` is that claim.
    blue_wins = blue | ((empty == 0) & ~red)
    game.ending("blue-chain", when=blue_wins, winners=1 - red_seat, cites="from the left edge")
    game.always("no-draws", (empty == 0).implies(red | blue), cites="there are no draws")

    game.phrase(swapped, "the swap has been made")
    game.phrase(place, "place a stone on {field}")
