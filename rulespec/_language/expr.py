"""Typed expressions over the state, as authors write them."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from math import prod
from typing import Any, NoReturn

from rulespec._base.errors import unknown
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, TRUE, Node, const
from rulespec._core.source import Source
from rulespec._core.system import EMPTY
from .mistakes import PARENTHESES, counted_too_early, here, mistake, tested_too_early
from .types import BOOL, INT, MOST_MEMBERS, Type, is_number, is_whole

DEEPEST = 1000
LARGEST_RESULT = 2**62

Hazards = Mapping[tuple[str, Source], Node]
"""What can go wrong in evaluating something, where, and under which condition."""

_NO_DEFAULT: Any = object()
_NO_HAZARDS: Hazards = {}


def hazard(condition: Node, problem: str) -> Hazards:
    return {} if condition is FALSE else {(problem, here()): condition}


def merge(*parts: Hazards) -> Hazards:
    merged: dict[tuple[str, Source], Node] = {}
    for part in parts:
        for key, condition in part.items():
            merged[key] = nodes.or_(merged[key], condition) if key in merged else condition
    return merged


def only_if(reached: Node, hazards: Hazards) -> Hazards:
    guarded = ((key, nodes.and_(reached, condition)) for key, condition in hazards.items())
    return {key: condition for key, condition in guarded if condition is not FALSE}


class Expr:
    """A value that depends on the state: a condition, a number or a member of an enumeration.

    Numbers have `+ - * // %`, `abs` and the comparisons. Conditions have `& | ^ ~`, and count as
    0 or 1 in arithmetic. Everything has `==` and `!=`. A member of an enumeration has the fields
    of its values: `card.suit` is `card.map(lambda c: c.suit)`.
    """

    __slots__ = ("_hazards", "_node", "_type")

    def __init__(self, node: Node, type: Type, *hazards: Hazards) -> None:
        if node.depth > DEEPEST:
            raise mistake(
                f"This expression is nested more than {DEEPEST:,} deep.",
                "Use every, some, total or map instead of a long chain.",
            )
        if node.high >= LARGEST_RESULT or node.low <= -LARGEST_RESULT:
            raise mistake(
                "This number could reach 2**62, which is too large.", "Use smaller ranges."
            )
        self._node = node
        self._type = type
        self._hazards = merge(*hazards) if any(hazards) else _NO_HAZARDS

    @property
    def is_empty(self) -> "Expr":
        """Whether this is None."""
        return self == None  # noqa: E711

    def among(self, *values: object) -> "Expr":
        """Whether this equals one of the values."""
        return some(self == value for value in flatten(values))

    def implies(self, consequence: "Expr | bool") -> "Expr":
        """If this holds, so does the consequence."""
        return ~self | consequence

    def map(
        self,
        table: Callable[[Any], object] | Mapping[Any, object] | Sequence[object],
        none: object = _NO_DEFAULT,
    ) -> "Expr":
        """Apply a plain function, dict or list to whatever value this turns out to have.

        The function runs once for each possible value. An empty value gives `none`, or is a fault.
        So is a number that is no index of the list.
        """
        if self._node.high - self._node.low >= MOST_MEMBERS:
            raise mistake(f"map takes up to {MOST_MEMBERS:,} values.", "Use arithmetic instead.")
        low = max(self._node.low, 0) if self._type.kind == "enum" else self._node.low
        values = [self._type.member(code) for code in range(low, self._node.high + 1)]
        results = [_look_up(table, value) for value in values]
        empty = self.is_empty._node if low != self._node.low else FALSE
        if none is not _NO_DEFAULT and empty is not FALSE:
            return _pick(self, EMPTY, [none, *results])
        found = _pick(self, low, results or [False])
        return Expr(
            found._node, found._type, found._hazards, hazard(empty, "an empty value is used")
        )

    def __getattr__(self, name: str) -> "Expr":
        if name.startswith("_") or not self._type.has_field(name):
            raise AttributeError(f"This expression has no `{name}`.", name=name, obj=self)
        return self.map(lambda member: getattr(member, name))

    def __dir__(self) -> list[str]:
        fields = (name for member in self._type.members[:1] for name in dir(member))
        return [*dir(type(self)), *filter(self._type.has_field, fields)]

    def _may_be(self, value: object) -> bool:
        return self._type.kind != "enum" or value in self._type.codes

    def __eq__(self, other: object) -> "Expr":  # type: ignore[override]
        a, b = self, lift(other)
        if not varies(other) and other in a._type.codes and not isinstance(other, bool):
            return Expr(nodes.eq(a._node, const(a._type.codes[other])), BOOL, a._hazards)
        if a._type.kind != "enum":
            a, b = b, a
        if a._type.kind != "enum" and a._type is b._type:
            return Expr(nodes.eq(b._node, a._node), BOOL, a._hazards, b._hazards)
        if len(b._type.members) > len(a._type.members):
            a, b = b, a
        if a._type.kind != "enum" or not overlap(b, a._type):
            raise mismatch("compare", self, other)
        node, misfit = recode(b, a._type)
        return Expr(
            nodes.and_(nodes.not_(misfit), nodes.eq(a._node, node)), BOOL, a._hazards, b._hazards
        )

    def __ne__(self, other: object) -> "Expr":  # type: ignore[override]
        return ~(self == other)

    def __lt__(self, other: "Expr | int") -> "Expr":
        return _numeric(nodes.lt, self, other, BOOL)

    def __le__(self, other: "Expr | int") -> "Expr":
        return _numeric(nodes.le, self, other, BOOL)

    def __gt__(self, other: "Expr | int") -> "Expr":
        return _numeric(nodes.lt, other, self, BOOL)

    def __ge__(self, other: "Expr | int") -> "Expr":
        return _numeric(nodes.le, other, self, BOOL)

    def __add__(self, other: "Expr | int") -> "Expr":
        return _numeric(nodes.add, self, other)

    def __radd__(self, other: int) -> "Expr":
        return _numeric(nodes.add, other, self)

    def __sub__(self, other: "Expr | int") -> "Expr":
        return _numeric(nodes.sub, self, other)

    def __rsub__(self, other: int) -> "Expr":
        return _numeric(nodes.sub, other, self)

    def __mul__(self, other: "Expr | int") -> "Expr":
        return _numeric(nodes.mul, self, other)

    def __rmul__(self, other: int) -> "Expr":
        return _numeric(nodes.mul, other, self)

    def __floordiv__(self, other: "Expr | int") -> "Expr":
        return _divide(nodes.div, self, other)

    def __rfloordiv__(self, other: int) -> "Expr":
        return _divide(nodes.div, other, self)

    def __mod__(self, other: "Expr | int") -> "Expr":
        return _divide(nodes.mod, self, other)

    def __rmod__(self, other: int) -> "Expr":
        return _divide(nodes.mod, other, self)

    def __truediv__(self, other: object) -> NoReturn:
        raise mistake("State holds whole numbers only.", "Use // to divide.")

    __rtruediv__ = __truediv__

    def __neg__(self) -> "Expr":
        return 0 - self

    def __abs__(self) -> "Expr":
        return choose(self < 0, -self, self)

    def __and__(self, other: "Expr | bool") -> "Expr":
        return _in_turn(nodes.and_, [self, other], PARENTHESES)

    def __rand__(self, other: bool) -> "Expr":
        return _in_turn(nodes.and_, [other, self], PARENTHESES)

    def __or__(self, other: "Expr | bool") -> "Expr":
        return _in_turn(nodes.or_, [self, other], PARENTHESES)

    def __ror__(self, other: bool) -> "Expr":
        return _in_turn(nodes.or_, [other, self], PARENTHESES)

    def __xor__(self, other: "Expr | bool") -> "Expr":
        return condition(self, PARENTHESES) != condition(other, PARENTHESES)

    __rxor__ = __xor__

    def __invert__(self) -> "Expr":
        operand = condition(self, "Put the comparison in parentheses: ~(a == 1).")
        return Expr(nodes.not_(operand._node), BOOL, self._hazards)

    def __bool__(self) -> NoReturn:
        raise tested_too_early()

    def __index__(self) -> NoReturn:
        raise counted_too_early()

    __hash__ = __index__

    def __repr__(self) -> str:
        return f"<Expr {self._node!r}>"


def _look_up(table: Any, value: Any) -> object:
    if callable(table):
        return table(value)
    if isinstance(table, Sequence) and table and is_whole(value) and not 0 <= value < len(table):
        last = lift(table[-1])  # Python would count a negative index from the end
        return Expr(last._node, last._type, hazard(TRUE, "the list has no such index"))
    try:
        return table[value]
    except (LookupError, TypeError):
        raise mistake(f"map has no entry for {value!r}.", "Give one for every value.") from None


def lift(value: object) -> Expr:
    """A plain value as a constant expression."""
    if isinstance(value, Expr):
        return value
    if type(value) is int or type(value) is bool or (isinstance(value, int) and is_number(value)):
        return Expr(const(value), BOOL if isinstance(value, bool) else INT)
    if isinstance(value, tuple) and varies(value):
        return _tuple_of(value)
    if value is None:
        return Expr(const(EMPTY), Type("enum"))
    if hasattr(value, "_writes"):
        raise mistake(
            "An effect is not a value.", "To choose one, write when(c).then(a).otherwise(b)."
        )
    if (
        isinstance(value, float)
        or not isinstance(value, Hashable)
        or callable(value)
        or hasattr(value, "_cells")
    ):
        raise mistake(
            f"This {type(value).__name__} cannot be a value in a game.",
            "Use a whole number, a condition or a member of an enumeration.",
        )
    return Expr(const(0), Type("enum", (value,)))


def varies(value: object) -> bool:
    """Whether this is an expression, or a tuple with one in it."""
    return isinstance(value, Expr) or (isinstance(value, tuple) and any(map(varies, value)))


def _tuple_of(parts: tuple[Any, ...]) -> Expr:
    options = [lift(part)._node for part in parts if varies(part)]
    if prod(node.high - node.low + 1 for node in options) > MOST_MEMBERS:
        raise mistake(f"This tuple can have more than {MOST_MEMBERS:,} values.", "Use fewer.")
    at = next(place for place, part in enumerate(parts) if varies(part))
    make = getattr(parts, "_make", tuple)  # a named tuple stays one
    return lift(parts[at]).map(lambda value: make((*parts[:at], value, *parts[at + 1 :])))


def condition(value: object, mend: str = "Compare it with something, as in x > 0.") -> Expr:
    expr = lift(value)
    if expr._type is not BOOL:
        if is_number(value) and value in (-1, -2):
            mend = "`~` turns a plain True or False into a number: write `not` there."
        raise mistake(f"A condition is needed here, not {expr._type}.", mend)
    return expr


def number(value: object) -> Expr:
    expr = lift(value)
    if expr._type.kind != "enum":
        return expr
    if not (expr._type.members and expr._type.is_numeric):
        raise mistake(
            f"This is {expr._type}, which has no order or arithmetic.",
            "Give each member a number with x.map(...).",
        )
    return expr.map(int)


def mismatch(verb: str, a: object, b: object) -> Exception:
    first, second = lift(a)._type, lift(b)._type
    if first.members and isinstance(b, str) and isinstance(first.members[0], str):
        return mistake(unknown("value", b, map(str, first.members)))
    mend = "Convert one with x.map(...) or choose(condition, a, b)."
    return mistake(
        f"Cannot {verb} {first} {'with' if verb == 'compare' else 'and'} {second}.", mend
    )


def overlap(expr: Expr, enumeration: Type) -> bool:
    """Whether the expression could ever be a member of the enumeration, or None."""
    if expr._type is BOOL:
        return any(isinstance(member, bool) for member in enumeration.members)
    if expr._type is INT:
        return any(map(is_whole, enumeration.members))
    return not expr._type.members or any(m in enumeration.codes for m in expr._type.members)


def recode(expr: Expr, enumeration: Type) -> tuple[Node, Node]:
    """The expression in an enumeration's codes, and the condition that it is not a member."""
    node, members = expr._node, (False, True) if expr._type is BOOL else expr._type.members
    if expr._type is INT:
        numbers: list[Any] = list(filter(is_whole, enumeration.members))
        if list(enumeration.members) == list(range(numbers[0], numbers[0] + len(numbers))):
            return nodes.sub(node, const(numbers[0])), nodes.outside(node, numbers[0], numbers[-1])
        hits = {enumeration.codes[n]: nodes.eq(node, const(n)) for n in numbers}
        code = nodes.add(*(nodes.mul(hit, const(code)) for code, hit in hits.items()))
        return code, nodes.not_(nodes.or_(*hits.values()))
    if members == enumeration.members[: len(members)]:
        return node, FALSE
    # A code of -1 picks the last option, so None stays None.
    codes = [const(enumeration.codes.get(member, 0)) for member in members]
    strangers = [const(member not in enumeration.codes) for member in members]
    return nodes.pick(node, *codes, const(EMPTY)), nodes.pick(node, *strangers, FALSE)


def flatten(items: Iterable[Any]) -> list[Any]:
    """Open up lists and generators, however nested. Tuples stay whole: they may be values."""
    flat = []
    for item in items:
        whole = isinstance(item, (Expr, str, tuple)) or not isinstance(item, Iterable)
        flat += [item] if whole else flatten(item)
    return flat


def _numeric(make: Callable[[Node, Node], Node], a: object, b: object, type: Type = INT) -> Expr:
    x, y = number(a), number(b)
    return Expr(make(x._node, y._node), type, x._hazards, y._hazards)


def _divide(make: Callable[[Node, Node], Node], a: object, b: object) -> Expr:
    result = _numeric(make, a, b)
    by_zero = hazard(nodes.eq(number(b)._node, FALSE), "division by zero")
    return Expr(result._node, INT, result._hazards, by_zero)


def _in_turn(connect: Callable[..., Node], operands: Iterable[object], *mend: str) -> Expr:
    """Join conditions from left to right: one that is never reached cannot fault."""
    earlier: list[Node] = []
    hazards = []
    for operand in operands:
        expr = condition(operand, *mend)
        if expr._hazards:
            so_far = connect(*earlier)
            reached = so_far if connect is nodes.and_ else nodes.not_(so_far)
            hazards.append(only_if(reached, expr._hazards))
        earlier.append(expr._node)
    return Expr(connect(*earlier), BOOL, *hazards)


def unify(values: Sequence[object]) -> list[Expr]:
    """The values as expressions of one type."""
    exprs = [lift(value) for value in values]
    first = exprs[0]._type
    if all(expr._type == first for expr in exprs):
        return exprs
    members: dict[Hashable, None] = {}
    for expr in sorted(exprs, key=lambda expr: -len(expr._type.members)):
        low, high = expr._node.low, expr._node.high
        if expr._type is BOOL or high - low >= MOST_MEMBERS:
            raise mismatch("mix", expr, next(e for e in exprs if e._type != expr._type))
        members.update(
            dict.fromkeys(range(low, high + 1) if expr._type is INT else expr._type.members)
        )
    common = Type("enum", tuple(members))
    return [Expr(recode(expr, common)[0], common, expr._hazards) for expr in exprs]


def _pick(index: Expr, low: int, values: Sequence[object]) -> Expr:
    """The value at the index's code, counting from `low`."""
    options = unify(values)
    place = nodes.sub(index._node, const(low))
    hazards = [
        only_if(nodes.eq(index._node, const(code)), option._hazards)
        for code, option in enumerate(options, low)
        if option._hazards
    ]
    node = nodes.pick(place, *(option._node for option in options))
    return Expr(node, options[0]._type, index._hazards, *hazards)


def choose(test: Expr | bool, then: object, otherwise: object) -> Expr:
    """`then` if the test holds in play, else `otherwise`."""
    c = condition(test)
    a, b = unify([then, otherwise])
    hazards = only_if(c._node, a._hazards), only_if(nodes.not_(c._node), b._hazards)
    return Expr(nodes.ite(c._node, a._node, b._node), a._type, c._hazards, *hazards)


def every(*conditions: Expr | bool | Iterable[Expr | bool]) -> Expr:
    """Whether all the conditions hold."""
    return _in_turn(nodes.and_, flatten(conditions))


def some(*conditions: Expr | bool | Iterable[Expr | bool]) -> Expr:
    """Whether at least one of the conditions holds."""
    return _in_turn(nodes.or_, flatten(conditions))


def firsts(conditions: Sequence[Expr]) -> list[Expr]:
    """For each condition, whether it is the first that holds."""
    return [every(own, (~c for c in conditions[:i])) for i, own in enumerate(conditions)]


def total(*numbers: Expr | int | Iterable[Expr | int]) -> Expr:
    """The sum of the numbers. A condition counts as 1 when it holds."""
    terms = [number(term) for term in flatten(numbers)]
    return Expr(nodes.add(*(term._node for term in terms)), INT, *(t._hazards for t in terms))
