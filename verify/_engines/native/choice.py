"""Drawing one move by its weight, in every lane, and making it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from rulespec._core.nodes import Node
from rulespec._core.system import Move
from .gates import ONE, ZERO, Bit
from .slices import Number, Slices, fitted


class Choice:
    """The moves are the leaves of a binary tree. Weights are added upwards, and a roll goes down.

    Most sums in a tree are small, and so take few gates.
    """

    def __init__(self, slices: Slices, moves: Sequence[Move]) -> None:
        self._slices, self._moves = slices, moves
        level = [(self._weight(move), max(move.weight.high, 0)) for move in moves] or [((ZERO,), 0)]
        self._sums = [level]  # each with the most that it can be
        while len(level) > 1:
            level = [self._sum(level[i : i + 2]) for i in range(0, len(level), 2)]
            self._sums.append(level)
        self.total, self.most = level[0]
        self._within: list[list[Bit]] = []  # for each node, that the move is one of its leaves

    def draw(self, roll: Number, moving: Bit) -> list[Bit]:
        """For each move, whether it is the one that a roll below the total falls on."""
        slices, gates = self._slices, self._slices.gates
        self._within = [within := [moving]]
        for level in reversed(self._sums[:-1]):
            most = max(most for _, most in level)
            left: Number = (ZERO,)
            for here, (weight, _) in zip(within, level[::2], strict=True):
                left = slices.select(here if len(within) > 1 else ONE, weight, left)
            rest = slices.total([(roll, 1), (left, -1)], -most - 1, most)
            roll = fitted(slices.select(rest[-1], roll, rest), 0, max(most - 1, 0))
            within = [
                gates.and_(here, side) for here in within for side in (rest[-1], rest[-1] ^ 1)
            ]
            del within[len(level) :]
            self._within.insert(0, within)
        return within[: len(self._moves)]

    def among(self, moves: Iterable[int]) -> Bit:
        """Whether the move that was drawn is one of these, by index."""
        parts, wanted = [], set(moves)
        for level in self._within[:-1]:
            alone = {i for i in wanted if i ^ 1 not in wanted and i ^ 1 < len(level)}
            parts += [level[i] for i in sorted(alone)]
            wanted = {i >> 1 for i in wanted - alone}
        return self._one_of(parts + self._within[-1] * len(wanted))

    def has(self, conditions: Sequence[Node]) -> Bit:
        """Whether the move that was drawn meets its condition. There is one for each move."""
        groups: defaultdict[Bit, list[int]] = defaultdict(list)
        for index, node in enumerate(conditions):
            groups[self._slices.condition(node)].append(index)
        groups.pop(ZERO, None)
        return self._one_of([self._slices.gates.and_(c, self.among(m)) for c, m in groups.items()])

    def results(self, sound: Bit) -> dict[Node, Number]:
        """The new value of each variable that may change. Nothing changes unless `sound`."""
        makers: defaultdict[tuple[Node, Node], list[int]] = defaultdict(list)
        for index, move in enumerate(self._moves):
            for update in move.updates:
                makers[update].append(index)
        made: dict[tuple[int, ...], Bit] = {}
        cases: defaultdict[Node, dict[Node, list[Bit]]] = defaultdict(dict)
        for (variable, new), indices in makers.items():
            if (moves := tuple(indices)) not in made:
                made[moves] = self._slices.gates.and_(self.among(moves), sound)
            cases[variable][new] = [made[moves]]
        return {variable: self._result(variable, own) for variable, own in cases.items()}

    def _result(self, variable: Node, cases: dict[Node, list[Bit]]) -> Number:
        """`cases` has the ways to each new value, which all exclude each other.

        A conditional write is taken apart, so that each value is selected once, whichever move
        writes it and under whatever condition.
        """
        slices, gates = self._slices, self._slices.gates
        for node in reversed(_conditional_writes(variable, cases)):
            if node not in slices.known:
                reached, test = self._one_of(cases.pop(node)), slices.condition(node.args[0])
                for branch, way in zip(node.args[1:], (test, test ^ 1), strict=True):
                    cases.setdefault(branch, []).append(gates.and_(reached, way))
        cases.pop(variable, None)
        result, fixed = slices.number(variable), []
        for new, ways in cases.items():
            way, value = self._one_of(ways), slices.value_for(variable, new)
            if new.op == "const":
                fixed.append((way, value))
            else:
                result = slices.select(way, value, result)
        if len(fixed) > 2:  # each digit is then put together from the ways that set it
            digits = [[way for way, value in fixed if value[n]] for n in range(len(result))]
            fixed = [(self._one_of([way for way, _ in fixed]), tuple(map(self._one_of, digits)))]
        for way, value in fixed:
            result = slices.select(way, value, result)
        return result

    def _one_of(self, bits: list[Bit]) -> Bit:
        """`any`, in half the gates, of conditions that exclude each other."""
        if len(bits) == 1:
            return bits[0]
        bits = [*bits, *[ZERO] * (1 - len(bits) % 2)]
        for first in range(0, 3 * (len(bits) // 2), 3):
            bits.append(self._slices.gates.xor(*bits[first : first + 3]))
        return bits[-1]

    def _weight(self, move: Move) -> Number:
        legal, weight = self._slices.condition(move.guard), self._slices.number(move.weight)
        return self._slices.select(legal, fitted(weight, 0, max(move.weight.high, 0)), (ZERO,))

    def _sum(self, parts: Sequence[tuple[Number, int]]) -> tuple[Number, int]:
        most = sum(most for _, most in parts)
        return self._slices.total([(weight, 1) for weight, _ in parts], 0, most), most


def _conditional_writes(variable: Node, values: Iterable[Node]) -> list[Node]:
    """The `ite`s among the values and their branches that may leave the variable as it is.

    Branches come before their users.
    """
    found = [value for value in values if value.op == "ite"]
    seen = set(found)
    for node in found:
        for branch in node.args[1:]:
            if branch.op == "ite" and branch not in seen:
                seen.add(branch)
                found.append(branch)
    keeping = {variable: None}
    for node in sorted(found, key=lambda node: node.depth):
        if node.args[1] in keeping or node.args[2] in keeping:
            keeping[node] = None
    return list(keeping)[1:]
