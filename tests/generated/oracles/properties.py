"""The verdict on each property, and how soon a play can show it."""

from math import inf

from tests.generated.model.values import value
from tests.generated.recipe import words


def showing(graph, name):
    """The test of a position that breaks the property, or that meets a `sometimes`."""
    if name == "in-range":
        return lambda node: node.meets_fault
    if name == "never-stuck":
        return lambda node: node.is_stuck
    if name == "deck-conserved":
        holders = "deck", "drawn", "heap"
        return lambda node: (
            sorted(sum((value(("all", holder), node.at) for holder in holders), ()))
            != graph.recipe.parts["deck"].start
        )
    kind, term = graph.recipe.claims[name]
    if kind == "ranking":
        return lambda node: any(value(term, to.at) >= value(term, node.at) for to in _next(node))
    return lambda node: bool(value(term, node.at)) == (kind == "sometimes")


def verdicts(graph):
    found = {}
    conserved = ["deck-conserved"] * ("deck" in graph.recipe.parts)
    for name in ("in-range", "never-stuck", *graph.recipe.claims, *conserved):
        is_hope = graph.recipe.claims.get(name, ("always",))[0] == "sometimes"
        is_shown = any(map(showing(graph, name), graph.nodes))
        found[name] = "proved" if is_shown == is_hope else "violated"
    found["rules-used"] = "violated" if unused(graph) else "proved"
    found["no-peeking"] = "violated" if peeks(graph) else "proved"
    return found | ({"can-finish": can_finish(graph)} if graph.recipe.endings else {})


def unused(graph):
    """The rules that never apply, and the goals that are never met."""
    recipe = graph.recipe
    used = {move.partition("(")[0] for node in graph.nodes for move in node.steps}
    goals = {name for name, (kind, _) in recipe.claims.items() if kind == "sometimes"}
    used |= {goal for goal in goals if any(map(showing(graph, goal), graph.nodes))}
    own = ["pool_show"] * ("pool" in recipe.parts)
    if "draw" in words([rule.effects for rule in recipe.rules.values()]):
        own += ["deck_gives", *["deck_runs_out"] * bool(recipe.refill)]
    return {*recipe.rules, *recipe.shuffles, *goals, *own} - used


def peeks(graph):
    moves = {}
    for node in graph.nodes:
        if node.mover is not None:
            look = frozenset(node.views[node.mover].items())
            if moves.setdefault(look, node.steps.keys()) != node.steps.keys():
                return True
    return False


def _next(node):
    return [step.to for step in node.steps.values() if step.to]


def reaching(graph, test):
    found = set(filter(test, graph.nodes))
    while more := {n for n in graph.nodes if n not in found and not found.isdisjoint(_next(n))}:
        found |= more
    return found


def has_a_circle(graph):
    left = set(graph.nodes)
    while last := {node for node in left if left.isdisjoint(_next(node))}:
        left -= last
    return bool(left)


def trapped(graph):
    """The positions that can reach no end, stuck position or fault."""
    return set(graph.nodes) - reaching(graph, lambda n: n.result or n.is_stuck or n.meets_fault)


def can_finish(graph):
    if trapped(graph) or any(node.is_stuck for node in graph.nodes):
        return "violated"
    finishing = reaching(graph, lambda node: node.result)
    sound = {node for node in graph.nodes if not node.is_faulty}
    return "proved" if finishing and sound <= finishing else "unknown"


def endless_by_choice(graph):
    def stays(node):
        return (all if node.mover is None else any)(s.to in going for s in node.steps.values())

    going = {node for node in graph.nodes if node.steps}
    while leaving := {node for node in going if not stays(node)}:
        going -= leaving
    return bool(going)


def fewest(graph, test, *, with_faulty_move=False):
    """The fewest moves, and the fewest turns, of any play to such a position."""
    found = {}
    for measure in ("moves", "turns"):
        # Before the first move no turn has begun, and that move begins one whatever it is.
        waiting = [((node, None), 0) for node in graph.starts]
        least, found[measure] = dict(waiting), inf
        for (node, is_due), so_far in waiting:
            if test(node) and (node.is_faulty or not with_faulty_move):
                found[measure] = min(found[measure], so_far)
            for step in node.steps.values():
                opens, due_next = node.turn_after(bool(is_due), step)
                cost = so_far + (measure == "moves" or is_due is None or opens)
                if not step.to and with_faulty_move:
                    found[measure] = min(found[measure], cost)
                if step.to and cost < least.get((step.to, due_next), inf):
                    least[step.to, due_next] = cost
                    waiting.append(((step.to, due_next), cost))
    return found


def follow(node, moves):
    """Where the moves lead, which is None after a faulty one, and the turn of the last."""
    turn, is_due = min(len(moves), 1), False
    for move in moves:
        step = node.steps[move]
        opens, is_due = node.turn_after(is_due, step)
        node, turn = step.to, turn + opens
    return node, turn
