"""The verdict on two specs, whatever their names."""

from dataclasses import replace
from itertools import product
from typing import Literal

from rulespec import LimitError, System
from rulespec._base.errors import counted
from verify._analyses.compare.parting import ASPECTS
from verify._engines.graph.origins import MOST_DEALS, TooManyDeals
from verify._engines.likeness.charts import Positions, Spot
from verify._engines.likeness.futures import NEVER, Futures, futures_of
from verify._results.findings import Method
from verify._results.likeness import Likeness
from verify._results.witness import Witness
from verify._runtime.budget import Budget
from .matching import Matcher
from .parting import part
from .telling import difference, side_by_side, sides_of

MOST_POSITIONS = 300_000

Games = tuple[System, System]
Labels = tuple[str, str]

_WHICH = "the first", "the second"
_FACE_UP = {
    "same": "which was played face up: they may still differ in what the players see",
    "differ": "which was played face up: a card dealt early is not like one drawn later",
    "unknown": "which would be played face up",
}


def likeness(games: Games, labels: Labels, budget: Budget, most: int = MOST_POSITIONS) -> Likeness:
    try:
        explored = [_explored(*pair, budget, most) for pair in zip(games, _WHICH, strict=True)]
        ours, theirs = (positions.charts() for positions in explored)
        futures = futures_of([*ours, *theirs], budget)
        depths = {(a, b): futures.parting(a, b) for a, b in product(ours, theirs)}
        starts = max(depths, key=depths.__getitem__)
        if depths[starts] == NEVER:
            return _same(games, labels, explored, Matcher(explored, starts, futures, budget))
        return _differ(games, labels, explored, starts, futures)
    except LimitError as error:
        return undecided(games, labels, str(error))


def undecided(games: Games, labels: Labels, why: str) -> Likeness:
    return _verdict(games, labels, "unknown", f"There is no verdict. {why.removesuffix('.')}.")


def _explored(game: System, which: str, budget: Budget, most: int) -> Positions:
    try:
        return Positions(game, budget, most)
    except TooManyDeals:
        why = f"It can be dealt in more than {MOST_DEALS:,} ways."
    except LimitError as error:
        why = str(error)
    raise LimitError(f"{which.capitalize()} spec could not be explored. {why}")


def _same(games: Games, labels: Labels, explored: list[Positions], matcher: Matcher) -> Likeness:
    ours, theirs = (positions.found.states for positions in explored)
    basis = f"all {counted(ours, 'position')} of the first, and {theirs:,} of the second"
    summary = f"They are the same game: proved by exhaustion ({basis})."
    if matcher.has_spare_moves:
        summary += " In places one has more moves than the other, but they come to the same."
    return replace(_verdict(games, labels, "same", summary), matching=matcher.counterparts())


def _differ(
    games: Games,
    labels: Labels,
    explored: list[Positions],
    starts: tuple[Spot, Spot],
    futures: Futures,
) -> Likeness:
    parting = part(*starts, futures)
    first, second = sides_of(explored, parting)
    found = difference(first, second, parting)
    turn = max(first.trace.turns, second.trace.turns)
    is_soonest = turn <= 1 or (parting.depth == 0 and not futures.graph.circling)
    moment = f"in turn {turn}" if turn else "from the start"
    return replace(
        _verdict(games, labels, "differ", f"They part {moment}, over {ASPECTS[found.aspect]}."),
        witness=Witness(first.trace, "turns" if is_soonest else None, second.trace),
        differences=(found,),
        play=side_by_side(first, second),
    )


def _verdict(
    games: Games, labels: Labels, verdict: Literal["same", "differ", "unknown"], summary: str
) -> Likeness:
    hidden = not games[0].hides_nothing, not games[1].hides_nothing
    if any(hidden):
        who = "Both have" if all(hidden) else f"Only {_WHICH[hidden[1]]} has"
        summary += f" {who} hidden information, {_FACE_UP[verdict]}."
    return Likeness(labels, verdict, Method.EXHAUSTION, summary, (games[0].players,), hidden=hidden)
