"""The same spec in other words, and the spec with one thing changed."""

from dataclasses import replace

from .recipe import TURN_WORDS, Edit, Part, Rule, Sight, rewritten, words
from .terms import MIRRORED, MOVER, NEXT, SEAT, A, K

_SWAPPED = MIRRORED | {word: word for word in ("+", "*", "max", "min", "xor")}


def reworded(recipe, random):
    """Operands are swapped, and rules, effects, deals, targets and cards come in another order."""

    def mixed(items):
        return random.sample(list(items), len(items))

    def swap(term):
        if term[0] in _SWAPPED and random.random() < 0.5:
            return _SWAPPED[term[0]], term[2], term[1]
        return term

    def section(entries):
        return {name: rewritten(entry, swap) for name, entry in entries.items()}

    steps = {name: rule for name, rule in recipe.rules.items() if rule.kind == "step"}
    others = mixed([named for named in recipe.rules.items() if named[0] not in steps])
    rules = {n: r._replace(effects=mixed(r.effects)) for n, r in (*steps.items(), *others)}
    deals = {
        name: deal._replace(cards=mixed(deal.cards), into=mixed(deal.into))
        for name, deal in mixed(recipe.deals.items())
    }
    return replace(
        recipe,
        rules=section(rules),
        deals=section(deals),
        restrictions=section(recipe.restrictions),
        endings=section(recipe.endings),
        sights=section(recipe.sights),
    )


def disguised(recipe, random):
    """Reworded, with other names for the rules and endings, and with one rule perhaps twice."""
    recipe = reworded(recipe, random)
    names = {name: f"other{number}" for number, name in enumerate(recipe.rules)}
    rules = {names[name]: rule for name, rule in recipe.rules.items()}
    restricted = {restriction.rule for restriction in recipe.restrictions.values()}
    free = [r for name, r in recipe.rules.items() if r.kind == "rule" and name not in restricted]
    if free and random.random() < 0.5:
        rules["again"] = random.choice(free)
    return replace(
        recipe,
        rules=rules,
        restrictions={n: r._replace(rule=names[r.rule]) for n, r in recipe.restrictions.items()},
        endings={f"over{n}": ending for n, ending in enumerate(recipe.endings.values())},
        policies={},
        ambiguities={},
    )


def with_a_step(recipe, random):
    """One rule is followed by a step that does nothing. It may hold up an ending, and no more."""
    name, rule = random.choice([pair for pair in recipe.rules.items() if pair[1].kind == "rule"])
    due = "at", "due"
    edits = [
        Edit("parts", "due", Part("cell", bool, start=False)),
        Edit("rules", name, rule._replace(effects=[*rule.effects, ("set", due, True)])),
        Edit("rules", "tidy", Rule("step", [0], [due], [("set", due, False)])),
    ]
    return recipe.edited(edits)


def planted(recipe, random):
    """The edits for one change. Play may or may not reach it."""
    kinds = [_to_a_rule] * 4 + [_to_an_ending] * 2 + [_to_a_deal, _to_what_is_seen]
    while not (options := list(random.choice(kinds)(recipe, random))):
        pass
    return random.choice(options)


def _case(recipe, random):
    """A condition that confines a change to some positions."""
    return random.choice([("==", A, random.choice(recipe.parts["a"].of)), ("==", MOVER, 1)])


def _to_a_rule(recipe, random):
    name, rule = random.choice(list(recipe.rules.items()))
    case = "and", _case(recipe, random), ("==", K, random.choice(rule.over))
    at = random.randrange(len(rule.effects) or 1)
    before, chosen, after = rule.effects[:at], rule.effects[at : at + 1], rule.effects[at + 1 :]
    fault = "when", ("==", ("//", 1, ("1", ("not", case))), 1), ("both",)
    options = [
        rule._replace(effects=[*before, ("when", ("not", case), ("both", *chosen)), *after]),
        rule._replace(effects=[*rule.effects, fault]),
    ]
    if not words(rule.effects) & TURN_WORDS:
        options.append(rule._replace(effects=[*rule.effects, ("when", case, ("go_again",))]))
    if ("end_turn",) in rule.effects:
        handing = [("set", MOVER, NEXT) if e == ("end_turn",) else e for e in rule.effects]
        options.append(rule._replace(effects=handing))
    if rule.kind != "lands":
        options.append(rule._replace(conditions=[*rule.conditions, ("not", case)]))
        options += [rule._replace(conditions=rule.conditions[:-1])] * bool(rule.conditions)
    if rule.weights:
        options += [rule._replace(weights=[5, *rule.weights[1:]])] * 2
    yield from ([Edit("rules", name, option)] for option in options)
    note = rule._replace(effects=[*rule.effects, ("when", case, ("set", ("at", "note"), True))])
    part = Part("cell", bool, start=False, hidden=random.random() < 0.3)
    if "note" not in recipe.parts and not recipe.ambiguities:
        yield [Edit("parts", "note", part), Edit("rules", name, note)]


def _to_an_ending(recipe, random):
    for name, ending in recipe.endings.items():
        case = _case(recipe, random)
        for option in (
            ending._replace(when=("or", ending.when, case)),
            ending._replace(when=("and", ending.when, case)),
            ending._replace(winners=("everyone", case)),
            ending._replace(score=("+", ending.score or 0, ("*", SEAT, ("1", case)))),
            ending._replace(at_once=not ending.at_once),
        ):
            yield [Edit("endings", name, option)]
        yield [Edit("endings", name, None), Edit("endings", "renamed", ending)]


def _to_a_deal(recipe, random):
    for name, deal in recipe.deals.items():
        if name == "drawn":
            continue  # its cards are the deck's
        yield [Edit("deals", name, deal._replace(cards=[*deal.cards, random.choice(deal.cards)]))]
        if deal.such_that is not True:
            yield [Edit("deals", name, deal._replace(such_that=True))]


def _to_what_is_seen(recipe, random):
    for name, part in recipe.parts.items():
        if part.hidden:
            what = "all" if part.keys else "at", name
            yield [Edit("sights", "leak", Sight("reveal", what, 0, _case(recipe, random)))]
