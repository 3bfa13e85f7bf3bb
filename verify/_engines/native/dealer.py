"""What `play.set_up` needs to know of a system's deals."""

from array import array
from collections.abc import Mapping

from rulespec import System
from rulespec._core.nodes import Node
from rulespec._core.system import Values
from . import play
from .backends import Tape
from .circuit import Circuit, Wire
from .gates import ONE, Bit
from .schedule import scheduled
from .slices import Register, Slices, register


class Dealer:
    """Each deal is a stage, and a last stage without cards computes `starts` from the slots."""

    def __init__(self, circuit: Circuit, system: System, starts: Mapping[Node, Register]) -> None:
        self._slots = {slot: register(circuit, slot.low, slot.high) for slot in system.slots}
        self.accepted = circuit.column(1)
        self.most_cards = max((len(deal.cards) for deal in system.deals), default=0)
        self.stages = len(system.deals) + 1
        self.table = array("q", [0] * play.ROW * self.stages)
        self._tapes: list[Tape] = []
        for deal in system.deals:
            slots = {slot: self._slots[slot] for slot in deal.slots}
            slices = Slices(circuit, slots)
            writes = {self.accepted: slices.condition(deal.condition)}
            self._add_stage(slices, writes, deal.cards, list(slots.values()))
        slices, writes = Slices(circuit, self._slots), {self.accepted: ONE}
        for v in system.variables:
            writes |= zip(starts[v.node], slices.value_for(v.node, v.start), strict=True)
        self._add_stage(slices, writes, (), [])

    def first_deal(self, frame: memoryview) -> Values:
        def first_lane(place: Register) -> int:
            value = sum((frame[digit.offset] & 1) << n for n, digit in enumerate(place))
            return value - (value >> len(place) - 1 << len(place))

        return tuple(map(first_lane, self._slots.values()))

    def _add_stage(
        self, slices: Slices, writes: dict[Wire, Bit], cards: Values, slots: list[Register]
    ) -> None:
        slices.gates.write(writes)
        [tape], table = scheduled(slices.gates), self.table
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
        table.extend([*cards, *(n for slot in slots for n in (slot[0].offset // 8, len(slot)))])
        self._tapes.append(tape)
