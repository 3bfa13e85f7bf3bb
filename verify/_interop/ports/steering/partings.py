"""Short plays to where another reading differs, and to positions like one that a port failed in."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from rulespec import State, System, Trace
from rulespec._core.nodes import FALSE, and_, const, eq, or_
from verify._runtime.budget import Budget
from verify._search.sampling.guiding import Guide
from verify._search.sampling.hunting import samples
from verify._transforms.playable import Playable
from verify._transforms.product import Product

_SHORT = 60  # moves; for a longer play, other ways of playing are tried too
_LOOK_ALIKES = 3  # for each way of playing

playable = lru_cache(maxsize=4)(Playable.of)  # each policy takes a run of the spec


def partings(game: System, rival: System, seed: int, effort: int, budget: Budget) -> list[Trace]:
    """Short plays to where two readings part: one for each aspect that turns up."""
    pair = Product(game, rival)
    aspects = {name: node for name, node in pair.aspects.items() if node is not FALSE}
    found: dict[str, Trace] = {}
    if aspects:
        both = playable(game).changed(pair.attached_to)
        for sample in samples(both, list(aspects.values()), seed, effort, budget):
            for name, node in aspects.items():
                if trace := sample.shortest(node):
                    ours = pair.split(trace)[0]
                    found[name] = min(found.get(name, ours), ours, key=lambda t: len(t.moves))
            short = {name for name, trace in found.items() if len(trace.moves) <= _SHORT}
            if short - {"view"} or short == aspects.keys():  # a port may offer no views
                break
        if not found and (trace := Guide(both.system, seed, effort, budget).play_to(pair.parted)):
            return [pair.split(trace)[0]]
    return list(found.values())


def look_alikes(state: State, seed: int, effort: int, budget: Budget) -> Iterator[Trace]:
    """Short plays to where the same rules apply for the same mover, or the same seats have won."""
    game = state.game
    ends = (and_(e.condition, won) for e in game.endings for won in (e.condition, *e.winners))
    rules = (or_(*(move.guard for move in rule.moves)) for rule in game.about.rules)
    signs = [game.mover, *ends, *rules]
    alike = and_(*map(eq, signs, map(const, state._evaluate(*signs))))
    for sample in samples(playable(game), [alike], seed, effort, budget):
        yield from islice(sample.soonest(alike), _LOOK_ALIKES)
