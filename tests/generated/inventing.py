"""From a seed to a recipe whose game is tiny and yet lively."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from random import Random

from tests.generated.model.graph import Graph, Unfit
from .changes import planted
from .features import COMPONENTS
from .flow import FLOW, SEATING
from .recipe import DRAW, UNRULED, Edit, Ending, Policy, Rule
from .sketch import Sketch
from .terms import MOVER, PLAYERS, SEAT, A, K, Terms

FEATURES = COMPONENTS + FLOW
FEWEST_POSITIONS, MOST_POSITIONS = 12, 200


@lru_cache(maxsize=1000)
def invent(seed, *, faults=True):
    """The model's graph of the game. Its `recipe` is the spec."""
    random = Random(seed)
    # The features stay the same from try to try, or those that add most positions would be rare.
    features = random.sample(FEATURES, random.choice([1, 2, 3, 3]))
    for tries in range(1, 1000):
        with suppress(Unfit):
            graph = Graph(_recipe(random, features, faults), MOST_POSITIONS)
            if len(graph.nodes) >= FEWEST_POSITIONS:
                return graph
        if tries % 3 == 0:
            features = features[:-1] or random.sample(FEATURES, 1)
    raise AssertionError(f"No game came of the seed {seed}.")


def _recipe(random, features, faults):
    risk = random.choice([0, 0, 0.1, 0.3]) if faults else 0
    s = Sketch(random, risk, random.choice([[1], [2], [2], [2], [2], [2], [2, 3], [3]]))
    if s.often(0.25):  # before any hidden card is there: a policy could read that in what is shown
        s.sight("shown", "show", s.pick([s.number, s.condition])(1))
    for feature in sorted(dict.fromkeys(features), key=lambda f: f not in SEATING):
        feature(s)
    if "own" in s.recipe.parts or "hand" in s.recipe.parts:
        s.sight("tally", "show", s.numbers[-1]())
    _players_rules(s)
    for declare in s.later:
        declare()
    _endings(s)
    _claims(s)
    s.recipe.policies["habit"] = _policy(s)
    _readings(s, faults)
    return s.recipe


def _players_rules(s):
    has_clock = s.often(0.3)
    groups = [group for group in s.changes if not (has_clock and group == "a")]
    for number in range(s.pick([2, 2, 3])):
        chosen = s.random.sample(groups, min(len(groups), s.pick([1, 2, 2, 3])))
        conditions, effects = s.effects(chosen)
        if s.often(0.4):
            conditions.append(s.condition(s.pick([0, 1, 2])))
        if number and len(s.recipe.counts) > 1:
            conditions.append((s.pick(["<", ">="]), PLAYERS, 3))
        if has_clock:
            effects.append(("when", ("<", A, s.range[-1]), ("add", A, 1)))
        over = list(range(s.pick([1, 2, 2])))
        s.recipe.rules[f"play{number}"] = Rule("rule", over, conditions, effects + s.turn())
    if has_clock and not s.has_under_way:
        s.recipe.claims["clock"] = "ranking", ("neg", A)


def _endings(s):
    last = "==", A, s.range[-1]
    whens = [
        s.pick([last, last, ("and", last, s.condition(1))]),
        ("and", *map(s.condition, (0, 1))),
    ]
    for number, when in enumerate(whens[: s.pick([0, 1, 1, 1, 1, 2, 2, 2])]):
        winners = s.pick(
            [
                ("seat-is", s.seat()),
                ("seat-is", s.seat()),
                ("seat-is", ("or-nobody", ("+", A, MOVER))),
                ("each", (s.pick(["==", "<="]), SEAT, ("%", s.number(1), 3))),
                ("everyone", s.condition(1)),
            ]
        )
        if s.recipe.team:
            winners = DRAW if s.often(0.3) else ("everyone", s.condition(1))
        zero_sum = "*", s.number(1), ("-", 1, ("*", SEAT, 2))
        score = s.pick([zero_sum, zero_sum, ("+", s.number(1), SEAT)])
        is_scored = s.often(0.9 if s.recipe.payoff == "score" else 0.2)
        at_once = (s.has_under_way or "todo" in s.recipe.parts) and s.often(0.3)
        s.recipe.endings[f"end{number}"] = Ending(
            when, winners, score if is_scored else None, at_once
        )


def _claims(s):
    safe = s.safe()
    s.recipe.claims["claim"] = "always", ("or", safe.condition(1), safe.condition(1))
    s.recipe.claims["goal"] = "sometimes", ("and", safe.condition(1), safe.condition(0))
    if (s.has_under_way or "todo" in s.recipe.parts) and s.often(0.4):
        for name, joint in (("claim", "implies"), ("goal", "and")):
            kind, term = s.recipe.claims[name]
            s.recipe.claims[name] = kind, (joint, ("settled",), term)


def _policy(s):
    memory, secret = ("at", "memory"), ("at", "secret")
    luck = s.pick([None, Fraction(1, 2), Fraction(1, 3)])
    options = [("!=", A, 0), ("!=", A, 1)] if s.often(0.15) else None
    leaves = [("==", memory, 1), ("==", MOVER, SEAT), ("<", A, s.pick([1, 2])), ("new_turn",)]
    leaves += [("lucky",)] * 2 * bool(luck) + [("==", ("picked",), 1)] * 2 * bool(options)
    if "secret" in s.recipe.parts:
        leaves += [("==", secret, 1), ("==", secret, 1), ("sees", secret)]
    terms = Terms(s.random, 0, [lambda: A, lambda: memory], [lambda: s.pick(leaves)])
    lessons = [
        lambda: terms.within(terms.number(1), [0, 1]),
        lambda: ("1", terms.condition(0)),
        lambda: ("-", 1, memory),
    ]
    remember = [
        ("when", terms.condition(0), ("set", memory, s.pick(lessons)()))
        for _ in range(s.pick([0, 1, 1, 2]))
    ]
    rules = [name for name, rule in s.recipe.rules.items() if rule.kind == "rule"]
    telling = [("==", memory, 1)] * bool(remember) + leaves[4:]
    hunch = "xor", s.pick(telling or leaves), ("==", K, 0)
    prefer = [
        ["call" if "call" in rules else s.pick(rules), hunch],
        [s.pick(rules), terms.condition(1)],
    ][: s.pick([1, 2])]
    return Policy(remember, prefer, luck, options)


def _readings(s, faults):
    recipe = s.recipe
    if "end0" in recipe.endings and s.often(0.45):
        # No rule applies where the first ending holds, so without that ending the game is stuck.
        case = recipe.endings["end0"].when
        for name, rule in recipe.rules.items():
            if rule.kind == "rule":
                recipe.rules[name] = rule._replace(conditions=[("not", case), *rule.conditions])
        no_ending = Edit("endings", "end0", None)
        restart = "set", A, s.pick([0, 0, ("1", A), ("+", A, 1) if faults else 1])
        again = Edit("rules", "again", Rule("rule", [0], [case], [restart]))
        recipe.ambiguities["gap"] = {"ends": [], "again": [no_ending, again], UNRULED: [no_ending]}
    if s.often(0.7):
        own = Edit("claims", "own", ("always", s.safe().condition(1)))
        recipe.ambiguities["wording"] = {
            "usual": [],
            "rival": planted(recipe, s.random) + [own] * s.often(0.4),
        }
