"""JavaScript as trees. Equal terms are one object.

| Operator | Operands | Data |
| --- | --- | --- |
| `const`, `var` | | The value, the `Variable` |
| `member`, `index` | An object, and for `index` a key | For `member`, the property's name |
| `lookup`, `switch` | A key and a table; a key, then each value with its result | |
| `call`, `method`, `helper` | The arguments | A name of the runtime's, or the author's `Helper` |
| `arrow`, `for` | The body; a list and the body | The variables |
| `template` | What is filled in | The text around it |
| `&&`, `\\|\\|`, `+`, `array`, `block`, `sequence` | Any number | |

The other operators are spelt as in JavaScript. A `block` means the same in any order.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from rulespec import RulespecError
from rulespec._language.types import label
from .text import plural

LISTS = ("&&", "||", "+", "array", "block", "sequence")
LARGEST_EXACT = 2**53 - 1

Data = Any
"""A constant: None, a `Truth`, a number, a text, a tuple of constants or a `Table`."""


class Truth(Enum):
    """Python's own Booleans will not do, as they equal 0 and 1."""

    NO = False
    YES = True


@dataclass(frozen=True)
class Table:
    entries: tuple[tuple[Data, Data], ...]


@dataclass(frozen=True)
class Variable:
    name: str
    owner: Hashable = None  # what tells it from others of the same name


@dataclass(frozen=True, eq=False)
class Term:
    op: str
    args: tuple["Term", ...]
    data: Data
    noun: str  # what a constant stands for, such as "card" or "cards"
    size: int

    @property
    def head(self) -> Hashable:
        """What terms must share for one to be written in place of them all."""
        if self.op == "const" or self.op in LISTS or self.op == "switch":
            return self.op
        return self.op, self.data, len(self.args)

    @cached_property
    def shape(self) -> "Term":
        """Without its constants, and without what repeats in its lists."""
        shapes = [arg.shape for arg in self.args]
        if self.op in LISTS or self.op == "switch":
            return term(self.op, *dict.fromkeys(shapes))
        return term(self.op, *shapes, data=None if self.op == "const" else self.data)

    def with_args(self, args: Iterable["Term"]) -> "Term":
        return term(self.op, *args, data=self.data, noun=self.noun)


_interned: WeakValueDictionary[Hashable, Term] = WeakValueDictionary()


def term(op: str, *args: Term, data: Data = None, noun: str = "") -> Term:
    key = op, args, data, noun
    return _interned.get(key) or _interned.setdefault(
        key, Term(*key, 1 + sum(a.size for a in args))
    )


def require_exact(magnitude: int) -> None:
    if magnitude > LARGEST_EXACT:
        raise RulespecError(
            f"A number in this game could reach {magnitude:,}, but JavaScript counts exactly "
            f"only up to {LARGEST_EXACT:,}. Use smaller ranges."
        )


def data_of(value: object) -> Data:
    """A plain value as the module holds it: by the name that it has in views and traces."""
    if type(value) is int or type(value) is str:
        return value
    if isinstance(value, bool):
        return Truth(value)
    if isinstance(value, list | range):
        return tuple(map(data_of, value))
    return None if value is None else label(value)


def const(data: Data, noun: str = "") -> Term:
    return term("const", data=Truth(data) if isinstance(data, bool) else data, noun=noun)


def table(entries: Mapping[Data, Data]) -> Data:
    """An array if the keys allow it."""
    if set(entries) == set(range(len(entries))):
        return tuple(entries[key] for key in range(len(entries)))
    return Table(tuple(entries.items()))


def entries_of(data: Data) -> dict[Data, Data]:
    return dict(data.entries if isinstance(data, Table) else enumerate(data))


def var(variable: Variable) -> Term:
    return term("var", data=variable)


def call(function: str, *args: Term) -> Term:
    return term("call", *args, data=function)


def method(name: str, *args: Term) -> Term:
    return term("method", *args, data=name)


def do(function: str, *args: Term) -> Term:
    return term("do", call(function, *args))


def arrow(variables: Iterable[Variable], body: Term) -> Term:
    return term("arrow", body, data=tuple(variables))


def joined(op: str, items: Iterable[Term]) -> Term:
    """A list, in which lists of the same kind are opened up."""
    return term(op, *(part for item in items for part in (item.args if item.op == op else [item])))


def block(*statements: Term) -> Term:
    return joined("block", statements)


def array(items: Iterable[Term]) -> Term:
    made = term("array", *items)
    if made.args and all(item.op == "const" for item in made.args):
        return const(tuple(item.data for item in made.args), plural(made.args[0].noun))
    return made


def if_(condition: Term, then: Term, otherwise: Term | None = None) -> Term:
    return term("if", condition, block(then), block(otherwise) if otherwise else block())


def is_null(value: Term) -> Term:
    return term("===", value, NULL)


def parts(root: Term) -> Iterator[Term]:
    """Each term under the root once, from left to right."""
    seen, waiting = set(), [root]
    while waiting:
        if (found := waiting.pop()) not in seen:
            seen.add(found)
            yield found
            waiting += reversed(found.args)


def rewritten(root: Term, rewrite: Callable[[Term], Term]) -> Term:
    """With `rewrite` applied to each part, operands first."""
    done: dict[Term, Term] = {}

    def visit(part: Term) -> Term:
        if part not in done:
            done[part] = rewrite(part.with_args(map(visit, part.args)) if part.args else part)
        return done[part]

    return visit(root)


def replaced(root: Term, replacements: Mapping[Term, Term]) -> Term:
    return rewritten(root, lambda part: replacements.get(part, part))


NULL, YES, NO = const(None), const(True), const(False)
NOW, NEXT = var(Variable("now")), var(Variable("next"))
