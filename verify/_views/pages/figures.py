"""Figures as a page writes and charts them."""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

from verify._results.figures import Figure
from verify._results.wording import digits_for

_MOST_BARS = 40
_SHOWN_SHARE = 0.99  # the longest hundredth of the games would flatten the chart


class Bar(NamedTuple):
    first: int
    last: int
    share: float
    height: float  # of the tallest bar's


class Histogram(NamedTuple):
    bars: tuple[Bar, ...]
    longer: float  # the share of games beyond the last bar


def histogram(lengths: Mapping[int, float]) -> Histogram | None:
    left = whole = sum(lengths.values())
    if not whole:
        return None
    turns = sorted(n for n, share in lengths.items() if share)
    for longest in turns:
        left -= lengths[longest]
        if left <= whole * (1 - _SHOWN_SHARE):
            break
    width = ceil((longest - turns[0] + 1) / _MOST_BARS)
    firsts = range(turns[0], longest + 1, width)
    shares = [sum(lengths.get(n, 0) for n in range(first, first + width)) for first in firsts]
    bars = (
        Bar(first, first + width - 1, share, share / max(shares))
        for first, share in zip(firsts, shares, strict=True)
    )
    return Histogram(tuple(bars), sum(lengths[n] for n in turns if n >= firsts[-1] + width))


def written(figure: Figure, share: bool = True, signed: bool = False) -> str:
    """`≈ 51.2%` if sampled, `51.23%` if computed."""
    sampled = figure.kind == "sampled"
    value = figure.value * (100 if share else 1)
    digits = 1 if sampled and not 0 < abs(value) < 1 else 2
    if sampled or figure.low > 0 or figure.high < 0:  # it is not just rounding
        digits = digits_for(digits, abs(value), whole=100 if sampled or figure.high < 1 else 0)
    unit = "" if not share else " points" if signed else "%"
    return f"{'≈ ' * sampled}{value:{'+' * signed},.{digits}f}{unit}"


def interval(figure: Figure, share: bool = True) -> str:
    if figure.kind == "computed":
        return "computed"
    low, high = (bound * (100 if share else 1) for bound in (figure.low, figure.high))
    return f"95% interval {low:,.2f} to {high:,.2f}, from {figure.games:,} games"
