"""Rolling up what Python has unrolled: many moves into one function, like items into a loop.

This is anti-unification. Where the cases have different constants, the common term has a *hole*
that holds them all. A loop fills the holes of its body from its own variables, and leaves what it
runs over as a hole for the code around it. A function fills the rest from its parameters.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, product

from .explaining import Column, Known, explain, formula, tabulated
from .terms import (
    LISTS,
    Data,
    Term,
    Truth,
    Variable,
    arrow,
    block,
    call,
    const,
    if_,
    method,
    parts,
    replaced,
    table,
    term,
    var,
)
from .text import plural

Cases = Mapping[int, Term]

_ANY_ORDER = ("+", "block")
_LARGEST_TWICE = 24  # two items up to this size read better written out
_MOST_WRITTEN_OUT = 3  # and so do a few, if their loop would need a table


def abstracted(
    bodies: Sequence[Term], parameters: Sequence[Known] = (), fields: Sequence[Known] = ()
) -> Term | None:
    """One body for all the cases, or None if the parameters do not tell them apart."""
    common = _common(dict(enumerate(bodies)))
    fillings: dict[Term, Term] = {}
    for hole in _holes(common):
        if not (found := explain(dict(hole.data), hole.noun, parameters, fields)):
            return None
        opposite = fillings.get(_opposite(hole))
        fillings[hole] = term("!", opposite) if opposite else found
    return replaced(common, fillings)


def _opposite(hole: Term) -> Term:
    if not all(isinstance(value, Truth) for _, value in hole.data):
        return hole
    return _hole({case: Truth(not value.value) for case, value in hole.data}, hole.noun)


def _hole(column: Column, noun: str = "") -> Term:
    if len(set(column.values())) == 1:
        return const(next(iter(column.values())), noun)
    return term("hole", data=tuple(sorted(column.items())), noun=noun)


def _holes(root: Term) -> list[Term]:
    return [part for part in parts(root) if part.op == "hole"]


def _is_among(chosen: Iterable[int], cases: Iterable[int]) -> Term:
    return _hole(dict.fromkeys(cases, Truth.NO) | dict.fromkeys(chosen, Truth.YES))


def _common(cases: Cases) -> Term:
    first = next(iter(cases.values()))
    if all(other is first for other in cases.values()):
        if not first.args:
            return first
        cases = {0: first}
    kinds = _kinds(cases, lambda found: found.head)
    if len(kinds) == 1 and first.op in ("*", "===") and _differ_throughout(cases):
        kinds = _kinds(cases, lambda found: tuple(arg.head for arg in found.args))
    if len(kinds) > 1:
        *rarer, rest = sorted(kinds.values(), key=len)
        common = _common(rest)
        for kind in reversed(rarer):
            rest = {**rest, **kind}
            common = term("?:", _is_among(kind, rest), _common(kind), common)
        return common
    if first.op == "const":
        return _hole({case: found.data for case, found in cases.items()}, first.noun)
    if first.op in LISTS:
        return term(first.op, *(_slot(first.op, s.runs, cases) for s in _aligned(first.op, cases)))
    if first.op == "switch":
        return _switch(cases)
    return first.with_args(
        _common({case: found.args[n] for case, found in cases.items()})
        for n in range(len(first.args))
    )


def _kinds(cases: Cases, kind: Callable[[Term], Hashable]) -> dict[Hashable, dict[int, Term]]:
    kinds: dict[Hashable, dict[int, Term]] = {}
    for case, found in cases.items():
        kinds.setdefault(kind(found), {})[case] = found
    return kinds


def _differ_throughout(cases: Cases) -> bool:
    """Whether they have only their operator in common."""
    columns = zip(*(found.args for found in cases.values()), strict=True)
    return all(len({arg.head for arg in column}) > 1 for column in columns)


@dataclass
class _Slot:
    """Items of one shape that stand at one place of a list, by case."""

    first: Term
    runs: dict[int, list[Term]] = field(default_factory=dict)


def _outline(item: Term) -> Hashable:
    """Items that share this are near enough to share their code."""
    if item.op in ("=", "+=", "swap"):
        return item.op, item.args[0].shape, item.args[1].shape if item.op == "swap" else None
    return item.head, item.args[0].head if item.op in ("if", "do") else None


def _aligned(op: str, cases: Cases) -> list[_Slot]:
    slots: list[_Slot] = []
    for case, found in cases.items():
        place, runs = 0, _runs(op, found.args)
        shapes = {run[0].shape for run in runs}
        for run in runs:
            start = 0 if op in _ANY_ORDER else place
            free = [n for n in range(start, len(slots)) if case not in slots[n].runs]
            fitting = [n for n in free if slots[n].first.shape is run[0].shape] or [
                n
                for n in free
                if slots[n].first.shape not in shapes
                and _outline(slots[n].first) == _outline(run[0])
            ]
            if not fitting:
                slots.insert(place, _Slot(run[0]))
            place = fitting[0] if fitting else place
            slots[place].runs[case] = run
            place += 1
    return slots


def _runs(op: str, items: Sequence[Term]) -> list[list[Term]]:
    if op not in _ANY_ORDER:
        return [list(run) for _, run in groupby(items, lambda item: item.shape)]
    runs: dict[Term, list[Term]] = {}
    for item in items:
        runs.setdefault(item.shape, []).append(item)
    return list(runs.values())


def _slot(op: str, runs: Mapping[int, list[Term]], cases: Cases) -> Term:
    """A list of the same kind, or a loop that stands for one."""
    lengths, first = set(map(len, runs.values())), next(iter(runs.values()))
    if lengths != {1} and (lengths != {2} or first[0].size > _LARGEST_TWICE):
        loop, is_plain = _loop(op, {case: runs.get(case, []) for case in cases})
        if is_plain or len(lengths) > 1 or len(first) > _MOST_WRITTEN_OUT:
            return loop
    items = term(op, *(_common({c: run[n] for c, run in runs.items()}) for n in range(len(first))))
    is_there = _is_among(runs, cases)
    if op in ("block", "sequence"):
        return if_(is_there, items)
    chosen = term("?:", is_there, items, term(op))
    return term("...", chosen) if op == "array" else chosen


def _loop(op: str, runs: Mapping[int, list[Term]]) -> tuple[Term, bool]:
    """The loop, and whether it does without tables."""
    owners = [case for case, run in runs.items() for _ in run]
    body = _common(dict(enumerate(item for run in runs.values() for item in run)))
    fillings: dict[Term, Term] = {}
    counters: list[Known] = []
    for hole in sorted(_holes(body), key=_fitness_as_counter):
        column = dict(hole.data)
        found = _from_outside(column, hole.noun, owners, counters)
        if not found:
            filler = next(iter(column.values()))
            values = {n: column.get(n, filler) for n in range(len(owners))}
            found = var(Variable(_counter_name(hole.noun, filler), object()))
            counters.append(Known(found, values))
        fillings[hole] = found
    if not counters:
        rounds = (n for run in runs.values() for n in range(len(run)))
        counters.append(Known(var(Variable("n", object())), dict(enumerate(rounds))))
    rows: dict[int, list[tuple[Data, ...]]] = {case: [] for case in runs}
    for n, case in enumerate(owners):
        rows[case].append(tuple(counter.values[n] for counter in counters))
    loop = _nested(op, [counter.term.data for counter in counters], rows, replaced(body, fillings))
    return loop, not counters[1:] and all(found.op != "index" for found in fillings.values())


def _fitness_as_counter(hole: Term) -> tuple[bool, bool, int]:
    values = [value for _, value in hole.data]
    return not hole.noun, isinstance(values[0], Truth), -len(set(values))


def _counter_name(noun: str, value: Data) -> str:
    return noun or {int: "n", Truth: "applies", tuple: "items"}.get(type(value), "item")


def _from_outside(
    column: Column, noun: str, owners: Sequence[int], counters: Sequence[Known]
) -> Term | None:
    """The column, from the loop's counters and from what stays the same throughout the loop."""
    if fixed := _fixed(column, owners):
        return _hole(fixed, noun)
    if found := formula(column, noun, counters):
        return found
    for counter in counters:
        if all(type(v) is int is type(counter.values[n]) for n, v in column.items()):
            for sign in (1, -1):
                rest = {n: value - sign * counter.values[n] for n, value in column.items()}
                if (fixed := _fixed(rest, owners)) and max(map(abs, column.values())) < 2**32:
                    return term("+", term("*", const(sign), counter.term), _hole(fixed))
    singly = (tabulated(column, noun, [counter]) for counter in counters)
    return next(filter(None, singly), None)


def _fixed(column: Column, owners: Sequence[int]) -> Column | None:
    """The column's value for each owner, if that is all that it depends on."""
    fixed = {owners[n]: value for n, value in column.items()}
    return fixed if all(fixed[owners[n]] == value for n, value in column.items()) else None


def _nested(
    op: str, counters: Sequence[Variable], rows: Mapping[int, list[tuple[Data, ...]]], body: Term
) -> Term:
    """Loops within loops where the rows are all the combinations, and else one over the rows."""
    for n, counter in enumerate(counters):
        outer = {case: tuple(dict.fromkeys(row[n] for row in own)) for case, own in rows.items()}
        inner = {
            case: list(dict.fromkeys(row[:n] + row[n + 1 :] for row in own))
            for case, own in rows.items()
        }
        if all(
            own == [(*rest[:n], x, *rest[n:]) for x, rest in product(outer[case], inner[case])]
            for case, own in rows.items()
        ):
            others = [*counters[:n], *counters[n + 1 :]]
            body = _nested(op, others, inner, body) if others else body
            return _repeated(op, [counter], _hole(outer, plural(counter.name)), body)
    if len(counters) == 1:  # a value comes up twice
        values = {case: tuple(value for (value,) in own) for case, own in rows.items()}
        return _repeated(op, counters, _hole(values, plural(counters[0].name)), body)
    noun = " and ".join(dict.fromkeys(counter.name for counter in counters))
    return _repeated(op, counters, _hole({c: tuple(own) for c, own in rows.items()}, noun), body)


def _repeated(op: str, counters: Sequence[Variable], over: Term, body: Term) -> Term:
    if op in ("block", "sequence"):
        return term("for", over, block(body), data=tuple(counters))
    each = term("arrow", body, data=(tuple(counters),) if counters[1:] else tuple(counters))
    if op == "array":
        is_nested = body.op == "..."
        each = arrow(each.data, body.args[0]) if is_nested else each
        return term("...", method("flatMap" if is_nested else "map", over, each))
    return call("sumOf", over, each) if op == "+" else method(_SEARCHES[op], over, each)


_SEARCHES = {"&&": "every", "||": "some"}


def _switch(cases: Cases) -> Term:
    """A result for each value of a key, as one expression of that key."""
    owners = [case for case, found in cases.items() for _ in found.args[1::2]]
    values = [value.data for found in cases.values() for value in found.args[1::2]]
    body = _common(dict(enumerate(r for found in cases.values() for r in found.args[2::2])))
    stand_in = var(Variable("key", object()))
    key, fillings = Known(stand_in, dict(enumerate(values))), {}
    for hole in _holes(body):
        column = dict(hole.data)
        tables: dict[int, dict[Data, Data]] = {}
        for n, value in column.items():
            tables.setdefault(owners[n], {})[values[n]] = value
        fillings[hole] = _from_outside(column, hole.noun, owners, [key]) or term(
            "index", _hole({case: table(own) for case, own in tables.items()}, hole.noun), stand_in
        )
    given = _common({case: found.args[0] for case, found in cases.items()})
    return replaced(replaced(body, fillings), {stand_in: given})
