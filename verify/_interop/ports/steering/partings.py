"""Plays to where another reading differs from the one in force."""

from functools import lru_cache

from rulespec import System, Trace
from rulespec._core.nodes import FALSE
from verify._runtime.budget import Budget
from verify._search.sampling.guiding import Guide
from verify._search.sampling.hunting import samples
from verify._transforms.playable import Playable
from verify._transforms.product import Product

_SHORT = 60  # moves; for a longer play, other ways of playing are tried too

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
