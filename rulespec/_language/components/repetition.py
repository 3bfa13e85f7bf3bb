"""How often a position has come up lately. Only a window can be kept, as the state is finite."""

from collections.abc import Sequence

from rulespec._core.nodes import TRUE, Node, add, and_, const, eq, ite, lt, or_
from rulespec._core.system import Domain, Place
from rulespec._language.draft import Draft, Made
from rulespec._language.effects import Cell
from rulespec._language.expr import Expr
from rulespec._language.mistakes import mistake
from rulespec._language.types import INT

MOST_TURNS = 100


def repetitions(draft: Draft, name: str, of: Sequence[Cell], within: int) -> Expr:
    if not (isinstance(within, int) and 1 <= within <= MOST_TURNS):
        raise mistake(
            f"A game can remember 1 to {MOST_TURNS} turns.", "Give a number for `within`."
        )
    draft.claim("component", name)
    mover = draft.mover
    now = list(dict.fromkeys([mover, *(variable for cell in of for _, variable in cell._targets)]))
    past = [
        [
            draft.record(Place(name, (str(age), v.name)), draft.variables[v].domain, v.low)
            for v in now
        ]
        for age in range(within)
    ]
    kept = draft.record(Place(f"{name}.kept"), Domain("int", 0, within), 0)
    fresh = draft.record(
        Place(f"{name}.fresh"), Domain("bool", 0, 1), 1
    )  # no player has moved this turn
    shifted = {
        old: ite(fresh, new, old)
        for older, newer in zip(past, [now, *past], strict=False)
        for old, new in zip(older, newer, strict=True)
    }
    shifted[kept] = ite(and_(fresh, lt(kept, const(within))), add(kept, TRUE), kept)

    def remember(move: Made) -> dict[Node, Node]:
        """A turn's position is the one in which its first player moves."""
        if move.chance:
            return {fresh: or_(fresh, move.ends_turn)}
        return shifted | {fresh: move.ends_turn}

    draft.recorders.append(remember)
    same = (and_(fresh, lt(const(age), kept), *map(eq, then, now)) for age, then in enumerate(past))
    return Expr(add(*same), INT)
