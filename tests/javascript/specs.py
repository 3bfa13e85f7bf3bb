"""Specs that try an export where the shipped games do not."""

from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cache

from rulespec import choose, in_order, repeat, some, spec, total, when

AWKWARD = [
    "__proto__",
    "constructor",
    "class",
    'a "quote" \\',
    "`${process.exit(7)}`",
    "*/ process.exit(7) /* @type",
    "</script><!-- <SCRIPT",
    "größe 象",
    "null",
    "1",
]


@spec(players=2, title="*/ process.exit(7) /*\n</script>\u2028")
def awkward(game):
    """@typedef {Oops} */ process.exit(7) /*"""
    game.ambiguity("__proto__", dict.fromkeys(AWKWARD, "*/ </script>"))
    counts = game.array("__proto__", per=AWKWARD, of=range(3))
    cells = [game.variable(name, of=[None, *AWKWARD]) for name in AWKWARD[1:-1]]
    twins = [game.variable(name, of=range(2)) for name in ("a b", "a-b", "now")]
    worth = {text: len(text) % 3 for text in AWKWARD}

    def apply(range, new):
        """*/ process.exit(7) /*"""
        return [counts[range].set(new), twins[worth[range]].set(1)]

    @game.rule(over={"function": AWKWARD, "next": [0, 1]}, cites=AWKWARD)
    def delete(function, next):
        """</script> @returns */"""
        return when(counts[function] + next < 2).then(
            apply(function, counts[function] + 1),
            [cell.set(function) for cell in cells],
            game.end_turn,
        )

    def __proto__():
        return when(~cells[0].is_empty).then(counts[cells[0]].set(0))

    def toString():
        return when().then(game.end_turn)

    game.never(game.rule()(__proto__), twins[0] == 1, cites=AWKWARD[3:7])
    game.rule()(toString)
    game.deal(AWKWARD, into=cells[-1])
    game.show("`${x}`[</script>]", cells[0].map(worth, none=0))
    game.ending(AWKWARD[5], when=total(counts) > 12, winners=0, cites=AWKWARD[4:7])


@spec(players=1)
def arithmetic(game):
    a, b = (game.variable(name, of=range(-7, 8), start=3) for name in "ab")
    product = game.variable("product", of=range(-49, 50))
    large = game.variable("large", of=range(-(2**26), 2**26), start=2**26 - 1)

    @game.rule(over={"x": range(-7, 8), "y": [-7, -2, -1, 1, 3]})
    def take(x, y):
        return when().then(a.set(x), b.set(y), product.set(a * b), large.set(-large))

    values = [a // 2, a % 3, a // -3, a % -3, -a, a * b, abs(a), 7 - a * 0, large * large // 7]
    values += [choose(b == 0, 0, x) for x in (a // b, a % b, (large * large + a) % b)]
    for n, value in enumerate(values):
        game.show(f"value[{n}]", value)
    game.ending("zero", when=(a == 0) & (b == -7), scores=[a * b])


class Rank(IntEnum):
    LOW = 1
    MIDDLE = 2
    HIGH = 3


@dataclass(frozen=True)
class Tile:
    colour: str
    pips: int

    def __str__(self):
        return f"{self.colour}{self.pips}"


TILES = [Tile(colour, pips) for colour in ("red", "blue", "pink") for pips in (1, 2, 3)]


@spec(players=2)
def oddments(game):
    """Words of the language that neither the shipped games nor the generated ones use."""
    board = game.grid("board", rows=2, cols=3, of=range(4))
    row, col = game.variable("row", of=range(2)), game.variable("col", of=range(3))
    rank = game.variable("rank", of=Rank)
    flag = game.variable("flag", of=[None, True, False])
    pairs = game.array("pair", per=[(1, "a"), (1, "b"), (2, "a")], of=range(2))
    pair = game.variable("which", of=[(2, "a"), (1, "b")])
    piles = game.piles("pile", of=TILES, holds=9)
    bag = game.hand("bag", of=TILES)
    deck = game.deck("deck", [1, 1, 2, 3])
    hands = game.hands("hand", of=deck, private=True)
    game.deal(TILES, into=piles, such_that=piles[0].top.pips != 2)
    mix = game.shuffle("mix", piles[game.mover])
    repeats = game.repetitions("seen", of=[row, col], within=3)
    die = game.die("die", faces=[1, 1, 2])
    own, other = piles[game.mover], piles[game.next_seat]

    @game.rule(over={"r": range(2), "c": range(3), "really": bool})
    def go(r, c, really):
        step = board[row, col].set((board[r, col] + 1) % 4)
        return when(really or r != c).then(
            step, row.set(r), col.set(c), flag.set(really), game.end_turn
        )

    @game.rule(over={"tile": TILES})
    def stash(tile):
        effects = [own.remove(col), bag.put(tile), rank.set(col + 1), pairs[pair].set(row)]
        return when(own[col] == tile, tile.colour != "pink" or flag == True).then(effects)  # noqa: E712

    @game.rule()
    def merge():
        return when(row == 1).then(other.give_all(to=own), mix, pair.set((1, "b")), game.end_turn)

    @game.rule()
    def draw():
        return when(rank >= 2).then(deck.draw(col, to=hands[game.mover], or_fewer=True), die.roll)

    @die.lands()
    def shows(face):
        walk = repeat(col.set((col + 1) % 3), until=col == face, most=3)
        return [in_order(walk, when(col == 2).then(die.roll))]

    @game.chance(over={"n": [0, 1]})
    def tumble(n):
        weight = Fraction(1, 3) if n else col + 1
        return when(flag == False).then(flag.set(None), row.set(n)).weighted(weight)  # noqa: E712

    game.ending("again", when=repeats == 2, winners=game.mover, scores=[rank, bag.size])


@spec(players=2)
def flooded(game):
    """Two flood fills, one in a loop and one by recursion, and long chains with no name."""
    size = 4
    board = game.grid("board", rows=size, cols=size, of=[None, 0, 1])

    @game.rule(over={"field": board.fields})
    def place(field):
        return when(board[field].is_empty).then(board[field].set(game.mover), game.end_turn)

    def crosses():
        wet = {f: (board[f] == 0) & (f.row == 0) for f in board.fields}
        for _ in range(9):
            near = board.neighbours
            wet = {f: wet[f] | ((board[f] == 0) & some(map(wet.get, near(f)))) for f in wet}
        return some(wet[f] for f in board.row(-1))

    @cache
    def reached(field, steps):
        if not steps:
            return (board[field] == 1) & (field.col == 0)
        around = [reached(f, steps - 1) for f in (field, *board.neighbours(field))]
        return (board[field] == 1) & some(around)

    n, stepping = game.variable("n", of=range(60)), []
    for k in range(52):
        stepping = when(n == k).then(n.set((k + 7) % 52)).otherwise(stepping)

    @game.rule()
    def count():
        return when().then(stepping)

    mixed = [0]
    for cell in list(board) * 5:
        mixed[0] = (mixed[0] * 3 + choose(cell.is_empty, mixed[0], 1)) % 11
    game.show("mixed", mixed.pop())
    game.ending("down", when=crosses(), winners=0)
    game.ending("across", when=some(reached(f, 9) for f in board.column(-1)), winners=1)


@spec(players=1)
def faulty(game):
    """Each rule has one kind of fault."""
    n, nothing = game.variable("n", of=range(3)), game.variable("nothing", of=[None, 1, 2])
    cells = game.array("cell", per=[1, 2], of=range(3))
    full = game.pile("full", of=[1], holds=1, start=[1])
    empty = game.pile("empty", of=[1], holds=1)
    hand, deck = game.hand("hand", of=[1, 2]), game.deck("deck", [1])
    held, taken = game.variable("held", of=[None, 1], start=1), game.hand("taken", of=deck)
    effects = {
        "range": n.add(-1),
        "division": n.set(2 // n),
        "remainder": n.set(2 % n),
        "reading": n.set(cells[n]),
        "writing": cells[n].set(1),
        "none": n.set(nothing + 0),
        "pile-full": full.put(1),
        "pile-empty": empty.remove(),
        "hand": hand.remove(n + 1),
        "cell": held.put(1),
        "deck": deck.draw(2, to=taken),
        "loop": repeat(n.add(1), until=n == 2, most=1),
    }

    @game.rule(over={"kind": effects})
    def fault(kind):
        return when().then(effects[kind])
