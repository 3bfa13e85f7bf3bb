"""Random small games, written through the public language, for comparing engines.

A `Recipe` is plain data. `recipe.build()` makes a game of it, and `tests/plain_python.py` plays
it without rulespec. Use `games()` with Hypothesis, or `game_from_seed(n)` in a loop. A game has
at most a few thousand positions. It may have chance, a deal, hidden state, stuck positions,
endless play and, unless `faults=False`, faults.
"""

import operator
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from hypothesis import strategies as st

from rulespec import Expr, choose, every, largest, load, smallest, some, spec, total, when

COLOURS = ["red", "green", "blue"]
CELLS, CELL_VALUES = range(2), range(3)
PILE_HOLDS = 2

ARITHMETIC = {
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "//": operator.floordiv, "%": operator.mod,
}  # fmt: skip
COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne,
}  # fmt: skip


@dataclass(frozen=True)
class RuleRecipe:
    name: str
    outcomes: int  # the values of its parameter `k`
    conditions: tuple
    effects: tuple
    weights: tuple | None  # by outcome, for a chance rule


@dataclass(frozen=True)
class Recipe:
    players: int
    ranges: dict  # of the numbers `a` and `b`
    starts: dict
    deal: tuple | None  # the cards for the cells, and whether the two must differ
    rules: tuple
    endings: tuple  # a condition, a condition for each seat, and a score for each or none
    always: tuple
    sometimes: tuple

    def build(self):
        def generated(game):
            _declare(self, game)

        return load(spec(players=self.players)(generated))


def recipes(*, faults=True):
    # Drawing each choice through Hypothesis would favour games in which nothing can happen.
    return st.integers(0, 2**32).map(lambda seed: random_recipe(Random(seed), faults=faults))


def games(*, faults=True):
    return recipes(faults=faults).map(Recipe.build)


def game_from_seed(seed, *, faults=True):
    return random_recipe(Random(seed), faults=faults).build()


def random_recipe(random, *, faults=True):
    terms = Terms(random, risk=random.choice([0, 0.2, 0.5]) if faults else 0)
    players = random.randint(1, 3)
    lows = {name: random.choice([0, 0, -2, 1]) for name in "ab"}
    ranges = {name: range(low, max(low, 0) + random.randint(2, 4)) for name, low in lows.items()}
    rules = [terms.rule(f"play{i}", ranges, False) for i in range(random.randint(2, 3))]
    rules += [terms.rule(f"luck{i}", ranges, True) for i in range(random.choice([0, 1, 1, 2]))]
    endings = [
        (
            ("and", ("==", (name,), ranges[name][-1]), terms.condition(1)),
            tuple(terms.condition(1) for _ in range(players)),
            tuple(terms.number(1) for _ in range(players * random.randint(0, 1))),
        )
        for name in "ab"[: random.choice([0, 1, 2, 2])]
    ]
    cards = (0, 1, *random.choices(CELL_VALUES, k=random.randint(0, 2)))
    safe = Terms(random, risk=0)
    return Recipe(
        players=players,
        ranges=ranges,
        starts={name: random.choice(values[:-1]) for name, values in ranges.items()},
        deal=(cards, random.random() < 0.3) if random.random() < 0.4 else None,
        rules=tuple(rules),
        endings=tuple(endings),
        always=("or", safe.condition(2), safe.condition(2)),
        sometimes=("and", safe.condition(2), safe.condition(1)),
    )


class Terms:
    """Makes random terms: tuples of an operator and its operands. `risk` invites faults."""

    def __init__(self, random, risk):
        self.random = random
        self.risk = risk

    def risky(self):
        return self.random.random() < self.risk

    def number(self, depth):
        pick = self.random.choice
        if depth == 0 or self.random.random() < 0.2:
            return pick([("a",), ("a",), ("b",), ("b",), ("mover",), ("size",), pick(range(-3, 5))])
        x, y = self.number(depth - 1), self.number(depth - 1)
        match op := pick([*ARITHMETIC, "+", "neg", "abs", "max", "min", "if", "cell", "map", "1"]):
            case "//" | "%":
                return op, x, y if self.risky() else pick([-3, -2, 2, 3, ("+", ("abs", y), 1)])
            case "neg" | "abs" | "map":
                return op, x
            case "if":
                return op, self.condition(depth - 1), x, y
            case "cell":
                return op, self.within(x, CELLS)
            case "1":
                return op, self.condition(depth - 1)
        return op, x, y

    def condition(self, depth):
        pick = self.random.choice
        if depth == 0:
            compared = (pick(list(COMPARISONS)), (pick("ab"),), pick(range(-1, 3)))
            return pick([("flag",), ("colour", pick([None, *COLOURS])), compared, compared])
        op = pick([*COMPARISONS, "and", "or", "xor", "not", "implies", "every", "some", "top"])
        if op in COMPARISONS:
            return op, self.number(depth), self.number(depth - 1)
        operands = {"top": 0, "not": 1, "every": 3, "some": 3}.get(op, 2)
        return op, *(self.condition(depth - 1) for _ in range(operands))

    def within(self, number, values):
        return number if self.risky() else ("+", ("%", number, len(values)), values[0])

    def rule(self, name, ranges, chance):
        random = self.random
        outcomes = random.randint(1 + chance, 3)
        places = random.sample(["a", "b", "cell", "colour", "pile"], random.randint(1, 3))
        effects = [self.effect(place, ranges) for place in places]
        effects += random.choice([[], [("end_turn",)], [("end_turn",)], [("go_again",)]])
        conditions = [self.condition(random.randint(0, 2)) for _ in range(random.choice([0, 1, 1]))]
        if conditions and random.random() < 0.5:
            conditions = [("or", *conditions, self.condition(1))]
        if not chance:
            effects.append(("set", "flag", random.choice([True, False, self.condition(1)])))
            return RuleRecipe(name, outcomes, tuple(conditions), tuple(effects), None)
        # Chance mostly hands the move back, or the players would never get one.
        effects.append(("set", "flag", random.choice([False, False, self.condition(0)])))
        weights = [1, 2, 3, Fraction(1, 3), ("+", ("abs", ("a",)), 1)]
        later = [*weights, 0, ("size",), ("-", ("b",), 1) if self.risky() else 1]
        first = ("size",) if self.risky() else random.choice(weights)
        chosen = (first, *random.choices(later, k=outcomes - 1))
        return RuleRecipe(name, outcomes, (("flag",), *conditions), tuple(effects), chosen)

    def effect(self, place, ranges):
        pick = self.random.choice
        change = pick([("k",), ("+", ("k",), 1), self.number(2)])
        if place == "cell":
            effect = "put", self.within(self.number(1), CELLS), self.within(change, CELL_VALUES)
        elif place == "colour":
            effect = "set", place, ("paint", change)
        elif place == "pile":
            effect, fits = pick(
                [(("push", pick(COLOURS)), ("<", ("size",), PILE_HOLDS)), (("pop",), ("size",))]
            )
            if not self.risky():
                effect = "when", ("!=", ("1", fits) if len(fits) > 1 else fits, 0), effect
        else:
            effect = "set", place, self.within(("+", (place,), change), ranges[place])
        return ("when", self.condition(1), effect) if self.random.random() < 0.25 else effect


class Language:
    """The state of a generated game, and what each term is in the rule language."""

    def __init__(self, game, ranges, starts):
        self.game = game
        self.cells = game.array("cell", per=CELLS, of=CELL_VALUES, hidden=True)
        self.pile = game.pile("pile", of=COLOURS, holds=PILE_HOLDS)
        self.named = {
            **{name: game.variable(name, of=ranges[name], start=starts[name]) for name in ranges},
            "flag": game.variable("flag", of=bool),
            "colour": game.variable("colour", of=[None, *COLOURS]),
            "mover": game.mover,
            "size": self.pile.size,
        }

    def value(self, term, k=0):
        if not isinstance(term, tuple):
            return term
        op, *operands = term
        x = [self.value(operand, k) for operand in operands]
        if x and type(x[0]) is int and not any(isinstance(v, Expr) for v in x):
            x[0] = total(x[0])  # or Python would work it out before the language saw it
        if op in ARITHMETIC or op in COMPARISONS:
            return (ARITHMETIC | COMPARISONS)[op](*x)
        return {
            "k": lambda: k,
            "neg": operator.neg,
            "abs": abs,
            "max": largest,
            "min": smallest,
            "if": choose,
            "1": total,
            "cell": self.cells.__getitem__,
            "map": lambda n: n.map(lambda value: value * value % 5 - 1),
            "paint": lambda n: (n % 4).map([None, *COLOURS]),
            "colour": lambda colour: self.named["colour"] == colour,
            "top": lambda: self.pile.top == self.named["colour"],
            "and": operator.and_,
            "or": operator.or_,
            "xor": operator.xor,
            "not": operator.invert,
            "implies": Expr.implies,
            "every": every,
            "some": some,
        }.get(op, lambda: self.named[op])(*x)

    def effect(self, term, k):
        match term:
            case "when", condition, effect:
                return when(self.value(condition, k)).then(self.effect(effect, k))
            case "set", name, value:
                return self.named[name].set(self.value(value, k))
            case "put", index, value:
                return self.cells[total(self.value(index, k))].set(self.value(value, k))
            case "push", colour:
                return self.pile.put(colour)
            case ("pop",):
                return self.pile.remove()
        return getattr(self.game, term[0])


def _declare(recipe, game):
    language = Language(game, recipe.ranges, recipe.starts)
    value, cells = language.value, language.cells
    game.reveal(cells[0], to=0)
    game.reveal(cells, when=language.named["flag"])
    if recipe.deal:
        cards, differ = recipe.deal
        game.deal(cards, into=cells, such_that=(cells[0] != cells[1]) | (not differ))
    for rule in recipe.rules:
        _declare_rule(rule, language)
    for number, (condition, winners, scores) in enumerate(recipe.endings):
        won, points = map(value, winners), map(value, scores)
        game.ending(f"end{number}", when=value(condition), winners=won, scores=points)
    game.always("claim", value(recipe.always))
    game.sometimes("goal", value(recipe.sometimes))


def _declare_rule(rule, language):
    def move(k):
        conditions = [language.value(condition, k) for condition in rule.conditions]
        made = when(*conditions).then(language.effect(effect, k) for effect in rule.effects)
        return made.weighted(language.value(rule.weights[k])) if rule.weights else made

    move.__name__ = rule.name
    declare = language.game.chance if rule.weights else language.game.rule
    declare(over={"k": range(rule.outcomes)})(move)
