"""Guesses at how a game keeps its books, read off sampled states. Each has yet to be proved."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import lcm, prod

import numpy as np

from rulespec._core import nodes
from rulespec._core.nodes import FALSE, TRUE, Node, and_, const, eq
from rulespec._core.system import EMPTY, Move, Variable
from .changes import Change, reads
from .parts import FEW, Part, parts_of
from .samples import States

_MOST_PATTERNS = 64
_MOST_AMOUNTS = 250
_LARGEST_DIVISOR = 64


def twins(samples: States) -> Iterator[Node]:
    """Equations between variables that vary, but have the same value in every sample."""
    firsts: dict[frozenset[tuple[int, int]], Node] = {}
    for variable in samples.system.nodes:
        column = samples.column(variable)
        first = firsts.setdefault(frozenset(column.items()), variable)
        if first is not variable and len(column) > 1:
            yield eq(first, variable)


def patterns(samples: States) -> Iterator[Node]:
    """Which of a few cells are empty, for each mover and phase: a table fills seat by seat."""
    parts = parts_of(samples.system)
    stage = [samples.system.mover, *(part.cells[0] for part in parts if part.kind == "phases")]
    small = [p for p in parts if p.may_be_empty and not p.is_holder and len(p.cells) <= FEW]
    singles = [part.holding(EMPTY)[0] for part in small if len(part.cells) == 1]
    for part in small:
        watched = [*stage, *part.holding(EMPTY)]
        seen = _combinations(samples, watched)
        possible = prod(len(samples.column(node)) for node in watched)
        if len(part.cells) > 1 and len(seen) <= min(_MOST_PATTERNS, possible // 2):
            following = [
                single
                for single in singles
                if len(_combinations(samples, [*watched, single])) == len(seen)
            ]
            for some in (watched, [*watched, *following]):
                yield nodes.or_(*_combinations(samples, some))


def _combinations(samples: States, watched: Sequence[Node]) -> list[Node]:
    found = {TRUE: samples.all}
    for node in watched:
        found = {
            and_(so_far, eq(node, const(value))): where & bits
            for so_far, where in found.items()
            for value, bits in sorted(samples.column(node).items())
            if where & bits
        }
    return list(found)


def balances(samples: States) -> Iterator[Node]:
    """Linear equations between amounts: the cards in a hand and the tricks played make 13."""
    parts = parts_of(samples.system)
    # A hand that is no seat's, such as the cards played, is looked at card by card.
    lone = [part for part in parts if part.kind == "hand" and len(part.rows) == 1]
    fine = [cell for part in lone for cell in part.cells if len(samples.column(cell)) > 1]
    whole = [part for part in parts if set(part.cells).isdisjoint(fine)]
    yield from _equations(samples, _coarse(parts))
    yield from _equations(samples, [*_coarse(whole), *fine]) if fine else ()


def _coarse(parts: Sequence[Part]) -> list[Node]:
    """An amount is put in terms of earlier ones, so the simplest go first."""
    return sorted((a for part in parts for a in _amounts(part)), key=lambda a: len(reads(a)))


def _equations(samples: States, among: Sequence[Node]) -> Iterator[Node]:
    amounts = list(dict.fromkeys([TRUE, *among]))[:_MOST_AMOUNTS]
    table = np.array([samples.amounts(amount) for amount in amounts])
    products = table @ table.T
    free = [0]
    for at in range(1, len(amounts)):
        fit = np.linalg.lstsq(products[np.ix_(free, free)], products[free, at], rcond=None)[0]
        if np.abs(fit @ table[free] - table[at]).max() > 1e-3:
            free.append(at)
            continue
        shares = [Fraction(share).limit_denominator(_LARGEST_DIVISOR) for share in fit]
        scale = lcm(*(share.denominator for share in shares))
        terms = zip([at, *free], [Fraction(1), *(-share for share in shares)], strict=True)
        total = nodes.add(*(nodes.mul(amounts[n], const(int(w * scale))) for n, w in terms))
        if not samples.amounts(total).any():
            yield eq(total, const(0))


def _amounts(part: Part) -> Iterator[Node]:
    if len(part.cells) <= FEW or part.is_holder:
        for piece in part.pieces():
            if piece.may_be_empty:
                yield nodes.add(*map(nodes.not_, piece.holding(EMPTY)))
            elif piece.domain.kind != "enum":
                yield nodes.add(*piece.cells)
    if 1 < len(part.cells) <= FEW and part.domain.kind == "enum":
        yield from (nodes.add(*part.holding(code)) for code in part.few_codes)


def ceilings(samples: States) -> Iterator[Node]:
    """A score stays in range if each gain uses something up, such as a box or a round."""
    changes = {move: Change(move, {}) for move in samples.system.moves}
    for part in parts_of(samples.system):
        if part.domain.kind == "int" and part.kind in ("variable", "array"):
            for score in part.variables:
                ceiling = _ceiling(score, changes, samples)
                if ceiling is not None and ceiling.high <= score.node.high:
                    yield nodes.le(score.node, ceiling)


def _ceiling(score: Variable, changes: Mapping[Move, Change], samples: States) -> Node | None:
    """The most that a score can be, by the counters that go up whenever it does."""
    weights: dict[Node, int] = {}
    for move, change in changes.items():
        if (gain := change.growth(score.node)).high <= 0:
            continue
        gains = samples.where_all([move.succeeds, nodes.lt(FALSE, gain)])
        counters = (
            cell
            for cell, _ in move.updates
            if cell is not score.node and (step := change.growth(cell)).low >= 0 and step.high == 1
            if not gains & ~samples.where(step)
        )
        if (counter := next(counters, None)) is None:
            return None
        weights[counter] = max(weights.get(counter, 0), gain.high)
    earned = (nodes.mul(nodes.sub(c, const(c.low)), const(weight)) for c, weight in weights.items())
    return nodes.add(const(score.start.high), *earned) if weights else None
