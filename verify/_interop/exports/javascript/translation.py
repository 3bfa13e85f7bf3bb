"""From the expressions and effects that a spec made to terms, one move at a time."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from typing import Any, TypeVar

from rulespec import System
from rulespec._core.nodes import FALSE, Node
from rulespec._core.nodes import const as constant
from rulespec._language.components.boards import Grid
from rulespec._language.components.piles import Pile
from rulespec._language.effects import Cell, Effect, Rule, When
from rulespec._language.expr import Expr, Hazards, _tuple_of, lift, varies
from rulespec._language.types import BOOL, INT, Type, is_whole, label
from . import layout, places
from .core import TRUTH, Core
from .helpers import Helper, Helpers
from .layout import Layout, splits
from .places import Places, UnrecordedError, is_counts
from .recording import Code, Naming, Recording, body_of, code_of
from .tangles import DEEPEST, Tangles
from .terms import (
    NEXT,
    NOW,
    NULL,
    YES,
    Data,
    Term,
    Variable,
    block,
    call,
    const,
    data_of,
    do,
    if_,
    is_null,
    require_exact,
    table,
    term,
    var,
)
from .vocabulary import Vocabulary

F = TypeVar("F", bound=Callable[..., Term | None])

WATCHED: dict[Code, Sequence[str]] = {
    **layout.WATCHED,
    **places.WATCHED,
    code_of(_tuple_of): ("parts",),
    code_of(When.then): (),
}
_WORDS: dict[Code, Callable[..., Term | None]] = {}

_TYPES = {"bool": "boolean", "int": "number", "enum": "any"}


def watched(function: Any, *variables: str) -> Code:
    """Have a recording keep these variables of a function of the language, as it returns."""
    body = body_of(function)
    assert set(variables) <= {*body.co_varnames, *body.co_cellvars}, body.co_qualname
    WATCHED[id(body)] = variables
    return id(body)


def word(function: Any, *variables: str) -> Callable[[F], F]:
    """Declare how to say what this function makes. None leaves it to the words that it called."""

    def declare(say: F) -> F:
        _WORDS[watched(function, *variables)] = say
        return say

    return declare


class Translation:
    def __init__(self, system: System) -> None:
        self.system, self.recording = system, Recording(system, WATCHED)
        self.vocabulary = Vocabulary(self.recording)
        self.layout = Layout(system, self.recording, self.vocabulary)
        self.places = Places(self.recording, self.layout)
        self.helpers = Helpers()
        self.core = Core(self.layout, self._stand_ins(), self._apart)
        self.magnitudes: dict[Term, int] = {}
        """For a sum, how large it can get on the way."""
        faults = (*system.faults, *(fault for move in system.moves for fault in move.faults))
        self._faults = {(fault.problem, fault.source) for fault in faults}
        self._key_names: dict[Hashable, str] = {}
        self._tangles = Tangles(self.recording, ())
        self.begin()

    def begin(self) -> None:
        """Start an attempt."""
        self._passed: dict[int, Term] = {}
        self._known: dict[int, tuple[object, Term]] = {}
        self._noted: set[int] = set()
        self._waiting: list[tuple[Naming, Helper, dict[Variable, Any]]] = []
        self._nesting = 0
        if not self._tangles.remembered.isdisjoint(self.helpers.inlined):
            self._tangles = Tangles(self.recording, self.helpers.inlined)

    def finish(self) -> None:
        """Say the body of each call of a helper that the attempt has come across."""
        for naming, helper, given in self._waiting:
            plain = {p: value for p, value in given.items() if p not in helper.passed}
            with self.passing({id(given[p]): var(p) for p in given if p in helper.passed}):
                if helper.is_effect:
                    body = self.effects(naming.items, naming)
                else:
                    body, _ = self._named(naming.items, 0, naming)
            self.helpers.note(helper, plain, body)

    def value(self, value: object) -> Term:
        """An expression or a plain value."""
        if not varies(value):
            return const(data_of(value))
        expr = lift(value)
        if id(expr) in self._passed:
            return self._passed[id(expr)]
        if id(expr) not in self._known:
            require_exact(max(expr._node.high, -expr._node.low))
            self._known[id(expr)] = expr, self._named([expr], 0, None)[0]
        return self._known[id(expr)][1]

    def number(self, value: object) -> Term:
        expr = lift(value)
        if expr._type is INT:
            return self.value(expr)
        if expr._type is BOOL:
            return call("Number", self.value(expr))
        return self.converted(self.present(expr), expr._type, INT)

    def typed(self, value: object, target: Type) -> Term:
        """As a member of the type. What is none equals no member, and is no key."""
        if target.kind != "enum":
            return self.number(value) if target is INT else self.value(value)
        if not varies(value):
            return const(_label_in(target, value), self.vocabulary.noun_of(target))
        expr = lift(value)
        found = self.value(expr)
        if found.op == "const":
            return self.typed(expr._type.member(expr._node.low), target)
        if expr._type is BOOL:
            return term("?:", found, self.typed(True, target), self.typed(False, target))
        converted = self.converted(found, expr._type, target)
        may_be_empty = expr._type.kind == "enum" and expr._node.low < 0
        is_lost = may_be_empty and converted is not found
        return term("?:", is_null(found), NULL, converted) if is_lost else converted

    def converted(self, found: Term, source: Type, target: Type) -> Term:
        """Values that Python holds equal, such as 1 and a member of an IntEnum, differ in name."""
        members: Sequence[Any] = source.members
        if source is target:
            return found
        if target.kind != "enum":
            return self.looked_up(
                found, {label(m): data_of(target.member(int(m))) for m in members}
            )
        if source is INT:
            members = [int(member) for member in target.members if is_whole(member)]  # type: ignore[call-overload]
        pairs = {label(m): _label_in(target, m) for m in members if m in target.codes}
        spelt = {str(label(member)) for member in target.members}
        clash = any(str(label(m)) in spelt for m in members if m not in target.codes)
        if not clash and all(old == new for old, new in pairs.items()):
            return found
        return term("index", const(table(pairs), self.vocabulary.noun_of(target)), found)

    def present(self, expr: Expr) -> Term:
        """A value that must not be None."""
        may_fault = expr._node.low < 0 and self.may_fault("an empty value is used")
        found = self.value(expr)
        return call("present", found) if may_fault and expr._type.kind == "enum" else found

    def looked_up(self, key: Term, entries: Mapping[Data, Data], noun: str = "") -> Term:
        is_same = all(old == new for old, new in entries.items())
        return key if is_same else term("lookup", key, const(table(entries), noun))

    def effect(self, effect: Effect) -> Term:
        return self.effects([effect])

    def effects(self, effects: Sequence[Effect], inside: Naming | None = None) -> Term:
        if self._nesting >= DEEPEST:
            return block(*map(self._writes, effects))
        statements, place = [], 0
        self._nesting += 1
        while place < len(effects):
            statement, length = self._named(effects, place, inside)
            statements.append(statement)
            place += length
        self._nesting -= 1
        return block(*statements)

    def place(self, stored: Any, root: Term = NOW, kept: Mapping[Node, Node] | None = None) -> Term:
        """A cell, an array, a pile or a hand in the position `root`. Keys read the present one."""
        if not kept:
            stored, kept = self.places.original(stored)
        if not (entry := self.places.entry(stored)):
            variable, within = self.places.fixed(stored)
            return self.layout.place(variable, root, within)
        found = self.place(entry.holder, root, kept)
        is_written = root is NEXT and isinstance(stored, Cell)  # a stray key is noticed afterwards
        first = stored._cells()[0]
        checks = varies(entry.key) and self.faults(first._hazards, "has no such index")
        keys = [] if entry.key is None else self.keys(entry.holder, entry.key)
        for n, key in enumerate((self._as_kept(key, kept) for key in keys), 1):
            is_checked = checks and not (is_written and n == len(keys))
            found = call("entry", found, key) if is_checked else term("index", found, key)
        return found

    def keys(self, holder: Any, key: Any) -> list[Term]:
        if isinstance(holder, Pile):
            depths = Type("enum", tuple(range(len(holder._places))))
            return [self.typed(key, depths) if varies(key) else const(key, "depth")]
        if isinstance(holder, Grid) and isinstance(key, tuple):
            return [self._field(holder, *key)]
        listed = list(holder._items)
        part, _ = self.layout.paths[holder._cells()[0]._targets[0][1]]
        if is_counts(holder, part.kind) or not splits(listed):
            return [self.typed(key, Type("enum", tuple(listed)))]
        columns = [Type("enum", tuple(dict.fromkeys(c))) for c in zip(*listed, strict=True)]
        for step in self.recording.steps.get(id(key), ()):
            if step.code == code_of(_tuple_of) and len(step.operands[0]) == len(columns):
                return list(map(self.typed, step.operands[0], columns))
        whole = self.typed(key, Type("enum", tuple(listed)))
        return [
            term("index", const(table({label(k): label(k[n]) for k in listed})), whole)
            for n in range(len(columns))
        ]

    def may_fault(self, problem: str) -> bool:
        """Whether the built game has such a fault, once its conditions have ruled some out."""
        return any(found.endswith(problem) for found, _ in self._faults)

    def faults(self, hazards: Hazards, problem: str = "") -> dict[str, Node]:
        live = (key for key in hazards if key in self._faults and key[0].endswith(problem))
        return {key[0]: hazards[key] for key in live if hazards[key].high}

    @contextmanager
    def passing(self, passed: Mapping[int, Term]) -> Iterator[None]:
        """Within this, these expressions are parameters, and no others are."""
        before = self._passed, self._known
        if passed or self._passed:
            self._passed, self._known = dict(passed), {}
        try:
            yield
        finally:
            self._passed, self._known = before

    def _as_kept(self, key: Term, kept: Mapping[Node, Node]) -> Term:
        """A key as it was when a shuffle began, if it can have changed since."""
        if key.op == "const" or self.layout.variables.keys().isdisjoint(kept.values()):
            return key
        for variable, copy in kept.items():
            if key is self.layout.place(variable, NOW) and copy in self.layout.variables:
                return self.layout.place(copy, NOW)
        raise UnrecordedError

    def _field(self, grid: Grid, row: Any, col: Any) -> Term:
        last = grid.fields[-1]
        rows = tuple(tuple(map(label, grid.row(r))) for r in range(last.row + 1))
        found = const(rows, "rows")
        for key, count in ((row, last.row + 1), (col, last.col + 1)):
            found = call("entry", found, self.typed(key, Type("enum", tuple(range(count)))))
        return found

    def _named(self, items: Sequence[Any], place: int, inside: Naming | None) -> tuple[Term, int]:
        """The items from this place on that have one name, or else the first alone."""
        first = items[place]
        if isinstance(first, Expr) and first in self._tangles:
            return self._from_core(first), 1
        inner = takewhile(lambda n: n is not inside, self.recording.namings.get(id(first), ()))
        for naming in reversed(list(inner)):
            ours = items[place : place + len(naming.items)]
            is_whole_group = list(map(id, ours)) == list(map(id, naming.items))
            if is_whole_group and (found := self._call(naming)):
                return found, len(naming.items)
        return self._said(first), 1

    def _call(self, naming: Naming) -> Term | None:
        kind = "remembered" if naming.key in self._tangles.remembered else naming.kind
        if naming.key in self.helpers.inlined or kind == "round":
            return None
        key = self._key_name(naming)
        given = {
            Variable(name or key, naming.key): value
            for name, value in naming.arguments.items()
            if (naming.key, name or key) not in self.helpers.unused
        }
        passed = frozenset(p for p, value in given.items() if isinstance(value, Expr))
        if any(given[p]._hazards for p in passed):
            return None  # an argument is worked out even if the function then has no need of it
        is_effect = isinstance(naming.items[0], Effect)
        returns = "void" if is_effect else _TYPES[naming.items[0]._type.kind]
        helper = Helper(naming.key, tuple(given), passed, returns, naming.name, kind, naming.doc)
        if id(naming) not in self._noted:
            self._noted.add(id(naming))
            self._waiting.append((naming, helper, given))
        args = [
            self.value(v) if p in passed else const(data_of(v), p.name) for p, v in given.items()
        ]
        found = term("helper", NOW, *[NEXT] * is_effect, *args, data=helper)
        return term("do", found) if is_effect else found

    def _key_name(self, naming: Naming) -> str:
        if naming.key not in self._key_names:
            noun = self.vocabulary.noun(naming.keys) or "key"
            self._key_names[naming.key] = f"other {noun}" if noun in naming.arguments else noun
        return self._key_names[naming.key]

    def _said(self, made: Expr | Effect) -> Term:
        with suppress(UnrecordedError):
            if isinstance(made, Cell):
                return self.place(made)
        for step in reversed(self.recording.steps.get(id(made), ())):
            with suppress(UnrecordedError):
                if step.code in _WORDS and (found := _WORDS[step.code](self, made, *step.operands)):
                    return found
        if isinstance(made, Rule):
            return if_(self.value(made._head._guard), self.effect(made._body))
        return self._from_core(made) if isinstance(made, Expr) else self._writes(made)

    def _from_core(self, expr: Expr) -> Term:
        found = self.core.value(expr._node, expr._type.domain(0, 0))
        for problem, broken in self.faults(expr._hazards).items():
            found = term("?:", self.core.value(broken, TRUTH), call("fault", const(problem)), found)
        return found

    def _writes(self, effect: Effect) -> Term:
        statements = [
            if_(self.core.value(broken, TRUTH), do("fault", const(problem)))
            for problem, broken in self.faults(effect._hazards).items()
        ]
        for write in effect._writes:
            if write.variable in self.layout.variables and not write.may_repeat:
                reached = self.core.value(write.reached, TRUTH)
                update = self.update(write.variable, write.value)
                statements.append(update if reached is YES else if_(reached, update))
        return block(*statements)

    def update(self, variable: Node, value: Node) -> Term:
        new = self.core.value(value, self.layout.variables[variable].domain)
        return term("=", self.layout.place(variable, NEXT), new)

    def _apart(self, statements: Term) -> Term:
        return term("helper", NOW, data=self.helpers.apart(statements))

    def _stand_ins(self) -> dict[Node, Node]:
        """The variables that lowering does away with. Those of `afterwards` are mended there."""
        draft = self.recording.draft
        keys = {kept: key for shuffle in draft.shuffles for key, kept in shuffle.keys.items()}
        return {kept: key for kept, key in keys.items() if kept not in self.layout.variables} | {
            stand_in: FALSE if variable in draft.at_rest else constant(stand_in.high)
            for variable, values in draft.afterwards.items()
            for stand_in in values
        }


def _label_in(enumeration: Type, value: Any) -> Data:
    if value in enumeration.codes:
        return label(enumeration.members[enumeration.codes[value]])
    return None if value is None else label(value)
