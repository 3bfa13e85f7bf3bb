"""Boards: places with neighbours. Grids and tracks are the usual ones."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count, takewhile
from string import ascii_lowercase
from typing import Any, NamedTuple

from rulespec._language.arrays import Array
from rulespec._language.effects import Cell
from rulespec._language.expr import Expr
from rulespec._language.mistakes import mistake
from rulespec._language.types import BOOL
from .connection import connected

_ACROSS, _DOWN, _FALLING, _RISING = (0, 1), (1, 0), (1, 1), (-1, 1)

MOST_COLUMNS = len(ascii_lowercase)


class Field(NamedTuple):
    """A place on a grid, counted from 0 at the top left. The top left one is called `a1`."""

    row: int
    col: int

    def __str__(self) -> str:
        return f"{ascii_lowercase[self.col % MOST_COLUMNS]}{self.row + 1}"


class Board(Array[Cell]):
    """An array with one cell for each place, which knows its neighbours."""

    def __init__(self, cells: Array[Cell], near: Mapping[Any, Sequence[Any]]) -> None:
        super().__init__(cells._name, dict(cells.items()))
        self._near = near

    @property
    def fields(self) -> list[Any]:
        """All the places, in order."""
        return list(self._items)

    def neighbours(self, field: Any) -> list[Any]:
        """The places next to this one."""
        self[field]  # refuses what is no place
        return list(self._near[field])

    def connects(self, piece: object, one_side: Iterable[Any], other_side: Iterable[Any]) -> Expr:
        """Whether a chain of neighbours that all hold this piece joins two sets of places."""
        number = {field: n for n, field in enumerate(self._items)}
        sides = [list(one_side), list(other_side)]
        for field in (*sides[0], *sides[1]):
            self[field]  # refuses what is no place
        holds = [cell == piece for cell in self]
        chain = connected(
            [test._node for test in holds],
            [[number[near] for near in self._near[field]] for field in number],
            [[number[field] for field in side] for side in sides],
        )
        return Expr(chain, BOOL, *(test._hazards for test in holds))


class Track(Board):
    """Places in a line or a loop, numbered from 0."""

    def __init__(self, cells: Array[Cell], loop: bool) -> None:
        self._length, self._loop = len(cells), loop
        near = {
            p: [q for q in {self._place(p - 1): 0, self._place(p + 1): 0} if q not in (None, p)]
            for p in range(len(cells))
        }
        super().__init__(cells, near)

    def ahead(self, place: Expr | int, steps: Expr | int = 1) -> Any:
        """The place so many steps on, or back if negative. Past the end of a line it is None."""
        reached = place + steps
        if not isinstance(reached, Expr):
            return self._place(reached)
        return reached % self._length if self._loop else reached.map(self._place)

    def _place(self, number: int) -> int | None:
        return number % self._length if self._loop or 0 <= number < self._length else None


class Grid(Board):
    """An array with one cell for each :class:`Field`. `grid[row, col]` works too.

    On a hexagonal grid each row lies half a field further right than the one above.
    """

    def __init__(self, cells: Array[Cell], hexagonal: bool) -> None:
        self._hexagonal = hexagonal
        super().__init__(cells, {})
        self._near = {field: self.neighbours(field) for field in self._items}

    def __getitem__(self, key: object) -> Cell:
        if not (isinstance(key, tuple) and any(isinstance(part, Expr) for part in key)):
            return super().__getitem__(key)
        rows: dict[int, dict[int, Cell]] = {}
        for field, cell in self.items():
            rows.setdefault(field.row, {})[field.col] = cell
        row, col = key
        return Array(self._name, {r: Array(self._name, rows[r]) for r in rows})[row][col]

    def neighbours(self, field: Field, *, diagonal: bool = False) -> list[Field]:
        """The fields that share an edge with this one, or with `diagonal` a corner too."""
        around = (
            Field(field.row + down, field.col + across)
            for down, across in self._directions(diagonal)
        )
        return [near for near in around if near in self._items]

    def ray(self, field: Field, down: int, across: int) -> list[Field]:
        """The fields beyond this one up to the edge, by steps of so many rows and columns."""
        if not (down or across):
            raise mistake("A ray needs a direction.", "Give a step of rows or of columns.")
        onward = (Field(field.row + down * n, field.col + across * n) for n in count(1))
        return list(takewhile(self._items.__contains__, onward))

    def rays(self, field: Field, *, diagonal: bool = False) -> list[list[Field]]:
        """The ray through each of the field's neighbours."""
        return [ray for step in self._directions(diagonal) if (ray := self.ray(field, *step))]

    def row(self, number: int) -> list[Field]:
        """The fields of a row, from the left. -1 is the bottom row."""
        return self._line(lambda field: field.row, number, "row")

    def column(self, number: int) -> list[Field]:
        """The fields of a column, from the top. -1 is the rightmost."""
        return self._line(lambda field: field.col, number, "column")

    def lines(self, length: int) -> list[list[Field]]:
        """Every straight run of this many fields: across, down and diagonal."""
        directions = (
            (_ACROSS, _DOWN, _RISING) if self._hexagonal else (_ACROSS, _DOWN, _FALLING, _RISING)
        )
        runs = (
            [Field(start.row + down * step, start.col + across * step) for step in range(length)]
            for start in self.fields
            for down, across in directions
        )
        return [list(run) for run in dict.fromkeys(map(tuple, runs)) if run[-1] in self._items]

    def _line(self, coordinate: Callable[[Field], int], number: int, kind: str) -> list[Field]:
        size = coordinate(self.fields[-1]) + 1
        if not -size <= number < size:
            raise mistake(f"`{self._name}` has no {kind} {number}.", "They count from 0.")
        return [field for field in self.fields if coordinate(field) == number % size]

    def _directions(self, diagonal: bool) -> list[tuple[int, int]]:
        steps = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
        if self._hexagonal:
            return [(down, across) for down, across in steps if down != across]
        return [(down, across) for down, across in steps if diagonal or not (down and across)]
