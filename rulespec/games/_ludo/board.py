"""The board's measures, for the spec and the picture."""

PAWNS = range(1, 5)

# Steps along a colour's way. Those past RING are its home.
YARD, START, RING, END = 0, 1, 40, 44


def starts(players: int, seating: str) -> list[int]:
    """For each seat, how many fields its start lies past that of seat 0."""
    return [0, 20] if (players, seating) == (2, "opposite") else [0, 10, 20, 30][:players]
