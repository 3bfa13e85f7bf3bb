"""Yacht, the dice game with twelve boxes."""

from collections.abc import Iterable
from itertools import combinations, product

from rulespec import Expr, Game, Rule, choose, every, largest, some, spec, total, when
from .picture import picture
from .sheet import BOXES, FACES

HANDFULS = [numbers for size in range(1, 6) for numbers in combinations(range(5), size)]


@spec(
    title="Yacht",
    players=range(1, 7),
    rulebook="rulebook.md",
    restated=True,
    payoff="score",
    picture=picture,
)
def yacht(game: Game) -> None:
    """Throw five dice up to three times, and find the best box for them on your sheet."""
    box_order = game.ambiguity(
        "box-order",
        {"free": "Any empty box will do.", "top-down": "The boxes are filled in order."},
        cites="one of your boxes",
    )
    five_alike = game.ambiguity(
        "five-alike",
        {"no-house": "Five of one face are no full house.", "house": "They count as one."},
        cites="two of another",
    )
    full_house = game.ambiguity(
        "full-house",
        {"sum": "It scores the sum of the dice.", "fixed": "It scores 25."},
        cites="the sum of all five",
    )
    four_of_a_kind = game.ambiguity(
        "four-of-a-kind",
        {"four-dice": "The fifth die does not count.", "all-dice": "It is added too."},
        cites="those four dice",
    )
    straights = game.ambiguity(
        "straights",
        {
            "thirty": "1 to 5 and 2 to 6 score 30 each.",
            "sum": "They score their sums, 15 and 20.",
            "any-run": "The little one is any run of four, for 15. The big is any of five, for 30.",
        },
        cites="for 30 points each",
    )
    bonus = game.ambiguity(
        "bonus",
        {"none": "There is no bonus.", "upper": "63 or more in ones to sixes earns 35 more."},
        cites="adds up their boxes",
    )

    boxes = product(game.seats, BOXES)
    sheet = game.array("sheet", per=boxes, of=[None, *range(51)], cites="twelve empty boxes")
    dice = game.dice("dice", 5, rolling=True, cites="throw five dice")
    throws = game.variable("throws", of=range(1, 4), start=1)
    mine = {box: sheet[game.mover, box] for box in BOXES}
    counts = {face: dice.count(face) for face in FACES.values()}

    def alike(number: int) -> Expr:
        return some(count == number for count in counts.values())

    def run(length: int, *lowest: int) -> Expr:
        return some(every(counts[low + n] > 0 for n in range(length)) for low in lowest)

    house = (alike(3) & alike(2)) | (alike(5) & (five_alike == "house"))
    four = total(4 * face * (count >= 4) for face, count in counts.items())
    little, big = {
        "thirty": (30 * run(5, 1), 30 * run(5, 2)),
        "sum": (15 * run(5, 1), 20 * run(5, 2)),
        "any-run": (15 * run(4, 1, 2, 3), 30 * run(5, 1, 2)),
    }[straights]
    worth = {
        **{box: face * counts[face] for box, face in FACES.items()},
        "full-house": house * (dice.total if full_house == "sum" else 25),
        "four-of-a-kind": four if four_of_a_kind == "four-dice" else (four > 0) * dice.total,
        "little-straight": little,
        "big-straight": big,
        "choice": dice.total,
        "yacht": 50 * alike(5),
    }
    for box in BOXES:
        game.show(f"worth[{box}]", worth[box])

    @game.rule(cites="throw those again", over={"numbers": HANDFULS})
    def reroll(numbers: tuple[int, ...]) -> Rule:
        return when(throws < 3).then(dice.roll_again(numbers), throws.add(1))

    scoring = ["Each box", "A full house", "Four of a kind", "little straight", "Choice", "A yacht"]

    @game.rule(cites=["Then score the dice", *scoring, "score nothing"], over={"box": BOXES})
    def score(box: str) -> Rule:
        return when().then(mine[box].set(worth[box]), throws.set(1), dice.roll, game.end_turn)

    game.never(score, lambda box: ~mine[box].is_empty, cites="never use a box twice")
    if box_order == "top-down":
        game.never(score, lambda box: some(mine[b].is_empty for b in BOXES[: BOXES.index(box)]))

    def points(seat: int, boxes: Iterable[str]) -> Expr:
        return total(choose(sheet[seat, box].is_empty, 0, sheet[seat, box]) for box in boxes)

    earned = [(bonus == "upper") & (points(seat, FACES) >= 63) for seat in game.seats]
    totals = [points(seat, BOXES) + 35 * earned[seat] for seat in game.seats]
    for seat in game.seats:
        game.show(f"total[{seat}]", totals[seat])
    game.ending(
        "sheets-full",
        when=sheet.count(None) == 0,
        winners=[own == largest(totals) for own in totals],
        scores=totals,
        at_once=True,
        cites=["When every sheet is full", "The highest total wins"],
    )

    game.phrase("sheet", "seat {key[0]}'s box for {key[1]}")
    game.phrase("throws", "the number of throws")
    game.phrase("worth", "the worth of the dice as {key}")
    game.phrase("total", "seat {key}'s total")
    game.phrase(reroll, "throw dice {numbers} again")
    game.phrase(score, "score the dice as {box}")
