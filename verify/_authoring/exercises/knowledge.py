"""Whether the players of two specs know the same when they choose, whatever the names.

The two play alike when played face up, so each position has a *future* that both share. A mover's
*outlook* has, for each legal move, the futures that it may lead to for all that the mover can see.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from rulespec import System
from verify._analyses.compare.nameless.judging import MOST_POSITIONS
from verify._analyses.compare.nameless.routes import Route
from verify._analyses.compare.nameless.telling import Side
from verify._engines.likeness.charts import Positions, Sort, Spot
from verify._engines.likeness.futures import Futures, futures_of
from verify._results.witness import Witness
from verify._runtime.budget import Budget
from .feedback import Feedback

Outlook = frozenset[frozenset[int]]


class _Choice(NamedTuple):
    route: Route
    future: int
    outlook: Outlook


def wrong_knowledge(answer: System, solution: System, budget: Budget) -> Iterator[Feedback]:
    ours, theirs = (Positions(g, budget, MOST_POSITIONS, g.movers_view) for g in (answer, solution))
    charts = ours.charts(), theirs.charts()
    futures = futures_of([*charts[0], *charts[1]], budget)
    start, twin = next((a, b) for a, b in product(*charts) if futures.of(a) == futures.of(b))
    allowed: dict[int, set[Outlook]] = {}
    for choice in _choices(theirs, twin, futures):
        allowed.setdefault(choice.future, set()).add(choice.outlook)
    for route, future, outlook in _choices(ours, start, futures):
        if outlook not in allowed[future]:
            knows_more = any(_is_within(outlook, other) for other in allowed[future])
            slip = "can tell something that the rules keep secret"
            slip = slip if knows_more else "cannot see something that the rules let it see"
            trace = Side(ours, route, None).trace
            seat = trace.final.mover
            summary = f"When seat {seat} has to choose, it {slip}."
            yield Feedback(answer, summary, Witness(trace), seat=seat)


def _choices(positions: Positions, start: Spot, futures: Futures) -> list[_Choice]:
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
    ahead: dict[tuple[int, ...], dict[str, set[int]]] = {}
    for route, sight in views.items():
        for move, target in zip(route.end.moves, route.end.after, strict=True):
            ahead.setdefault(sight, {}).setdefault(move.name, set()).add(futures.of(target))
    outlooks = {sight: frozenset(map(frozenset, own.values())) for sight, own in ahead.items()}
    return [
        _Choice(route, futures.of(route.end), outlooks[sight])
        for route, sight in views.items()
        if not futures.is_passed(route.end)
    ]


def _is_within(outlook: Outlook, other: Outlook) -> bool:
    return all(any(futures <= wider for wider in other) for futures in outlook)
