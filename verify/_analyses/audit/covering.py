"""A covering array: few combinations of readings, in which every pair of them comes together."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

Readings = frozenset[tuple[str, str]]
"""Each with its ambiguity."""


class Covering:
    """The pairs that have yet to be tried.

    A third reading may close a pair's defect. So a pair of the `wary` must be tried without each
    other reading in turn. If `singly`, no row has more than its pair. Each of the `rivals` is a
    reading, with any that it exists under.
    """

    def __init__(
        self, rivals: Sequence[Readings], wary: Sequence[Readings] = (), *, singly: bool = False
    ) -> None:
        self._additions = () if singly else rivals
        pairs = (a | b for a, b in combinations(rivals, 2))
        thirds, guarded = frozenset().union(*rivals), frozenset().union(*wary)
        self._open: dict[Readings, set[tuple[str, str] | None]] = {
            pair: {None, *(thirds - pair if pair <= guarded else ())}
            for pair in filter(_is_consistent, pairs)
        }
        """For each pair, what it has yet to be tried without. None is for any try at all."""

    def __len__(self) -> int:
        return len(self._open)

    def tick(self, row: Readings, hiding: Collection[Readings]) -> None:
        """Count a row as tried. Where it has a set that is `hiding`, it counts only for those."""
        for pair in self._shown(row, hiding):
            self._open[pair] &= row
            if not self._open[pair]:
                del self._open[pair]

    def rows(self, hiding: Collection[Readings]) -> Iterator[Readings]:
        """Enough for all that is open. Each grows from a pair for as long as that gains."""
        plan = Covering(())
        plan._open = {pair: set(thirds) for pair, thirds in self._open.items()}
        while plan._open:
            row = max(plan._open, key=lambda pair: len(plan._open[pair]))
            while True:
                larger = filter(_is_consistent, (row | rival for rival in self._additions))
                best = max([row, *larger], key=lambda other: plan._gain(other, hiding))
                if best == row:
                    break
                row = best
            plan.tick(row, hiding)
            yield row

    def _gain(self, row: Readings, hiding: Collection[Readings]) -> int:
        return sum(len(self._open[pair] - row) for pair in self._shown(row, hiding))

    def _shown(self, row: Readings, hiding: Collection[Readings]) -> list[Readings]:
        hidden_by = frozenset().union(*(readings for readings in hiding if readings <= row))
        return [pair for pair in self._open if hidden_by <= pair <= row]


def _is_consistent(readings: Readings) -> bool:
    return len(dict(readings)) == len(readings)
