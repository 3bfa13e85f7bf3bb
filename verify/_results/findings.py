"""What `check`, `compare` and `audit` return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal

from rulespec import Ambiguity, System
from .encoding import Displayed, Encoded, Kind
from .figures import Figure, Figures
from .witness import Witness

Verdict = Literal["proved", "violated", "tested", "unknown"]


class Method(Kind):
    EXHAUSTION = "exhaustion"
    INDUCTION = "induction"
    PLAYOUTS = "playouts"
    BOUNDED_SEARCH = "bounded search"
    DEPENDENCIES = "dependencies"


class Cause(Enum):
    """What lies behind a verdict, where that decides how it is told."""

    HOPELESS = auto()  # play goes on, but can never end
    HALTS = auto()  # play is stuck, or has a fault
    SAME_RULES = auto()  # two readings build the very same system


@dataclass(frozen=True)
class Finding(Displayed):
    """What was found out about one property."""

    name: str
    verdict: Verdict
    method: Method
    """How: `exhaustion`, `induction`, `playouts` or `bounded search`."""
    summary: str
    """One or two sentences for the game's designer."""
    players: tuple[int, ...]
    """The player counts that it holds for. The witness and the frequency are for the first."""
    basis: str = ""
    """How much stands behind the verdict, such as `all 5,478 positions` or `20,000 plays`."""
    witness: Witness | None = None
    frequency: Figure | None = None
    """The share of games in which it happens, under `policy`."""
    policy: str = "uniform"
    readings: Mapping[str, str] = field(default_factory=dict)
    """The readings it takes, where they are not the defaults."""
    details: tuple[str, ...] = ()
    """Further lines, such as the clauses that fail."""
    cites: tuple[str, ...] = ()
    """The rulebook's phrases that it is about."""
    closed_by: tuple[str, ...] = ()
    """For a gap: each `ambiguity=reading` under which it was no longer found."""
    endless_by_choice: bool | None = None
    """For `can-finish`: whether players can go round in circles without chance, if known."""
    _cause: Cause | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Check(Displayed):
    """The result of :func:`check`."""

    game: System
    results: tuple[Finding, ...]

    def __getitem__(self, name: str) -> Finding:
        return {result.name: result for result in self.results}[name]


@dataclass(frozen=True)
class Change(Encoded):
    """One figure under two readings."""

    measure: str
    """Such as `wins of seat 0`, `ties` or `mean turns`."""
    first: Figure
    second: Figure
    difference: Figure
    """The second less the first."""
    _unit: Literal["share", "turns"] = field(default="share", repr=False)

    @property
    def within_noise(self) -> bool:
        """Whether the difference's interval includes 0."""
        return self.difference.low <= 0 <= self.difference.high

    def _added(self) -> dict[str, Any]:
        return {"within_noise": self.within_noise}


@dataclass(frozen=True)
class Impact(Encoded):
    """How much the choice between two readings matters under one policy."""

    policy: str
    reached: Figure | None
    """The share of games that come to a point of disagreement. It is not known for best play."""
    figures: tuple[Figures, Figures]
    changes: tuple[Change, ...]

    _omitted = ("figures",)

    def _added(self) -> dict[str, Any]:
        return {"players": self.figures[0].players}


@dataclass(frozen=True)
class Difference:
    """One thing that two readings disagree on, in a position that both reach."""

    aspect: Literal["set-up", "result", "mover", "turn", "legal moves", "chances", "view", "fault"]
    first: str
    second: str


@dataclass(frozen=True)
class Pair(Displayed):
    """Two readings, or two versions of a spec, compared."""

    readings: tuple[str, str]
    verdict: Literal["differ", "same", "unknown"]
    method: Method
    summary: str
    players: tuple[int, ...]
    """The player counts that it holds for. The witness is for the first."""
    witness: Witness | None = None
    """The play under the first reading. Its `twin` is the same play under the second."""
    differences: tuple[Difference, ...] = ()
    impacts: tuple[Impact, ...] = ()
    """For each player count and policy."""
    _basis: str = field(default="", repr=False)
    _cause: Cause | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Comparison(Displayed):
    """The result of :func:`compare`."""

    game: System
    ambiguity: Ambiguity | None
    """None when two versions of a spec were compared."""
    pairs: tuple[Pair, ...]

    _omitted = ("game", "ambiguity")

    def _added(self) -> dict[str, Any]:
        about = self.ambiguity
        return {
            "name": about and about.name,
            "default": about and about.default,
            "readings": list(about.readings) if about else [],
            "gap": bool(about and about.is_gap),
            "cites": about.cites if about else [],
        }


@dataclass(frozen=True)
class GameAudit(Displayed):
    """Everything found out about one game."""

    game: System
    """With the fewest players audited, and the readings that the others were tried against."""
    results: tuple[Finding, ...]
    """The gravest first."""
    ambiguities: tuple[Comparison, ...]
    """Those that matter most first."""
    uncited: tuple[str, ...]
    """The rulebook's sentences that nothing cites, under any reading."""
    figures: tuple[Figures, ...]
    """For each player count and policy."""

    _omitted = ("game",)

    def _added(self) -> dict[str, Any]:
        return {"name": self.game.name, "title": self.game.title, "notes": self.game.notes}


@dataclass(frozen=True)
class Audit(Displayed):
    """The result of :func:`audit`."""

    games: tuple[GameAudit, ...]
    complete: bool = True
    """False if the time limit cut the work short."""
