"""Machine code against the plain evaluator, on random expressions of every width."""

import gc
import weakref
from functools import cache
from random import Random

import pytest

from rulespec._core import nodes
from rulespec._core.evaluate import Program
from verify._engines.native import backends, fusing, machine, schedule
from verify._engines.native.backends import Routine
from verify._engines.native.circuit import LANES, Circuit, Expressions, bits_for
from verify._engines.native.slices import Slices, register
from verify._engines.native.subset import I64, U8, Compiled, call, compiled, unrolled

NARROW = [(0, 1), (-1, 2), (0, 127), (-128, 127), (3, 200), (-(2**15), 9), (-(2**31), 2**31 - 1)]
WIDE = [*NARROW, (-(2**63), 2**63 - 1), (0, 2**64), (-(2**100), 5)]
TINY = [(0, 1), (-1, 0), (-1, 2), (0, 5), (3, 12), (-9, -2), (-8, 7)]
TERMS = 3


def run_routine(function: int, frame: U8, tape: int) -> int:
    call(function, frame, tape)
    return 0


def weighted_sum(numbers: I64, until: int) -> int:
    total = 0
    for i in range(1, until):
        if numbers[i] < 0:
            break
        for term in unrolled(TERMS):
            total += numbers[i] << term
    return total


def random_nodes(random, variables, most_bits):
    numbers = [*variables, *map(nodes.const, (-7, -1, 0, 2, 128))]
    conditions = [variables[0]]
    for _ in range(60):
        a, b, c = random.choices(numbers, k=3)
        p, q = random.choices(conditions, k=2)
        small, other = map(nodes.const, random.sample(range(-2, 5), 2))
        conditions.append(
            random.choice(
                [nodes.eq(a, b), nodes.lt(a, b), nodes.not_(p), nodes.and_(p, q), nodes.or_(p, q)]
            )
        )
        number = random.choice(
            [
                nodes.add(a, b, p), nodes.sub(a, b), nodes.mul(a, b), nodes.div(a, b),
                nodes.mod(a, b), nodes.ite(p, a, b), nodes.pick(a, b, c, p, a),
                nodes.ite(nodes.lt(a, b), a, b), nodes.div(a, small), nodes.mod(a, small),
                nodes.pick(nodes.ite(p, small, other), a, b, c),
                nodes.pick(nodes.pick(a, other, small, nodes.TRUE), a, b, c),
            ]
        )  # fmt: skip
        if bits_for(number.low, number.high) <= most_bits:
            numbers.append(number)
    return numbers + conditions


def by_words(roots, variables, rows, quick):
    circuit = Circuit()
    columns = {variable: circuit.column_for(variable) for variable in variables}
    expressions = Expressions(circuit, columns)
    outputs = [expressions.number(root, bits_for(root.low, root.high)) for root in roots]
    routine = Routine(circuit, outputs, quick=quick)
    frame = circuit.new_frame()

    def cell(wire, lane):
        size = wire.bits // 8
        return frame[wire.offset + lane * size :][:size]

    for lane, row in enumerate(rows):
        for column, value in zip(columns.values(), row, strict=True):
            cell(column, lane)[:] = value.to_bytes(column.bits // 8, "little", signed=True)
    compiled(run_routine)(function=routine.function, frame=frame, tape=routine.tape)
    assert quick or backends.can_fuse(circuit)
    return [
        [int.from_bytes(cell(wire, lane), "little", signed=True) for wire in outputs]
        for lane in range(LANES)
    ]


def by_gates(roots, variables, rows, quick):
    circuit = Circuit()
    given = {v: register(circuit, v.low, v.high) for v in variables}
    slices = Slices(circuit, given)
    outputs = [register(circuit, root.low, root.high) for root in roots]
    for place, root in zip(outputs, roots, strict=True):  # a stage each, which share their gates
        slices.gates.write(dict(zip(place, slices.number(root), strict=True)))
    tape = backends.Chain(*schedule.scheduled(slices.gates))
    tape = tape if quick else tape.fused()
    frame = circuit.new_frame()

    def column(digit):
        return frame[digit.offset :][: LANES // 8]

    for place, values in zip(given.values(), zip(*rows, strict=True), strict=True):
        for n, digit in enumerate(place):
            lanes = sum((value >> n & 1) << lane for lane, value in enumerate(values))
            column(digit)[:] = lanes.to_bytes(LANES // 8, "little")
    compiled(run_routine)(function=tape.function, frame=frame, tape=tape.tape)

    def values(place):
        *digits, sign = (int.from_bytes(column(digit), "little") for digit in place)
        return [
            sum((d >> lane & 1) << n for n, d in enumerate(digits))
            - ((sign >> lane & 1) << len(digits))
            for lane in range(LANES)
        ]

    return [list(row) for row in zip(*map(values, outputs), strict=True)]


def agree(seed, ranges, most_bits, quick, natively=by_words):
    random = Random(seed)
    variables = [nodes.var(f"v{i}", *bounds) for i, bounds in enumerate(ranges)]
    roots = random_nodes(random, variables, most_bits)

    def awkward(v):
        value = random.choice([v.low, v.high, -1, 0, random.randint(v.low, v.high)])
        return min(max(value, v.low), v.high)

    rows = [[awkward(variable) for variable in variables] for _ in range(LANES)]
    return natively(roots, variables, rows, quick) == list(map(Program(roots, variables), rows))


@pytest.mark.parametrize("seed", range(8))
def test_a_tape_computes_what_the_evaluator_does_at_any_width(seed):
    assert agree(seed, WIDE, 256, quick=True)


@pytest.mark.parametrize("seed", range(4))
def test_fused_code_computes_what_the_evaluator_does(seed):
    assert agree(seed, NARROW, 32, quick=False)


@pytest.mark.parametrize(
    ("seed", "ranges", "most_bits"),
    [*((seed, TINY, 16) for seed in range(8)), (0, NARROW, 32), (1, WIDE, 128)],
)
def test_gates_compute_what_the_evaluator_does(seed, ranges, most_bits):
    assert agree(seed, ranges, most_bits, True, by_gates)


def test_gates_that_are_fused_in_pieces_do_so_too(monkeypatch):
    monkeypatch.setattr(fusing, "_PIECE", 7)
    assert agree(8, TINY, 8, False, by_gates)


def test_a_wrong_gate_would_be_noticed(monkeypatch):
    monkeypatch.setattr(Slices, "equal", Slices.less)
    assert not agree(0, TINY, 16, True, by_gates)


def test_the_writes_of_a_stage_all_read_the_old_values():
    circuit = Circuit()
    a, b, c = circuit.column(1, 1), circuit.column(1), circuit.column(1, 1)
    gates = Slices(circuit, {}).gates
    old_a, old_b, old_c = map(gates.read, (a, b, c))
    gates.write({a: old_b, b: old_a, c: gates.xor(old_a, old_c)})
    [tape], frame = schedule.scheduled(gates), circuit.new_frame()
    compiled(run_routine)(function=tape.function, frame=frame, tape=tape.tape)
    assert [frame[column.offset] for column in (a, b, c)] == [0, 255, 0]


@pytest.mark.parametrize("quick", [True, False])
def test_the_plainest_processor_gives_the_same_results(monkeypatch, quick):
    target = machine._host()[0]
    monkeypatch.setattr(machine, "_host", lambda: (target, "", ""))
    monkeypatch.setattr(backends, "_kernels", {})
    monkeypatch.setattr(schedule, "_loop", cache(schedule._loop.__wrapped__))
    assert agree(0, NARROW, 32, quick)
    assert agree(0, TINY[:3], 8, quick, by_gates)


def test_a_wrong_operation_would_be_noticed(monkeypatch):
    monkeypatch.setattr(Expressions, "_divide", lambda self, node: self.number(node.args[0], 64))
    assert not agree(0, NARROW, 32, quick=True)


@pytest.mark.parametrize("quick", [True, False])
def test_latches_all_read_the_old_values(quick):
    circuit = Circuit()
    a, b = circuit.column(8, 1), circuit.column(8, 2)
    routine = Routine(circuit, [], {a: b, b: a}, quick=quick)
    frame = circuit.new_frame()
    compiled(run_routine)(function=routine.function, frame=frame, tape=routine.tape)
    assert (frame[a.offset], frame[b.offset]) == (2, 1)


def test_fused_code_is_freed_with_its_routine():
    circuit = Circuit()
    routine = Routine(circuit, [circuit.op("add", circuit.column(8), 1)], quick=False)
    engine = weakref.ref(routine._code._engine)
    del routine
    gc.collect()
    assert engine() is None


def test_the_subset_means_what_python_does():
    numbers = machine.zeros("q", 6)
    for i, number in enumerate([9, 1, 2, 3, -1, 5]):
        numbers[i] = number
    assert Compiled(weighted_sum)(numbers=numbers, until=6) == weighted_sum(numbers, 6) == 42
