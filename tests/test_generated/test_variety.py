"""Each part of the language, and each verdict, really occurs in the play of generated games."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest

from tests.generated.changes import planted
from tests.generated.checks.case import graph_of
from tests.generated.inventing import invent
from tests.generated.model.effects import Move
from tests.generated.model.graph import Unfit
from tests.generated.model.values import refill, value
from tests.generated.oracles import properties as truth
from tests.generated.oracles.odds import Play
from tests.generated.oracles.parting import parting
from tests.generated.recipe import UNRULED, Edit, Part, Recipe, Rule
from tests.generated.sketch import Rank

ENOUGH = 3


@pytest.fixture(scope="module")
def graphs():
    return [invent(seed) for seed in range(400)]


def somewhere(test):
    return lambda graph: any(map(test, graph.nodes))


def shuffling(node):
    return [
        under_way for where, under_way in node.at.items() if where[0] == "shuffling" and under_way
    ]


def shuffles_the_last_movers_pile(node):
    mine = (("own", node.mover),)
    later = [
        step.to for step in node.steps.values() if step.to and step.to.at["mover",] != node.mover
    ]
    return ("at", "own", ("at", "mover")) in node.recipe.shuffles.values() and any(
        where == mine for after in later for where, _ in shuffling(after)
    )


def dealt(part):
    return lambda graph: part in graph.recipe.deals and len(graph.starts) > 1


def keyed(test):
    def is_written(graph):
        part = graph.recipe.parts.get("cell")
        return part and test(part) and len({n.at["cell", part.keys[1]] for n in graph.nodes}) > 1

    return is_written


def matters(edits):
    """Whether the game would be another with these edits, if there are any."""
    return lambda g: (
        edits(g.recipe) and parting(g, graph_of(g.recipe.edited(edits(g.recipe)))) is not None
    )


def without_such_that(recipe):
    deals = recipe.deals.items()
    return [
        Edit("deals", n, d._replace(such_that=True)) for n, d in deals if d.such_that is not True
    ]


def without(kind):
    return lambda r: [Edit("sights", name, None) for name, s in r.sights.items() if s.kind == kind]


def lifted(recipe, kind):
    sentences = recipe.restrictions.items()
    return [Edit("restrictions", name, None) for name, s in sentences if s.kind == kind]


def won_by_a_seat(node):
    ending = node.result and node.recipe.endings[node.result[0]]
    return ending and ending.winners[0] == "seat-is" and node.result[1]


def following(test):
    return lambda graph: test(Play(graph, ["habit"] * graph.recipe.players))


def has_dice_that_count(play):
    return any(
        len({way.chance for way in ways}) > 1 and node.mover is not None
        for node, options in zip(play.nodes, play.options, strict=True)
        for ways in options
    )


def has_an_open_gap(graph):
    unruled = graph_of(graph.recipe.under(graph.recipe.players, {"gap": UNRULED}))
    return sum(n.is_stuck for n in unruled.nodes) > sum(n.is_stuck for n in graph.nodes)


FEATURES = {
    "a deal to cells": dealt("cell"),
    "a deal to a pile": dealt("stock"),
    "a deal to piles": dealt("own"),
    "a deal to hands": dealt("hand"),
    "several deals": lambda g: len(g.recipe.deals) > 1 and len(g.starts) > 3,
    "such_that": matters(without_such_that),
    "a die that lands": somewhere(lambda n: "lands(1)" in n.steps),
    "a shuffle of cells": somewhere(lambda n: "stir(1, 0)" in n.steps),
    "a shuffle of three cards": somewhere(lambda n: "mix(2, 0)" in n.steps),
    "a shuffle whose key its move changes": somewhere(shuffles_the_last_movers_pile),
    "a shuffle that waits": somewhere(lambda n: len(shuffling(n)) == 2 == len(n.steps)),
    "shuffles that interleave": somewhere(lambda n: len(shuffling(n)) == 2 < len(n.steps)),
    "an ending at once": somewhere(lambda n: n.result and shuffling(n)),
    "a deal from a deck": dealt("drawn"),
    "a refill": somewhere(lambda n: "deck_runs_out" in n.steps and refill(n.at)),
    "a deck that runs out": somewhere(lambda n: "deck_runs_out" in n.steps and not refill(n.at)),
    "a pool": somewhere(lambda n: "pool_show(1)" in n.steps),
    "a look": somewhere(lambda n: n.at["looked", 0]),
    "a step before another": somewhere(lambda n: "step0(0)" in n.steps),
    "a never": matters(lambda r: lifted(r, "never")),
    "a must": matters(lambda r: lifted(r, "must")),
    "a may": matters(lambda r: lifted(r, "may")),
    "reversed play": somewhere(lambda n: n.at["reversed",]),
    "a repetition": somewhere(lambda n: value(("repeats",), n.at)),
    "a connection": somewhere(lambda n: ("ring", 0) in n.at and value(("joined",), n.at)),
    "secret choices": somewhere(lambda n: "settle(0)" in n.steps),
    "a step that settles": somewhere(lambda n: n.is_settling and len(n.steps) == 1),
    "no turns": lambda g: not g.has_turns and any(n.is_settling for n in g.nodes),
    "a reveal": matters(without("reveal")),
    "a show": somewhere(lambda n: not n.is_faulty and {"shown", "tally"} & n.views[0].keys()),
    "a team's win": somewhere(lambda n: n.recipe.team and n.result and n.result[1][1:]),
    "a team's draw": somewhere(lambda n: n.result and n.recipe.is_draw(n.result[0])),
    "partners who win": somewhere(lambda n: n.recipe.partners and n.result and n.result[1][1:]),
    "a score that pays": somewhere(
        lambda n: n.recipe.payoff == "score" and n.result and any(n.result[2])
    ),
    "a winner given as a seat": somewhere(won_by_a_seat),
    "tuple keys": keyed(lambda part: part.kind == "cell" and part.keys[0] == (0, 0)),
    "a grid": keyed(lambda part: part.kind == "grid"),
    "IntEnum keys": keyed(lambda part: part.keys == list(Rank)),
    "IntEnum cards": somewhere(lambda n: isinstance(n.at.get(("held",)), Rank)),
    "a policy's memory": following(lambda play: any(any(s.memories) for s in play.situations)),
    "a policy's dice": following(has_dice_that_count),
    "a reading": matters(lambda r: r.ambiguities.get("wording", {}).get("rival")),
    "a gap": lambda g: "gap" in g.recipe.ambiguities and has_an_open_gap(g),
    "a faulty position": somewhere(lambda n: n.is_faulty),
    "a faulty move": somewhere(lambda n: n.meets_fault and not n.is_faulty),
    "a trap": lambda g: g.recipe.endings and truth.trapped(g),
    "endless play": truth.endless_by_choice,
    "no endless play": lambda g: not truth.endless_by_choice(g),
}


@pytest.mark.parametrize("name", FEATURES)
def test_play_reaches(name):
    found = 0
    for graph in map(invent, range(1000)):
        with suppress(Unfit):
            found += bool(FEATURES[name](graph))
        if found == ENOUGH:
            break
    assert found == ENOUGH


def test_play_performs_every_effect(graphs):
    performed = Counter(word for graph in graphs for word in graph.words)
    effects = {name[1:] for name in vars(Move) if name[0] == "_" != name[1]}
    assert {word for word, games in performed.items() if games >= ENOUGH} == effects


def test_each_property_both_holds_and_fails(graphs):
    found = Counter(verdict for graph in graphs for verdict in truth.verdicts(graph).items())
    names = {name for name, _ in found}
    assert len(names) == 9 and found["can-finish", "unknown"] >= ENOUGH
    assert all(found[name, v] >= ENOUGH for name in names for v in ("proved", "violated"))


def test_play_reaches_some_planted_changes_late_and_some_never(graphs):
    soonest = Counter()
    for seed, graph in enumerate(graphs[:60]):
        with suppress(Unfit):
            changed = graph.recipe.edited(planted(graph.recipe, Random(seed)))
            soonest[parting(graph, graph_of(changed))] += 1
    assert min(soonest[None], soonest[0], soonest[1], soonest[2]) >= ENOUGH


def test_the_models_shuffle_makes_every_order_equally_likely():
    recipe = Recipe(
        [1],
        parts={"stock": Part("pile", list("abc"), size=4, start=list("abc"))},
        shuffles={"mix": ("at", "stock")},
        rules={"play": Rule("rule", [0], [], [("shuffle", "mix")])},
    )
    [first] = graph_of(recipe).starts
    ways = [(first.steps["play(0)"].to, 1)]
    while shuffling(ways[0][0]):
        ways = [(s.to, p * s.chance) for node, p in ways for s in node.steps.values()]
    orders = sorted((node.at["stock",], chance) for node, chance in ways)
    assert orders == [(order, Fraction(1, 6)) for order in permutations("abc")]
