"""A spec: a game's definition, before players, parameters and readings are chosen."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal
from weakref import WeakValueDictionary

from rulespec._base.notebook import Shown
from rulespec._base.rulebook import Rulebook
from rulespec._base.tiles import Panel

_live: WeakValueDictionary[bytes, Spec] = WeakValueDictionary()


@dataclass(frozen=True, eq=False, repr=False)
class Spec(Shown):
    """What :func:`spec` makes of a function. Pass it to :func:`load`."""

    name: str
    title: str
    players: range
    team: bool
    payoff: Literal["win", "score"]
    rulebook: Rulebook | None
    file: str
    summary: str
    define: Callable[[Any], None] | None
    picture: Callable[..., Iterable[Panel]] | None = None
    rulebook_file: str = ""
    restated: bool = False
    identity: bytes = field(default_factory=lambda: os.urandom(8))
    _folder: str = ""  # where the paths of its rulebook and tables start

    def __post_init__(self) -> None:
        _live.setdefault(self.identity, self)

    def __reduce__(self) -> tuple[Any, ...]:
        # Workers get the data but never the author's code, so they need no copy of the file.
        return _restore, ({**vars(self), "define": None, "picture": None},)

    @property
    def says(self) -> str:
        """The words that lead in to a quotation."""
        return "The rulebook, as restated, says" if self.restated else "The rulebook says"

    def __repr__(self) -> str:
        return f"<spec {self.name}>"


def _restore(fields: dict[str, Any]) -> Spec:
    return _live.get(fields["identity"]) or Spec(**fields)
