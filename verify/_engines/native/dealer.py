"""What `play.set_up` needs to know of a system's deals."""

from array import array

from rulespec import System
from rulespec._core.system import Values
from . import play
from .backends import Routine
from .circuit import Circuit, Expressions, Wire, bits_for, first_lane


class Dealer:
    """Each deal is a stage, and a last stage without cards computes `starts` from the slots."""

    def __init__(self, circuit: Circuit, system: System) -> None:
        self._slots = {slot: circuit.column(64, slot.low) for slot in system.slots}
        expressions = Expressions(circuit, self._slots)
        self.starts = [
            expressions.number(v.start, bits_for(v.node.low, v.node.high)) for v in system.variables
        ]
        self.most_cards = max((len(deal.cards) for deal in system.deals), default=0)
        self.stages = len(system.deals) + 1
        self.table = array("q", [0] * play.ROW * self.stages)
        self._routines: list[Routine] = []
        for deal in system.deals:
            slots = [self._slots[slot] for slot in deal.slots]
            self._add_stage(circuit, [expressions.condition(deal.condition)], deal.cards, slots)
        self._add_stage(circuit, [circuit.const(1, 1), *self.starts], (), [])

    def first_deal(self, frame: memoryview) -> Values:
        return tuple(first_lane(frame, column) for column in self._slots.values())

    def _add_stage(
        self, circuit: Circuit, outputs: list[Wire], cards: Values, slots: list[Wire]
    ) -> None:
        routine, table = Routine(circuit, outputs, quick=True), self.table
        row = {
            play.FUNCTION: routine.function,
            play.TAPE: routine.tape,
            play.ACCEPTED: outputs[0].offset // 8,
            play.CARDS: len(cards),
            play.SLOTS: len(slots),
            play.DECK: len(table),
            play.PLACES: len(table) + len(cards),
        }
        for word, value in row.items():
            table[len(self._routines) * play.ROW + word] = value
        table.extend([*cards, *(slot.offset // 8 for slot in slots)])
        self._routines.append(routine)
