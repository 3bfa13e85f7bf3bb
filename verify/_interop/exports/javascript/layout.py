"""A position as a JavaScript object: a property for each component, and arrays as arrays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from rulespec import System
from rulespec._core.nodes import Node
from rulespec._core.system import Domain, Place, Variable
from rulespec._language.arrays import one_per
from .recording import Recording, code_of
from .terms import Data, Term, const, data_of, term
from .text import camel, unused
from .vocabulary import Vocabulary, singular

T = TypeVar("T")

WATCHED = {code_of(one_per): ("name", "keys")}


class Key(NamedTuple):
    value: Data
    noun: str


@dataclass
class Part:
    """One property of a position."""

    name: str
    kind: str
    declared: str
    cells: dict[tuple[Key, ...], Variable] = field(default_factory=dict)

    @property
    def domain(self) -> Domain | None:
        """What each cell holds. A record of earlier positions has cells of several kinds."""
        domains = {variable.domain for variable in self.cells.values()}
        return domains.pop() if len(domains) == 1 else None

    def folded(self, leaf: Callable[[Variable], T], join: Callable[[dict[Key, T]], T]) -> T:
        def fold(cells: Mapping[tuple[Key, ...], Variable]) -> T:
            if () in cells:
                return leaf(cells[()])
            groups: dict[Key, dict[tuple[Key, ...], Variable]] = {}
            for keys, variable in cells.items():
                groups.setdefault(keys[0], {})[keys[1:]] = variable
            return join({key: fold(inner) for key, inner in groups.items()})

        return fold(self.cells)


def is_array(keys: Sequence[Key]) -> bool:
    return [key.value for key in keys] == list(range(len(keys)))


def splits(keys: Sequence[Any]) -> bool:
    """Whether these keys are pairs or the like, and so give arrays within arrays."""
    if not all(type(key) is tuple and len(key) == len(keys[0]) > 1 for key in keys):
        return False
    columns = [set(column) for column in zip(*keys, strict=True)]
    return all(
        len({str(data_of(part)) for part in column}) == len(column)
        and all(type(data_of(part)) in (int, str) for part in column)
        for column in columns
    )


def as_key(text: str) -> Data:
    is_number = text.removeprefix("-").isdecimal() and len(text) < 15 and str(int(text)) == text
    return int(text) if is_number else text


class Layout:
    def __init__(self, system: System, recording: Recording, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._meanings = vocabulary, system.about.keys
        self._keys: dict[Place, list[Any]] = dict(
            step.operands for step in recording.calls[code_of(one_per)]
        )
        self._levels: dict[tuple[Place, str], dict[str, tuple[Key, ...]]] = {}
        self.variables = {variable.node: variable for variable in system.variables}
        self.paths: dict[Node, tuple[Part, tuple[Key, ...]]] = {}
        self.parts: list[Part] = []
        declared = {
            name: component
            for component in system.about.components
            if component.kind != "internal"
            for _, names in component.rows
            for name in names
        }
        places = {v.place for v in system.variables if v.name not in declared}
        nested = {c for c, keys in places for n in range(len(keys)) if (c, keys[:n]) in places}
        taken: set[str] = set()
        found: dict[tuple[str, str, int], Part] = {}
        for variable in system.variables:
            place, component = variable.place, declared.get(variable.name)
            root = Place.called(component.name) if component else Place(place.component)
            kind = component.kind if component else "internal"
            is_ragged = kind == "internal" and place.component not in nested
            if (key := (kind, str(root), 0 if is_ragged else len(place.keys))) not in found:
                found[key] = Part(unused([camel(str(root))], taken), kind, str(root))
                self.parts.append(found[key])
            keys = self._keys_to(place, root, kind)
            found[key].cells[keys] = variable
            self.paths[variable.node] = found[key], keys

    def place(self, variable: Node, root: Term, without: int = 0) -> Term:
        """A variable in the position `root`, or what holds it so many levels further up."""
        part, keys = self.paths[variable]
        found = term("member", root, data=part.name)
        for key in keys[: len(keys) - without]:
            found = term("index", found, const(*key))
        return found

    def _keys_to(self, place: Place, root: Place, kind: str) -> tuple[Key, ...]:
        if kind == "internal":
            return tuple(Key(as_key(key), "") for key in place.keys)
        keys: list[Key] = []
        for depth in range(len(root.keys), len(place.keys)):
            is_inmost = depth == len(place.keys) - 1 and kind in ("pile", "hand")
            level = self._level(Place(place.component, place.keys[:depth]), kind * is_inmost)
            keys += level[place.keys[depth]]
        return tuple(keys)

    def _level(self, place: Place, holder: str) -> dict[str, tuple[Key, ...]]:
        """For each key of an array, a pile or a hand, the keys that stand for it here."""
        if (place, holder) not in self._levels:
            keys, meaning = self._keys[place], self._meanings.get(place.component)
            rows = keys if splits(keys) and not holder else [(key,) for key in keys]
            given = "depth" if holder == "pile" else not holder and meaning and meaning.meaning
            usual = "item" if holder else singular(place.component) or "key"
            nouns = [
                given or self._vocabulary.noun(dict.fromkeys(column)) or usual
                for column in zip(*rows, strict=True)
            ]
            self._levels[place, holder] = {
                str(key_of(key)): tuple(map(Key, map(key_of, row), nouns))
                for key, row in zip(keys, rows, strict=True)
            }
        return self._levels[place, holder]


def key_of(value: object) -> Data:
    """A member of an enumeration goes by its label, even if it is True or False."""
    return str(value).lower() if isinstance(value, bool) else data_of(value)
