"""What `compare` returns when it ignores names."""

from dataclasses import dataclass
from typing import Any, Literal

from .encoding import encode
from .findings import Pair


@dataclass(frozen=True)
class Counterparts:
    """Some names in the first spec, and what stands for them in the second."""

    kind: Literal["move", "state", "ending", "deal", "turn"]
    first: tuple[str, ...]
    second: tuple[str, ...]


@dataclass(frozen=True)
class Likeness(Pair):
    """Two specs, compared whatever their names. A witness's `twin` is in the second's names."""

    matching: tuple[Counterparts, ...] = ()
    """If they are the same: the moves, the state and the endings that go together."""
    play: tuple[Counterparts, ...] = ()
    """If they differ: the deal and each turn of the witness, beside those of its twin."""
    hidden: tuple[bool, bool] = (False, False)
    """Whether each hides something from a player. Who sees what is not compared."""

    def _added(self) -> dict[str, Any]:
        if not (self.witness and (twin := self.witness.twin)):
            return {}
        other = {"moves": twin.moves, "turns": twin.turns, "deal": twin.deal}
        return {"witness": self.witness.to_json() | {"other": encode(other)}}
