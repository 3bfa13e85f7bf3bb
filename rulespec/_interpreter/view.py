"""What a picture may show: a seat's view, or everything with the hidden things marked."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from rulespec._base.errors import require, unknown
from rulespec._base.tiles import COLOURS, Shape, Tile
from rulespec._core.evaluate import Program
from rulespec._core.system import System, Value, spell
from .state import State

Face = Callable[[Any], Tile]


class Holder(NamedTuple):
    """One pile or hand."""

    names: tuple[str, ...]
    kinds: tuple[str, ...]  # what a hand's variables count; empty for a pile


class View(Mapping[str, Value]):
    """The values that a picture may show, by name. What the viewer cannot see is not in it."""

    def __init__(self, state: State, seats: Collection[int] | None = None) -> None:
        game = state.game
        require("seat", seats or (), range(game.players))
        answers = _looking(game)(state._values)
        audience = range(game.players) if seats is None else seats
        self._game = game
        self._shown: dict[str, Value] = {}
        self._hidden: set[str] = set()
        for place, sight in zip(range(0, len(answers), game.players + 1), game.sights, strict=True):
            seen = all(answers[place + 1 + seat] for seat in audience)
            if not seen:
                self._hidden.add(sight.name)
            if seen or seats is None:
                self._shown[sight.name] = _decode(sight.domain.decode, answers[place])

    def __getitem__(self, name: str) -> Value:
        return self._shown[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._shown)

    def __len__(self) -> int:
        return len(self._shown)

    def tile(self, name: str, face: Face | None = None, *, shape: Shape = "square") -> Tile:
        """A variable as a tile: `face(value)`, an empty place for None, or `?` if it is unseen."""
        if name in self._shown:
            return self._tile(self[name], name in self._hidden, face, shape)
        if name not in self._hidden:
            raise ValueError(unknown("variable", name, (s.name for s in self._game.sights)))
        return Tile("?", shape, hidden=True)

    def tiles(self, name: str, face: Face | None = None, *, shape: Shape = "card") -> list[Tile]:
        """The items of a pile, top first, or of a hand. One `?` stands for all that is unseen."""
        if name not in holders(self._game):
            raise ValueError(unknown("pile or hand", name, holders(self._game)))
        holder = holders(self._game)[name]
        tiles: list[Tile] = []
        for variable, items in self._contents(holder):
            if items is not None:
                for copy, item in enumerate(items):
                    tile = self._tile(item, variable in self._hidden, face, shape)
                    tiles.append(
                        replace(tile, _item=f"{variable} {copy}") if holder.kinds else tile
                    )
            elif tiles[-1:] != [unseen := Tile("?", shape, hidden=True)]:
                tiles.append(unseen)
        return tiles

    def _contents(self, holder: Holder) -> Iterator[tuple[str, list[Value] | None]]:
        """Each variable of a pile or hand with the items that it stands for, or None if unseen."""
        for place, name in enumerate(holder.names):
            if name not in self._shown:
                yield name, None
            elif holder.kinds:
                kind = holder.kinds[place]
                number = kind.removeprefix("-").isdecimal() and str(int(kind)) == kind
                yield name, [int(kind) if number else kind] * int(self[name] or 0)
            elif self[name] is None:
                return  # a pile has no holes
            else:
                yield name, [self[name]]

    @staticmethod
    def _tile(value: Value, hidden: bool, face: Face | None, shape: Shape) -> Tile:
        tile = Tile("", shape) if value is None else face(value) if face else plain(value, shape)
        return replace(tile, hidden=True) if hidden else tile


def plain(value: Value, shape: Shape) -> Tile:
    """The value's name, in its colour if it names one."""
    return Tile(spell(value), shape, next((c for c in COLOURS if c == value), "plain"))


@lru_cache(maxsize=16)
def holders(game: System) -> dict[str, Holder]:
    return {
        f"{component.name}[{key}]" if key else component.name: Holder(names, component.columns)
        for component in game.about.components
        if component.kind in ("pile", "hand")
        for key, names in component.rows
    }


@lru_cache(maxsize=16)
def _looking(game: System) -> Program:
    return Program([node for s in game.sights for node in (s.value, *s.seen)], game.nodes)


def _decode(decode: Callable[[int], Value], code: int) -> Value:
    try:
        return decode(code)
    except IndexError:  # a shown value, in a position with a fault
        return code
