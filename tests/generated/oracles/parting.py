"""Whether two specs differ, by playing both in every way."""


def parting(first, second):
    """The fewest moves after which they differ, or None if they are the same."""
    if not same_set_ups(first, second):
        return 0
    pairs = [(node, second.set_ups[dealt][0]) for dealt, (node, _) in first.set_ups.items()]
    depths = {(a, b, False, False): 0 for a, b in pairs}
    waiting = list(depths)
    for here in waiting:
        a, b, a_due, b_due = here
        if differ(a, b):
            return depths[here]
        for move, ours in a.steps.items():
            theirs = b.steps[move]
            a_opens, a_next = a.turn_after(a_due, ours)
            b_opens, b_next = b.turn_after(b_due, theirs)
            if a_opens != b_opens:
                return depths[here]
            if ours.to and (there := (ours.to, theirs.to, a_next, b_next)) not in depths:
                depths[there] = depths[here] + 1
                waiting.append(there)
    return None


def same_set_ups(first, second):
    ours, theirs = ({dealt: p for dealt, (_, p) in g.set_ups.items()} for g in (first, second))
    return ours == theirs


def differ(a, b):
    return _outward(a, b) != _outward(b, a)


def _outward(node, other):
    if node.is_faulty:
        return "faulty"
    result = node.result and (*node.result[:2], any(node.result[2]) and node.result[2])
    result = result and (*result, node.recipe.is_draw(result[0]))
    moves = {
        move: (step.chance, step.ends_turn if step.to else "faulty")
        for move, step in node.steps.items()
    }
    own = node.recipe.parts.keys() - other.recipe.parts.keys()
    unchanged = {name for name in own if node.at[name,] == node.recipe.parts[name].start}
    views = [{name: view[name] for name in view.keys() - unchanged} for view in node.views]
    shuffles = [node.at["shuffling", name] for name in node.recipe.shuffles]
    return result, node.mover, moves, views, shuffles
