"""Solving `x = constants + A x` in floating point, where A holds probabilities.

Nothing is trusted of a solver. Error bounds come afterwards, from `residual`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from verify._engines.graph.arrays import Array, components, levels, offsets_of, spans, totals
from verify._runtime.budget import Budget

MOST_ERROR = 1e-9
# Most games end soon enough for plain iteration to be done before scipy could be imported.
_MOST_SWEEPS = 300
_ALWAYS_FACTORISED = 3000  # states of one component
_MOST_FACTOR_WORK = 1e9
_MOST_KRYLOV_STEPS = 5000
_UNDERFLOW = 1e-290
_SOLVING = "solving the equations"

Solver = Callable[[Array], Array]


def epsilon(numbers: Array) -> float:
    """Twice the relative error of one rounding. The spare half covers products of errors."""
    return float(np.finfo(numbers.dtype).eps)


@dataclass(frozen=True, eq=False)
class Matrix:
    """The entries of A. Each is within the relative error `slack` of its true value."""

    size: int
    rows: Array
    columns: Array
    entries: Array
    slack: float = 0.0

    def only(self, kept: Array) -> "Matrix":
        parts = self.rows[kept], self.columns[kept], self.entries[kept]
        return Matrix(self.size, *parts, self.slack)

    @property
    def transposed(self) -> "Matrix":
        return Matrix(self.size, self.columns, self.rows, self.entries, self.slack)

    def times(self, x: Array) -> Array:
        return totals(self.rows, x.take(self.columns) * self.entries, self.size)

    def rounding(self, product: Array) -> Array:
        """A bound on each error of `product = times(x)`, for x of one sign."""
        error: Array = (self.slack + self._terms * epsilon(product)) * product + _UNDERFLOW
        return error

    def residual(self, x: Array, constants: Array) -> tuple[Array, Array]:
        """`constants + A x - x`, and a bound on its true size. Nothing given may be negative."""
        x = x.astype(np.longdouble)
        product = self.times(x) + constants
        residual = product - x
        return residual, abs(residual) * (1 + epsilon(x)) + self.rounding(product)

    def solve(self, constants: Array, tolerance: float, budget: Budget) -> Array:
        """Iterate until less than `tolerance` is left over, or else solve directly."""
        x, term = constants.copy(), constants
        for _ in range(0 if self._direct else _MOST_SWEEPS):
            if abs(term).sum() <= tolerance:
                return x
            budget.keep_going(_SOLVING)
            term = self.times(term)
            x += term
        if not self._direct:
            self._direct.append(_by_components(self, budget))
        return self._direct[0](constants.astype(float)).astype(constants.dtype)

    @cached_property
    def _direct(self) -> list[Solver]:
        return []  # filled when iteration first proves too slow

    @cached_property
    def _terms(self) -> Array:
        return np.bincount(self.rows, minlength=self.size) + 2


def _by_components(matrix: Matrix, budget: Budget) -> Solver:
    size, order = matrix.size, np.argsort(matrix.rows)
    rows, columns = matrix.rows[order], matrix.columns[order]
    entries, offsets = matrix.entries[order].astype(float), offsets_of(rows, size)
    labels = components(rows, columns, size)
    place = np.zeros(size, np.intp)
    stages = []
    for nodes in levels(rows, columns, labels):
        budget.keep_going(_SOLVING)
        place[nodes] = np.arange(len(nodes))
        edges = spans(offsets, nodes)[0]
        within = labels[rows[edges]] == labels[columns[edges]]
        inner, outer = edges[within], edges[~within]
        block = Matrix(len(nodes), place[rows[inner]], place[columns[inner]], entries[inner])
        stages.append((nodes, outer, sparse_solver(block, budget)))

    def solve(constants: Array) -> Array:
        x = constants.copy()
        for nodes, outer, solver in stages:
            np.add.at(x, rows[outer], entries[outer] * x[columns[outer]])
            x[nodes] = solver(x[nodes])
        return x

    return solve


def sparse_solver(matrix: Matrix, budget: Budget) -> Solver:
    """By LU factors if they are sure to stay small, or else by a Krylov method."""
    if not len(matrix.rows):
        return lambda constants: constants
    from scipy.sparse import csc_array, identity
    from scipy.sparse.linalg import bicgstab, splu

    shape = matrix.size, matrix.size
    system: Any = csc_array((matrix.entries, (matrix.rows, matrix.columns)), shape=shape)
    system = csc_array(identity(matrix.size, format="csc") - system)

    def iterate(constants: Array) -> Array:
        scale = abs(constants).max() or 1.0
        x, _ = bicgstab(
            system, constants / scale, x0=np.linspace(0.5, 1, matrix.size), rtol=1e-10,
            maxiter=_MOST_KRYLOV_STEPS, callback=lambda _: budget.keep_going(_SOLVING),
        )  # fmt: skip
        return np.asarray(x * scale)

    if not _factors_stay_small(matrix, system):
        return iterate
    try:
        return splu(system, relax=1, panel_size=1).solve
    except RuntimeError:  # singular once rounded: the residual will show the failure
        return np.zeros_like


def _factors_stay_small(matrix: Matrix, system: Any) -> bool:
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    if matrix.size <= _ALWAYS_FACTORISED:
        return True
    if np.bincount(components(matrix.rows, matrix.columns, matrix.size)).max() <= 300:
        return True
    place = np.argsort(reverse_cuthill_mckee(system))
    ends = place[matrix.rows], place[matrix.columns]
    widths = np.zeros(matrix.size)
    np.maximum.at(widths, np.maximum(*ends), abs(ends[0] - ends[1]))
    return bool(widths @ widths <= _MOST_FACTOR_WORK)
