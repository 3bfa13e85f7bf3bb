"""Reversi, by default with the modern opening."""

from collections.abc import Sequence

from rulespec import Effect, Expr, Field, Game, Rule, choose, every, some, spec, when
from .picture import picture

COLOURS = ["black", "white"]
OPENINGS: dict[str, list[str | None]] = {
    "crossed": ["white", "black", "black", "white"],
    "parallel": ["white", "white", "black", "black"],
    "free": [None] * 4,
}


@spec(title="Reversi", players=2, rulebook="rulebook.md", restated=True, picture=picture)
def reversi(game: Game) -> None:
    """Trap your opponent's discs between your own to turn them over, and end with the most."""
    opening = game.ambiguity(
        "opening",
        {
            "crossed": "Discs of one colour start on a diagonal.",
            "parallel": "They start side by side.",
            "free": "The players take turns to fill the centre, and outflank nothing yet.",
        },
        cites="The four centre squares are filled first",
        why="It is the opening of tournament play.",
    )
    end = game.ambiguity(
        "end",
        {"both": "The game ends when neither player can place.", "mover": "When the mover cannot."},
        cites="no more discs can be placed",
        why="Under the other reading nobody would ever pass.",
    )
    empty_squares = game.ambiguity(
        "empty-squares",
        {"nobody": "Empty squares do not score.", "winner": "The winner gets them; a draw halves."},
        cites="scores the discs of their colour",
        why="The sentence counts only discs.",
    )
    size = game.parameter("size", 8, allowed=[4, 6, 8, 10], meaning="Squares along each edge")

    game.cite("eight by eight squares", "Black begins")
    middle = [size // 2 - 1, size // 2]
    centre = [Field(row, col) for row in middle for col in middle]
    first_discs = dict(zip(centre, OPENINGS[opening], strict=True))
    board = game.grid("board", rows=size, cols=size, of=[None, *COLOURS], start=first_discs)
    opened = every(~board[field].is_empty for field in centre if opening == "free")
    own, other = game.mover.map(COLOURS), game.next_seat.map(COLOURS)

    def trapped(ray: Sequence[Field], by: Expr, prey: Expr) -> Expr:
        """Whether the ray begins with discs of `prey`, and one of `by` follows them."""
        if len(ray) < 2:
            return some([])
        return (board[ray[0]] == prey) & ((board[ray[1]] == by) | trapped(ray[1:], by, prey))

    def outflanks(field: Field, by: Expr, prey: Expr) -> Expr:
        return some(trapped(ray, by, prey) for ray in board.rays(field, diagonal=True))

    def turn_over(ray: Sequence[Field]) -> list[Effect]:
        if len(ray) < 2:
            return []
        return [when(trapped(ray, own, other)).then(board[ray[0]].set(own), turn_over(ray[1:]))]

    @game.rule(
        over={"field": board.fields},
        cites=["on an empty square", "It outflanks each", "Turn all the outflanked discs over"],
    )
    def place(field: Field) -> Rule:
        turned = [turn_over(ray) for ray in board.rays(field, diagonal=True)]
        return when(board[field].is_empty).then(board[field].set(own), turned, game.end_turn)

    @game.rule(cites="Otherwise you pass")
    def pass_turn() -> Rule:
        return when().then(game.end_turn)

    game.never(
        place, lambda field: opened & ~outflanks(field, own, other), cites="outflanks nothing"
    )
    game.must(place, lambda field: field in centre, when=~opened, cites="are filled first")
    game.must(place, if_able=True, cites="You must place a disc if you can")

    def can_place(by: Expr, prey: Expr) -> Expr:
        return some(board[field].is_empty & outflanks(field, by, prey) for field in board.fields)

    goes_on = can_place(own, other) | (can_place(other, own) & (end == "both"))
    black, white = (board.count(colour) for colour in COLOURS)
    bonus = board.count(None) if empty_squares == "winner" else 0
    game.ending(
        "no-moves",
        when=opened & ~goes_on,
        winners=[black > white, white > black],
        scores=[
            discs + choose(discs == rival, bonus // 2, choose(discs > rival, bonus, 0))
            for discs, rival in [(black, white), (white, black)]
        ],
        cites=["The game is over", "Each player scores", "The higher score wins"],
    )

    game.phrase(place, "place a disc on {field}")
    game.phrase(pass_turn, "pass")
