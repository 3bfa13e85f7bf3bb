"""Shuffling during play, one swap at a time."""

from collections.abc import Mapping, Sequence

from rulespec._core import nodes
from rulespec._core.about import Chore
from rulespec._core.nodes import TRUE, Node, const
from rulespec._core.system import Place
from rulespec._language.draft import Cites, Draft, DraftShuffle
from rulespec._language.effects import Cell, Effect, Effects, Rule, Write, together, when
from rulespec._language.expr import Expr
from rulespec._language.extremes import largest
from rulespec._language.mistakes import here, mistake
from rulespec._language.rules import Rules
from rulespec._language.types import INT
from .piles import Pile

MOST_SWAPS = 200_000


def shuffle(
    game: Rules, name: str, left: Cell, items: Pile | Sequence[Cell], cites: Cites
) -> Effect:
    """Fisher and Yates: the last unsettled place swaps with any up to itself."""
    draft, named = game._draft, list(items)
    if len(named) ** 2 // 2 + draft.swaps > MOST_SWAPS:
        raise mistake(
            f"A game's shuffles have at most {MOST_SWAPS:,} swaps: 632 places in one shuffle.",
            "Shuffle fewer places.",
        )
    swaps = [(place, other) for place in range(1, len(named)) for other in range(place + 1)]
    places = frozenset(variable for cell in named for _, variable in cell._targets)
    keys = {key: nodes.own(f"{name}={key.name}", key.low, key.high) for key in _keys(named, places)}
    cells = [_as_named(cell, keys, places) for cell in named]
    source = here()
    forget = Effect(Write(kept, TRUE, const(kept.low), source) for kept in keys.values())
    next_place = {place: left.set(place - 1) for place in range(1, len(cells))}

    def step(place: int, other: int) -> Rule:
        """The item at `place` changes places with the item at `other`."""
        a, b = cells[place], cells[other]
        swap: Effects = [a.set(b), b.set(a)] if other < place else []
        if isinstance(items, Pile):  # its empty places stay at the bottom
            swap = when(~a.is_empty).then(swap)
        return when(left == place).then(next_place[place], swap, forget if place == 1 else [])

    draft.swaps += len(swaps)
    game._declare_moves(step, name, cites, swaps, kind="under way")
    targets = [target for cell in cells for target in cell._targets]
    held = [(c._node, c._type.domain(c._node.low, c._node.high)) for c in cells]
    draft.shuffles.append(DraftShuffle(name, left._node, places, targets, keys, held))
    draft.chores[name] = Chore("shuffle", _whole(draft, places, isinstance(items, Pile)))
    draft.countdowns.append(left._node)
    keep = Effect(
        (Write(kept, TRUE, key, source) for key, kept in keys.items()), *(c._hazards for c in named)
    )
    if not isinstance(items, Pile):
        return together(keep, left.set(len(cells) - 1))
    # The move that starts the shuffle may also change the pile, and then the new size counts.
    deepest = nodes.own(f"the deepest item for {name}", 0, len(cells) - 1)
    draft.afterwards[left._node] = {deepest: largest(items._with(cells).size - 1, 0)._node}
    return together(keep, left.set(Expr(deepest, INT)))


def _whole(draft: Draft, places: frozenset[Node], is_pile: bool) -> str:
    """The name of what the places belong to, if it has one."""
    named = [draft.variables[place].place for place in places if place in draft.variables]
    wholes = {Place(component, keys[:-1]) for component, keys in named}
    if len(wholes) == 1:
        return str(wholes.pop())
    return named[0].component if is_pile and named else ""


def _keys(cells: Sequence[Cell], places: frozenset[Node]) -> list[Node]:
    """The variables that decide which places the cells are."""
    choosing = nodes.support(reached for cell in cells for reached, _ in cell._targets)
    reading = (v for v in nodes.support(cell._node for cell in cells) if v not in places)
    return list(dict.fromkeys([*choosing, *reading]))


def _as_named(cell: Cell, keys: Mapping[Node, Node], places: frozenset[Node]) -> Cell:
    """The cell that the shuffle's move named, whatever has become of its keys since."""
    conditions = nodes.substitute([reached for reached, _ in cell._targets], keys)
    targets = list(zip(conditions, (variable for _, variable in cell._targets), strict=True))
    [value] = nodes.substitute([cell._node], keys)
    if not places.isdisjoint(keys):  # a key is itself among the things shuffled
        value = targets[-1][1]
        for reached, variable in targets[:-1]:
            value = nodes.ite(reached, variable, value)
    return Cell(Expr(value, cell._type), cell._name, targets)
