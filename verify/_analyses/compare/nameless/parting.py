"""Two plays, one of each game, that keep together for as long as they can and then part."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import Literal, NamedTuple

from rulespec._core.system import Move
from verify._engines.likeness.charts import Sort, Spot
from verify._engines.likeness.futures import Futures
from .routes import Route, passing

Both = tuple[Route, Route]

_MOST_WEIGHED = 60  # of each side's ways on. Any would do; weighing them only makes a play readable


class Share(NamedTuple):
    """The chance of something, and the ways to it."""

    chance: Fraction
    routes: Sequence[Route]


class Parting(NamedTuple):
    routes: Both
    aspect: Literal["result", "mover", "turn", "legal moves", "chances"]
    depth: int  # how many more stops it would take for results to differ
    shares: tuple[Share, Share] | None = None  # of a difference in chances


def part(first: Spot, second: Spot, futures: Futures) -> Parting:
    """After each step the two futures still differ at `depth`, and at no lesser one."""
    here, depth = (Route(first), Route(second)), futures.parting(first, second)
    while True:
        a, b = ahead = _unforced(here[0]), _unforced(here[1])
        if a.end.sort is b.end.sort is Sort.TURN:
            here, depth = (a.onward()[0], b.onward()[0]), depth - 1
        elif plain := _plain_difference(here, ahead, futures, depth):
            return plain
        elif step := _step(ahead, futures, depth):
            here, depth = step
        else:
            return Parting(ahead, "chances", depth, _unlike_shares(ahead, futures, depth))


def _unforced(route: Route) -> Route:
    """On to where there is more than one way, or a turn or the game ends."""
    seen = set()
    while route.end.sort is Sort.CHANCE and len(route.end.after) == 1 and route.end not in seen:
        seen.add(route.end)
        [route] = route.onward()
    return route


def _plain_difference(here: Both, ahead: Both, futures: Futures, depth: int) -> Parting | None:
    """One that shows in the two positions themselves."""
    a, b = (route.end for route in ahead)
    chooses = [spot.sort is Sort.CHOICE and not futures.is_passed(spot) for spot in (a, b)]
    if all(chooses) and a.label != b.label:
        return Parting(ahead, "mover", depth)
    if a.sort is b.sort is Sort.CHOICE:
        more_moves = len(a.after) - len(b.after)
        more_options = len(futures.options(a)) - len(futures.options(b))
        is_plain = a.label == b.label and more_moves * more_options > 0
        return Parting(ahead, "legal moves", depth) if is_plain else None
    if any(chooses):
        side = chooses.index(False)
        other = ahead[side].end
        if futures.is_passed(other) and len(futures.chances(other)) == 1:
            return None  # it may yet come to the same choice
        forced = (route.before for route in ahead[side].since(here[side]))
        if only := next((r for r in forced if r and _is_a_players(r.end)), None):
            return Parting((ahead[0], only) if side else (only, ahead[1]), "legal moves", depth)
        if other.sort is Sort.END:
            return Parting(ahead, "result", depth)
        return Parting(ahead, "turn" if other.sort is Sort.TURN else "mover", depth)
    if {a.sort, b.sort} <= {Sort.END, Sort.TURN}:
        return Parting(ahead, "result", depth)
    return None


def _is_a_players(spot: Spot) -> bool:
    return bool(spot.moves) and not spot.moves[0].chance


def _step(here: Both, futures: Futures, depth: int) -> tuple[Both, int] | None:
    """One side goes a way that the other cannot match, and the other keeps as close as it can."""
    circles = [route.end in futures.graph.circling for route in here]
    depth -= all(circles)
    passed = [passing(route, futures, depth) for route in here]
    halts = [[r for r in routes if not futures.is_passed(r.end, depth)] for routes in passed]
    options = [route.onward() if route.end.sort is Sort.CHOICE else [] for route in here]
    together = options if circles[0] == circles[1] else [[], []]
    alone = [options[n] if here[n] in halts[n] and not circles[n] else [] for n in (0, 1)]
    for tries, replies in (together, together), (halts, passed), (alone, passed):
        pairs = [
            (reply, tried) if side else (tried, reply)
            for side in (0, 1)
            for tried, reply in _unmatched(tries[side], replies[1 - side], futures, depth)
            if tried not in here or not (reply in here or futures.is_passed(reply.end, depth))
        ]
        if pairs:
            return max(pairs, key=lambda pair: _likeness(here, pair, futures)), depth
    return None


def _unmatched(
    tries: Sequence[Route], replies: Sequence[Route], futures: Futures, depth: int
) -> Iterator[Both]:
    """Each try whose future no reply has, with each reply that has it up to the stop before."""
    matched = {futures.of(reply.end, depth) for reply in replies}
    close: dict[int, list[Route]] = {}
    for reply in replies:
        close.setdefault(futures.of(reply.end, depth - 1), []).append(reply)
    unmatched = (tried for tried in tries if futures.of(tried.end, depth) not in matched)
    answered = (tried for tried in unmatched if futures.of(tried.end, depth - 1) in close)
    for tried in islice(answered, _MOST_WEIGHED):
        yield from product([tried], close[futures.of(tried.end, depth - 1)][:_MOST_WEIGHED])


def _likeness(here: Both, pair: Both, futures: Futures) -> tuple[int, ...]:
    a, b = pair
    ours, theirs = a.moves(here[0]), b.moves(here[1])
    return (
        (a.end.sort is Sort.CHANCE) == (b.end.sort is Sort.CHANCE) or not (ours or theirs),
        [move.name for move in ours] == [move.name for move in theirs],
        _arguments(ours) == _arguments(theirs) != [],
        a.end.sort is b.end.sort,
        -abs(a.way - b.way),
        -len(ours) - len(theirs),
        -futures.graph.rank[a.end],  # the less of the turn is left, the shorter the play
    )


def _arguments(moves: Sequence[Move]) -> list[int | str]:
    return [argument for move in moves for argument in move.arguments]


def _unlike_shares(here: Both, futures: Futures, depth: int) -> tuple[Share, Share]:
    """What has another chance on each side: if possible, something with few ways to it on both."""
    ours, theirs = (_shares(route, futures, depth) for route in here)
    nothing = Share(Fraction(0), ())
    pairs = [(ours.get(future, nothing), theirs.get(future, nothing)) for future in ours | theirs]

    def obscurity(pair: tuple[Share, Share]) -> tuple[bool, int]:
        ways = [len(share.routes) for share in pair]
        return any(ways) != all(ways), sum(ways)  # no way leads to a turn that never ends

    return min(((a, b) for a, b in pairs if a.chance != b.chance), key=obscurity)


def _shares(route: Route, futures: Futures, depth: int) -> dict[int, Share]:
    ways: dict[int, list[Route]] = {}
    for way in passing(route, futures, depth):
        if not futures.is_passed(way.end, depth):
            ways.setdefault(futures.of(way.end, depth), []).append(way)
    chances = futures.chances(route.end, depth)
    return {f: Share(chances[f], ways.get(f, ())) for f in [*ways, *chances]}
