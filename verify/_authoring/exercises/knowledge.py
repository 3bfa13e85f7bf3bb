"""Whether the players of two specs know the same when they choose, whatever the names.

The two play alike when played face up, so each position has a *future* that both share. A mover's
*outlook* has, for each legal move, the futures that it may lead to for all that the mover can see.
Its *odds* say how likely each of them is, if everyone has played at random.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from rulespec import System
from verify._analyses.compare.nameless.judging import MOST_POSITIONS
from verify._analyses.compare.nameless.routes import Route
from verify._analyses.compare.nameless.telling import Side
from verify._engines.likeness.charts import Positions, Sort, Spot
from verify._engines.likeness.futures import Futures, futures_of
from verify._engines.likeness.loops import Unlooped
from verify._results.witness import Witness
from verify._runtime.budget import Budget
from .feedback import Feedback

_TURNS_WEIGHED = 8  # an exercise has shown all its kinds of choice by then

Outlook = frozenset[frozenset[int]]
Odds = frozenset[frozenset[tuple[int, Fraction]]]


class _Choice(NamedTuple):
    route: Route
    future: int
    outlook: Outlook
    odds: Odds


def wrong_knowledge(
    answer: System, solution: System, budget: Budget, *, weigh: bool
) -> Iterator[Feedback]:
    """With `weigh`, the odds must be right too."""
    ours, theirs = (Positions(g, budget, MOST_POSITIONS, g.movers_view) for g in (answer, solution))
    charts = ours.charts(), theirs.charts()
    futures = futures_of([*charts[0], *charts[1]], budget)
    start, twin = next((a, b) for a, b in product(*charts) if futures.of(a) == futures.of(b))
    allowed: dict[int, set[Outlook]] = {}
    right_odds = set()
    for choice in _choices(theirs, twin, futures, weigh):
        allowed.setdefault(choice.future, set()).add(choice.outlook)
        right_odds.add((choice.future, choice.odds))
    for route, future, outlook, odds in _choices(ours, start, futures, weigh):
        if outlook not in allowed[future]:
            knows_more = any(_is_within(outlook, other) for other in allowed[future])
            slip = "can tell something that the rules keep secret"
            slip = slip if knows_more else "cannot see something that the rules let it see"
        elif any(odds) and (future, odds) not in right_odds:
            slip = "has other chances of guessing what is hidden than the rules give it"
        else:
            continue
        trace = Side(ours, route, None).trace
        seat = trace.final.mover
        summary = f"When seat {seat} has to choose, it {slip}."
        yield Feedback(answer, summary, Witness(trace), seat=seat)


def _choices(positions: Positions, start: Spot, futures: Futures, weigh: bool) -> list[_Choice]:
    """Each choice that matters, the soonest first."""
    routes, seen = [Route(start)], {start}
    for route in routes:
        for further in route.onward():
            if further.end not in seen:
                seen.add(further.end)
                routes.append(further)
    view = positions.game.movers_view
    views = {
        route: tuple(positions._read(node, route.end.position) for node in view)
        for route in routes
        if route.end.sort is Sort.CHOICE
    }
    visits = _visits(start, futures.graph) if weigh else {}
    ahead: dict[tuple[int, ...], dict[str, dict[int, Fraction]]] = {}
    for route, sight in views.items():
        for move, target in zip(route.end.moves, route.end.after, strict=True):
            shares = ahead.setdefault(sight, {}).setdefault(move.name, defaultdict(Fraction))
            shares[futures.of(target)] += visits.get(route.end, 0)
    outlooks = {sight: frozenset(map(frozenset, own.values())) for sight, own in ahead.items()}
    odds = {sight: frozenset(map(_in_proportion, own.values())) for sight, own in ahead.items()}
    return [
        _Choice(route, futures.of(route.end), outlooks[sight], odds[sight])
        for route, sight in views.items()
        if not futures.is_passed(route.end)
    ]


def _visits(start: Spot, graph: Unlooped) -> dict[Spot, Fraction]:
    """How often random play comes to each spot in its first turns, on average."""
    visits: dict[Spot, Fraction] = defaultdict(Fraction)
    arriving = defaultdict(Fraction, {start: Fraction(1)})
    # Each new turn has been passed when play comes to it, and so waits for the next round.
    in_order = sorted(graph.spots, key=lambda spot: (not graph.is_stop(spot), -graph.rank[spot]))
    for _ in range(_TURNS_WEIGHED):
        for spot in filter(arriving.__contains__, in_order):
            chance, (after, weights) = arriving.pop(spot), graph.ways(spot)
            visits[spot] += chance
            weights = weights or [1] * len(after)  # a new turn has none
            for target, weight in zip(after, weights, strict=True):
                arriving[target] += chance * weight / sum(weights)
    return visits


def _in_proportion(shares: Mapping[int, Fraction]) -> frozenset[tuple[int, Fraction]]:
    whole = sum(shares.values())
    return frozenset((future, share / whole) for future, share in shares.items() if share)


def _is_within(outlook: Outlook, other: Outlook) -> bool:
    return all(any(futures <= wider for wider in other) for futures in outlook)
