"""What `play.set_up` needs to know of a system's deals."""

from array import array
from collections.abc import Mapping, Sequence

from rulespec import System
from rulespec._core.nodes import Node
from rulespec._core.system import Values
from . import play
from .backends import Chain, Routine, Tape
from .circuit import Circuit, Wire
from .gates import ONE
from .schedule import scheduled
from .slices import Register, Slices, width_for


class Dealer:
    """Each deal is a stage, and a last stage without cards computes `starts` from the slots.

    Cards are shuffled one lane at a time, so a slot is a column for each of its bytes.
    """

    def __init__(self, circuit: Circuit, system: System, starts: Mapping[Node, Register]) -> None:
        self._slots = {
            slot: [circuit.column(8) for _ in range(0, width_for(slot.low, slot.high), 8)]
            for slot in system.slots
        }
        digits = {slot: _digits(circuit, slot, at) for slot, at in self._slots.items()}
        self.accepted = circuit.column(1)
        self.most_cards = max((len(deal.cards) for deal in system.deals), default=0)
        self.stages = len(system.deals) + 1
        self.table = array("q", [0] * play.ROW * self.stages)
        self._tapes: list[Tape] = []
        for deal in system.deals:
            own = {slot: digits[slot] for slot in deal.slots}
            slicing = Routine(circuit, [digit for at in own.values() for digit in at], quick=True)
            slices = Slices(circuit, own)
            slices.gates.write({self.accepted: slices.condition(deal.condition)})
            self._add_stage(Chain(slicing, *scheduled(slices.gates)), deal.cards, deal.slots)
        slices, writes = Slices(circuit, digits), {self.accepted: ONE}
        for v in system.variables:
            writes |= zip(starts[v.node], slices.value_for(v.node, v.start), strict=True)
        slices.gates.write(writes)
        self._add_stage(scheduled(slices.gates)[0], (), ())

    def first_deal(self, frame: memoryview) -> Values:
        return tuple(
            int.from_bytes([frame[byte.offset] for byte in at], "little", signed=True)
            for at in self._slots.values()
        )

    def _add_stage(self, tape: Tape, cards: Values, slots: Sequence[Node]) -> None:
        table = self.table
        row = {
            play.FUNCTION: tape.function,
            play.TAPE: tape.tape,
            play.COST: tape.cost,
            play.CARDS: len(cards),
            play.SLOTS: len(slots),
            play.DECK: len(table),
            play.PLACES: len(table) + len(cards),
        }
        for word, value in row.items():
            table[len(self._tapes) * play.ROW + word] = value
        table.extend(cards)
        for slot in slots:
            table.extend([self._slots[slot][0].offset, len(self._slots[slot])])
        self._tapes.append(tape)


def _digits(circuit: Circuit, slot: Node, columns: Sequence[Wire]) -> list[Wire]:
    count = width_for(slot.low, slot.high) - (slot.low >= 0)
    masked = [circuit.op("and", columns[n // 8], 1 << n % 8) for n in range(max(count, 1))]
    return [circuit.op("ne", digit, 0) for digit in masked]
