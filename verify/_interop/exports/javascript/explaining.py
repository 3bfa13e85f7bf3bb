"""Finding the expression behind a constant that differs from one case to the next.

A *case* is one move of a rule, one call of a helper or one round of a loop. The constant is known
in every case that can happen, so an expression that gives it in each of them is right.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from .terms import Data, Term, Truth, call, const, method, table, term
from .text import plural

Column = Mapping[int, Data]
"""A value for each case in which it matters."""


class Known(NamedTuple):
    """An expression that is at hand, and its value in each case."""

    term: Term
    values: Column


def explain(
    column: Column, noun: str, known: Sequence[Known], fields: Sequence[Known] = ()
) -> Term | None:
    """A formula if there is one, or else a table. `fields` follow from what is `known`."""
    by_field = (tabulated(column, noun, [field]) for field in fields if _is_coarse(field))
    return (
        formula(column, noun, [*known, *fields])
        or next(filter(None, by_field), None)
        or tabulated(column, noun, known)
    )


def _is_coarse(field: Known) -> bool:
    return 3 * len(set(field.values.values())) <= len(field.values)


def formula(column: Column, noun: str, known: Sequence[Known]) -> Term | None:
    wanted = list(column.values())
    if len(set(wanted)) == 1:
        return const(wanted[0], noun)
    at_hand = [
        (found.term, [found.values[case] for case in column])
        for given in known
        if all(case in given.values for case in column)
        for found in _with_parts(given, column)
    ]
    same = (found for found, values in at_hand if values == wanted)
    kinds = set(map(type, wanted))
    others = _tests if kinds == {Truth} else _sums if kinds == {int} else _lists
    return next(same, None) or next(others(wanted, at_hand), None)


def tabulated(column: Column, noun: str, known: Sequence[Known]) -> Term | None:
    keys = [k for k in known if all(type(k.values.get(case)) in (int, str) for case in column)]
    for size in range(1, len(keys) + 1):
        for chosen in combinations(keys, size):
            rows = {tuple(key.values[case] for key in chosen): v for case, v in column.items()}
            if _is_function(rows, column, chosen):
                return _looked_up(rows, noun, [key.term for key in chosen])
    for flag in known:
        if all(isinstance(flag.values.get(case), Truth) for case in column):
            halves = [{c: v for c, v in column.items() if flag.values[c] is t} for t in Truth]
            others = [other for other in known if other is not flag]
            no, yes = (half and explain(half, noun, others) for half in halves)
            if no and yes:
                return term("?:", flag.term, yes, no)
    return None


def _is_function(rows: Mapping[Data, Data], column: Column, keys: Sequence[Known]) -> bool:
    for values in zip(*rows, strict=True):
        if len(set(map(str, values))) < len(set(values)):  # as keys, 1 and "1" are the same
            return False
    return all(rows[tuple(key.values[case] for key in keys)] == v for case, v in column.items())


def _looked_up(rows: Mapping[tuple[Data, ...], Data], noun: str, keys: Sequence[Term]) -> Term:
    is_test = all(isinstance(value, Truth) for value in rows.values())
    if is_test and not keys[1:] and 2 * list(rows.values()).count(Truth.YES) > len(rows):
        return term("!", _looked_up({k: Truth(not v.value) for k, v in rows.items()}, noun, keys))

    def nested(part: Mapping[tuple[Data, ...], Data]) -> Data:
        if () in part:
            return part[()]
        if is_test and len(next(iter(part))) == 1:
            return tuple(key for (key,), value in part.items() if value is Truth.YES)
        groups: dict[Data, dict[tuple[Data, ...], Data]] = {}
        for (first, *rest), value in part.items():
            groups.setdefault(first, {})[tuple(rest)] = value
        return table({key: nested(group) for key, group in groups.items()})

    last = plural(keys[-1].data.name) if is_test and keys[-1].op == "var" else ""
    found = const(nested(rows), noun or last)
    for key in keys[: len(keys) - is_test]:
        found = term("index", found, key)
    return method("includes", found, keys[-1]) if is_test else found


def _with_parts(given: Known, column: Column) -> Iterator[Known]:
    yield given
    lists = {case: given.values[case] for case in column}
    if all(type(items) is tuple for items in lists.values()):
        length = term("member", given.term, data="length")
        yield Known(length, {case: len(items) for case, items in lists.items()})
        for place in range(min(8, *map(len, lists.values()))):
            item = term("index", given.term, const(place))
            yield Known(item, {case: items[place] for case, items in lists.items()})
        rest = method("slice", given.term, const(1))
        yield Known(rest, {case: items[1:] for case, items in lists.items()})


_AtHand = Sequence[tuple[Term, list[Data]]]


def _only(kinds: set[type], at_hand: _AtHand) -> _AtHand:
    return [(found, values) for found, values in at_hand if set(map(type, values)) <= kinds]


def _tests(wanted: list[Data], at_hand: _AtHand) -> Iterator[Term]:
    holds = [value is Truth.YES for value in wanted]
    for found, values in (*_only({Truth}, at_hand), *_only({int, str, type(None)}, at_hand)):
        yes = {value for value, is_so in zip(values, holds, strict=True) if is_so}
        no = {value for value, is_so in zip(values, holds, strict=True) if not is_so}
        if not yes.isdisjoint(no):
            continue
        is_number = set(map(type, values)) == {int}
        if min(len(yes), len(no)) == 1 and not (is_number and found.data == "length"):
            same = term("===", found, const(next(iter(yes if len(yes) == 1 else no))))
            yield same if len(yes) == 1 else term("!", same)
        elif is_number and max(yes) < min(no):
            yield term("<", found, const(min(no)))
        elif is_number and max(no) < min(yes):
            yield term(">=", found, const(min(yes)))
    for (a, xs), (b, ys) in combinations(_only({int, str}, at_hand), 2):
        pairs = list(zip(xs, ys, strict=True))
        tests = {"===": [x == y for x, y in pairs]}
        if set(map(type, xs + ys)) == {int}:
            tests |= {"<": [x < y for x, y in pairs], ">": [x > y for x, y in pairs]}
        for op, results in tests.items():
            if results in (holds, [not is_so for is_so in holds]):
                yield term(op, a, b) if results == holds else term("!", term(op, a, b))


def _sums(wanted: list[Data], at_hand: _AtHand) -> Iterator[Term]:
    numbers = _only({int}, at_hand)
    for found, xs in numbers:
        step, rise = max(xs) - min(xs), wanted[xs.index(max(xs))] - wanted[xs.index(min(xs))]
        slope = rise // step if step else 0
        offsets = {y - slope * x for x, y in zip(xs, wanted, strict=True)}
        is_telling = abs(slope) == 1 or len(set(xs)) > 2 or offsets == {0}  # any two are in line
        if len(offsets) == 1 and is_telling and abs(slope) * max(map(abs, xs)) < 2**32:
            yield term("+", term("*", const(slope), found), const(offsets.pop()))
    for found, xs in numbers:
        cycle = max(wanted) + 1
        shifts = {(y - x) % cycle for x, y in zip(xs, wanted, strict=True)} if cycle > 0 else set()
        if len(shifts) == 1 and len(set(xs)) > 2 and min(xs + wanted) >= 0 and max(xs) < 2**32:
            yield term("%", term("+", found, const(shifts.pop())), const(cycle))
        share = len({x for x, y in zip(xs, wanted, strict=True) if y == 0})
        if share > 1 and max(wanted) > 1 and wanted == [x // share for x in xs]:
            yield call("Math.floor", term("/", found, const(share)))
    for (a, xs), (b, ys) in permutations(numbers, 2):
        for sign in (1, -1):
            offsets = {z - x - sign * y for x, y, z in zip(xs, ys, wanted, strict=True)}
            if len(offsets) == 1 and max(map(abs, xs + ys)) < 2**32:
                yield term("+", a, term("*", const(sign), b), const(offsets.pop()))


def _lists(wanted: list[Data], at_hand: _AtHand) -> Iterator[Term]:
    """Runs of numbers, by their ends."""
    if not all(type(run) is tuple and set(map(type, run)) <= {int} for run in wanted):
        return
    runs = {case: run for case, run in enumerate(wanted) if run}
    if any(run != tuple(range(run[0], run[0] + len(run))) for run in runs.values()):
        return
    starts = {case: run[0] for case, run in runs.items()}
    stops = {case: run[-1] + 1 for case, run in runs.items()}
    for fixed in (starts, stops):  # an empty run starts and stops where the others all do
        if len(set(fixed.values())) == 1:
            empty = dict.fromkeys(range(len(wanted)), next(iter(fixed.values())))
            starts, stops = empty | starts, empty | stops
            break
    known = [Known(found, dict(enumerate(values))) for found, values in _only({int}, at_hand)]
    start, stop = formula(starts, "", known), formula(stops, "", known)
    if start and stop and len(starts) == len(wanted):
        yield call("range", start, stop)
