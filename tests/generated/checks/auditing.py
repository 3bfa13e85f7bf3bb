"""`audit` against the oracles: what it finds, under which readings, and what closes it."""

import operator
from functools import cache
from itertools import combinations

from tests.generated.declaring import spec_of
from tests.generated.oracles import properties as truth
from tests.generated.recipe import UNRULED
from verify import audit
from .case import graph_of
from .comparing import judge
from .verdicts import witness


def conclusions(case):
    recipe = case.recipe

    @cache
    def graph(players, **readings):
        return graph_of(recipe.under(players, readings))

    [found] = audit(spec_of(recipe), jobs=1).games
    violated = [finding for finding in found.results if finding.verdict == "violated"]
    for finding in found.results:
        _is_true(finding, graph)
    for finding in violated:
        _closed_by(finding, recipe, graph)
    _nothing_is_missed(violated, recipe, graph)
    for comparison in found.ambiguities:
        name = comparison.ambiguity.name
        for pair in comparison.pairs:
            judge(pair, *(graph(pair.players[0], **{name: r}) for r in pair.readings))


def _is_true(finding, graph):
    graphs = [graph(players, **finding.readings) for players in finding.players]
    if finding.name != "rules-used":
        verdicts = {truth.verdicts(each)[finding.name] for each in graphs}
        assert verdicts == {finding.verdict}, (finding.name, finding.readings, finding.verdict)
    if finding.witness:
        witness(graphs[0], finding)


def _closed_by(finding, recipe, graph):
    players, readings = finding.players[0], finding.readings
    is_gap = finding.name == "never-stuck" and UNRULED in readings.values()
    is_trap = finding.name == "can-finish" and truth.trapped(graph(players, **readings))

    def closes(name, reading):
        under = [truth.verdicts(graph(n, **{**readings, name: reading})) for n in finding.players]
        return all(v.get(finding.name) == v["in-range"] == "proved" for v in under)

    closers = {
        f"{name}={reading}"
        for name, options in recipe.ambiguities.items()
        for reading in options
        if (is_gap or is_trap) and reading != UNRULED and closes(name, reading)
    }
    # A gap that takes a rival reading to open need not list each way to avoid it.
    holds = operator.eq if is_trap or set(readings.values()) <= {UNRULED} else operator.le
    told = set(finding.closed_by)
    if is_gap:  # where the game halts for other reasons too, more readings may close the gap
        ruled = {name: reading for name, reading in readings.items() if reading != UNRULED}
        if any({"never-stuck", "in-range"} & _defects(graph(n, **ruled)) for n in finding.players):
            told &= closers
    assert holds(told, closers), (finding.name, finding.closed_by, closers)
    assert finding.closures == dict.fromkeys(finding.closed_by, "proved")


def _nothing_is_missed(violated, recipe, graph):
    told = {(finding.name, *finding.readings.items()) for finding in violated}
    unused = set.intersection(*(truth.unused(graph(players)) for players in recipe.counts))
    assert (("rules-used",) in told) == bool(unused), unused
    rivals = [
        (name, reading)
        for name, options in recipe.ambiguities.items()
        for reading in list(options)[1:]
        if reading != UNRULED
    ]
    for players in recipe.counts:
        usual = _defects(graph(players))
        assert {(name,) for name in usual} <= told, usual
        for name, reading in rivals:
            news = _defects(graph(players, **{name: reading})) - usual
            assert {(defect, (name, reading)) for defect in news} <= told, (reading, news)
        for pair in (pair for pair in combinations(rivals, 2) if len(dict(pair)) == 2):
            alone = (_defects(graph(players, **dict([one]))) for one in pair)
            news = _defects(graph(players, **dict(pair))) - usual.union(*alone)
            blamed = {f.name for f in violated if f.readings == dict(pair) and players in f.players}
            assert blamed == news, (pair, blamed, news)
        if "gap" in recipe.ambiguities and "never-stuck" not in usual:
            is_open = "never-stuck" in _defects(graph(players, gap=UNRULED))
            assert not is_open or ("never-stuck", ("gap", UNRULED)) in told


def _defects(graph):
    """A stuck game is told once, under `never-stuck`."""
    found = {name for name, verdict in truth.verdicts(graph).items() if verdict == "violated"}
    return found - {"rules-used"} - (set() if truth.trapped(graph) else {"can-finish"})
