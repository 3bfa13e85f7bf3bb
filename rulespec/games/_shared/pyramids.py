"""What the three games of Secrets of the Pyramids share."""

from enum import Enum

from rulespec import Game

SETS = 4
PYRAMIDS = range(1, 9)


class Treasure(Enum):
    """The pictures of a set. The rulebook names the first four; the other names are ours."""

    PACIFIER = 1
    MOBILE_PHONE = 2
    SCORPION = 3
    MUMMY = 4
    AMULET = 5
    CAT = 6
    CROWN = 7
    SCARAB = 8
    VASE = 9


def treasures(*, without: list[Treasure]) -> list[Treasure]:
    return [kind for kind in Treasure if kind not in without]


def common_assumptions(game: Game) -> None:
    game.assume("Play goes to the left, and seat 0 starts.", cites="Anyone may start")
    game.assume("Chips move along with their pyramid.")
    game.assume("Mixing is uniform, and nobody can follow it.", cites="Mix the pyramids")
    game.assume("Everyone sees what is uncovered.")
    game.assume("Five treasures are pictured but never named, so their names are ours.")
    game.cite("Two to four can play")
