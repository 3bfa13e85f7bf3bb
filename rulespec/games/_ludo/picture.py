"""How the game is drawn: the cross-shaped board, with a yard in each corner."""

from collections.abc import Iterator
from typing import Any

from rulespec import Panel, System, Tile, View
from .board import END, PAWNS, RING, START, YARD, starts

Spot = tuple[int, int]

SIZE = 11
EMPTY = Tile(shape="chip")
COLOURS: list[Any] = ["red", "blue", "green", "yellow"]

# Red's quarter of the board, as rows and columns. The others are turns of it.
RING_SPOTS = [(4, 0), (4, 1), (4, 2), (4, 3), (4, 4), (3, 4), (2, 4), (1, 4), (0, 4), (0, 5)]
HOME_SPOTS = [(5, 1), (5, 2), (5, 3), (5, 4)]
YARD_SPOTS = [(0, 0), (0, 1), (1, 0), (1, 1)]


def turned(spot: Spot, quarters: int) -> Spot:
    row, col = spot
    return turned((col, SIZE - 1 - row), quarters - 1) if quarters else spot


def spot_of(corner: int, pawn: int, step: int) -> Spot:
    if step == YARD:
        return turned(YARD_SPOTS[pawn - 1], corner)
    if step > RING:
        return turned(HOME_SPOTS[step - RING - 1], corner)
    quarters, along = divmod(step - START, len(RING_SPOTS))
    return turned(RING_SPOTS[along], (corner + quarters) % 4)


def picture(game: System, view: View) -> Iterator[Panel]:
    corners = [start // 10 for start in starts(game.players, game.readings["two-players"])]
    tiles = {spot_of(0, 1, step): EMPTY for step in range(START, RING + 1)}
    for corner in corners:
        colour = COLOURS[corner]
        tiles[spot_of(corner, 1, START)] = Tile("→↓←↑"[corner], colour=colour)
        for step in range(RING + 1, END + 1):
            tiles[spot_of(corner, 1, step)] = Tile(colour[0], colour=colour)
        for pawn in PAWNS:
            tiles[spot_of(corner, pawn, YARD)] = EMPTY

    seats: list[list[Tile | str | None]] = []
    for seat, corner in enumerate(corners):
        colour, letter = COLOURS[corner], COLOURS[corner][0].upper()
        for pawn in PAWNS:
            at: Any = view[f"pawn[{seat}-{pawn}]"]
            tiles[spot_of(corner, pawn, at)] = Tile(f"{letter}{pawn}", "chip", colour)
        die = view.tile("die[0]", shape="card") if view["mover"] == seat else None
        seats.append([f"seat {seat}", Tile(letter, "chip", colour), die])

    rows = [[tiles.get((row, col)) for col in range(SIZE)] for row in range(SIZE)]
    room = [" " * len("(R1)")] * SIZE  # as text, columns would shift when the pawns do
    yield Panel("Board", [room, *rows])
    yield Panel("Players and die", seats)
