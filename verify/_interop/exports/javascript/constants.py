"""Constants as text. Long lists and all tables get a name, the author's if there is one."""

from collections.abc import Collection, Iterable

from .terms import Data, Table, Truth, entries_of, require_exact
from .text import Doc, comment, group, laid_out, listed, property_key, quoted, unused, upper
from .vocabulary import Vocabulary

_LONGEST_INLINE = 44
_SIMPLE = ("string[]", "number[]", "boolean[]")
_EVIDENT = (*_SIMPLE, "string[][]", "number[][]")


def literal(data: Data) -> Doc:
    if isinstance(data, Table):
        entries = [group(f"{property_key(key)}: ", literal(v)) for key, v in data.entries]
        return listed("{", entries, "}", fills=are_short(entries))
    if isinstance(data, tuple):
        items = list(map(literal, data))
        return listed("[", items, "]", fills=are_short(items))
    if isinstance(data, int):
        require_exact(abs(data))
    if isinstance(data, Truth):
        return str(data.value).lower()
    return "null" if data is None else quoted(data) if isinstance(data, str) else str(data)


def are_short(items: Iterable[Doc]) -> bool:
    flats = (item if isinstance(item, str) else item.flat for item in items)
    return all(flat is not None and len(flat) < 32 for flat in flats)


def type_of(values: Collection[Data]) -> str:
    """A TypeScript type that holds all these constants."""
    kinds = set(map(type, values))
    if kinds == {tuple}:
        pooled = type_of([item for items in values for item in items])
        if pooled == "any" and len(set(map(len, values))) == 1 and any(values):
            return f"[{', '.join(map(type_of, zip(*values, strict=True)))}]"
        return f"{pooled}[]"
    if kinds == {Table}:
        return f"Record<string, {type_of([v for data in values for _, v in data.entries])}>"
    if kinds == {Table, tuple}:
        return f"Record<number, {type_of([v for d in values for v in entries_of(d).values()])}>"
    names = {int: "number", str: "string", Truth: "boolean"}
    return names.get(kinds.pop(), "any") if len(kinds) == 1 else "any"


class Constants:
    def __init__(self, vocabulary: Vocabulary, taken: set[str], calls: set[str]) -> None:
        self._vocabulary, self._taken, self._calls = vocabulary, taken, calls
        self._names: dict[Data, str] = {}

    def declarations(self) -> str:
        def declared(data: Data, name: str) -> str:
            kind = type_of([data])
            note = "" if kind in _EVIDENT and () not in data else comment([], [f"@type {{{kind}}}"])
            return note + laid_out(group(f"const {name} = ", self._written(data), ";"))

        return "\n".join(declared(data, name) for data, name in self._names.items())

    def value(self, data: Data, noun: str, inside: str) -> Doc:
        """`inside` names the function that uses it."""
        if not isinstance(data, tuple | Table):
            return literal(data)
        kind, given = type_of([data]), self._vocabulary.names.get(data, [])
        if kind == "number[]":  # runs of numbers are alike by chance
            given = [name for name in given if upper(name) == upper(noun)]
        text = group(self._written(data)).flat if kind in _SIMPLE and not given else None
        if text and len(text) <= _LONGEST_INLINE:
            return text
        return self._named(data, [*given[:1], *filter(None, [noun]), f"{inside} {noun or 'items'}"])

    def table(self, data: Data, noun: str, inside: str) -> str:
        """The noun is for what is looked up in it."""
        if isinstance(data, Table):
            wider = (
                t for t in self._names if isinstance(t, Table) and {*data.entries} <= {*t.entries}
            )
            data = next(wider, data)
        own = [f"{noun} of", f"{inside} {noun} of"] if noun else [f"{inside} table"]
        return self._named(data, [*self._vocabulary.names.get(data, [])[:1], *own])

    def _named(self, data: Data, wished: list[str]) -> str:
        if data not in self._names:
            self._names[data] = unused(list(map(upper, wished)), self._taken)
        return self._names[data]

    def _written(self, data: Data) -> Doc:
        is_run = isinstance(data, tuple) and len(data) > 4 and type(data[0]) is int
        if is_run and data == tuple(range(data[0], data[0] + len(data))):
            require_exact(abs(data[0]) + len(data))
            self._calls.add("range")
            return f"range({data[0]}, {data[-1] + 1})"
        return literal(data)
