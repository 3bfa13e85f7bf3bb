"""The audit's questions, by brute force on the model's whole graph."""

from dataclasses import replace

from tests.generated.model.graph import result_of
from tests.generated.model.values import Fault
from .properties import reaching


def holding(graph, node):
    """The result by each ending that would apply if it were the only one."""
    results = []
    for name, ending in graph.recipe.endings.items() if node.result else ():
        try:
            results.append(result_of(replace(graph.recipe, endings={name: ending}), node.at))
        except Fault:
            continue
    return list(filter(None, results))


def clashing_endings(graph):
    def differ(a, b):
        drawn = [graph.recipe.is_draw(name) and not winners for name, winners, _ in (a, b)]
        return a[1] != b[1] or (a[2] and b[2] and a[2] != b[2]) or drawn[0] != drawn[1]

    return {
        (node.result[0], other[0])
        for node in graph.nodes
        for other in holding(graph, node)
        if differ(node.result, other)
    }


def dead_endings(graph):
    return graph.recipe.endings.keys() - {node.result[0] for node in graph.nodes if node.result}


def _kept(nodes, choosers):
    """Those from which the choosers can keep play among the nodes."""

    def stays(node):
        ahead = (step.to in kept for step in node.steps.values())
        return node.result or (node.steps and (any if node.mover in choosers else all)(ahead))

    kept = set(nodes)
    while leaving := {node for node in kept if not stays(node)}:
        kept -= leaving
    return kept


def can_stall(graph, seats):
    hopeful = reaching(graph, lambda node: node.result)
    return bool(_kept((node for node in hopeful if not node.result), seats))


def _wins_alone(node, side):
    return bool(node.result and node.result[1] and set(node.result[1]) <= set(side))


def can_force_a_win(graph, side, choosers):
    """With probability 1."""
    region = {node for node in graph.nodes if not node.result or _wins_alone(node, side)}
    while True:
        region = _kept(region, choosers)
        near = {node for node in region if node.result}
        while more := {
            node
            for node in region - near
            if (any if node.mover in (None, *choosers) else all)(
                step.to in near for step in node.steps.values()
            )
        }:
            near |= more
        if near == region:
            return region >= set(graph.starts)
        region = near


def can_avoid_losing(graph, side, choosers):
    safe = (
        n for n in graph.nodes if not (n.result and n.result[1]) or set(side) & set(n.result[1])
    )
    return _kept(safe, choosers) >= set(graph.starts)


def twin_rules(graph):
    """Each pair in which, whenever both apply, all that one can do the other can."""
    rules = [name for name, rule in graph.recipe.rules.items() if rule.kind == "rule"]
    covered = {}
    for node in graph.nodes:
        does = {
            rule: {s[1:] for m, s in node.steps.items() if m.startswith(f"{rule}(") and s.to}
            for rule in rules
        }
        for a, b in ((a, b) for a in rules for b in rules if a != b and does[a] and does[b]):
            covered[a, b] = covered.get((a, b), True) and does[a] <= does[b]
    return {frozenset(pair) for pair, always in covered.items() if always}
