"""Expressions: a shared DAG of total functions on integers.

Conditions are 0 or 1. No node can fail: `x // 0` and `x % 0` are 0, and `pick` with a bad index
gives its last option. The language records such cases beside the node, as faults, so an engine
treats a fault like any other condition.

Equal nodes are the same object. Make them with the functions here, which simplify as they go.
"""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import lru_cache
from random import Random
from threading import Lock
from typing import Any, Literal, TypeVar
from weakref import WeakValueDictionary

Op = Literal[
    "const", "var", "add", "mul", "div", "mod", "eq", "lt", "not", "and", "or", "ite", "pick"
]

_BAND = 40
_FLATTEN_UP_TO = 8
_DIGESTED = 2**16 + 1


class Node:
    """An operator, its operands, and the interval `low..high` that holds its value."""

    __slots__ = ("__weakref__", "args", "depth", "high", "low", "name", "op")

    def __init__(self, op: Op, args: tuple["Node", ...], low: int, high: int, name: str) -> None:
        self.op = op
        self.args = args
        self.low = low
        self.high = high
        self.name = name
        self.depth: int = 1 + max([arg.depth for arg in args], default=0)

    def __repr__(self) -> str:
        if self.op == "const":
            return str(self.low)
        if self.op == "var":
            return self.name
        operands = "..." if self.depth > 5 else ", ".join(map(repr, self.args))
        return f"{self.op}({operands})"

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle recurses. Listing a deep node's operands bottom-up first keeps that shallow.
        # Once in each band of depths is enough.
        band = self.depth // _BAND
        below = walk(arg for arg in self.args if 0 < arg.depth // _BAND < band)
        return _unpickle, (below, self.op, self.args, self.low, self.high, self.name)


_interned: WeakValueDictionary[tuple[object, ...], Node] = WeakValueDictionary()
_interning = Lock()


def _node(op: Op, args: tuple[Node, ...], low: int, high: int, name: str = "") -> Node:
    if low == high and args:
        return const(low)
    key = (op, args, low, high, name)
    node = _interned.get(key)
    if node is None:
        with _interning:
            node = _interned.setdefault(key, Node(op, args, low, high, name))
    return node


def _unpickle(_below: object, *fields: Any) -> Node:
    return _node(*fields)


@lru_cache(maxsize=4096)
def const(value: int) -> Node:
    return _node("const", (), int(value), int(value))


def var(name: str, low: int, high: int) -> Node:
    return _node("var", (), low, high, name)


def own(name: str, low: int, high: int) -> Node:
    """A variable that no author declared. Authors' names cannot begin with an equals sign."""
    return var(f"={name}", low, high)


FALSE = const(0)
TRUE = const(1)


def add(*terms: Node) -> Node:
    """A flat sum in which like terms are merged and the constant comes last."""
    constant = 0
    factors: dict[Node, int] = {}
    for term in terms:
        for part in term.args if term.op == "add" else (term,):
            if part.op == "const":
                constant += part.low
            elif part.op == "mul" and part.args[1].op == "const":
                factors[part.args[0]] = factors.get(part.args[0], 0) + part.args[1].low
            else:
                factors[part] = factors.get(part, 0) + 1
    parts = [part if n == 1 else mul(part, const(n)) for part, n in factors.items() if n]
    if constant or not parts:
        parts.append(const(constant))
    if len(parts) == 1:
        return parts[0]
    return _node("add", tuple(parts), sum(p.low for p in parts), sum(p.high for p in parts))


def sub(a: Node, b: Node) -> Node:
    return add(a, mul(b, const(-1)))


def mul(a: Node, b: Node) -> Node:
    if a.op == "const":
        a, b = b, a
    if b is TRUE:
        return a
    if b.op == "const" and a.op == "add":
        return add(*(mul(term, b) for term in a.args))
    if b.op == "const" and a.op == "mul" and a.args[1].op == "const":
        return mul(a.args[0], const(a.args[1].low * b.low))
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return _node("mul", (a, b), min(corners), max(corners))


def div(a: Node, b: Node) -> Node:
    """Python's `//`."""
    if b is TRUE:
        return a
    divisors = [y for y in (b.low, b.high, -1, 0, 1) if b.low <= y <= b.high]
    corners = [x // y if y else 0 for x in (a.low, a.high) for y in divisors]
    return _node("div", (a, b), min(corners), max(corners))


def mod(a: Node, b: Node) -> Node:
    """Python's `%`."""
    if a.op == b.op == "const":
        return const(a.low % b.low if b.low else 0)
    if a.low >= 0 and a.high < b.low:
        return a
    return _node("mod", (a, b), min(0, b.low + 1), max(0, b.high - 1))


def eq(a: Node, b: Node) -> Node:
    if a.op == "const":
        a, b = b, a
    if a is b or a.low == a.high == b.low == b.high:
        return TRUE
    if a.high < b.low or b.high < a.low:
        return FALSE
    if b.op == "const":
        if (a.low, a.high) == (0, 1):
            return a if b.low else not_(a)
        if a.op == "add" and a.args[-1].op == "const":
            return eq(add(*a.args[:-1]), const(b.low - a.args[-1].low))
        if a.op in ("ite", "pick") and all(option.op == "const" for option in a.args[1:]):
            return rebuild(a, [a.args[0], *(const(option is b) for option in a.args[1:])])
    return _node("eq", (a, b), 0, 1)


def ne(a: Node, b: Node) -> Node:
    return not_(eq(a, b))


def lt(a: Node, b: Node) -> Node:
    if a.high < b.low:
        return TRUE
    if a is b or a.low >= b.high:
        return FALSE
    # One form for "is at its bound", so that a guard cancels the fault that it rules out.
    if b.op == "const" and b.low == a.low + 1:
        return eq(a, const(a.low))
    if a.op == "const" and a.low == b.high - 1:
        return eq(b, const(b.high))
    if b.op == "const" and b.low == a.high:
        return ne(a, b)
    if a.op == "const" and a.low == b.low:
        return ne(b, a)
    return _node("lt", (a, b), 0, 1)


def le(a: Node, b: Node) -> Node:
    return not_(lt(b, a))


def outside(a: Node, low: int, high: int) -> Node:
    return or_(lt(a, const(low)), lt(const(high), a))


def _truth(a: Node) -> Node:
    """A variable of 0 or 1 serves as a condition, and a wider number may be substituted for it."""
    return a if a.low >= 0 and a.high <= 1 else ne(a, FALSE)


def not_(a: Node) -> Node:
    a = _truth(a)
    return a.args[0] if a.op == "not" else _node("not", (a,), 1 - a.high, 1 - a.low)


def and_(*conditions: Node) -> Node:
    return _connect("and", conditions, TRUE, FALSE)


def or_(*conditions: Node) -> Node:
    return _connect("or", conditions, FALSE, TRUE)


def implies(a: Node, b: Node) -> Node:
    return or_(not_(a), b)


def _connect(op: Op, conditions: Sequence[Node], neutral: Node, decisive: Node) -> Node:
    parts: dict[Node, None] = {}
    for condition in map(_truth, conditions):
        if condition is decisive:
            return decisive
        # Long operands stay whole: flattening them would undo their sharing.
        if condition.op == op and len(condition.args) <= _FLATTEN_UP_TO:
            parts.update(dict.fromkeys(condition.args))
        elif condition is not neutral:
            parts[condition] = None
    if len(parts) < 2:
        return next(iter(parts), neutral)
    pinned: dict[Node, Node] = {}
    for part in parts:
        if part.op == "not":
            inner = part.args[0]
            if inner in parts or (inner.op == op and all(arg in parts for arg in inner.args)):
                return decisive
        elif op == "and" and part.op == "eq" and part.args[1].op == "const":
            subject, value = part.args
            if pinned.setdefault(subject, value) is not value:
                return FALSE
    return _node(op, tuple(parts), 0, 1)


def ite(condition: Node, then: Node, otherwise: Node) -> Node:
    condition = _truth(condition)
    if condition is TRUE or then is otherwise:
        return then
    if condition is FALSE:
        return otherwise
    if condition.op == "not":
        condition, then, otherwise = condition.args[0], otherwise, then
    low, high = min(then.low, otherwise.low), max(then.high, otherwise.high)
    if condition.op == "lt" and condition.args == (otherwise, then):
        low = max(then.low, otherwise.low)
    elif condition.op == "lt" and condition.args == (then, otherwise):
        high = min(then.high, otherwise.high)
    elif high - low > 1 and condition.op == "eq" and condition.args[0] is otherwise:
        excluded = condition.args[1]  # `otherwise` cannot be this, which may be one of its bounds
        low = min(then.low, otherwise.low + (excluded is const(otherwise.low)))
        high = max(then.high, otherwise.high - (excluded is const(otherwise.high)))
    elif (low, high) == (0, 1) and then.op == "const":
        return or_(condition, otherwise) if then.low else and_(not_(condition), otherwise)
    elif (low, high) == (0, 1) and otherwise.op == "const":
        return implies(condition, then) if otherwise.low else and_(condition, then)
    return _node("ite", (condition, then, otherwise), low, high)


def pick(index: Node, *options: Node) -> Node:
    """`options[index]`, or the last option if there is no such index."""
    last = len(options) - 1
    live = options[max(index.low, 0) : max(index.high + 1, 0)]
    if index.low < 0 or index.high > last:
        live += (options[last],)
    elif all(o.op == "const" and o.low - live[0].low == i for i, o in enumerate(live)):
        return add(index, const(live[0].low - index.low))
    if all(option is live[0] for option in live):
        return live[0]
    if (index.low, index.high) == (0, 1):
        return ite(index, options[1], options[0])
    low, high = min(o.low for o in live), max(o.high for o in live)
    if all(option.op == "const" for option in options) and (low, high) == (0, 1):
        ones = [i for i, option in enumerate(options) if option is TRUE]
        if len(ones) == 1 and ones[0] != last:
            return eq(index, const(ones[0]))
    return _node("pick", (index, *options), low, high)


_MAKERS: dict[str, Callable[..., Node]] = {
    "add": add, "mul": mul, "div": div, "mod": mod, "eq": eq, "lt": lt,
    "not": not_, "and": and_, "or": or_, "ite": ite, "pick": pick,
}  # fmt: skip


def rebuild(node: Node, args: Sequence[Node]) -> Node:
    """The same operator on other operands."""
    return node if tuple(args) == node.args else _MAKERS[node.op](*args)


def digest(values: Iterable[Node]) -> Node:
    """A number of at most 64 bits that almost surely differs where any of the values does."""
    random, modulus = Random(0), const(_DIGESTED)
    return add(*(mul(mod(value, modulus), const(random.getrandbits(30))) for value in values))


def walk(roots: Iterable[Node], known: Container[Node] = ()) -> list[Node]:
    """Each node under the roots once, operands before their users. It stops at `known` ones."""
    done: dict[Node, None] = {}
    for root in roots:
        stack = [] if root in done or root in known else [(root, iter(root.args))]
        while stack:
            for arg in stack[-1][1]:
                if arg not in done and arg not in known:
                    stack.append((arg, iter(arg.args)))
                    break
            else:
                done[stack.pop()[0]] = None
    return list(done)


def support(roots: Iterable[Node]) -> list[Node]:
    """The variables that the roots read."""
    return [node for node in walk(roots) if node.op == "var"]


def substitute(roots: Sequence[Node], replacements: Mapping[Node, Node]) -> list[Node]:
    """The roots with all the replacements made at once, simplified."""
    new: dict[Node, Node] = {}
    for node in walk(roots, replacements):
        args = [replacements[arg] if arg in replacements else new[arg] for arg in node.args]
        new[node] = rebuild(node, args)
    return [replacements[root] if root in replacements else new[root] for root in roots]


K = TypeVar("K")


def replaced(values: Mapping[K, Node], replacements: Mapping[Node, Node]) -> dict[K, Node]:
    """`substitute`, for each value of a mapping."""
    return dict(zip(values, substitute(list(values.values()), replacements), strict=True))
