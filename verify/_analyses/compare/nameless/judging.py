"""The verdict on two specs, whatever their names."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Literal

from rulespec import LimitError, System
from rulespec._base.errors import counted, listing
from verify._analyses.compare.parting import ASPECTS
from verify._engines.graph.origins import MOST_DEALS, TooManyDeals
from verify._engines.likeness.charts import Positions, Spot
from verify._engines.likeness.futures import NEVER, Futures, futures_of
from verify._results.findings import VERSIONS, Method
from verify._results.likeness import Likeness
from verify._results.witness import Witness
from verify._results.wording import players_of
from verify._runtime.budget import Budget
from .blind import under_one_matching
from .matching import Matcher
from .parting import part
from .telling import difference, side_by_side, sides_of

MOST_POSITIONS = 300_000

Games = tuple[System, System]

_WHICH = "the first", "the second"
_SAME_ONLY_FACE_UP = (
    "They are the same to players who see everything. But no one matching of the moves was found to"
    " fit every position, so they may differ to a player who has to guess."
)
_FACE_UP = {
    "same": "and who sees what was not compared",
    "differ": "which was played face up: a card dealt early is not like one drawn later",
    "unknown": "and who sees what was not compared",
}


def likeness(games: Games, budget: Budget, *, deep: bool = False) -> Likeness:
    most = MOST_POSITIONS * (10 if deep else 1)
    try:
        explored = [_explored(*pair, budget, most) for pair in zip(games, _WHICH, strict=True)]
        ours, theirs = (positions.charts() for positions in explored)
        futures = futures_of([*ours, *theirs], budget)
        depths = {(a, b): futures.parting(a, b) for a, b in product(ours, theirs)}
        starts = max(depths, key=depths.__getitem__)
        if depths[starts] != NEVER:
            return _differ(games, explored, starts, futures)
        is_open = all(game.hides_nothing for game in games)
        matcher = Matcher(explored, starts, futures, budget) if is_open else None
        if not matcher or matcher.is_tangled:
            fixed = under_one_matching(games, starts, futures, budget)
            matcher = Matcher(explored, starts, fixed, budget) if fixed else matcher
        if not matcher:
            return _verdict(games, "unknown", _SAME_ONLY_FACE_UP)
        return _same(games, explored, matcher)
    except LimitError as error:
        return undecided(games, str(error))


def likeness_for_all(
    ours: Mapping[int, System], theirs: Mapping[int, System], budget: Budget, *, deep: bool
) -> Likeness:
    """For each number of players that both allow, until they are not proved the same."""
    shared = [count for count in theirs if count in ours]
    lacking = theirs.keys() - ours.keys()
    remarks = [f"The first is not for {players_of(lacking)}."] if lacking else []
    if not shared:
        games = ours[min(ours)], theirs[min(theirs)]
        return _verdict(games, "differ", remarks[0])
    for done, count in enumerate(shared):
        pair = likeness((ours[count], theirs[count]), budget, deep=deep)
        if pair.verdict != "same":
            remarks += [f"They are the same for {players_of(shared[:done])}."] if done else []
            break
    else:
        pair = replace(pair, players=tuple(shared))
    added = "".join(f" {remark}" for remark in remarks)
    return replace(pair, summary=pair.summary + added, _remark=(pair._remark + added).strip())


def undecided(games: Games, why: str) -> Likeness:
    return _verdict(games, "unknown", f"There is no verdict. {why.removesuffix('.')}.")


def _explored(game: System, which: str, budget: Budget, most: int) -> Positions:
    try:
        return Positions(game, budget, most)
    except TooManyDeals:
        why = f"It can be dealt in more than {MOST_DEALS:,} ways."
    except LimitError as error:
        why = str(error)
    raise LimitError(f"{which.capitalize()} spec could not be explored. {why}")


def _same(games: Games, explored: list[Positions], matcher: Matcher) -> Likeness:
    ours, theirs = (positions.found.states for positions in explored)
    basis = f"all {counted(ours, 'position')} of the first, and {theirs:,} of the second"
    summary = f"They are the same game: proved by exhaustion ({basis})."
    spare = "In places one has more moves than the other, but they come to the same."
    pair = _verdict(games, "same", spare * matcher.has_spare_moves)
    summary = f"{summary} {pair.summary}".strip()
    return replace(pair, summary=summary, matching=matcher.counterparts())


def _differ(
    games: Games,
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
    summary = f"They part {moment}, over {ASPECTS[found.aspect]}."
    if unlike := _unlike_settings(*games) | _unlike_settings(*games[::-1]):
        summary += f" They do not have the same setting of {listing(sorted(unlike), 4)}."
    return replace(
        _verdict(games, "differ", summary),
        witness=Witness(first.trace, "turns" if is_soonest else None, second.trace),
        differences=(found,),
        play=side_by_side(first, second),
    )


def _unlike_settings(game: System, other: System) -> set[str]:
    """The parameters and ambiguities that the other has otherwise, or lacks though they are set."""
    theirs = {**other.parameters, **other.readings}
    usual = {p.name: p.value if p.is_table else p.default for p in game.about.parameters}
    usual |= {doubt.name: doubt.default for doubt in game.ambiguities}
    ours = {**game.parameters, **game.readings}
    return {name for name, value in ours.items() if value != theirs.get(name, usual[name])}


def _verdict(games: Games, verdict: Literal["same", "differ", "unknown"], summary: str) -> Likeness:
    hidden = not games[0].hides_nothing, not games[1].hides_nothing
    if any(hidden):
        who = "Both have" if all(hidden) else f"Only {_WHICH[hidden[1]]} has"
        summary += f" {who} hidden information, {_FACE_UP[verdict]}."
    summary, players = summary.strip(), (games[0].players,)
    return Likeness(
        VERSIONS, verdict, Method.EXHAUSTION, summary, players, hidden=hidden, _remark=summary
    )
