"""The boxes of a score sheet, for the spec and the picture."""

FACES = {"ones": 1, "twos": 2, "threes": 3, "fours": 4, "fives": 5, "sixes": 6}
BOXES = [
    *FACES,
    "full-house",
    "four-of-a-kind",
    "little-straight",
    "big-straight",
    "choice",
    "yacht",
]
