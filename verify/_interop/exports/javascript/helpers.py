"""The author's own functions and named values, as functions of the module."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from functools import lru_cache
from itertools import permutations
from typing import Any, NamedTuple

from .explaining import Known
from .recording import is_plain
from .rolling import abstracted
from .terms import (
    NOW,
    Data,
    Term,
    Variable,
    arrow,
    call,
    const,
    data_of,
    parts,
    replaced,
    rewritten,
    table,
    term,
    var,
)
from .tidying import tidy

_SMALLEST_NAMED = {"value": 4, "local": 9}


@dataclass(frozen=True)
class Helper:
    key: Hashable
    parameters: tuple[Variable, ...]
    passed: frozenset[Variable]  # those that are given expressions, and not plain values
    returns: str  # its type in TypeScript
    name: str = field(compare=False)
    kind: str = field(compare=False)
    doc: str = field(compare=False, default="")

    @property
    def is_effect(self) -> bool:
        return self.returns == "void"


_Cases = dict[Hashable, tuple[Mapping[Variable, Any], Term]]


class Function(NamedTuple):
    parameters: Sequence[Variable]
    body: Term
    values: Mapping[Variable, Sequence[Data]]
    """All that each plain parameter is ever given."""


def function_of(
    parameters: Sequence[Variable], cases: Sequence[tuple[Mapping[Variable, Any], Term]]
) -> Function | None:
    """Each case has a plain value for some of the parameters, and its own body."""
    given = {p: [values[p] for values, _ in cases] for p in cases[0][0]}
    values = {p: tuple(map(data_of, originals)) for p, originals in given.items()}
    facts = tuple((p, *fact) for p, originals in given.items() for fact in _fields(originals))
    body = _body(tuple(body for _, body in cases), tuple(values.items()), facts)
    return Function(parameters, body, values) if body else None


@lru_cache(maxsize=256)  # most functions stay the same from one attempt to the next
def _body(
    bodies: tuple[Term, ...],
    values: tuple[tuple[Variable, tuple[Data, ...]], ...],
    facts: tuple[tuple[Variable, str, tuple[Data, ...]], ...],
) -> Term | None:
    known = [Known(var(p), dict(enumerate(column))) for p, column in values]
    derived = []
    for p, name, column in facts:
        entries = dict(zip(dict(values)[p], column, strict=True))
        if [entries[key] for key in dict(values)[p]] == list(column):
            looked_up = term("index", const(table(entries), name), var(p))
            derived.append(Known(looked_up, dict(enumerate(column))))
    body = abstracted(bodies, known, derived)
    return body and tidy(body)


def _fields(originals: Sequence[Any]) -> Iterable[tuple[str, tuple[Data, ...]]]:
    """What all these values have, as cards have a suit."""
    first = originals[0]
    names = (
        [f.name for f in fields(first)] if is_dataclass(first) else getattr(first, "_fields", ())
    )
    for name in names if all(type(other) is type(first) for other in originals) else ():
        column = [getattr(original, name) for original in originals]
        if all(map(is_plain, column)):
            yield name, tuple(map(data_of, column))


def _is_worth_a_name(helper: Helper, body: Term, uses: int) -> bool:
    if helper.kind not in _SMALLEST_NAMED:
        return True
    if helper.kind == "local" and uses < 2:
        return False
    only = body.args[0].args[0] if [line.op for line in body.args] == ["do"] else body
    is_alias = only.op == "helper" and not only.data.parameters
    return body.size >= _SMALLEST_NAMED[helper.kind] and not is_alias


def _meaning(body: Term) -> Term:
    return tidy(rewritten(body, lambda part: const(part.data) if part.op == "const" else part))


def _serves(wide: _Cases, narrow: _Cases) -> bool:
    """Whether each narrow case is a wide one with plain values for its expressions."""

    def fits(given: Mapping[Variable, Any], body: Term, values: Mapping[Variable, Any]) -> bool:
        plain = {var(p): const(data_of(value)) for p, value in values.items() if p not in given}
        is_alike = all(data_of(values[p]) == data_of(value) for p, value in given.items())
        return is_alike and _meaning(replaced(body, plain)) is wanted

    for values, own in narrow.values():
        wanted = _meaning(own)
        if not any(fits(given, body, values) for given, body in wide.values()):
            return False
    return True


class Helpers:
    """The calls seen in one attempt at the module, and what earlier attempts have taught."""

    def __init__(self) -> None:
        self.inlined: set[Hashable] = set()
        self.unused: set[tuple[Hashable, str]] = set()
        self.functions: dict[Helper, Function] = {}
        self.same: dict[Helper, Helper] = {}
        """Where a function that is given an expression also serves for a plain value."""
        self._calls: dict[Helper, _Cases] = {}

    def reads_position(self, helper: Helper) -> bool:
        return NOW in parts(self.functions[self.same.get(helper, helper)].body)

    def note(self, helper: Helper, values: Mapping[Variable, Any], body: Term) -> None:
        case = tuple(map(data_of, values.values())), body
        self._calls.setdefault(helper, {}).setdefault(case, (values, body))

    def apart(self, statements: Term) -> Helper:
        """A function that no author wrote, and that is kept as it is."""
        helper = Helper(statements, (), frozenset(), "any", "worked out", "core")
        self.functions[helper] = Function((), statements, {})
        return helper

    def settle(self, callers: Iterable[Term]) -> bool:
        """Make the functions. False if the attempt has to be made again, with fewer of them."""
        calls, self._calls = self._calls, {}
        taught = len(self.inlined) + len(self.unused)
        tried = {h: function_of(h.parameters, list(cases.values())) for h, cases in calls.items()}
        made = {helper: function for helper, function in tried.items() if function}
        self.inlined |= {helper.key for helper in tried if helper not in made}
        if len(made) == len(tried):
            self._learn_from(made, callers)
        if taught < len(self.inlined) + len(self.unused):
            return False
        for n, (helper, function) in enumerate(made.items()):
            if helper.kind == "remembered":
                key = term("array", const(f"{helper.name} {n}"), *map(var, helper.parameters))
                body = call("remembered", NOW, key, arrow([], function.body))
                function = function._replace(body=body)
            self.functions[helper] = function
        for narrow, wide in permutations(calls, 2):
            is_sibling = (narrow.key, narrow.parameters) == (wide.key, wide.parameters)
            if is_sibling and not narrow.passed and _serves(calls[wide], calls[narrow]):
                self.same[narrow] = wide
        return True

    def _learn_from(self, made: Mapping[Helper, Function], callers: Iterable[Term]) -> None:
        uses: Counter[Helper] = Counter()
        for body in (*callers, *(function.body for function in made.values())):
            uses.update(a.data for part in parts(body) for a in part.args if a.op == "helper")
        self.inlined |= {h.key for h in made if not _is_worth_a_name(h, made[h].body, uses[h])}
        needed = {
            (helper.key, part.data.name)
            for helper, function in made.items()
            for part in parts(function.body)
            if part.op == "var" and part.data in helper.parameters
        }
        self.unused |= {(h.key, p.name) for h in made for p in h.parameters} - needed
