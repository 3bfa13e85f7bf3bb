"""The swaps of a shuffle as the order that they give, and back.

To let two items trade places in that order takes changes to several swaps, which no random change
to a script would hit on.
"""

from collections.abc import Iterator

import numpy as np

from rulespec import System
from verify._engines.native.circuit import LANES
from .scripts import EVERY_LANE, Genes


class Shuffles:
    """The moves of `game.shuffle`. From the last place up, each swaps its place with another."""

    def __init__(self, game: System) -> None:
        under_way = {rule.name for rule in game.about.rules if rule.kind == "under way"}
        swaps = {
            index: (move.rule, int(move.arguments[0]), int(move.arguments[1]))
            for index, move in enumerate(game.moves)
            if move.rule in under_way and len(move.arguments) == 2
        }
        self._rules = {index: rule for index, (rule, _, _) in swaps.items()}
        self._places, self._others = np.zeros((2, len(game.moves) + 1), np.intp)
        self._moves: dict[tuple[str, int], Genes] = {}  # by the other place
        for index, (rule, place, other) in swaps.items():
            self._places[index], self._others[index] = place, other
            if (rule, place) not in self._moves:
                self._moves[rule, place] = np.full(place + 1, len(game.moves), np.int32)
            self._moves[rule, place][other] = index

    def finished(self, genes: Genes, first: int) -> Iterator[tuple[str, list[int]]]:
        """Each shuffle from this row on that all lanes have finished: its rule and its rows."""
        places = self._places[genes[first:]]
        begun: dict[str, list[int]] = {}
        for row in np.flatnonzero(places.min(axis=1)).tolist():
            rule = self._rules[genes[first + row, 0]]
            begun.setdefault(rule, []).append(row)
            if places[row, 0] == 1:
                rows = begun.pop(rule)
                if (places[rows].T == range(len(rows), 0, -1)).all():
                    yield rule, [first + row for row in rows]

    def order(self, swaps: Genes) -> Genes:
        """For each place, where its item was before."""
        items = _in_place(len(swaps) + 1)
        for place, others in zip(range(len(swaps), 0, -1), self._others[swaps], strict=True):
            items[others, EVERY_LANE], items[place] = items[place].copy(), items[others, EVERY_LANE]
        return items

    def swaps(self, rule: str, order: Genes) -> Genes:
        items, places, swaps = _in_place(len(order)), _in_place(len(order)), []
        for place in range(len(order) - 1, 0, -1):
            others, displaced = places[order[place], EVERY_LANE], items[place].copy()
            items[others, EVERY_LANE], places[displaced, EVERY_LANE] = displaced, others
            swaps.append(self._moves[rule, place][others])
        return np.array(swaps)


def _in_place(count: int) -> Genes:
    return np.arange(count, dtype=np.int32).repeat(LANES).reshape(count, LANES)
