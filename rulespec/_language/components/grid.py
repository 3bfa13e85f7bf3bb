"""Rectangular boards."""

from string import ascii_lowercase
from typing import NamedTuple

from rulespec._language.arrays import Array
from rulespec._language.effects import Cell
from rulespec._language.expr import Expr

_ACROSS, _DOWN, _FALLING, _RISING = (0, 1), (1, 0), (1, 1), (-1, 1)

MOST_COLUMNS = len(ascii_lowercase)


class Field(NamedTuple):
    """A place on a grid, counted from 0 at the top left. The top left one is called `a1`."""

    row: int
    col: int

    def __str__(self) -> str:
        return f"{ascii_lowercase[self.col % MOST_COLUMNS]}{self.row + 1}"


class Grid(Array[Cell]):
    """An array with one cell for each :class:`Field`. `grid[row, col]` works too."""

    def __getitem__(self, key: object) -> Cell:
        if not (isinstance(key, tuple) and any(isinstance(part, Expr) for part in key)):
            return super().__getitem__(key)
        rows: dict[int, dict[int, Cell]] = {}
        for field, cell in self.items():
            rows.setdefault(field.row, {})[field.col] = cell
        row, col = key
        return Array(self._name, {r: Array(self._name, rows[r]) for r in rows})[row][col]

    @property
    def fields(self) -> list[Field]:
        """All the fields, row by row."""
        return list(self._items)

    def neighbours(self, field: Field, *, diagonal: bool = False) -> list[Field]:
        """The fields that share an edge with this one, or with `diagonal` a corner too."""
        around = [
            Field(field.row + down, field.col + across)
            for down in (-1, 0, 1)
            for across in (-1, 0, 1)
            if (down or across) and (diagonal or not (down and across))
        ]
        return [near for near in around if near in self._items]

    def lines(self, length: int) -> list[list[Field]]:
        """Every straight run of this many fields: across, down and diagonal."""
        runs = (
            [Field(start.row + down * step, start.col + across * step) for step in range(length)]
            for start in self.fields
            for down, across in (_ACROSS, _DOWN, _FALLING, _RISING)
        )
        return [list(run) for run in dict.fromkeys(map(tuple, runs)) if run[-1] in self._items]
