"""Ludo on a ring of forty fields."""

from collections.abc import Iterator
from itertools import product

from rulespec import Cell, Effect, Expr, Game, Rule, every, smallest, some, spec, when
from .board import END, PAWNS, RING, START, YARD, starts
from .picture import picture


@spec(title="Ludo", players=range(2, 5), rulebook="rulebook.md", restated=True, picture=picture)
def ludo(game: Game) -> None:
    """Race four pawns round the ring and home, and send your rivals back to their yards."""
    seating = game.ambiguity(
        "two-players",
        {"opposite": "They start twenty fields apart.", "adjacent": "They start ten apart."},
        cites="take opposite colours",
        why="Neither then has the other at their heels.",
    )
    first_pawn = game.ambiguity(
        "first-pawn",
        {"yard": "Every pawn needs a six.", "start": "One pawn begins on its start."},
        cites="The pawns begin off the ring",
    )
    tries = game.ambiguity(
        "tries",
        {"one": "A turn has one throw.", "three": "With no pawn on the ring, try three times."},
        cites="throw the die",
    )
    capturing = game.ambiguity(
        "capturing",
        {"optional": "A rival may be spared.", "compulsory": "Capture if any legal move does."},
        cites="captures it",
    )
    own_start = game.ambiguity(
        "own-start",
        {"unsafe": "No field is safe.", "safe": "Nobody may land on a pawn on its own start."},
        cites="lands on a rival",
    )
    home_jumps = game.ambiguity(
        "home-jumps",
        {"allowed": "Any pawn may be jumped.", "forbidden": "A pawn at home may not be jumped."},
        cites="are jumped over",
    )
    game.cite("Two to four play", "The board is a ring", "turns off into its own home")

    # A pawn holds how far it has come along its own colour's way.
    set_out = {(seat, 1): START for seat in game.seats if first_pawn == "start"}
    pawns = game.array("pawn", per=product(game.seats, PAWNS), of=range(END + 1), start=set_out)
    die = game.dice("die", 1, rolling=True, cites="On your turn")
    misses = game.variable("misses", of=range(3))
    mine = {pawn: pawns[game.mover, pawn] for pawn in PAWNS}
    goal = {pawn: mine[pawn] + die.total for pawn in PAWNS}
    offsets = starts(game.players, seating)

    def on_ring(step: Expr | int) -> Expr:
        return every(step >= START, step <= RING)

    def mine_on(step: Expr | int) -> Expr:
        return some(at == step for at in mine.values())

    def meetings(step: Expr | int) -> Iterator[tuple[Cell, Expr]]:
        """Each pawn, and whether it is a rival that stands this far along the mover's way."""
        field = (game.mover.map(offsets) + step) % RING
        for (seat, _), at in pawns.items():
            there = on_ring(step) & on_ring(at) & ((offsets[seat] + at) % RING == field)
            yield at, (game.mover != seat) & there

    def land(pawn: Cell, step: Expr | int) -> list[Effect]:
        return [pawn.set(step), *(when(met).then(at.set(YARD)) for at, met in meetings(step))]

    six = die.total == 6
    hand_on = [misses.set(0), when(six).then(game.go_again).otherwise(game.end_turn)]
    game.cite("After a six you throw again")

    @game.rule(cites=["bring a pawn from your yard", "sends it back"])
    def enter() -> Rule:
        first = pawns[game.mover, smallest(PAWNS, key=lambda pawn: mine[pawn])]
        return when(six, first == YARD).then(land(first, START), hand_on, die.roll)

    @game.rule(cites=["move a pawn clockwise", "sends it back"], over={"pawn": PAWNS})
    def advance(pawn: int) -> Rule:
        return when(mine[pawn] != YARD).then(land(mine[pawn], goal[pawn]), hand_on, die.roll)

    @game.rule(cites="If you make no move")
    def wait() -> Rule:
        retry = (tries == "three") & (misses < 2) & ~some(map(on_ring, mine.values()))
        return when().then(when(retry).then(misses.add(1)).otherwise(hand_on), die.roll)

    def hits_a_start(pawn: int) -> Expr:
        return some(met & (at == START) for at, met in meetings(goal[pawn]))

    def jumps_at_home(pawn: int) -> Expr:
        return some((at > RING) & (at > mine[pawn]) & (at < goal[pawn]) for at in mine.values())

    game.never(enter, mine_on(START), cites="never land on")
    game.never(advance, lambda pawn: mine_on(goal[pawn]), cites="never land on")
    game.never(advance, lambda pawn: goal[pawn] > END, cites="never move past")
    if own_start == "safe":
        game.never(advance, hits_a_start)
    if home_jumps == "forbidden":
        game.never(advance, jumps_at_home)

    waiting = mine_on(YARD)
    game.must(advance, lambda n: mine[n] == START, when=waiting, if_able=True, cites="must clear")
    game.must(enter, if_able=True, cites="must use a six")
    if capturing == "compulsory":
        game.must(advance, lambda n: some(met for _, met in meetings(goal[n])), if_able=True)
    game.must([enter, advance], if_able=True, cites="must make some move")

    home = [every(pawns[seat, pawn] > RING for pawn in PAWNS) for seat in game.seats]
    game.ending("all-home", when=some(home), winners=home, at_once=True, cites="The first player")

    game.phrase("pawn", "the progress of seat {key[0]}'s pawn {key[1]}")
    game.phrase("die", "the die")
    game.phrase("misses", "the number of throws without a move")
    game.phrase(wait, "make no move")
    game.phrase(enter, "bring a pawn into play")
