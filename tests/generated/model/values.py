"""The value of a term in a position.

A position is a dict by place, such as `("a",)` or `("hand", 0)`. A pile is a tuple from the top
down, and a hand is a sorted tuple. Python's own `and`, `or` and `if` do the short-circuiting.
"""

import operator

from tests.generated.recipe import bound


class Fault(Exception):
    pass


def require(condition):
    if not condition:
        raise Fault


def value(term, at):
    if type(term) is not tuple:
        return term
    if strict := _STRICT.get(term[0]):
        return strict(*[value(operand, at) for operand in term[1:]])
    return _LAZY[term[0]](at, *term[1:])


def place(term, at):
    found = (term[1], value(term[2], at)) if len(term) > 2 else term[1:]
    require(found in at)
    return found


def places(term, at):
    return [p for p in at if p[0] == term[1]] if term[0] == "all" else [place(term, at)]


def _there(item):
    require(item is not None)
    return item


def _divisor(number):
    require(number != 0)
    return number


def _depth(at, pile, depth):
    where, depth = place(pile, at), value(depth, at)
    require(0 <= depth < at["parts",][where[0]].size)
    return at[where][depth] if depth < len(at[where]) else None


def _is_out(seat, at):
    order = at["parts",].recipe.order
    return bool(order and value(bound(order.out, seat=seat), at))


def seat_after(seat, at, way=1):
    order, players = at["parts",].recipe.order, at["players",]
    step = -way if order and (order.to_the == "right") != at["reversed",] else way
    others = [(seat + step * distance) % players for distance in range(1, players)]
    return next((other for other in others if not _is_out(other, at)), seat)


def refill(at):
    """The cards that the deck would take from the heap."""
    how, cards = at["parts",].recipe.refill, list(at["heap",])
    if how == "keep-top" and at["heap.top",] is not None:
        cards.remove(at["heap.top",])
    return tuple(cards) if how else ()


def _all(at, name):
    contents = [at[where] for where in places(("all", name), at)]
    return sum(contents, ()) if type(contents[0]) is tuple else tuple(contents)


_STRICT = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "neg": operator.neg, "abs": abs,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne, "xor": operator.ne, "not": operator.not_,
    "max": max, "min": min, "size": len, "has": operator.contains, "count": operator.countOf,
    "//": lambda x, y: x // _divisor(y),
    "%": lambda x, y: x % _divisor(y),
    "1": lambda x: int(_there(x)),
    "map": lambda x: x * x % 5 - 1,
    "nth": lambda n, options: options[n % len(options)],
    "ahead": lambda place, steps: (place + steps) % 3,
    "pair": lambda *key: key,
    "rank": lambda card: _there(card).rank,
    "length": lambda card: len(_there(card)),
    "top": lambda pile: pile[0] if pile else None,
    "empty": lambda contents: contents in (None, ()),
}  # fmt: skip

_LAZY = {
    "at": lambda at, *where: at[place(("at", *where), at)] if where[1:] else at[where],
    "all": _all,
    "depth": _depth,
    "if": lambda at, test, then, otherwise: value(then if value(test, at) else otherwise, at),
    "and": lambda at, x, y: value(x, at) and value(y, at),
    "or": lambda at, x, y: value(x, at) or value(y, at),
    "implies": lambda at, x, y: not value(x, at) or value(y, at),
    "every": lambda at, *terms: all(value(term, at) for term in terms),
    "some": lambda at, *terms: any(value(term, at) for term in terms),
    "players": lambda at: at["players",],
    "next": lambda at: seat_after(at["mover",], at),
    "previous": lambda at: seat_after(at["mover",], at, -1),
    "available": lambda at: len(at["deck",] + refill(at)),
    "heap-top": lambda at: at["heap.top",],
    "pips": lambda at: sum(filter(None, _all(at, "pool"))),
    "joined": lambda at: at["ring", 0] == at["ring", 2] == 1,
    "repeats": lambda at: at["past",].count((at["mover",], at["a",])) * at["fresh",],
    "settled": lambda at: at["settled",],
    "or-nobody": lambda at, n: [None, *range(at["players",])][value(n, at) % (at["players",] + 1)],
    "pending": lambda at: at["choice", at["mover",]] is None,
    "all_made": lambda at: all(
        at["choice", seat] is not None or _is_out(seat, at) for seat in range(at["players",])
    ),
    "lucky": lambda at: at["lucky",],
    "picked": lambda at: at["picked",],
    "new_turn": lambda at: at["new_turn",],
    "sees": lambda at, cell: cell[1] in at["view",],
}
