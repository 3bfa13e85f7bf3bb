"""How a game goes under given policies, by solving its linear equations in floats."""

from collections import Counter
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from tests.generated.model.graph import Unfit
from tests.generated.model.policies import Follower

MOST_SITUATIONS = 500


class Situation(NamedTuple):
    node: Any  # None after a faulty move
    memories: tuple = ()
    new_turn: bool = False  # a policy has yet to see a turn begin
    is_due: bool = False
    has_learned: bool = False  # the others have updated their memories, and `best` is to choose


class Way(NamedTuple):
    chance: float
    to: int
    opens_turn: bool
    move: str


class Play:
    """Every situation. Each has options, of which only a `best` seat has several, and each
    option is the ways in which it can turn out."""

    def __init__(self, graph, policies):
        recipe = graph.recipe
        self.policies = policies
        self._followers = {
            seat: Follower(recipe.policies[name], seat)
            for seat, name in enumerate(policies)
            if name in recipe.policies
        }
        self.situations, self._numbers = [], {}
        blank = (0,) * len(self._followers)
        self.starts = {
            self._number(Situation(node, blank, bool(blank))): float(chance)
            for node, chance in graph.starts.items()
        }
        self.options = [self._options(situation) for situation in self.situations]
        self.nodes = [situation.node for situation in self.situations]

    def _number(self, situation):
        if situation not in self._numbers:
            if len(self.situations) == MOST_SITUATIONS:
                raise Unfit
            self._numbers[situation] = len(self.situations)
            self.situations.append(situation)
        return self._numbers[situation]

    def _options(self, situation):
        node, memories, new_turn, _, has_learned = situation
        if not (node and node.steps):
            return []
        is_best = node.mover is not None and self.policies[node.mover] == "best"
        if is_best and (has_learned or not memories):
            return [[self._way(situation, memories, move, 1)] for move in node.steps]
        responses = [
            follower.responses(node, memory, new_turn and not node.is_settling).items()
            for follower, memory in zip(self._followers.values(), memories, strict=True)
        ]
        ways = []
        for throw in product(*responses):
            luck = float(prod(chance for _, chance in throw))
            learned = tuple(memory for (memory, _), _ in throw)
            if is_best:  # memories are updated before anyone moves
                choosing = situation._replace(memories=learned, new_turn=False, has_learned=True)
                ways.append(Way(luck, self._number(choosing), False, ""))
                continue
            moves = [move for (_, wanted), _ in throw for move in wanted] or node.steps
            for move in moves:
                share = float(node.steps[move].chance or 1 / len(moves))
                ways.append(self._way(situation, learned, move, luck * share))
        return [ways]

    def _way(self, situation, memories, move, chance):
        step = situation.node.steps[move]
        opens, is_due = situation.node.turn_after(situation.is_due, step)
        _, is_awaited = situation.node.turn_after(situation.new_turn, step)
        after = Situation(step.to, memories, bool(memories) and is_awaited, is_due)
        return Way(chance, self._number(after), opens, move)

    def at_start(self, values):
        return sum(chance * values[start] for start, chance in self.starts.items())

    def figures(self):
        """The chance of each outcome, and the mean turns of finished games. No seat is `best`."""
        rows = [options[0] if options else [] for options in self.options]
        outcomes = {n: _outcome(self.nodes[n]) for n, row in enumerate(rows) if not row}
        visits = visits_from(rows)
        chances, arrivals = Counter(), self.at_start(visits)
        for number, outcome in outcomes.items():
            chances[outcome] += arrivals[number]
        finishes = visits @ [bool(node and node.result) for node in self.nodes]
        turns = visits @ [sum(w.chance * w.opens_turn * finishes[w.to] for w in r) for r in rows]
        turns += finishes * [bool(row) for row in rows]  # the first move's turn
        finished = self.at_start(finishes)
        return chances, self.at_start(turns) / finished if finished > 1e-12 else None

    def chance_to_meet(self, test):
        met = [bool(node and test(node)) for node in self.nodes]
        rows = [
            o[0] if o and not is_met else [] for o, is_met in zip(self.options, met, strict=True)
        ]
        return self.at_start(visits_from(rows) @ met)


def _outcome(node):
    return "faulty" if not node or node.is_faulty else node.result or "stuck"


def visits_from(rows, discount=1):
    """From each situation, the expected visits to each. Play is cut off once it cannot stop."""
    alive = {n for n, row in enumerate(rows) if not row}
    while more := {
        n for n, r in enumerate(rows) if n not in alive and any(w.to in alive for w in r)
    }:
        alive |= more
    matrix = np.identity(len(rows))
    for number in alive:
        for way in rows[number]:
            matrix[number, way.to] -= discount * way.chance
    return np.linalg.inv(matrix)
