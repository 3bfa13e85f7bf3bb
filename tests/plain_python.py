"""Plays a generated recipe in plain Python, with nothing from rulespec. It is the oracle.

A position is a dict. Python's own `and`, `or` and `if` do the short-circuiting, and any fault is
a `Fault`.
"""

from fractions import Fraction

from tests.generated_specs import ARITHMETIC, CELL_VALUES, CELLS, COLOURS, COMPARISONS, PILE_HOLDS


class Fault(Exception):
    pass


def require(condition):
    if not condition:
        raise Fault


def value(term, at, k=0):
    def of(operand):
        return value(operand, at, k)

    match term:
        case ("k",):
            return k
        case ("size",):
            return len(at["pile"])
        case ("top",):
            return (at["pile"] or [None])[0] == at["colour"]
        case (name,):
            return at[name]
        case "colour", colour:
            return at["colour"] == colour
        case "if", test, then, otherwise:
            return of(then) if of(test) else of(otherwise)
        case "and" | "every", *operands:
            return all(map(of, operands))
        case "or" | "some", *operands:
            return any(map(of, operands))
        case "implies", a, b:
            return not of(a) or of(b)
        case "cell", index:
            require(of(index) in CELLS)
            return at["cell"][of(index)]
        case op, *operands:
            operands = [of(operand) for operand in operands]
            require(op not in ("//", "%") or operands[1] != 0)
            return _STRICT[op](*operands)
    return term


_STRICT = {
    **ARITHMETIC,
    **COMPARISONS,
    "neg": lambda x: -x,
    "abs": abs,
    "max": max,
    "min": min,
    "1": int,
    "map": lambda x: x * x % 5 - 1,
    "paint": lambda x: [None, *COLOURS][x % 4],
    "xor": lambda x, y: x != y,
    "not": lambda x: not x,
}


def position(state):
    """An interpreter's state, as a position here."""
    seen = state.view()
    places = [seen[f"pile[{depth}]"] for depth in range(PILE_HOLDS)]
    return {
        **{name: seen[name] for name in ("a", "b", "flag", "colour", "mover")},
        "cell": [seen[f"cell[{i}]"] for i in CELLS],
        "pile": [item for item in places if item is not None],
    }


def result(recipe, at):
    for number, (condition, winners, scores) in enumerate(recipe.endings):
        if value(condition, at):
            won = tuple(seat for seat, test in enumerate(winners) if value(test, at))
            return f"end{number}", won, tuple(value(score, at) for score in scores)
    return None


def legal(recipe, at):
    """Each legal move's name, with its probability if it is one of chance."""
    if result(recipe, at):
        return {}

    def applying(chance):
        return [
            (f"{rule.name}({k})", rule.weights and Fraction(value(rule.weights[k], at)))
            for rule in recipe.rules
            if bool(rule.weights) == chance
            for k in range(rule.outcomes)
            if all(value(condition, at, k) for condition in rule.conditions)
        ]

    weights = dict(applying(chance=True))
    if not weights:
        return dict(applying(chance=False))
    require(min(weights.values()) >= 0 and sum(weights.values()) > 0)
    return {name: weight / sum(weights.values()) for name, weight in weights.items() if weight}


def apply(recipe, at, move):
    name, k = move[:-3], int(move[-2])
    after = {**at, "cell": list(at["cell"])}

    def perform(effect):
        match effect:
            case "when", condition, inner:
                if value(condition, at, k):
                    perform(inner)
            case "set", variable, new:
                after[variable] = value(new, at, k)
                require(variable not in recipe.ranges or after[variable] in recipe.ranges[variable])
            case "put", index, new:
                require(value(index, at, k) in CELLS and value(new, at, k) in CELL_VALUES)
                after["cell"][value(index, at, k)] = value(new, at, k)
            case "push", colour:
                require(len(at["pile"]) < PILE_HOLDS)
                after["pile"] = [colour, *at["pile"]]
            case ("pop",):
                require(at["pile"])
                after["pile"] = at["pile"][1:]
            case ("end_turn",):
                after["mover"] = (at["mover"] + 1) % recipe.players

    for effect in next(rule for rule in recipe.rules if rule.name == name).effects:
        perform(effect)
    return after
