"""Shuffles under way. Each step swaps the last unsettled place with any up to itself."""

from tests.generated.recipe import is_term


def steps(recipe, at):
    """Each legal step's name, and the position that it gives. They are equally likely."""
    under_way = [name for name in recipe.shuffles if at["shuffling", name]]
    found = {}
    for turn, name in enumerate(under_way):
        if any(_may_overlap(recipe, name, earlier) for earlier in under_way[:turn]):
            continue
        where, last = at["shuffling", name]
        is_pile = recipe.parts[where[0][0]].kind == "pile"
        for other in range(last + 1):
            items = list(at[where[0]]) if is_pile else [at[cell] for cell in where]
            items[last], items[other] = items[other], items[last]
            after = at | dict(zip(where, [tuple(items)] if is_pile else items, strict=True))
            after["shuffling", name] = (where, last - 1) if last > 1 else None
            found[f"{name}({last}, {other})"] = after
    return found


def _may_overlap(recipe, *names):
    one, other = (recipe.shuffles[name] for name in names)
    return one[1] == other[1] and (one == other or any(map(is_term, one[2:] + other[2:])))
