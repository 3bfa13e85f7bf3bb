"""How games go, whether they were played or solved, in numbers with their uncertainty."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import hypot, sqrt
from typing import Any, Generic, Literal, TypeVar

from rulespec import System
from rulespec._core.sides import Sides
from .encoding import Encoded

_Z = 1.959963984540054  # 95% of a normal distribution is within this many deviations


@dataclass(frozen=True)
class Figure:
    """A number with its uncertainty: a 95% interval if sampled, an error bound if computed."""

    value: float
    low: float
    high: float
    kind: Literal["sampled", "computed"]
    games: int = 0
    """How many games were played for it."""


def share(count: int, games: int) -> Figure:
    """Wilson's interval, which holds up for rare events."""
    if not games:
        return Figure(0.0, 0.0, 1.0, "sampled", 0)
    count, games = int(count), int(games)
    middle = (count + _Z**2 / 2) / (games + _Z**2)
    half = _Z * sqrt(count * (games - count) / games + _Z**2 / 4) / (games + _Z**2)
    low, high = middle - half if count else 0.0, middle + half if count < games else 1.0
    return Figure(count / games, low, high, "sampled", games)


@dataclass(frozen=True)
class Moments:
    """All that a mean and its interval need to know of some whole numbers."""

    count: int = 0
    total: int = 0
    squares: int = 0

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )


def mean(histogram: Mapping[int, int]) -> Figure | None:
    """The mean of values that each came up so many times."""
    parts = (Moments(n, value * n, value * value * n) for value, n in histogram.items())
    moments = sum(parts, Moments())
    return mean_of(moments) if moments.count else None


def mean_of(moments: Moments) -> Figure:
    """By Student's interval. One value says nothing of the spread, so it is given as it is."""
    games, total, squares = moments.count, moments.total, moments.squares
    half = 0.0
    if games > 1:
        half = _student(games - 1) * sqrt((squares * games - total**2) / (games - 1)) / games
    return Figure(total / games, total / games - half, total / games + half, "sampled", games)


def _student(freedom: int) -> float:
    if freedom > 1000:  # scipy is slow to import, and this is right to five places
        return _Z + (_Z**3 + _Z) / (4 * freedom)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


def difference(first: Figure, second: Figure) -> Figure:
    """The second less the first. Samples must be independent; this is Newcombe's interval."""
    value = second.value - first.value
    below = (second.value - second.low, first.high - first.value)
    above = (second.high - second.value, first.value - first.low)
    if first.kind == second.kind == "computed":
        return Figure(value, value - sum(below), value + sum(above), "computed")
    games = min(figure.games for figure in (first, second) if figure.kind == "sampled")
    return Figure(value, value - hypot(*below), value + hypot(*above), "sampled", games)


def computed(value: float, error: float) -> Figure:
    return Figure(value, value - error, value + error, "computed")


def computed_share(chance: Fraction, error: float) -> Figure:
    value = min(float(chance), 1.0)
    return Figure(value, max(value - error, 0.0), min(value + error, 1.0), "computed")


N = TypeVar("N", int, Fraction)


@dataclass(frozen=True)
class Figures(Encoded):
    """How a game goes under one policy. Shares are of all games."""

    players: int
    policy: str
    wins: tuple[Figure, ...]
    """By side."""
    ties: Figure
    unfinished: Figure
    """Stuck, faulty or past the move cap."""
    mean_turns: Figure | None
    """Over the finished games, if there are any."""
    lengths: Mapping[int, float]
    """The share of games that end in each number of turns."""
    sides: Sides
    """The seats of each side."""
    cut_off: Figure | None = None
    """If any sampled games were still going at the move cap: their share. They are `unfinished`."""
    max_moves: int | None = None
    """The move cap, if games were sampled."""


@dataclass(frozen=True)
class Outcomes(Generic[N]):
    """How many games go each way, or the chance of each."""

    wins: tuple[N, ...]  # each side's sole wins
    ties: N
    losses: N  # a team's
    stuck: N
    faulty: N
    unfinished: N
    endings: Mapping[str, N]
    mean_turns: Figure | None
    lengths: Mapping[int, float]

    def shown(self, show: Callable[[N], object]) -> dict[str, Any]:
        """The fields that a simulation and odds have in common, but for the mean."""
        singles = ("ties", "losses", "stuck", "faulty", "unfinished")
        return {
            **{name: show(getattr(self, name)) for name in singles},
            "wins": tuple(map(show, self.wins)),
            "endings": {name: show(amount) for name, amount in self.endings.items()},
            "lengths": self.lengths,
        }

    def figures(self, show: Callable[[N], Figure], system: System, policy: str) -> Figures:
        wins, unfinished = tuple(map(show, self.wins)), self.stuck + self.faulty + self.unfinished
        return Figures(
            system.players, policy, wins, show(self.ties), show(unfinished), self.mean_turns,
            self.lengths, system.sides,
        )  # fmt: skip
