"""Looking for bias in samples, and saying where it is greatest."""

from collections import Counter
from collections.abc import Iterator
from random import Random

import numpy as np

from .evidence import Chances, Numbers, against, against_likeness, tally
from .trials import Row, Trial

TESTS_OF_EACH = 2

_STIRS = 6
_FEWEST_OF_EACH_PAIR = 10


def bias(trial: Trial, samples: list[Row], enough: float) -> str:
    """What came up too often or too seldom, if there is enough evidence. Otherwise nothing."""
    rows = np.array(samples, dtype=np.int64)
    if trial.condition:
        return _in_a_conditioned_deal(trial, rows, enough)
    weights = np.array(trial.weights or list(trial.stock.values()), dtype=float)
    chances = weights / weights.sum()
    in_sequence = _in_neighbours if trial.is_order else _in_pairs
    return _in_places(trial, rows, chances, enough) or in_sequence(trial, rows, chances, enough)


def _in_places(trial: Trial, rows: Numbers, chances: Chances, enough: float) -> str:
    if not (found := _surprise(rows, chances, enough)):
        return ""
    place, kind, times = found
    name = list(trial.stock)[kind]
    if trial.source.kind == "shuffle":
        return f"It moved the item in place {name} to place {place} {times}"
    return (
        f"It put {name} in place {place} {times}" if trial.is_order else f"It gave {name} {times}"
    )


def _in_neighbours(trial: Trial, rows: Numbers, chances: Chances, enough: float) -> str:
    """A mere cut sends each item to each place equally often, but keeps it beside its neighbour."""
    size = len(chances)
    if trial.places < max(len(trial.items), 3) or size < trial.places:
        return ""
    each = np.arange(len(rows))
    left = each % (size - 1)  # one pair from each order, as those of one order are not independent
    gaps = (rows[each, left + 1] - rows[each, left]) % size
    if not (found := _surprise(gaps[:, None] - 1, np.full(size - 1, 1 / (size - 1)), enough)):
        return ""
    _, gap, times = found
    return f"An item was followed by the one that had lain {gap + 1} further on {times}"


def _in_pairs(trial: Trial, rows: Numbers, chances: Chances, enough: float) -> str:
    """A die that shows each face in turn shows them all equally often."""
    names, size = list(trial.stock), len(chances)
    pairs = rows[:-1:2] * size + rows[1::2]
    if len(pairs) < _FEWEST_OF_EACH_PAIR * size**2:
        return ""
    if not (found := _surprise(pairs, np.outer(chances, chances).ravel(), enough)):
        return ""
    _, pair, times = found
    return f"It gave {names[pair // size]} and then {names[pair % size]} {times}"


def _surprise(rows: Numbers, chances: Chances, enough: float) -> tuple[int, int, str] | None:
    """The place and the kind of item whose count is furthest from what is due."""
    counts, due = tally(rows, len(chances)), len(rows) * chances
    if against(counts, chances) < enough:
        return None
    place, kind = divmod(int((abs(counts - due) / np.sqrt(due)).argmax()), len(chances))
    times = f"in {counts[place, kind]:,} of {len(rows):,} cases"
    return place, kind, f"{times}, where about {due[kind]:,.0f} are due."


def _in_a_conditioned_deal(trial: Trial, rows: Numbers, enough: float) -> str:
    """Nobody knows the fair chances here, but random swaps leave a fair deal fair."""
    kinds, stirred = len(trial.stock), np.array(list(_stirred(trial, rows.tolist())))
    if against_likeness(rows, stirred, kinds) < enough:
        return ""
    counts, others = tally(rows, kinds), tally(stirred, kinds)
    place, kind = divmod(int(abs(counts - others).argmax()), kinds)
    how = "often" if counts[place, kind] > others[place, kind] else "seldom"
    times = f"in {counts[place, kind]:,} of {len(rows):,} cases"
    return f"It put {list(trial.stock)[kind]} in place {place} {times}, which is too {how}."


def _stirred(trial: Trial, rows: list[list[int]]) -> Iterator[Row]:
    """Each deal after a few swaps, of which those that would break the condition are left out."""
    random, whole = Random(0), Counter(dict(enumerate(trial.stock.values())))
    for row in rows:
        order = [*row, *(whole - Counter(row)).elements()]
        for _ in range(_STIRS):
            i, j = random.randrange(len(order)), random.randrange(len(order))
            swapped = order.copy()
            swapped[i], swapped[j] = order[j], order[i]
            order = swapped if trial.allows(swapped) else order
        yield order[: len(row)]
