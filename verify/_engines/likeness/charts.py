"""A game's state graph as choices, chances, new turns and results."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import cache
from math import lcm
from typing import NamedTuple

import numpy as np

from rulespec import LimitError, System
from rulespec._core.deals import Dealt, decode
from rulespec._core.nodes import FALSE, Node, and_, const, ite
from rulespec._core.sides import sides_among
from rulespec._core.system import Move
from verify._engines.graph.origins import Origin
from verify._engines.graph.searching import search
from verify._results.wording import the_limit
from verify._runtime.budget import Budget
from verify._transforms.slicing import sliced

FAULT, STUCK = "fault", "stuck"

_NOWHERE = -1  # the position before the set-up, and after a faulty move
_BYTES_A_POSITION, _BYTES_A_MOVE = 2600, 300  # measured, and doubled for the other game
_SPOTS_BETWEEN_CHECKS = 4096


class Sort(Enum):
    CHOICE = auto()  # a seat has several legal moves
    CHANCE = auto()  # also the set-up, a step, and a seat's only move
    TURN = auto()  # a new turn begins
    END = auto()


@dataclass(eq=False, slots=True, repr=False)  # it would write out every play
class Spot:
    sort: Sort
    position: int
    label: Hashable = None  # the seat of a choice, or the result of an end
    after: Sequence["Spot"] = ()
    moves: Sequence[Move] = ()  # none for the set-up and a new turn
    weights: Sequence[int] = ()


class Edge(NamedTuple):
    move: Move
    weight: int
    target: int
    ends_turn: bool


def result_of(game: System, ending: str, winners: Sequence[int], scores: Sequence[int]) -> Hashable:
    """All that counts of a result. To keep no scores is to score 0."""
    is_tie = game.is_draw(ending) and len(sides_among(game.sides, winners)) != 1
    return tuple(winners), is_tie, tuple(scores) if any(scores) else ()


class Positions:
    """Every position that play can reach, without the state that cannot matter."""

    def __init__(self, game: System, budget: Budget, most: int, also: Sequence[Node] = ()) -> None:
        """What is in `also` can be read in each position too."""
        self.game, self._budget = game, budget
        self._ending, self._winners = const(_NOWHERE), [FALSE] * game.players
        for number, ending in enumerate(game.endings):
            self._ending = ite(ending.condition, const(number), self._ending)
            pairs = zip(ending.winners, self._winners, strict=True)
            self._winners = [ite(ending.condition, won, other) for won, other in pairs]
        shown = [self._ending, *self._winners, *game.scores, game.mover, *game.turn_counting, *also]
        self.system = sliced(game, shown)
        self._origin = Origin.set_up(self.system)
        self.found = found = search(
            self._origin, (), budget, engine="auto", max_states=most, keep_edges=True, quick=True
        )
        if not found.complete:
            raise LimitError(f"The search stopped at {the_limit(found.limit)}.")

        risks = {move: and_(move.guard, move.faulty) for move in game.moves}
        asked = [*shown, game.faulty, *risks.values(), *(move.weight for move in game.moves)]
        varying = [node for node in dict.fromkeys(asked) if node.op != "const"]
        size = found.states * (_BYTES_A_POSITION + 8 * len(varying))
        budget.afford(size + found.transitions * _BYTES_A_MOVE, "making room for its positions")
        rows = dict(zip(varying, found.evaluate(varying) if varying else (), strict=True))
        self._rows = {node: row.data for node, row in rows.items()}
        self._offsets, self._targets, self._moves = (column.data for column in found.edges)
        self._faulty_moves: dict[int, list[Move]] = {}
        for move, risk in risks.items():
            where = np.flatnonzero(rows[risk]).tolist() if risk in rows else ()
            for position in range(found.states) if risk.low else where:
                self._faulty_moves.setdefault(position, []).append(move)

    def charts(self) -> list[Spot]:
        """The set-up of a chart for each way to count the chance that follows the end of a turn.

        The first counts as the interpreter does. The others, if they differ from it, have all such
        throws and draws in the new turn, or all in the old.
        """
        others: set[Callable[[int], bool]] = set()
        in_new_turn, in_old_turn = self._is_as_good_as_over, self._can_count_for_old_turn

        def waits(position: int) -> bool:
            is_settling = self._read(self.game.settling, position)
            if is_settling and len(self._edges(position)) > 1:
                others.add(in_new_turn)
            elif not is_settling and in_old_turn(position):
                others.add(in_old_turn)
            return bool(is_settling)

        first = self._chart(waits)
        return [first, *(self._chart(cache(w)) for w in (in_new_turn, in_old_turn) if w in others)]

    def deal(self, start: int) -> Dealt:
        slots, _ = self._origin.deals[self.found.values(start)][0]
        return decode(self.game, slots)

    def ending(self, position: int) -> str:
        return self.game.endings[self._read(self._ending, position)].name

    def _chart(self, waits: Callable[[int], bool]) -> Spot:
        """`waits` says of a position whether a turn that has ended still takes in its move."""
        spots: dict[tuple[int, bool], Spot] = {}
        unfinished: list[tuple[Spot, bool]] = []
        result = cache(self._result)

        def arrive(position: int, has_ended: bool) -> Spot:
            key = position, has_ended and result(position) is None
            if key not in spots:
                if result(position) is not None:
                    spots[key] = Spot(Sort.END, position, result(position))
                elif has_ended and not waits(position):
                    spots[key] = Spot(Sort.TURN, position, after=(arrive(position, False),))
                else:
                    spots[key] = Spot(Sort.CHANCE, position)
                    unfinished.append((spots[key], has_ended))
            return spots[key]

        chances = self._origin.chances
        starts = [arrive(start, False) for start in chances]
        for done, (spot, has_ended) in enumerate(unfinished):
            if done % _SPOTS_BETWEEN_CHECKS == 0:
                self._budget.keep_going(f"reading {self.found.states:,} positions")
            spot.moves, spot.weights, targets, ends = zip(*self._edges(spot.position), strict=True)
            spot.after = tuple(map(arrive, targets, (has_ended or end for end in ends)))
            if len(targets) > 1 and not spot.moves[0].chance:
                spot.sort, spot.label = Sort.CHOICE, self._read(self.game.mover, spot.position)
        return Spot(Sort.CHANCE, _NOWHERE, after=starts, weights=whole(list(chances.values())))

    def _can_count_for_old_turn(self, position: int) -> bool:
        """Chance that ends a turn itself has a turn of its own."""
        if self._read(self.game.settling, position):
            return True
        return all(edge.move.chance and not edge.ends_turn for edge in self._edges(position))

    def _is_as_good_as_over(self, position: int) -> bool:
        """Whether the game ends in one and the same way, however this position settles."""
        results = set()
        for result in self._settled(position):
            results.add(result)
            if result is None or len(results) > 1:
                return False
        return True

    def _settled(self, position: int) -> Iterator[Hashable]:
        seen, stack = {position}, [position]
        while stack:
            here = stack.pop()
            result = self._result(here)
            if result is not None or not self._read(self.game.settling, here):
                yield result
                continue
            fresh = {edge.target for edge in self._edges(here)} - seen
            seen |= fresh
            stack += fresh

    def _result(self, position: int) -> Hashable:
        """None if play goes on."""
        if position == _NOWHERE or self._read(self.game.faulty, position):
            return FAULT
        if self._offsets[position] < self._offsets[position + 1] or position in self._faulty_moves:
            return None
        if self._read(self._ending, position) == _NOWHERE:
            return STUCK
        winners = [seat for seat, won in enumerate(self._winners) if self._read(won, position)]
        scores = [self._read(score, position) for score in self.game.scores]
        return result_of(self.game, self.ending(position), winners, scores)

    def _edges(self, position: int) -> list[Edge]:
        span = range(self._offsets[position], self._offsets[position + 1])
        ways = [(self.game.moves[self._moves[edge]], self._targets[edge]) for edge in span]
        ways += [(move, _NOWHERE) for move in self._faulty_moves.get(position, ())]
        read = self._read
        return [
            Edge(move, read(move.weight, position), target, bool(read(move.ends_turn, position)))
            for move, target in ways
        ]

    def _read(self, node: Node, position: int) -> int:
        row = self._rows.get(node)
        return node.low if row is None else row[position]


def whole(chances: Sequence[Fraction]) -> list[int]:
    """Whole numbers in the same proportions."""
    scale = lcm(*(chance.denominator for chance in chances))
    return [int(chance * scale) for chance in chances]
