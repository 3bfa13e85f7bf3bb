"""What a packed script has in place of modules that are slow to load in a browser."""

from collections.abc import Callable, Iterator
from typing import Any


class Namespace:
    """Any attributes. Only those that the script's code names are packed."""

    def __init__(self, **attributes: object) -> None:
        for name, value in attributes.items():
            setattr(self, name, value)


class Lookup:
    """For `Mapping`."""

    _shown: dict[str, Any]

    def __contains__(self, name: str) -> bool:
        return name in self._shown

    def __getitem__(self, name: str) -> Any:
        return self._shown[name]

    def get(self, name: str, default: object = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401 (this is `get`)

    def keys(self) -> Any:
        return self._shown.keys()

    def values(self) -> Any:
        return self._shown.values()

    def items(self) -> Any:
        return self._shown.items()


def method(owner: object, name: str) -> Callable[..., Any]:
    """It is looked up late, since a class gets its methods last."""
    return lambda *arguments, **keywords: getattr(owner, name)(*arguments, **keywords)


def cast(kind: object, value: Any) -> Any:
    return value


def replace(old: Any, /, **changes: object) -> Any:
    new = object.__new__(type(old))
    for name, value in (old.__dict__ | changes).items():
        setattr(new, name, value)
    if hasattr(new, "__post_init__"):
        new.__post_init__()
    return new


def _described(kind: type, names: tuple[str, ...], values: Any) -> str:
    pairs = (f"{name}={value!r}" for name, value in zip(names, values, strict=True))
    return f"{kind.__name__}({', '.join(pairs)})"


def named_tuple(names: tuple[str, ...], defaults: dict[str, Any]) -> type:
    class Row(tuple):  # type: ignore[type-arg]
        _fields = names

        def __new__(cls, *values: object, **named: object) -> Any:
            rest = [(defaults | named)[name] for name in names[len(values) :]]
            return tuple.__new__(cls, (*values, *rest))

        def __repr__(self) -> str:
            return _described(type(self), names, self)

        def _asdict(self) -> dict[str, Any]:
            return dict(zip(names, self, strict=True))

        def _replace(self, **changes: object) -> Any:
            return type(self)(**(self._asdict() | changes))

    def field(place: int) -> property:
        return property(lambda row: row[place])

    for place, name in enumerate(names):
        setattr(Row, name, field(place))
    return Row


def record(names: tuple[str, ...], defaults: dict[str, Any], factories: dict[str, Any]) -> type:
    """The base of a dataclass."""

    def values(own: object) -> Iterator[Any]:
        return (getattr(own, name) for name in names)

    class Record:
        def __init__(self, *ordered: object, **named: object) -> None:
            given = defaults | {name: make() for name, make in factories.items()} | named
            for name, value in (given | dict(zip(names, ordered, strict=False))).items():
                setattr(self, name, value)
            if hasattr(self, "__post_init__"):
                self.__post_init__()

        def __eq__(self, other: object) -> bool:
            return type(self) is type(other) and tuple(values(self)) == tuple(values(other))

        def __lt__(self, other: object) -> bool:
            return tuple(values(self)) < tuple(values(other))

        def __hash__(self) -> int:
            return hash(tuple(values(self)))

        def __repr__(self) -> str:
            return _described(type(self), names, values(self))

    return Record
