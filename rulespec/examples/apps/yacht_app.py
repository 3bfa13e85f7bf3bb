"""Yacht, as an app has it: a turn begins with a press of Roll. It knows nothing of rulespec."""

import random
from collections import Counter

NUMBERS = ["ones", "twos", "threes", "fours", "fives", "sixes"]
OTHERS = ["full house", "four of a kind", "little straight", "big straight", "choice", "yacht"]
BOXES = NUMBERS + OTHERS


def roll_die() -> int:
    return random.randint(1, 6)


def worth(box: str, dice: list[int]) -> int:
    if box in NUMBERS:
        face = NUMBERS.index(box) + 1
        return face * dice.count(face)
    counts = Counter(dice)
    [(commonest, most)] = counts.most_common(1)
    return {
        "full house": sum(dice) if sorted(counts.values()) == [2, 3] else 0,
        "four of a kind": 4 * commonest if most >= 4 else 0,
        "little straight": 30 if sorted(dice) == [1, 2, 3, 4, 5] else 0,
        "big straight": 30 if sorted(dice) == [2, 3, 4, 5, 6] else 0,
        "choice": sum(dice),
        "yacht": 50 if most == 5 else 0,
    }[box]


class Yacht:
    def __init__(self, players: int, die=roll_die) -> None:
        self.die = die
        self.sheets: list[dict[str, int]] = [{} for _ in range(players)]
        self.player, self.rolls_left, self.dice = 0, 3, [0] * 5

    @property
    def open_boxes(self) -> list[str]:
        return [box for box in BOXES if box not in self.sheets[self.player]]

    @property
    def totals(self) -> list[int]:
        return [sum(sheet.values()) for sheet in self.sheets]

    def roll(self, held=()) -> None:
        self.dice = [face if n in held else self.die() for n, face in enumerate(self.dice)]
        self.rolls_left -= 1

    def fill(self, box: str) -> None:
        self.sheets[self.player][box] = worth(box, self.dice)
        self.player = (self.player + 1) % len(self.sheets)
        self.rolls_left = 3
