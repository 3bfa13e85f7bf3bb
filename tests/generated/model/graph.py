"""Every position that play can reach, and what can happen in each."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from tests.generated.recipe import TURN_WORDS, bound, words
from . import restrictions, under_way, views
from .effects import Move
from .set_up import set_ups
from .values import Fault, require, value


class Unfit(Exception):
    """The case is too large for brute force, or has no one meaning."""


class Step(NamedTuple):
    chance: Fraction | None  # None for a player's move
    to: "Node | None"  # None for a faulty move
    ends_turn: bool


@dataclass(eq=False)
class Node:
    recipe: Any = field(repr=False)
    at: dict
    is_faulty: bool = False
    result: tuple | None = None  # the ending, the winners and the scores
    mover: int | None = None
    is_settling: bool = False
    steps: dict = field(default_factory=dict, repr=False)  # by move

    @property
    def is_stuck(self):
        return not (self.is_faulty or self.result or self.steps)

    @property
    def meets_fault(self):
        return self.is_faulty or any(step.to is None for step in self.steps.values())

    @cached_property
    def views(self):
        return views.views(self.recipe, self.at)

    @cached_property
    def stored(self):
        return views.stored(self.recipe, self.at)

    def turn_after(self, is_due, step):
        """Whether this move opens a turn, and whether a turn has ended with no new one opened."""
        return is_due and not self.is_settling, step.ends_turn or (is_due and self.is_settling)


class Graph:
    def __init__(self, recipe, most):
        self.recipe, self.nodes = recipe, []
        self.words = set()  # of the effects that some play performs
        self._known = {}
        self._moves = [
            (f"{name}({k})", rule.over.count(k), rule.weights and rule.weights[k], bound(rule, k=k))
            for name, rule in recipe.rules.items()
            for k in dict.fromkeys(rule.over)
        ]
        written = words([rule.effects for rule in recipe.rules.values()])
        self.has_turns = bool(written & TURN_WORDS)
        self.set_ups = {dealt: (self._node(at), chance) for dealt, at, chance in set_ups(recipe)}
        self.starts = dict(self.set_ups.values())
        for node in self.nodes:
            if len(self.nodes) > most:
                raise Unfit
            try:
                self._expand(node)
            except Fault:
                node.is_faulty, node.result, node.mover = True, None, None
        # Whether a spec has turns, if it ends one only where play cannot come, is left open.
        ends = (step.ends_turn for node in self.nodes for step in node.steps.values())
        if not self.nodes or (self.has_turns and not any(ends)):
            raise Unfit

    def _node(self, at):
        is_settled = not (under_way.outcomes(self.recipe, at) or self._due_step(at))
        at = at | {("settled",): is_settled}
        key = tuple(at.values())
        if key not in self._known:
            self._known[key] = Node(self.recipe, at)
            self.nodes.append(self._known[key])
        return self._known[key]

    def _expand(self, node):
        recipe, at = self.recipe, node.at
        views.audiences(recipe, at)
        node.result = result_of(recipe, at)
        if node.result:
            return
        if finishing := under_way.outcomes(recipe, at):
            node.is_settling = True
            node.steps = {n: Step(p, self._node(to), False) for n, (p, to) in finishing.items()}
            return
        by_chance = (not at.get(("die",)) and self._due_step(at)) or self._outcomes(at)
        for name, chance, rule in by_chance or self._choices(at):
            move = Move(recipe, at, rule.effects, rule.kind == "lands")
            ends_turn = move.ends_turn if self.has_turns else not by_chance
            after = move.after and move.after | self._history(at, ends_turn, bool(by_chance))
            node.steps[name] = Step(chance, after and self._node(after), ends_turn)
            self.words |= move.words if move.after else set()
        if by_chance:
            node.is_settling = not self.has_turns or (len(by_chance) == 1 and not ends_turn)
        else:
            node.mover = at["mover",]

    def _history(self, at, ends_turn, by_chance):
        """The positions in which the last few turns had their first player's move."""
        if not self.recipe.window:
            return {}
        if by_chance:
            return {("fresh",): at["fresh",] or ends_turn}
        past = ((at["mover",], at["a",]),) * at["fresh",] + at["past",]
        return {("past",): past[: self.recipe.window], ("fresh",): ends_turn}

    def _due_step(self, at):
        for name, _, _, rule in self._moves:
            if rule.kind == "step" and all(value(test, at) for test in rule.conditions):
                return [(name, Fraction(1), rule)]
        return []

    def _outcomes(self, at):
        applying = []
        for name, faces, weight, rule in self._moves:
            if rule.kind == "lands" and at["die",]:
                applying.append((name, faces, rule))
            elif rule.kind == "chance" and all(value(test, at) for test in rule.conditions):
                applying.append((name, value(weight, at), rule))
        weights = [weight for _, weight, _ in applying]
        require(not weights or (min(weights) >= 0 and sum(weights) > 0))
        return [(name, Fraction(w, sum(weights)), rule) for name, w, rule in applying if w]

    def _choices(self, at):
        offered = {
            name: rule
            for name, _, _, rule in self._moves
            if rule.kind == "rule" and all(value(test, at) for test in rule.conditions)
        }
        return [(n, None, offered[n]) for n in restrictions.allowed(self.recipe, at, list(offered))]


def result_of(recipe, at):
    seats = range(recipe.players)
    for name, ending in recipe.endings.items():
        if (ending.at_once or at["settled",]) and value(ending.when, at):
            how, who = ending.winners
            if how in ("seat-is", "draw"):
                winners = views.seats_named(who, at)
            else:
                winners = tuple(seat for seat in seats if value(bound(who, seat=seat), at))
            if recipe.partners:
                won = [side for side in recipe.sides if set(side) & set(winners)]
                winners = tuple(sorted(sum(won, ())))
            scored = () if ending.score is None else seats
            return name, winners, tuple(value(bound(ending.score, seat=s), at) for s in scored)
    return None
