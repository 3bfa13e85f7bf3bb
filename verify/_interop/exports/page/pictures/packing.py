"""Python values as a script that makes them again, with the functions and classes that they use.

It is pickling, but to source text, since no other Python can run this one's bytecode. Of a class
or a module, the script holds only the attributes that its code names.
"""

import builtins
import dataclasses
import re
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from enum import Enum
from functools import cached_property
from textwrap import indent
from types import (
    BuiltinMethodType,
    FunctionType,
    GenericAlias,
    MappingProxyType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    UnionType,
)
from typing import Any

from . import stand_ins
from .sources import OWN_CLASS, CannotPack, definition

# A function's scope is a generator: its first step defines the function, and its second gives it
# the names around it. So functions may refer to each other in circles.
_SCOPE = """\
def {name}_scope():
{text}
    yield _function
{bindings}
    yield
{name}_steps = {name}_scope()
{name} = next({name}_steps)"""


class Packer:
    """`substitutes` are packed in place of their keys. `library` names the modules to be had."""

    def __init__(self, substitutes: Mapping[Any, Any], library: Collection[str]) -> None:
        self.imports: set[str] = set()
        self._substitutes = {id(old): new for old, new in substitutes.items()}
        self._library = library
        self._lines: list[str] = []
        self._named: dict[int, tuple[str, object]] = {}  # holds the object, so its id stays its own
        self._unbound: deque[tuple[str, FunctionType, list[str]]] = deque()
        self._asked: set[str] = set()
        self._unasked: list[tuple[str, str, object]] = []  # an owner, an attribute and its value

    def script(self, **values: object) -> str:
        """Source that gives each of these names its value."""
        ends = [f"{name} = {self._pack(value)}" for name, value in values.items()]
        while self._unbound or any(name in self._asked for _, name, _ in self._unasked):
            while self._unbound:
                self._bind(*self._unbound.popleft())
            waiting, self._unasked = self._unasked, []
            for owner, name, value in waiting:
                if name in self._asked:
                    self._lines.append(f"setattr({owner}, {name!a}, {self._pack(value)})")
                else:
                    self._unasked.append((owner, name, value))
        return "\n".join([*self._lines, *ends, ""])

    def _pack(self, value: Any) -> str:
        """An expression for the value. What it needs has been added to the script."""
        value = self._substitutes.get(id(value), value)
        kind = type(value)
        if value is None or kind in (bool, int, str, bytes, range, type(...)):
            return ascii(value)
        if kind is float:
            return f"float('{value}')"
        if kind is tuple:
            return f"({''.join(f'{self._pack(item)}, ' for item in value)})"
        if isinstance(value, Enum):
            return f"{self._pack(kind)}({self._pack(value.value)})"
        if isinstance(value, GenericAlias | UnionType) or kind.__module__ == "typing":
            return "None"  # only `cast` can have a use for it
        if id(value) not in self._named:
            self._make(value)
        return self._named[id(value)][0]

    def _make(self, value: Any) -> None:
        kind, home = type(value), _home(value)
        if isinstance(value, ModuleType | stand_ins.Namespace):
            name = self._assign(value, f"{self._pack(stand_ins.Namespace)}()")
            self._unasked += [(name, *entry) for entry in vars(value).items()]
        elif kind in (list, set, frozenset):
            items = value if kind is list else sorted(value, key=repr)  # the same page each time
            self._assign(value, f"{kind.__name__}({self._pack(tuple(items))})")
        elif kind in (dict, MappingProxyType):
            pairs = (f"{self._pack(key)}: {self._pack(item)}" for key, item in value.items())
            self._assign(value, f"{{{', '.join(pairs)}}}")
        elif callable(value) and home in sys.stdlib_module_names and _is_exported(value, home):
            self._assign(value, f"{self._module(home)}{value.__name__}")
        elif kind in (MethodType, BuiltinMethodType, MethodDescriptorType):
            owner = value.__objclass__ if kind is MethodDescriptorType else value.__self__
            self._asked.add(value.__name__)
            self._assign(
                value, f"{self._pack(stand_ins.method)}{self._pack((owner, value.__name__))}"
            )
        elif home in ("typing", "abc"):
            self._assign(value, "object")
        elif kind is FunctionType and home not in sys.stdlib_module_names:
            self._function(value)
        elif kind in (staticmethod, classmethod):
            self._assign(value, f"{kind.__name__}({self._pack(value.__func__)})")
        elif kind in (property, cached_property):
            getter = value.fget if kind is property else value.func
            self._assign(value, f"property({self._pack(getter)})")
        elif hasattr(value, "cache_info"):
            self._assign(value, self._pack(value.__wrapped__))
        elif kind is re.Pattern:
            self._assign(value, self._pack(re.compile) + self._pack((value.pattern, value.flags)))
        elif isinstance(value, type):
            self._class(value)
        elif _home(kind) in sys.stdlib_module_names:
            self._reduced(value)
        else:
            self._instance(value)

    def _name(self, value: object) -> str:
        name = f"_{len(self._named)}"
        self._named[id(value)] = name, value
        return name

    def _assign(self, value: object, expression: str) -> str:
        name = self._name(value)
        self._lines.append(f"{name} = {expression}")
        return name

    def _module(self, name: str) -> str:
        """What to write before the name of something in it."""
        if name == "builtins":
            return ""
        if name not in self._library:
            raise CannotPack(f"it uses the module `{name}`, which a page does not have")
        self.imports.add(name)
        return f"__import__({name!a})."

    def _function(self, function: FunctionType) -> None:
        _refuse_libraries(function)
        defaults = tuple(map(self._pack, function.__defaults__ or ()))
        keywords = tuple((k, self._pack(v)) for k, v in (function.__kwdefaults__ or {}).items())
        found, name = definition(function.__code__, defaults, keywords), self._name(function)
        self._asked |= found.attributes
        for module in found.imports:
            self._module(module)
        outer = [own for own in found.outer if own in _scope(function)]
        bindings = f"    [{', '.join(outer)}] = {name}_outer"
        self._lines.append(
            _SCOPE.format(name=name, text=indent(found.text, "    "), bindings=bindings)
        )
        self._unbound.append((name, function, outer))

    def _bind(self, name: str, function: FunctionType, outer: list[str]) -> None:
        scope = _scope(function)
        values = self._pack(tuple(scope[own] for own in outer))
        self._lines.append(f"{name}_outer = {values}\nnext({name}_steps)")

    def _class(self, kind: type) -> None:
        _refuse_libraries(kind)
        own = dict(_written_attributes(kind))
        special = {key: self._pack(own.pop(key)) for key in list(own) if key.startswith("__")}
        if issubclass(kind, Enum):
            special |= {key: self._pack(member.value) for key, member in kind.__members__.items()}
        bases = ", ".join(self._bases(kind))
        name = self._name(kind)
        body = [f"    {key} = {expression}" for key, expression in special.items()] or ["    pass"]
        self._lines += [f"class {name}({bases}):", *body, f"{name}.__name__ = {kind.__name__!a}"]
        self._unasked += [(name, *entry) for entry in own.items()]

    def _bases(self, kind: Any) -> list[str]:
        """`dataclasses` and `collections` would take seconds to load, so light bases stand in."""

        def made(maker: Callable[..., type], *arguments: object) -> str:
            return self._pack(maker) + self._pack(arguments)

        if "_field_defaults" in vars(kind):
            return [made(stand_ins.named_tuple, kind._fields, kind._field_defaults)]
        bases = [self._pack(base) for base in kind.__bases__ if base is not object]
        if "__dataclass_fields__" not in vars(kind):
            return bases
        fields = dataclasses.fields(kind)
        names = tuple(field.name for field in fields)
        defaults = {f.name: f.default for f in fields if f.default is not dataclasses.MISSING}
        factories = {f.name: f.default_factory for f in fields if callable(f.default_factory)}
        return [made(stand_ins.record, names, defaults, factories), *bases]

    def _instance(self, value: Any) -> None:
        kind = self._pack(type(value))
        if isinstance(value, tuple):
            self._assign(value, f"tuple.__new__({kind}, {self._pack(tuple(value))})")
            return
        name = self._assign(value, f"object.__new__({kind})")
        state: Any = object.__getstate__(value)
        for part in state if isinstance(state, tuple) else [state]:  # the second holds its slots
            for key, item in (part or {}).items():
                self._lines.append(f"object.__setattr__({name}, {key!a}, {self._pack(item)})")

    def _reduced(self, value: Any) -> None:
        """Such as a `Counter` or a `partial`."""
        self._module(_home(type(value)))
        try:
            reduced = value.__reduce__()
            make, arguments, state, items, pairs = [*reduced, None, None, None][:5]
        except (TypeError, ValueError):
            raise CannotPack(
                f"it uses a `{type(value).__name__}`, which cannot be copied"
            ) from None
        name = self._assign(value, self._pack(make) + self._pack(arguments))
        for method, given in (("__setstate__", state), ("extend", items), ("update", pairs)):
            if given is not None:
                self._lines.append(f"{name}.{method}({self._pack(tuple(given))})")


def _home(value: object) -> str:
    return str(getattr(value, "__module__", "")).partition(".")[0].lstrip("_")


def _is_exported(value: Any, home: str) -> bool:
    is_typing = home in ("typing", "abc")
    module = builtins if home == "builtins" else sys.modules.get(value.__module__)
    return not is_typing and getattr(module, getattr(value, "__name__", ""), None) is value


def _refuse_libraries(value: FunctionType | type) -> None:
    """A library such as numpy is too large to take along, and not all of it is Python."""
    home = _home(value)
    file = getattr(sys.modules.get(home), "__file__", None) or ""
    if home not in ("rulespec", "verify") and "-packages" in file:
        raise CannotPack(f"it uses the package `{home}`, which a page does not have")


def _scope(function: FunctionType) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    scope = function.__globals__ | {name: cell.cell_contents for name, cell in cells}
    return scope | {OWN_CLASS: scope.get("__class__")}


def _written_attributes(kind: Any) -> Iterator[tuple[str, object]]:
    """Those in the class's own text, and not those that Python or a decorator added."""
    fields = {*getattr(kind, "_fields", ()), *getattr(kind, "__members__", ())}
    fields |= {*getattr(kind, "__dataclass_fields__", ()), *getattr(kind, "__slots__", ())}
    for name, value in vars(kind).items():
        function = getattr(value, "__func__", value)
        code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
        if code and (code.co_filename == "<string>" or _home(function) in sys.stdlib_module_names):
            continue
        if code or not (name in fields or (name.startswith("_") and name.endswith("_"))):
            yield name, value
