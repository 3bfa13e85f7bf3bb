"""Features that say what comes when: order, steps, restrictions, turns and repetition."""

from dataclasses import replace

from .recipe import Order, Part, Restriction, Rule
from .terms import PLAYERS, SEAT, A, K


def ordered(s):
    s.is_ordered = True


def steps(s):
    todo = "at", "todo"
    s.recipe.parts["todo"] = Part("cell", range(3), start=s.pick([0, 0, 1]))
    s.conditions.append(lambda: ("==", todo, 1))
    s.changes["todo"] = [lambda: (None, ("set", todo, s.pick([1, 2])))]

    def rule(name, *conditions):
        effects = [*s.consequences("todo"), ("add", todo, -1), *s.turn()]
        s.recipe.rules[name] = Rule("step", [0, 1], [(">", todo, K), *conditions], effects)

    s.later += [lambda: rule("step0", s.safe().condition(1)), lambda: rule("step1")]


def restrictions(s):
    def declare():
        safe, found = s.safe(), s.recipe.restrictions
        for number in range(s.pick([1, 2, 3])):
            kind, rule = s.pick(["never", "must", "must"]), s.pick(["play0", "play1"])
            where = s.pick([("==", K, 0), ("xor", ("==", K, 0), safe.condition(0))])
            when = safe.condition(0) if kind == "must" and s.often(0.6) else True
            found[f"{kind}{number}"] = Restriction(kind, rule, where, when, s.often(0.7))
            if s.often(0.6):
                excused = rule if kind == "never" else s.pick(["play0", "play1"])
                found[f"may{number}"] = Restriction(
                    "may", excused, safe.condition(0), despite=f"{kind}{number}"
                )

    s.later.append(declare)


def turn_order(s):
    # One seat of three at most is out, so that the next seat is never the mover's own.
    out = "and", ("==", SEAT, A), ("==", PLAYERS, 3)
    order = Order(s.pick(["left", "right"]), s.often(0.6), s.pick([out, out, False]))
    s.recipe = replace(s.recipe, order=order, counts=s.pick([[3], [3], s.recipe.counts]))
    s.conditions.append(lambda: ("==", ("previous",), 0))


def partners(s):
    s.recipe = replace(s.recipe, counts=[3], team=False, partners=True)


def repetition(s):
    s.recipe = replace(s.recipe, window=s.pick([1, 2]))
    s.conditions += [lambda: (">", ("repeats",), 0)] * 3


FLOW = [
    ordered,
    ordered,
    steps,
    steps,
    restrictions,
    restrictions,
    turn_order,
    partners,
    repetition,
]
SEATING = [turn_order, partners]  # these may change the number of players
