"""Running a spec once more, to see how its author said each thing.

A system keeps only what a spec means. So an export watches the spec run, as a debugger would, and
no other build pays for that. It notes the calls of chosen words of the language, and the names that
the author gave to what they made.
"""

import inspect
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from enum import Enum
from functools import partial
from types import CodeType, FrameType
from typing import Any, Literal, NamedTuple

from rulespec import System
from rulespec._language.effects import Cell, Effect
from rulespec._language.expr import Expr, varies
from rulespec._language.mistakes import is_library
from rulespec._language.types import MOST_MEMBERS
from rulespec._loading import redraft


class Step(NamedTuple):
    """A finished call of a word: the values of some of its variables, and what it returned."""

    code: CodeType
    operands: tuple[Any, ...]
    result: Any


class Naming(NamedTuple):
    """An expression, or some effects, with a name: what a function returned, or a variable."""

    key: Hashable  # the same for all calls of one function
    name: str
    kind: Literal["function", "value", "local", "word"]
    doc: str
    arguments: Mapping[str, Any]
    items: tuple[Any, ...]
    keys: Sequence[Any] = ()  # of the list or dict that it is in; its own is the last argument


def code_of(function: Any) -> CodeType:
    """The code of a function or of a property."""
    code: CodeType = getattr(function, "fget", getattr(function, "func", function)).__code__
    return code


def is_plain(value: object) -> bool:
    """Whether this is data that a module can hold."""
    if isinstance(value, list | range):
        return len(value) <= MOST_MEMBERS and all(map(is_plain, value))
    if isinstance(value, tuple):
        return not varies(value) and all(map(is_plain, value))
    is_record = is_dataclass(value) and not callable(value) and isinstance(value, Hashable)
    return value is None or isinstance(value, int | str | Enum) or is_record


class Recording:
    def __init__(self, system: System, words: Mapping[CodeType, Sequence[str]]) -> None:
        self._words = words
        self._define = system.about.spec.define
        self._tracers: dict[CodeType, Callable[[FrameType], Any]] = {}
        self._ages: dict[int, int] = {}
        self._modules: dict[int, Mapping[str, Any]] = {}
        self._locals: dict[str, Any] = {}
        self._by_subject: dict[CodeType, defaultdict[int, list[Any]]] = {}
        self.steps: defaultdict[int, list[Step]] = defaultdict(list)
        """By the `id` of their result, innermost first."""
        self.calls: defaultdict[CodeType, list[Step]] = defaultdict(list)
        self.namings: defaultdict[int, list[Naming]] = defaultdict(list)
        """By the `id` of their first item, innermost first."""
        self.sizes: dict[int, tuple[int, int]] = {}
        """For each expression, how deep it is and how long it would be written out in full."""
        earlier = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            self.draft = redraft(system)
        finally:
            sys.settrace(earlier)

    def constants(self) -> Iterator[tuple[str, Any]]:
        """The author's variables that last as long as the spec runs."""
        for variables in (*self._modules.values(), self._locals):
            yield from ((name, v) for name, v in variables.items() if not name.startswith("__"))

    def called_on(self, code: CodeType, subject: object) -> list[Any]:
        """The second operand of each call of a method on this object."""
        if code not in self._by_subject:
            found = self._by_subject[code] = defaultdict(list)
            for step in self.calls[code]:
                found[id(step.operands[0])].append(step.operands[1])
        return self._by_subject[code][id(subject)]

    def name(self, made: Expr | Effect, name: str, doc: str = "") -> None:
        """Give something that the language made a name and a comment, as if the author had."""
        self.namings[id(made)].insert(0, Naming(name, name, "word", doc, {}, (made,)))

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if code not in self._tracers:
            module = str(frame.f_globals.get("__name__")).partition(".")[0]
            is_theirs = not is_library(code.co_filename) and module not in sys.stdlib_module_names
            is_function = code.co_name.isidentifier() and not code.co_flags & inspect.CO_GENERATOR
            self._tracers[code] = (
                (lambda _: self._on_word)
                if code in self._words
                else self._enter
                if is_theirs and is_function
                else lambda _: None
            )
        frame.f_trace_lines = False
        return self._tracers[code](frame)

    def _on_word(self, frame: FrameType, event: str, result: object) -> Any:
        if event == "exception":
            frame.f_trace = None
        elif event == "return":
            values = frame.f_locals
            step = Step(frame.f_code, tuple(map(values.get, self._words[frame.f_code])), result)
            self.calls[step.code].append(step)
            self.steps[id(result)].append(step)
            self._ages.setdefault(id(result), len(self._ages))
            if isinstance(result, Expr) and id(result) not in self.sizes:
                inner = (o if isinstance(o, list) else [o] for o in step.operands)
                sizes = [self.sizes.get(id(part), (0, 1)) for some in inner for part in some]
                depth = max((depth for depth, _ in sizes), default=0)
                self.sizes[id(result)] = depth + 1, 1 + sum(length for _, length in sizes)

    def _enter(self, frame: FrameType) -> Any:
        self._modules[id(frame.f_globals)] = frame.f_globals
        code, values = frame.f_code, frame.f_locals
        arguments = {
            name: list(value) if isinstance(value, list) else value
            for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            if isinstance(value := values.get(name), Expr) or is_plain(value)
        }
        return partial(self._leave, arguments, len(self._ages))

    def _leave(
        self, arguments: Mapping[str, Any], age: int, frame: FrameType, event: str, result: object
    ) -> None:
        if event != "return":
            return
        code, values = frame.f_code, dict(frame.f_locals)
        is_spec = self._define is not None and code is self._define.__code__
        if is_spec:
            self._locals = values
        kind: Any = "value" if is_spec else "local"
        for name, value in values.items():
            if value is not result:
                self._name(Naming((code, name), name, kind, "", arguments, _items(value)), age)
        for name, value in values.items():
            entries = _entries(value)
            keys = [key for key, _ in entries]
            for key, item in entries:
                given = {**arguments, "": key}
                self._name(Naming((code, name), name, kind, "", given, (item,), keys), age)
        if frame.f_back and not is_library(frame.f_back.f_code.co_filename):
            doc = code.co_consts[0] if code.co_consts else None
            doc = " ".join(doc.split()) if isinstance(doc, str) else ""
            self._name(Naming(code, code.co_name, "function", doc, arguments, _items(result)), age)

    def _name(self, naming: Naming, age: int) -> None:
        """Only what a call has made itself is named after it."""
        ages = [self._ages.get(id(item), -1) for item in naming.items]
        is_new = max(ages, default=-1) >= age or any(hasattr(i, "_head") for i in naming.items)
        if is_new and not isinstance(naming.items[0], Cell):
            self.namings[id(naming.items[0])].append(naming)


def _items(value: object, depth: int = 0) -> tuple[Any, ...]:
    """An expression or an effect alone, or the effects in a list. Otherwise nothing."""
    if isinstance(value, Effect) or (isinstance(value, Expr) and not depth):
        return (value,)
    if type(value) is not list or depth > 20:
        return ()
    inner = [_items(item, depth + 1) for item in value]
    is_whole = all(some or isinstance(item, list) for some, item in zip(inner, value, strict=True))
    return tuple(item for some in inner for item in some) if is_whole else ()


def _entries(value: object) -> list[tuple[Any, Expr]]:
    """The expressions in a list or a dict, with their keys."""
    pairs = (
        value.items() if type(value) is dict else enumerate(value) if type(value) is list else ()
    )
    return [(key, item) for key, item in pairs if isinstance(item, Expr) and is_plain(key)]
