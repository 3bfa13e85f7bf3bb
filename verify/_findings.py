"""What `check`, `compare` and `audit` return."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from rulespec import Ambiguity, System
from verify._notebook import Displayed
from verify._witness import Witness

Verdict = Literal["proved", "violated", "tested", "unknown"]


@dataclass(frozen=True)
class Figure:
    """A number with its uncertainty: a 95% interval if sampled, an error bound if computed."""

    value: float
    low: float
    high: float
    kind: Literal["sampled", "computed"]
    games: int = 0
    """How many games were played for it."""


@dataclass(frozen=True)
class Finding(Displayed):
    """What was found out about one property."""

    name: str
    verdict: Verdict
    method: str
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

    def to_json(self) -> dict[str, Any]:
        """The finding as the command line's `--json` gives it."""
        return {
            **vars(self),
            "readings": dict(self.readings),
            "witness": self.witness and self.witness.to_json(),
            "frequency": self.frequency and asdict(self.frequency),
        }


@dataclass(frozen=True)
class Check(Displayed):
    """The result of :func:`check`."""

    game: System
    results: tuple[Finding, ...]

    def __getitem__(self, name: str) -> Finding:
        return {result.name: result for result in self.results}[name]

    def to_json(self) -> dict[str, Any]:
        """The result as the command line's `--json` gives it."""
        return {**heading(self.game), "results": [result.to_json() for result in self.results]}


@dataclass(frozen=True)
class Figures:
    """How a game goes under one policy. Shares are of all games."""

    players: int
    policy: str
    wins: tuple[Figure, ...]
    """By seat, or one for a team."""
    ties: Figure
    unfinished: Figure
    """Stuck, faulty or past the move cap."""
    mean_turns: Figure | None
    """Over the finished games, if there are any."""
    lengths: Mapping[int, float]
    """The share of games that end in each number of turns."""

    def to_json(self) -> dict[str, Any]:
        """The figures as the command line's `--json` gives them."""
        return {**asdict(self), "lengths": {str(n): share for n, share in self.lengths.items()}}


@dataclass(frozen=True)
class Change:
    """One figure under two readings."""

    measure: str
    """Such as `wins of seat 0`, `ties` or `mean turns`."""
    first: Figure
    second: Figure
    difference: Figure
    """The second less the first."""

    @property
    def within_noise(self) -> bool:
        """Whether the difference's interval includes 0."""
        return self.difference.low <= 0 <= self.difference.high


@dataclass(frozen=True)
class Impact:
    """How much the choice between two readings matters under one policy."""

    policy: str
    reached: Figure | None
    """The share of games that come to a point of disagreement. It is not known for best play."""
    figures: tuple[Figures, Figures]
    changes: tuple[Change, ...]

    def to_json(self) -> dict[str, Any]:
        """The impact as the command line's `--json` gives it."""
        changes = [{**asdict(c), "within_noise": c.within_noise} for c in self.changes]
        return {
            "players": self.figures[0].players,
            "policy": self.policy,
            "reached": self.reached and asdict(self.reached),
            "changes": changes,
        }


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
    method: str
    summary: str
    players: tuple[int, ...]
    """The player counts that it holds for. The witness is for the first."""
    witness: Witness | None = None
    """The play under the first reading. Its `twin` is the same play under the second."""
    differences: tuple[Difference, ...] = ()
    impacts: tuple[Impact, ...] = ()
    """For each player count and policy."""

    def to_json(self) -> dict[str, Any]:
        """The pair as the command line's `--json` gives it."""
        return {
            **vars(self),
            "witness": self.witness and self.witness.to_json(),
            "differences": [asdict(difference) for difference in self.differences],
            "impacts": [impact.to_json() for impact in self.impacts],
        }


@dataclass(frozen=True)
class Comparison(Displayed):
    """The result of :func:`compare`."""

    game: System
    ambiguity: Ambiguity | None
    """None when two versions of a spec were compared."""
    pairs: tuple[Pair, ...]

    def to_json(self) -> dict[str, Any]:
        """The result as the command line's `--json` gives it."""
        about = self.ambiguity
        return {
            "name": about and about.name,
            "default": about and about.default,
            "readings": list(about.readings) if about else [],
            "gap": bool(about and about.is_gap),
            "cites": about.cites if about else [],
            "pairs": [pair.to_json() for pair in self.pairs],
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

    def to_json(self) -> dict[str, Any]:
        """The result as the command line's `--json` gives it."""
        return {
            "name": self.game.name,
            "title": self.game.title,
            "notes": self.game.notes,
            "results": [result.to_json() for result in self.results],
            "ambiguities": [comparison.to_json() for comparison in self.ambiguities],
            "uncited": self.uncited,
            "figures": [figures.to_json() for figures in self.figures],
        }


@dataclass(frozen=True)
class Audit(Displayed):
    """The result of :func:`audit`."""

    games: tuple[GameAudit, ...]
    complete: bool = True
    """False if the time limit cut the work short."""

    def to_json(self) -> dict[str, Any]:
        """The result as the command line's `--json` gives it."""
        return {"games": [game.to_json() for game in self.games], "complete": self.complete}


def heading(game: System) -> dict[str, Any]:
    """The keys that begin the JSON of every command about one game."""
    return {
        "game": game.name,
        "players": game.players,
        "readings": dict(game.readings),
        "notes": list(game.notes),
    }
