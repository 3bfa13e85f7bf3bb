"""One move of a random game, as a circuit."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum

from rulespec import System
from rulespec._core.nodes import Node
from .circuit import Circuit, Expressions, Wire, bits_for
from .play import FIRST_FACTOR, GAMMA, SECOND_FACTOR

_SPARE_BITS = 31  # a roll is even to within one part in 2 to this power


class Status(IntEnum):
    """Why a game is no longer being played."""

    FINISHED = 0
    STUCK = 1
    FAULT = 2
    CAPPED = 3
    STOPPED = 4


class Step:
    """`latches` is all that a game carries from move to move; `results` count once it `ended`."""

    def __init__(
        self,
        circuit: Circuit,
        system: System,
        watch: Sequence[Node],
        tally: Sequence[Sequence[int]],
        scores: Sequence[Node] = (),
    ) -> None:
        self._circuit = c = circuit
        self.cap = c.column(32)
        self.stops = [c.column(1) for _ in watch]
        self.stream = c.column(64)
        self.variables = {node: c.column_for(node) for node in system.nodes}
        self.latches = {self.stream: self.stream}
        dice = {die: self._roll_die(die) for die in system.noise}
        self._expressions = Expressions(c, {**self.variables, **dice})
        holds = self._expressions.condition

        moves, turn, last_turn = c.column(32), c.column(32, 1), c.column(32)
        watched = [holds(node) for node in watch]
        drawn = self._draw_move(system)
        reasons = {  # the first that applies counts
            Status.STOPPED: c.any(*map(c.all, self.stops, watched)),
            Status.FAULT: holds(system.faulty),
            Status.FINISHED: holds(system.over),
            Status.STUCK: c.not_(c.any(*drawn)),
            Status.CAPPED: c.op("eq", moves, self.cap),
        }
        moving = c.not_(c.any(*reasons.values()))
        self.chosen = [c.all(condition, moving) for condition in drawn]

        def chosen_with(nodes: list[Node]) -> Wire:
            return c.any(*map(c.all, self.chosen, map(holds, nodes)))

        failing = chosen_with([move.faulty for move in system.moves])
        self.ended = c.any(c.not_(moving), failing)
        self._update(system, failing)
        self.latches[moves] = self._plus(moves, moving)
        self.latches[turn] = self._plus(turn, chosen_with([m.ends_turn for m in system.moves]))
        settles = c.all(holds(system.settling), c.op("ne", last_turn, 0))
        self.latches[last_turn] = c.select(c.all(moving, c.not_(settles)), turn, last_turn)

        hit_moves, hit_turns = [c.column(32, -1) for _ in watch], [c.column(32, -1) for _ in watch]
        for condition, hit_move, hit_turn in zip(watched, hit_moves, hit_turns, strict=True):
            first = c.all(condition, c.op("slt", hit_move, 0))
            self.latches[hit_move] = c.select(first, moves, hit_move)
            self.latches[hit_turn] = c.select(first, last_turn, hit_turn)
        tallies = [c.column(32) for _ in tally]
        for column, group in zip(tallies, tally, strict=True):
            self.latches[column] = self._plus(column, c.any(*(self.chosen[i] for i in group)))

        status = self._first_of(list(reasons.items()), Status.FAULT)
        ending = self._first_of([*enumerate(holds(e.condition) for e in system.endings)], -1)
        self.results = [
            status, ending, self._winners(system), moves, last_turn, *hit_moves, *hit_turns,
            *tallies, *(half for score in scores for half in self._halves(score)),
        ]  # fmt: skip

    def _draw_move(self, system: System) -> list[Wire]:
        """For each move, whether it is the one drawn."""
        c, expressions = self._circuit, self._expressions
        most = sum(max(move.weight.high, 0) for move in system.moves)
        bits = bits_for(0, most)
        total = zero = c.const(bits, 0)
        sums = []
        for move in system.moves:
            weight = expressions.number(move.weight, bits)
            total = c.op("add", total, c.select(expressions.condition(move.guard), weight, zero))
            sums.append(total)
        roll = self._roll(total, most)
        within = [c.op("slt", roll, so_far) for so_far in sums]
        earlier = [c.const(1, 0), *within]
        return [c.all(now, c.not_(before)) for now, before in zip(within, earlier, strict=False)]

    def _update(self, system: System, failing: Wire) -> None:
        c = self._circuit
        choosers: defaultdict[tuple[Node, Node], list[Wire]] = defaultdict(list)
        for move, chosen in zip(system.moves, self.chosen, strict=True):
            for update in move.updates:
                choosers[update].append(chosen)
        for (variable, new), conditions in choosers.items():
            column = self.variables[variable]
            applies = c.all(c.any(*conditions), c.not_(failing))  # so that values stay in range
            value = self._expressions.number(new, column.bits)
            self.latches[column] = c.select(applies, value, self.latches.get(column, column))
        for column in self.variables.values():
            self.latches.setdefault(column, column)

    def _winners(self, system: System) -> Wire:
        c, holds = self._circuit, self._expressions.condition
        mask = c.const(32, 0)
        for seat in range(max((len(ending.winners) for ending in system.endings), default=0)):
            seated = [ending for ending in system.endings if seat < len(ending.winners)]
            wins = [c.all(holds(e.condition), holds(e.winners[seat])) for e in seated]
            mask = c.op("or", mask, c.select(c.any(*wins), 1 << seat, c.const(32, 0)))
        return mask

    def _halves(self, number: Node) -> tuple[Wire, Wire]:
        """A result has 32 bits, so a number goes out as its lower and its upper half."""
        c, whole = self._circuit, self._expressions.number(number, 64)
        return c.resize(whole, 32), c.resize(c.op("lshr", whole, 32), 32)

    def _first_of(self, cases: Sequence[tuple[int, Wire]], otherwise: int) -> Wire:
        result = self._circuit.const(32, otherwise)
        for value, condition in reversed(cases):
            result = self._circuit.select(condition, int(value), result)
        return result

    def _plus(self, counter: Wire, condition: Wire) -> Wire:
        return self._circuit.select(condition, self._circuit.op("add", counter, 1), counter)

    def _roll_die(self, die: Node) -> Wire:
        c, faces = self._circuit, die.high - die.low + 1
        roll = self._roll(c.const(bits_for(0, faces), faces), faces)
        return c.op("add", c.resize(roll, bits_for(die.low, die.high)), die.low)

    def _roll(self, faces: Wire, most: int) -> Wire:
        """A number below `faces`: the whole part of their product with a random fraction."""
        c = self._circuit
        bits = max(bits_for(0, most << most.bit_length() + _SPARE_BITS), 64)
        parts = [c.resize(self._random(), bits, signed=False) for _ in range(bits // 64)]
        random = c.fold("or", [c.op("shl", part, 64 * i) for i, part in enumerate(parts)])
        whole = max(most.bit_length(), 1)
        product = c.op("mul", c.op("lshr", random, whole), c.resize(faces, bits))
        return c.resize(c.op("lshr", product, bits - whole), faces.bits)

    def _random(self) -> Wire:
        """The stream's next 64 bits, as `play.mix` gives them."""
        c = self._circuit
        bits = self.latches[self.stream] = c.op("add", self.latches[self.stream], GAMMA)
        for shift, factor in ((30, FIRST_FACTOR), (27, SECOND_FACTOR)):
            bits = c.op("mul", c.op("xor", bits, c.op("lshr", bits, shift)), factor)
        return c.op("xor", bits, c.op("lshr", bits, 31))
