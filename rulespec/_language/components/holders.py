"""The cells, piles and hands that an expression such as `hands[game.mover]` may turn out to be."""

from typing import Any, NamedTuple

from rulespec._core.nodes import TRUE
from rulespec._core.system import Place
from rulespec._language.arrays import Array
from rulespec._language.draft import Draft
from rulespec._language.effects import Cell, plain_cell
from rulespec._language.expr import Expr
from rulespec._language.mistakes import mistake
from rulespec._language.types import BOOL
from .piles import Hand, Pile


class Alternative(NamedTuple):
    is_it: Expr
    place: Place
    holder: Any


def alternatives(draft: Draft, named: Any) -> list[Alternative]:
    """For an array, those of each of its items."""
    if isinstance(named, Array | list | tuple):
        return [found for item in named for found in alternatives(draft, item)]
    if not isinstance(named, Cell | Pile | Hand):
        raise mistake(
            f"{named!r} is no place in the game.", "Name a cell, a pile, a hand or an array."
        )
    cells, found = named._cells(), []
    for number, (reached, first) in enumerate(cells[0]._targets):
        if first not in draft.variables:
            raise mistake("A policy's memory is no place in the game.")
        place = draft.variables[first].place
        place = place if isinstance(named, Cell) else Place(place.component, place.keys[:-1])
        plain = [plain_cell(cell._targets[number][1], cell._type, place) for cell in cells]
        holder = named if reached is TRUE and not cells[0]._hazards else named._with(plain)
        found.append(Alternative(Expr(reached, BOOL, cells[0]._hazards), place, holder))
    return found
