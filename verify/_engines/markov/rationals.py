"""Solving `x = constants + A x` exactly, one strongly connected component at a time."""

import heapq
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from gmpy2 import lcm, mpq, mpz

from verify._engines.graph.arrays import Array, components, levels, run_starts
from verify._runtime.budget import Budget
from .floats import Matrix

Rational = Any  # gmpy2's mpq

_WORKING = "working out the fractions"


def rationals(numbers: Array) -> Array:
    """The same numbers exactly, as an array of objects."""
    return np.array([mpq(number) for number in numbers.tolist()], object)


def fraction(number: Rational) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


def spell(number: Fraction) -> str:
    """As `str` would, but with no limit on the digits."""
    return str(mpq(number.numerator, number.denominator))


def bytes_in(numbers: Iterable[Rational]) -> int:
    return sum(int(number.denominator.bit_length()) // 4 + 100 for number in numbers)


def weighted_sum(terms: Iterable[tuple[Rational, Rational]]) -> Rational:
    """The sum of products, reduced once: reducing is most of the cost of long fractions."""
    parts = [(a.numerator * b.numerator, a.denominator * b.denominator) for a, b in terms if b]
    common = lcm(mpz(1), *[below for _, below in parts])
    return mpq(sum([above * (common // below) for above, below in parts]), common)


def solve(matrix: Matrix, constants: Array, budget: Budget) -> Array:
    equations: list[dict[int, Rational]] = [{} for _ in range(matrix.size)]
    entries = zip(matrix.rows.tolist(), matrix.columns.tolist(), matrix.entries, strict=True)
    for row, column, entry in entries:
        equations[row][column] = equations[row].get(column, 0) + entry
    x = constants.tolist()
    labels = components(matrix.rows, matrix.columns, matrix.size)
    order = np.concatenate(levels(matrix.rows, matrix.columns, labels))
    used = done = 0
    for component in np.split(order, run_starts(labels[order])[1:]):
        budget.keep_going(f"{_WORKING} ({done * 100 // matrix.size}%)")
        inner: dict[int, dict[int, Rational]] = {row: {} for row in component.tolist()}
        for row, within in inner.items():
            known = [(1, x[row])]
            for column, entry in equations[row].items():
                if column in inner:
                    within[column] = entry
                else:
                    known.append((entry, x[column]))
            x[row] = weighted_sum(known)
        if any(inner.values()):
            _eliminate(inner, x, budget)
        done += len(inner)
        used += bytes_in(x[row] for row in inner)
        budget.afford(used, _WORKING)
    return np.array(x, object)


def _eliminate(
    equations: dict[int, dict[int, Rational]], x: list[Rational], budget: Budget
) -> None:
    """Turn constants into solutions, always removing the unknown that makes the fewest entries."""
    users: dict[int, set[int]] = {row: set() for row in equations}
    for row, equation in equations.items():
        for column in equation:
            users[column].add(row)

    def cost(row: int) -> tuple[int, int]:
        return len(equations[row]) * len(users[row]), row

    queue = sorted(map(cost, equations))
    removed = []
    used = 0
    while queue:
        queued = heapq.heappop(queue)
        row = queued[1]
        if cost(row) > queued:
            heapq.heappush(queue, cost(row))
            continue
        equation = equations[row]
        if staying := equation.pop(row, 0):
            scale = 1 / (1 - staying)
            x[row] *= scale
            equation = {column: entry * scale for column, entry in equation.items()}
        for column in equation:
            users[column].discard(row)
        for user in users[row] - {row}:
            share = equations[user].pop(row)
            x[user] += share * x[row]
            for column, entry in equation.items():
                equations[user][column] = equations[user].get(column, 0) + share * entry
                users[column].add(user)
        removed.append((row, equation))
        used += bytes_in(equation.values())
        budget.afford(used, _WORKING)
        budget.keep_going(_WORKING)
    for row, equation in reversed(removed):
        x[row] = weighted_sum([(1, x[row]), *((q, x[other]) for other, q in equation.items())])
