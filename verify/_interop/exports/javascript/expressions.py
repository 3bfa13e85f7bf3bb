"""How each word of the language that makes an expression is said in JavaScript."""

from collections.abc import Callable, Sequence
from typing import Any

from rulespec._core import nodes
from rulespec._language import expr as language
from rulespec._language.arrays import Array
from rulespec._language.components.boards import Board
from rulespec._language.components.piles import Hand, Pile
from rulespec._language.effects import Cell
from rulespec._language.expr import Expr, lift, varies
from rulespec._language.extremes import _extreme
from rulespec._language.types import BOOL, Type, label
from .places import UnrecordedError
from .recording import code_of
from .terms import (
    Term,
    array,
    call,
    const,
    data_of,
    is_null,
    joined,
    method,
    require_exact,
    table,
    term,
)
from .translation import Translation, word


def _bound(value: object) -> int:
    node = language.number(value)._node
    return max(node.high, -node.low)


def _sum(t: Translation, values: Sequence[object]) -> Term:
    terms = [t.number(value) for value in values]
    items = joined("+", terms).args
    constants = [item.data for item in items if item.op == "const"]
    others = [item for item in items if item.op != "const"]
    found = term("+", *others, *([const(sum(constants))] if constants else []))
    on_the_way = (t.magnitudes.get(a) or _bound(v) for a, v in zip(terms, values, strict=True))
    t.magnitudes[found] = sum(on_the_way)
    require_exact(t.magnitudes[found])
    return found


def _division(t: Translation, op: str, a: object, b: object) -> Term:
    x, y = t.number(a), t.number(b)
    dividend, divisor = language.number(a)._node, language.number(b)._node
    if divisor.low <= 0 <= divisor.high:
        return call("floorDivide" if op == "/" else "modulo", x, y)
    if op == "/":
        return call("Math.floor", term("/", x, y))
    return term("%", x, y) if dividend.low >= 0 < divisor.low else call("modulo", x, y)


def _arithmetic(op: str, is_reflected: bool) -> Callable[..., Term]:
    def say(t: Translation, _: Expr, *operands: object) -> Term:
        a, b = operands[::-1] if is_reflected else operands
        if op == "+":
            return _sum(t, [a, b])
        if op == "-":  # it may be merged into a sum
            difference = term(op, t.number(a), t.number(b))
            t.magnitudes[difference] = t.magnitudes[_sum(t, [a, b])]
            return difference
        return _division(t, op, a, b) if op in "/%" else term(op, t.number(a), t.number(b))

    return say


for _name, _op in {"add": "+", "sub": "-", "mul": "*", "floordiv": "/", "mod": "%"}.items():
    for _prefix in ("", "r"):
        _method = getattr(Expr, f"__{_prefix}{_name}__")
        word(_method, "self", "other")(_arithmetic(_op, bool(_prefix)))
for _name, _op in {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    word(getattr(Expr, f"__{_name}__"), "self", "other")(_arithmetic(_op, False))


@word(language.total, "terms")
def _total(t: Translation, _: Expr, terms: list[Expr]) -> Term:
    return _sum(t, terms)


@word(Expr.__abs__, "self")
def _absolute(t: Translation, _: Expr, operand: Expr) -> Term:
    return call("Math.abs", t.number(operand))


@word(Expr.__eq__, "self", "other")
def _equal(t: Translation, _: Expr, ours: Expr, other: object) -> Term:
    own, theirs = ours._type, lift(other)._type
    is_member = not varies(other) and other in own.codes
    if is_member or (len(own.members), own.kind == "enum") >= (
        len(theirs.members),
        theirs.kind == "enum",
    ):
        return term("===", t.value(ours), t.typed(other, own))
    return term("===", t.typed(ours, theirs), t.value(lift(other)))


@word(Expr.__invert__, "self")
def _not(t: Translation, _: Expr, operand: Expr) -> Term:
    return term("!", t.value(operand))


@word(language._in_turn, "connect", "operands")
def _connected(t: Translation, _: Expr, connect: object, operands: list[object]) -> Term:
    return joined("&&" if connect is nodes.and_ else "||", map(t.value, operands))


@word(language.choose, "c", "then", "otherwise")
def _choose(t: Translation, made: Expr, test: Expr, *options: object) -> Term:
    return term("?:", t.value(test), *(t.typed(option, made._type) for option in options))


@word(_extreme, "values", "key", "sizes", "loses")
def _largest(
    t: Translation, made: Expr, values: list[object], key: object, sizes: list[Expr], loses: object
) -> Term:
    numbers, is_largest = array(map(t.number, sizes)), loses is nodes.lt
    if not key:
        return call(
            "Math.max" if is_largest else "Math.min",
            term("...", term("array", *map(t.number, sizes))),
        )
    options = array(t.typed(value, made._type) for value in values)
    return call("withLargest" if is_largest else "withSmallest", options, numbers)


@word(Expr.map, "self", "values", "results", "none", "empty")
def _map(
    t: Translation,
    made: Expr,
    key: Expr,
    values: list[object],
    results: list[object],
    none: object,
    empty: nodes.Node,
) -> Term | None:
    if not values:
        return None
    said = [t.typed(result, made._type) for result in results]
    if none is language._NO_DEFAULT or empty is nodes.FALSE:
        return _by_value(t, key, t.present(key), values, said, said[0].noun)
    found = _by_value(t, key, t.value(key), values, said, said[0].noun)
    return term("?:", is_null(t.value(key)), t.typed(none, made._type), found)


@word(Expr.__getattr__, "self", "name")
def _field(t: Translation, made: Expr, key: Expr, name: str) -> Term | None:
    """A property may have another value by now, so this takes what the spec's run was given."""
    [mapping] = (step for step in t.recording.steps[id(made)] if step.code == code_of(Expr.map))
    values, results = mapping.operands[1:3]
    said = [t.typed(result, made._type) for result in results]
    return _by_value(t, key, t.present(key), values, said, name) if values else None


def _by_value(
    t: Translation, key: Expr, given: Term, values: Sequence[Any], said: Sequence[Term], noun: str
) -> Term:
    if key._type is BOOL:
        return term("?:", given, said[-1], said[0])
    names = [const(label(value)) for value in values]
    if all(result.op == "const" for result in said):
        return t.looked_up(given, {n.data: r.data for n, r in zip(names, said, strict=True)}, noun)
    return term("switch", given, *(part for pair in zip(names, said, strict=True) for part in pair))


@word(Cell.count, "self", "value")
def _count_in_cell(t: Translation, made: Expr, cell: Cell, value: object) -> Term:
    return call("Number", _equal(t, made, cell, value))


@word(Array.count, "self", "value")
def _count(t: Translation, _: Expr, holder: Array[Any], value: object) -> Term | None:
    first = next(iter(holder))
    if not isinstance(first, Cell) or len(t.layout.paths[first._targets[0][1]][1]) != 1:
        return None
    return call("occurrences", t.place(holder), t.typed(value, _compared(first, value)))


def _compared(cell: Cell, value: object) -> Type:
    """The type in which a value is compared with a cell, where that is the cell's own."""
    if cell._type.kind != "enum" and lift(value)._type is not cell._type:
        raise UnrecordedError
    return cell._type


@word(Pile.count, "self", "value")
def _count_in_pile(t: Translation, _: Expr, pile: Pile, value: object) -> Term:
    return call("occurrences", t.place(pile), t.typed(value, pile.top._type))


@word(Pile.has, "self", "item")
def _in_pile(t: Translation, _: Expr, pile: Pile, item: object) -> Term:
    return method("includes", t.place(pile), t.typed(item, pile.top._type))


@word(Pile.size, "self")
def _pile_size(t: Translation, _: Expr, pile: Pile) -> Term:
    return call("pileSize", t.place(pile))


@word(Hand.size, "self")
def _hand_size(t: Translation, _: Expr, hand: Hand) -> Term:
    return call("handSize", t.place(hand))


@word(Hand.is_empty, "self")
def _hand_is_empty(t: Translation, _: Expr, hand: Hand) -> Term:
    return term("===", call("handSize", t.place(hand)), const(0))


@word(Hand.has, "self", "item")
def _in_hand(t: Translation, _: Expr, hand: Hand, item: object) -> Term | None:
    if not varies(item):
        return None
    return call("inHand", t.place(hand), t.typed(item, Type("enum", tuple(hand._kinds()))))


@word(Board.connects, "self", "piece", "sides")
def _connects(
    t: Translation, _: Expr, board: Board, piece: object, sides: list[Any]
) -> Term | None:
    first = next(iter(board))
    if len(t.layout.paths[first._node][1]) != 1 or any(isinstance(f, bool) for f in board.fields):
        return None
    near = table({label(place): data_of(list(board._near[place])) for place in board.fields})
    return call(
        "connects",
        t.place(board),
        const(near, "neighbours"),
        t.typed(piece, _compared(first, piece)),
        *(const(data_of(side), "edge") for side in sides),
    )
