"""What `check`, `compare` and `audit` return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from rulespec import Ambiguity, System
from rulespec._core.about import UNRULED
from .encoding import Displayed, Encoded, Kind
from .figures import Figure, Figures
from .questions import Question
from .witness import Witness

Verdict = Literal["proved", "violated", "tested", "unknown"]

BUILDS = "builds"
"""The name of the finding that a spec refuses some readings together."""

VERSIONS = ("old", "new")
"""What stands for the readings when two specs are compared."""


class Method(Kind):
    EXHAUSTION = "exhaustion"
    INDUCTION = "induction"
    PLAYOUTS = "playouts"
    BOUNDED_SEARCH = "bounded search"
    DEPENDENCIES = "dependencies"
    PLAYS = "plays"


class Cause(Enum):
    """What lies behind a verdict, where that decides how it is told."""

    HOPELESS = auto()  # play goes on, but can never end
    HALTS = auto()  # play is stuck, or has a fault
    LIMIT = auto()  # of time or memory, which came before a proof could
    SAME_RULES = auto()  # two readings build the very same system


class Use(NamedTuple):
    """Whether one rule or goal is in use, and what to say if it is not."""

    verdict: Verdict
    sentence: str


@dataclass(frozen=True)
class Finding(Displayed):
    """What was found out about one property."""

    name: str
    verdict: Verdict
    method: Method
    """How: `exhaustion`, `induction`, `playouts`, `bounded search`, `dependencies` or `plays`."""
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
    """For a gap or a trap: each `ambiguity=reading` under which it is gone, with no fault."""
    endless_by_choice: bool | None = None
    """For `can-finish`: whether players can go on for ever whatever chance does, if known."""
    closures: Mapping[str, Verdict] = field(default_factory=dict)
    """For each of `closed_by`, whether that is `proved` or `tested`."""
    why: str = ""
    """For a violated `can-finish` or `never-stuck`: what keeps the game from its end.
    For a gap that ends in a fault: the fault."""
    _uses: Mapping[Any, Use] = field(default_factory=dict, repr=False)
    _cause: Cause | None = field(default=None, repr=False)

    @property
    def _is_defect(self) -> bool:
        """That a stuck game cannot finish is no second defect."""
        return self.verdict == "violated" and self._cause is not Cause.HALTS

    @property
    def _gap(self) -> str | None:
        """The gap that it shows to be real: with no rule there, play sticks or has a fault."""
        gaps = (name for name, reading in self.readings.items() if reading == UNRULED)
        halts = self.name == "never-stuck" or (self.name == "in-range" and self.why)
        return next(gaps, None) if halts else None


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
    _cap: int | None = field(default=None, repr=False)  # the moves after which games were cut off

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
        caps = [figures.max_moves for figures in self.figures]
        cut_off = [figures.cut_off for figures in self.figures]
        return {"players": self.figures[0].players, "cut_off": cut_off, "max_moves": caps}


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
    _setback: str | None = field(default=None, repr=False)  # why some work is undone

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
    questions: tuple[Question, ...] = ()
    """Those that are open, the gravest first."""
    settled: tuple[Question, ...] = ()
    """Those that the spec marks as intended."""

    _omitted = ("game",)

    def _added(self) -> dict[str, Any]:
        game, restated = self.game, self.game.about.spec.restated
        return {"name": game.name, "title": game.title, "notes": game.notes, "restated": restated}

    @property
    def _defects(self) -> list[Finding]:
        return [finding for finding in self.results if finding._is_defect]


@dataclass(frozen=True)
class Audit(Displayed):
    """The result of :func:`audit`."""

    games: tuple[GameAudit, ...]
    complete: bool = True
    """False if a limit, or the death of a worker, left some work undone."""
    _setback: str | None = field(default=None, repr=False)  # which of those

    @property
    def _names(self) -> list[str]:
        """For the folders of the games' witnesses."""
        return [audit.game.name for audit in self.games]
