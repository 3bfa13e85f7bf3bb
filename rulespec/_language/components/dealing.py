"""The shuffled deal of the set-up."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

from rulespec._core import nodes
from rulespec._core.nodes import FALSE, Node
from rulespec._core.system import EMPTY, Deal
from rulespec._language.arrays import Array, Stored
from rulespec._language.draft import Draft
from rulespec._language.effects import Cell, convert
from rulespec._language.expr import Expr, condition, total
from rulespec._language.mistakes import mistake
from rulespec._language.types import declare, values_of
from .decks import Deck, Discards
from .piles import Hand, Pile


def deal(
    draft: Draft,
    items: Iterable[object] | Deck,
    into: Stored | Sequence[Stored],
    each: int | Literal["all"] | None,
    such_that: Expr | bool,
) -> None:
    cards = list(items._copies.elements()) if isinstance(items, Deck) else values_of(items)
    targets = _leaves(into)
    if not targets:
        raise mistake("There is nowhere to deal to.", "Give `into` an array, a pile or a hand.")
    first = targets[0]._name
    is_shared = len(targets) > 1 and ("deal", first.component) not in draft.names
    name = first.component if is_shared else str(first)
    draft.claim("deal", name)
    type, low, high = declare(cards)

    slots: list[Node] = []
    starts: dict[Node, Node] = {}
    for target, share in zip(targets, _shares(len(cards), targets, each), strict=True):
        new = [nodes.own(f"deal.{name}[{len(slots) + i}]", low, high) for i in range(share)]
        slots += new
        _check_empty(draft, target)
        if isinstance(target, Hand):
            _check_room(target, cards, share)
        for cell, value in _holding(target, [Expr(slot, type) for slot in new]):
            start, misfit = convert(value, cell._type)
            variable = cell._node
            if (
                variable.op != "var"
                or variable in starts
                or draft.variables[variable].start.op != "const"
            ):
                raise mistake(
                    f"Cannot deal to `{cell._name}`.", "Deal once, to places with plain keys."
                )
            misfit = nodes.or_(misfit, nodes.outside(start._node, variable.low, variable.high))
            if misfit is not FALSE and not isinstance(target, Hand):
                raise mistake(f"`{cell._name}` cannot hold all that is dealt.", "Widen its `of`.")
            starts[variable] = start._node
    if isinstance(items, Deck):
        starts |= _rest_of(draft, items, targets, [Expr(slot, type) for slot in slots])
    for variable, start_node in starts.items():
        draft.variables[variable] = replace(draft.variables[variable], start=start_node)

    acceptable = nodes.substitute([condition(such_that)._node], starts)[0]
    if acceptable is FALSE:
        raise mistake("No deal can meet `such_that`.", "Loosen it.")
    if not set(nodes.support([acceptable])) <= set(slots):
        raise mistake(
            "`such_that` may mention only what this deal fills.", "Join the deals into one."
        )
    codes = tuple(EMPTY if card is None else type.codes[card] for card in cards)
    draft.deals.append(Deal(name, codes, tuple(slots), type.domain(low, high), acceptable))


def _rest_of(
    draft: Draft, deck: Deck, targets: Sequence[Cell | Pile | Hand], dealt: Sequence[Expr]
) -> dict[Node, Node]:
    """What is not dealt stays in the deck."""
    for target in targets:
        deck._check_place(target, target._name)
    if any(draft.variables[count._node].start.op != "const" for count in deck._counts):
        raise mistake(
            f"`{deck._name}` is dealt twice.", "List all the places in one deal's `into`."
        )
    return {
        count._node: (deck._copies[card] - total(slot == card for slot in dealt))._node
        for card, count in deck._counts.items()
    }


def _leaves(into: Any) -> list[Cell | Pile | Hand]:
    if isinstance(into, Array | list | tuple):
        return [leaf for part in into for leaf in _leaves(part)]
    if not isinstance(into, Cell | Pile | Hand):
        raise mistake(f"Cannot deal to {into!r}.", "Give `into` an array, a pile or a hand.")
    return [into]


def _shares(
    cards: int, targets: Sequence[Cell | Pile | Hand], each: int | Literal["all"] | None
) -> list[int]:
    """A cell gets one and a hand `each`. Piles share the rest evenly, as far as they have room."""
    is_hand = [isinstance(t, Hand) and not isinstance(t, Discards) for t in targets]
    if any(is_hand):
        if not (isinstance(each, str) and each == "all") and not (
            isinstance(each, int) and each > 0
        ):
            raise mistake(
                "How many does a hand get?",
                'Say so with one number, as in each=3, or deal out everything with each="all".',
            )
    elif each is not None:
        raise mistake(
            "`each` is for hands, and there is none here.",
            "Piles share the items evenly. To put three in one, deal into its first three cells.",
        )
    fixed = each if isinstance(each, int) else 0
    shares = [
        0 if isinstance(t, Pile) else 1 if isinstance(t, Cell | Discards) else fixed
        for t in targets
    ]
    if sum(shares) > cards:
        raise mistake(
            f"The deal needs {sum(shares)} items but has {cards}.", "List more, or deal fewer."
        )
    room = [
        place
        for depth in range(cards)
        for place, target in enumerate(targets)
        if (isinstance(target, Pile) and depth < len(target._cells()))
        or (is_hand[place] and not fixed)
    ]
    for place in room[: cards - sum(shares)]:
        shares[place] += 1
    return shares


def _holding(target: Cell | Pile | Hand, dealt: Sequence[Expr]) -> list[tuple[Cell, Expr]]:
    if isinstance(target, Hand):
        top = [(target._top, dealt[0])] if isinstance(target, Discards) else []
        return top + [
            (count, total(card == kind for card in dealt if card._may_be(kind)))
            for kind, count in target._counts.items()
        ]
    return list(zip(target._cells(), dealt, strict=False))


def _check_empty(draft: Draft, target: Cell | Pile | Hand) -> None:
    if not isinstance(target, Cell):
        for variable in (draft.variables.get(cell._node) for cell in target._cells()):
            if variable and variable.start is not nodes.const(variable.node.low):
                raise mistake(
                    f"`{target._name}` is not empty, so the deal would lose what it holds.",
                    "Deal to it once, and leave out its `start`.",
                )


def _check_room(hand: Hand, cards: Sequence[object], share: int) -> None:
    for card in dict.fromkeys(cards):
        if min(cards.count(card), share) > hand.count(card)._node.high:
            raise mistake(f"`{hand._name}` cannot hold all that may be dealt.", "Raise its `most`.")
