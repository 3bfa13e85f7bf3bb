"""What `compare` returns when it ignores names."""

from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal

from rulespec._base.errors import listing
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
    _remark: str = field(default="", repr=False)  # what a table has to add to the verdict

    @property
    def _rows(self) -> list[tuple[str, str, str]]:
        """The matching, or the plays and where they end, each with a label."""
        turns = (f"turn {number}" for number in count(1))
        rows: list[tuple[str, str, str]] = [
            (row.kind, listing(row.first, 4), listing(row.second, 4)) for row in self.matching
        ]
        for row in self.play:
            label = next(turns) if row.kind == "turn" else row.kind
            rows.append((label, ", ".join(row.first), ", ".join(row.second)))
        return [*rows, *((found.aspect, found.first, found.second) for found in self.differences)]

    def _added(self) -> dict[str, Any]:
        if not (self.witness and (twin := self.witness.twin)):
            return {}
        other = {"moves": twin.moves, "turns": twin.turns, "deal": twin.deal}
        return {"witness": self.witness.to_json() | {"other": encode(other)}}
