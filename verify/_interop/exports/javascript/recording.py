"""Running a spec once more, to see how its author said each thing.

A system keeps only what a spec means. So an export watches the spec run, as a debugger would, and
no other build pays for that. It notes the calls of chosen words of the language, and the names that
the author gave to what they made.
"""

import ast
import inspect
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from enum import Enum
from functools import partial
from types import CodeType, FrameType
from typing import Any, Literal, NamedTuple

from rulespec import RulespecError, System
from rulespec._core.source import syntax_of
from rulespec._language.effects import Cell, Effect
from rulespec._language.expr import Expr, varies
from rulespec._language.lowering import lower
from rulespec._language.mistakes import is_library
from rulespec._language.types import MOST_MEMBERS
from rulespec._loading import redraft

Code = int
"""The `id` of a function's code, which is far quicker to hash than the code."""


class Step(NamedTuple):
    """A finished call of a word: the values of some of its variables, and what it returned."""

    code: Code
    operands: tuple[Any, ...]
    result: Any


class Naming(NamedTuple):
    """An expression, or some effects, with a name: what a function returned, or a variable."""

    key: Hashable  # the same for all calls of one function
    name: str
    kind: Literal["function", "value", "local", "round", "word"]
    doc: str
    arguments: Mapping[str, Any]
    items: tuple[Any, ...]
    keys: Sequence[Any] = ()  # of the list or dict that it is in; its own is the last argument


class _Call(NamedTuple):
    """A running call of one of the author's functions."""

    arguments: Mapping[str, Any]
    age: int  # how many things had been made before it
    loops: set[int]
    held: defaultdict[str, list[Any]]  # what each variable has held at the top of a loop


def code_of(function: Any) -> Code:
    """Of a function or a property."""
    return id(body_of(function))


def body_of(function: Any) -> CodeType:
    body: CodeType = getattr(function, "fget", getattr(function, "func", function)).__code__
    return body


def is_plain(value: object) -> bool:
    """Whether this is data that a module can hold."""
    if isinstance(value, list | range):
        return len(value) <= MOST_MEMBERS and all(map(is_plain, value))
    if isinstance(value, tuple):
        return not varies(value) and all(map(is_plain, value))
    is_record = is_dataclass(value) and not callable(value) and isinstance(value, Hashable)
    return value is None or isinstance(value, int | str | Enum) or is_record


class Recording:
    def __init__(self, system: System, words: Mapping[Code, Sequence[str]]) -> None:
        self._words = words
        self._define = system.about.spec.define
        # For a function of the author's, the lines of its loops. Its code is kept for its `id`.
        self._seen: dict[Code, tuple[CodeType, set[int] | None]] = {}
        self._ages: dict[int, int] = {}
        self._modules: dict[int, Mapping[str, Any]] = {}
        self._locals: dict[str, Any] = {}
        self._by_subject: dict[Code, defaultdict[int, list[Any]]] = {}
        self.steps: defaultdict[int, list[Step]] = defaultdict(list)
        """By the `id` of their result, innermost first."""
        self.calls: defaultdict[Code, list[Step]] = defaultdict(list)
        self.namings: defaultdict[int, list[Naming]] = defaultdict(list)
        """By the `id` of their first item, innermost first."""
        earlier = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            self.draft = redraft(system)
        finally:
            sys.settrace(earlier)
        if _meaning(lower(self.draft)) != _meaning(system):
            raise RulespecError(
                f"{system.name} declared another game when its spec was run again. A spec must "
                "not use unseeded random numbers, or change anything that outlasts its function."
            )

    def constants(self) -> Iterator[tuple[str, Any]]:
        """The author's variables that last as long as the spec runs."""
        for variables in (*self._modules.values(), self._locals):
            yield from ((name, v) for name, v in variables.items() if not name.startswith("__"))

    def called_on(self, code: Code, subject: object) -> list[Any]:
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
        if id(code) in self._words:
            frame.f_trace_lines = False
            return self._on_word
        if id(code) not in self._seen:
            module = str(frame.f_globals.get("__name__")).partition(".")[0]
            is_theirs = not is_library(code.co_filename) and module not in sys.stdlib_module_names
            is_function = code.co_name.isidentifier() and not code.co_flags & inspect.CO_GENERATOR
            self._seen[id(code)] = code, _loops(code) if is_theirs and is_function else None
        _, loops = self._seen[id(code)]
        return None if loops is None else self._enter(frame, loops)

    def _on_word(self, frame: FrameType, event: str, result: object) -> Any:
        if event == "exception":
            frame.f_trace = None  # the spec may catch it, but the word has made nothing
        elif event == "return":
            code, values = id(frame.f_code), frame.f_locals
            step = Step(code, tuple(map(values.get, self._words[code])), result)
            self.calls[step.code].append(step)
            self.steps[id(result)].append(step)
            self._ages.setdefault(id(result), len(self._ages))
        return frame.f_trace

    def _enter(self, frame: FrameType, loops: set[int]) -> Any:
        code, values = frame.f_code, frame.f_locals
        frame.f_trace_lines = bool(loops)
        self._modules[id(frame.f_globals)] = frame.f_globals
        arguments = {
            name: list(value) if isinstance(value, list) else value
            for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            if isinstance(value := values.get(name), Expr) or is_plain(value)
        }
        return partial(
            self._on_authors, _Call(arguments, len(self._ages), loops, defaultdict(list))
        )

    def _on_authors(self, call: _Call, frame: FrameType, event: str, result: object) -> Any:
        if event == "line" and frame.f_lineno in call.loops:
            for name, value in frame.f_locals.items():
                held = call.held[name]
                if isinstance(value, Expr | list | dict) and not (held and held[-1] is value):
                    held.append(value)
        if event == "return":
            self._leave(call, frame, result)
        return frame.f_trace

    def _leave(self, call: _Call, frame: FrameType, result: object) -> None:
        code, values = frame.f_code, dict(frame.f_locals)
        is_spec = self._define is not None and code is self._define.__code__
        if is_spec:
            self._locals = values
        for name, held in call.held.items():
            for n, value in enumerate(held if held[2:] else ()):
                in_round = call._replace(arguments={**call.arguments, "round ": n})
                self._name_all(in_round, code, "round", {name: value})
        others = {name: value for name, value in values.items() if value is not result}
        self._name_all(call, code, "value" if is_spec else "local", others)
        if frame.f_back and not is_library(frame.f_back.f_code.co_filename):
            doc = code.co_consts[0] if code.co_consts else None
            doc = " ".join(doc.split()) if isinstance(doc, str) else ""
            naming = Naming(id(code), code.co_name, "function", doc, call.arguments, _items(result))
            self._name(naming, call.age)

    def _name_all(self, call: _Call, code: CodeType, kind: Any, values: Mapping[str, Any]) -> None:
        """Variables, and then the entries of those that are lists or dicts."""
        for name, value in values.items():
            naming = Naming((id(code), name, kind), name, kind, "", call.arguments, _items(value))
            self._name(naming, call.age)
        for name, value in values.items():
            entries = _entries(value)
            keys = [key for key, _ in entries]
            for key, item in entries:
                given = {**call.arguments, "": key}
                naming = Naming((id(code), name, kind), name, kind, "", given, (item,), keys)
                self._name(naming, call.age)

    def _name(self, naming: Naming, age: int) -> None:
        """Only what a call has made itself is named after it."""
        is_new = any(self._ages.get(id(item), -1) >= age for item in naming.items)
        if is_new and not isinstance(naming.items[0], Cell):
            self.namings[id(naming.items[0])].append(naming)


def _meaning(game: System) -> object:
    """All that decides play. Equal nodes are one object, so two of these are quickly compared."""
    moves = [(move.name, move.guard, move.updates, move.weight) for move in game.moves]
    return game.variables, game.deals, moves, game.endings, game.sights


def _loops(code: CodeType) -> set[int]:
    """The lines on which its loops begin. Python 3.13.0 crashes if the variables are read within a
    comprehension, so lines with one are left out."""
    lines = {line for _, _, line in code.co_lines()}
    syntax = [node for node in syntax_of(code.co_filename) if node.lineno in lines]
    unsafe = {n.lineno for n in syntax if isinstance(n, ast.ListComp | ast.SetComp | ast.DictComp)}
    return {node.lineno for node in syntax if isinstance(node, ast.For | ast.While)} - unsafe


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
