"""One move of a random game in every lane.

The rules are gates. Random numbers and counters are wide, so they are words of the circuit.
"""

from collections.abc import Iterable, Sequence

from rulespec import System
from rulespec._core.nodes import Node
from .backends import Chain, Routine, Tape
from .choice import Choice
from .circuit import Circuit, Wire, bits_for
from .gates import ZERO, Bit
from .play import FIRST_FACTOR, GAMMA, SECOND_FACTOR
from .schedule import scheduled
from .slices import Number, Register, Slices, constant, register, resized, width_for
from .status import Status

_SPARE_BITS = 31  # a roll is even to within one part in 2 to this power


class Round:
    """The tapes that play, and the places in the frame that they work on.

    `begin` sets the lanes that are `fresh` to the `starts`. `move` moves in those that are
    `playing`, and `count` then brings the `counters` up to date. A game that has stopped playing
    stays as it is.
    """

    def __init__(
        self,
        circuit: Circuit,
        system: System,
        watch: Sequence[Node] = (),
        tally: Sequence[Sequence[int]] = (),
        *,
        quick: bool,
    ) -> None:
        self._circuit, self._system, self._quick = circuit, system, quick
        c = circuit
        self.cap, self.stream = c.column(32), c.column(64)
        self.playing, self.fresh = c.column(1), c.column(1)
        self.variables = {node: register(c, node.low, node.high) for node in system.nodes}
        self.starts = {node: register(c, node.low, node.high) for node in system.nodes}
        self.stops = [c.column(1) for _ in watch]
        self.hits = [c.column(1) for _ in watch]
        """Where each watch has just held for the first time."""
        self.chosen = [c.column(1) for _ in system.moves]
        self.status = register(c, 0, max(Status))
        self.moves, self.last_turn, self._turn = c.column(32), c.column(32), c.column(32, 1)
        self.tallies = [c.column(32) for _ in tally]
        self.counters = [self.moves, self.last_turn, *self.tallies, self._turn]
        """A new game needs each set to its `value`."""
        self._seen = [c.column(1) for _ in watch]
        self._endings = [c.column(1) for _ in system.endings]
        self._moving, self._ends_turn, self._settling = c.column(1), c.column(1), c.column(1)
        self._tallied = [c.column(1) for _ in tally]

        self.begin = self._begin()
        self.move = self._move(watch, tally)
        self.count = self._count()

    def outcome(self, scores: Sequence[Node]) -> tuple[Tape, list[Register]]:
        """The ending, the winners and the scores of the games that have stopped playing."""
        endings = self._system.endings
        known = {e.condition: (at, at) for e, at in zip(endings, self._endings, strict=True)}
        slices = Slices(self._circuit, {**known, **self.variables})
        gates, holds = slices.gates, slices.condition
        ending = _first_of(slices, [*enumerate(holds(e.condition) for e in endings)], -1)
        winners = [ZERO] * (max((len(e.winners) for e in endings), default=0) + 1)
        for each in endings:
            for seat, wins in enumerate(each.winners):
                winners[seat] = gates.select(holds(each.condition), holds(wins), winners[seat])
        numbers = [ending, tuple(winners), *(slices.number(score)[:64] for score in scores)]
        places = [tuple(self._circuit.column(1) for _ in number) for number in numbers]
        gates.write(_digits(zip(places, numbers, strict=True)))
        return scheduled(gates)[0], places

    def _begin(self) -> Tape:
        slices = Slices(self._circuit, self.variables)
        gates, fresh = slices.gates, slices.gates.read(self.fresh)
        news = {
            node: slices.select(fresh, slices.read(at, node.low, node.high), slices.number(node))
            for node, at in self.starts.items()
        }
        gates.write(
            {self.playing: gates.or_(gates.read(self.playing), fresh)}
            | {seen: gates.and_(gates.read(seen), fresh ^ 1) for seen in self._seen}
            | self._changes(slices, news)
        )
        return scheduled(gates)[0]

    def _move(self, watch: Sequence[Node], tally: Sequence[Sequence[int]]) -> Tape:
        c, system = self._circuit, self._system
        stream = _Stream(c, self.stream)
        dice = {die: digits_of(c, stream.roll_die(die), die.low, die.high) for die in system.noise}
        noise = self._rolling(stream, [digit for die in dice.values() for digit in die])
        slices = Slices(c, {**self.variables, **dice})
        gates, holds = slices.gates, slices.condition

        choice = Choice(slices, system.moves)
        total = register(c, 0, choice.most)[:-1]
        gates.write(_digits([(total, choice.total)]))
        stream, capped = _Stream(c, self.stream), c.op("eq", self.moves, self.cap)
        faces = word_of(c, total, bits_for(0, choice.most))
        roll = digits_of(c, stream.roll(faces, choice.most), 0, choice.most)
        rolling = self._rolling(stream, [capped, *roll])

        playing, watched = gates.read(self.playing), [holds(node) for node in watch]
        reasons = {  # the first that applies counts
            Status.STOPPED: gates.any(map(gates.and_, map(gates.read, self.stops), watched)),
            Status.FAULT: holds(system.faulty),
            Status.FINISHED: holds(system.over),
            Status.STUCK: gates.any(choice.total) ^ 1,
            Status.CAPPED: gates.read(capped),
        }
        moving = gates.and_(playing, gates.any(reasons.values()) ^ 1)
        chosen = choice.draw(slices.read(roll, 0, choice.most), moving)
        sound = choice.has([move.faulty for move in system.moves]) ^ 1
        status = _first_of(slices, list(reasons.items()), Status.FAULT)
        status = slices.select(playing, status, slices.read(self.status, 0, max(Status)))
        writes = {
            self.playing: gates.and_(moving, sound),
            self._moving: moving,
            self._ends_turn: choice.has([move.ends_turn for move in system.moves]),
            self._settling: holds(system.settling),
            **_digits([(self.status, status), (tuple(self.chosen), (*chosen, ZERO))]),
            **dict(zip(self._tallied, map(choice.among, tally), strict=True)),
            **{at: holds(e.condition) for at, e in zip(self._endings, system.endings, strict=True)},
            **self._changes(slices, choice.results(sound)),
        }
        for condition, seen, hit in zip(watched, self._seen, self.hits, strict=True):
            writes[hit] = gates.all([playing, gates.read(seen) ^ 1, condition])
            writes[seen] = gates.or_(gates.read(seen), condition)
        gates.write(writes)
        weighing, making = scheduled(gates)
        return Chain(noise, weighing, rolling, making)

    def _count(self) -> Tape:
        """Conditions become masks in a routine of their own, or LLVM widens them the slow way."""
        c, turn, last_turn = self._circuit, self._turn, self.last_turn
        masks: dict[Wire, Wire] = {}

        def mask(condition: Wire) -> Wire:
            masks[column := c.column(8)] = c.select(condition, -1, c.const(8, 0))
            return c.resize(column, 32)

        moving = mask(self._moving)
        counted = {self.moves: moving, turn: mask(self._ends_turn)}
        counted |= zip(self.tallies, map(mask, self._tallied), strict=True)
        latches = {counter: c.op("sub", counter, when) for counter, when in counted.items()}
        # A move that only settles the last one is in that one's turn, or else in the first.
        settles = mask(self._settling)
        begun = c.op("sub", c.op("and", turn, c.op("xor", settles, -1)), settles)
        latches[last_turn] = c.op("smax", c.op("and", begun, moving), last_turn)
        return Chain(*(Routine(c, [], each, quick=self._quick) for each in (masks, latches)))

    def _rolling(self, stream: "_Stream", outputs: Sequence[Wire]) -> Tape:
        latches = {self.stream: stream.state}
        return Routine(self._circuit, outputs, latches, quick=self._quick)

    def _changes(self, slices: Slices, news: dict[Node, Number]) -> dict[Wire, Bit]:
        return {
            column: new
            for node, number in news.items()
            for column, old, new in zip(
                self.variables[node], slices.number(node), number, strict=True
            )
            if new != old
        }


def digits_of(circuit: Circuit, word: Wire, low: int, high: int) -> Register:
    """The digits of a word that lies in this interval."""
    count = width_for(low, high) - (low >= 0)
    digits = [circuit.op("ne", circuit.op("and", word, 1 << n), 0) for n in range(count)]
    return tuple(digits) if low < 0 else (*digits, circuit.const(1, 0))


def word_of(circuit: Circuit, digits: Sequence[Wire], bits: int) -> Wire:
    """The word with these digits, and zeros above them."""
    word = circuit.const(bits, 0)
    for n, digit in enumerate(digits):
        word = circuit.select(digit, circuit.op("or", word, 1 << n), word)
    return word


def _digits(numbers: Iterable[tuple[Register, Number]]) -> dict[Wire, Bit]:
    return {
        column: bit
        for place, number in numbers
        for column, bit in zip(place, resized(number, len(place)), strict=True)
    }


def _first_of(slices: Slices, cases: Sequence[tuple[int, Bit]], otherwise: int) -> Number:
    result = constant(otherwise)
    for value, condition in reversed(cases):
        result = slices.select(condition, constant(value), result)
    return result


class _Stream:
    """Random numbers. `state` is what its column must become once they have been taken."""

    def __init__(self, circuit: Circuit, column: Wire) -> None:
        self._circuit, self.state = circuit, column

    def roll_die(self, die: Node) -> Wire:
        c, faces = self._circuit, die.high - die.low + 1
        roll = self.roll(c.const(bits_for(0, faces), faces), faces)
        return c.op("add", c.resize(roll, bits_for(die.low, die.high)), die.low)

    def roll(self, faces: Wire, most: int) -> Wire:
        """A number below `faces`: the whole part of their product with a random fraction."""
        c = self._circuit
        bits = max(bits_for(0, most << most.bit_length() + _SPARE_BITS), 64)
        parts = [c.resize(self._random(), bits, signed=False) for _ in range(bits // 64)]
        random = c.fold("or", [c.op("shl", part, 64 * i) for i, part in enumerate(parts)])
        whole = max(most.bit_length(), 1)
        product = c.op("mul", c.op("lshr", random, whole), c.resize(faces, bits, signed=False))
        return c.resize(c.op("lshr", product, bits - whole), faces.bits)

    def _random(self) -> Wire:
        """The next 64 bits, as `play.mix` gives them."""
        c = self._circuit
        bits = self.state = c.op("add", self.state, GAMMA)
        for shift, factor in ((30, FIRST_FACTOR), (27, SECOND_FACTOR)):
            bits = c.op("mul", c.op("xor", bits, c.op("lshr", bits, shift)), factor)
        return c.op("xor", bits, c.op("lshr", bits, 31))
