"""A recipe in the making."""

from enum import IntEnum
from typing import NamedTuple

from .recipe import Part, Recipe, Sight
from .terms import MIRRORED, MOVER, NEXT, A, Terms


class Rank(IntEnum):
    HIGH_CARD = 5
    LOW = 2


class Card(NamedTuple):
    suit: str
    rank: int


PACKS = [["red", "blue"], list(Rank), [Card("cups", 1), Card("coins", 3)], [3, 1]]


class Sketch(Terms):
    """A recipe in the making, with the terms and effects that its state allows."""

    def __init__(self, random, risk, counts):
        super().__init__(random, risk, [lambda: A, lambda: A, lambda: MOVER], [])
        team = counts[0] == 1 or self.often(0.2)
        self.recipe = Recipe(counts, team, self.pick(["win", "win", "score"]))
        self.has_turns = self.often(0.8)
        self.cards = self.pick(PACKS)
        self.changes = {}  # by what they write: makers of a condition and an effect that needs it
        self.is_ordered = False  # whether effects often come in order
        self.later = []  # these declare rules, once all the state is there
        self.range = self.counter("a", range(self.pick([0, 0, -1]), self.pick([3, 3, 4])))

    def counter(self, name, values):
        place, pick = ("at", name), self.pick
        self.recipe.parts[name] = Part("cell", values, start=pick(values[:2]))
        self.numbers.append(lambda: place)
        self.conditions.append(lambda: (pick(list(MIRRORED)), place, pick(values)))
        self.changes[name] = [
            lambda: (None, ("set", place, self.within(("+", place, self.choice()), values))),
            lambda: (("<", place, values[-1]), ("add", place, 1)),
        ]
        return values

    @property
    def has_under_way(self):
        return bool(self.recipe.shuffles or {"deck", "pool"} & self.recipe.parts.keys())

    def card(self):
        return self.pick([*self.cards, ("nth", self.choice(), self.cards)])

    def effects(self, groups):
        """Conditions for a rule, and one effect on each of these groups."""
        if groups and self.is_ordered and self.often(0.7):
            return [], [self._sequence(groups)]
        conditions, effects = [], []
        for group in groups:
            needs, effect = self.pick(self.changes[group])()
            if needs and not self.risky():
                if self.often(0.3):
                    conditions.append(needs)
                else:
                    effect = "when", needs, effect
            if self.often(0.15):
                effect = "when", self.condition(1), effect
            effects.append(effect)
        return conditions, effects

    def _sequence(self, groups):
        def effect():
            needs, change = self.pick(self.changes[self.pick(groups)])()
            return ("when", needs, change) if needs and not self.risky() else change

        rounds = self.within(self.number(1), [0, 1, 2])
        options = [("in_order", effect(), effect()), ("repeat", effect(), rounds, 2)]
        if "a" in groups:
            climb = ("until", ("add", A, 1), (">=", A, 2), 1 if self.risky() else 3)
            options.append(("in_order", climb, effect()))
        return self.pick(options)

    def consequences(self, *besides):
        """Effects for a step of chance, which must not be left without a move."""
        groups = [group for group in self.changes if group not in besides]
        conditions, effects = self.effects(self.random.sample(groups, 1))
        return [("when", *conditions, *effects)] if conditions else effects

    def turn(self):
        # The conditions are safe, so that a faulty move too either ends the turn or does not.
        endings = [("end_turn",)] * 3 + [("go_again",), ("turn_to", self.seat())]
        if order := self.recipe.order:
            endings += [
                ("skip",),
                *[("in_order", ("reverse",), ("end_turn",))] * order.reversible,
            ] * 2
        ending = self.pick(endings)
        plain = [[], [], [("set", MOVER, NEXT)]]
        ends = [[ending], [ending], [("when", self.safe().condition(0), ending)]]
        return self.pick(plain + ends * self.has_turns)

    def sight(self, name, kind, what):
        to = self.pick([None, 0, self.seat(), ("or-nobody", A)])
        when = self.condition(1) if to is None or self.often(0.3) else True
        self.recipe.sights[name] = Sight(kind, what, to, when)

    def hide(self, name, what):
        if self.often(0.35):
            self.recipe.parts[name] = self.recipe.parts[name]._replace(hidden=True)
            self.sight(name, "reveal", what)
