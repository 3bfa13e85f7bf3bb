"""Two ways to run a circuit as machine code, with the same results.

Fused, it is one function that keeps values in registers. That is the faster to run, but LLVM takes
a while over it. On a tape, it is a list of calls to one-operation functions that all circuits
share, which takes next to no time to make.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from threading import Lock

from .circuit import LANES, Circuit, Wire
from .machine import Code

_FUSED_LANES = 32
_MOST_FUSED = 6000  # operations; LLVM's time grows faster than their number

Shape = tuple[str, int, int]
"""An operation, the bits of its result and the bits of its last operand."""

Pause = Callable[[], object]
"""Called now and then during long work, which it may stop by raising an error."""

_kernels: dict[Shape, tuple[int, Code]] = {}
_adding_kernels = Lock()

# A step of a tape is five words: a function, and the offsets of its result and its operands.
# Each function ends by jumping to the next step's, and the last step's just returns.
NEXT_STEP = """\
%following = getelementptr i64, ptr %step, i64 5
%function = load ptr, ptr %following
%result = musttail call i64 %function(ptr %frame, ptr %following)
ret i64 %result"""
_KERNEL = """
define i64 @{name}(ptr %frame, ptr %step) nounwind {{
entry:
{offsets}
br label %loop
loop:
%i = phi i64 [0, %entry], [%next, %loop]
{body}
%next = add i64 %i, 1
%more = icmp ult i64 %next, {rounds}
br i1 %more, label %loop, label %done
done:
{next_step}
}}"""
_END: Shape = ("end", 0, 0)


class Tape:
    """Steps that compiled code runs with `call(tape.function, frame, tape.tape)`.

    It keeps alive what the steps point to. `cost` is about how many gates take as long.
    """

    def __init__(self, steps: Sequence[int], needs: object = None, *, cost: int) -> None:
        self._steps, self._needs, self.cost = array("q", [*steps, *_ending()]), needs, cost
        self.function = self._steps[0]
        self.tape = self._steps.buffer_info()[0]

    def fused(self, pause: Pause = bool) -> "Tape":
        """The same work on the same frame, done faster. Compiling it may take seconds."""
        return self


class Chain(Tape):
    """One tape after another."""

    def __init__(self, *parts: Tape) -> None:
        self._parts = parts
        steps = [word for part in parts for word in part._steps[:-1]]
        super().__init__(steps, cost=sum(part.cost for part in parts))

    def fused(self, pause: Pause = bool) -> Tape:
        return Chain(*(part.fused(pause) for part in self._parts))


class Routine(Tape):
    """Computes the `outputs`, then sets each column in `latches` to its wire, all at once."""

    def __init__(
        self,
        circuit: Circuit,
        outputs: Iterable[Wire],
        latches: Mapping[Wire, Wire] | None = None,
        *,
        quick: bool,
    ) -> None:
        changes = {
            column: circuit.copy(new) if new.op == "column" else new
            for column, new in (latches or {}).items()
            if new is not column
        }
        operations = _needed(circuit, [*map(circuit.keep, outputs), *changes.values()])
        cost = sum(wire.bits for wire in operations)
        if quick or not operations or not can_fuse(circuit):
            super().__init__(_tape(circuit, operations, changes), cost=cost)
        else:
            self._code = Code(_fused(operations, changes))
            super().__init__([self._code.address("fused"), *[0] * 4], cost=cost)


def can_fuse(circuit: Circuit) -> bool:
    wires = circuit.wires.values()
    return len(wires) <= _MOST_FUSED and all(wire.bits <= 64 for wire in wires)


def _needed(circuit: Circuit, roots: Iterable[Wire]) -> list[Wire]:
    needed = set(roots)
    for wire in reversed(circuit.wires.values()):
        if wire in needed:
            needed.update(wire.args)
    return [wire for wire in circuit.wires.values() if wire.args and wire in needed]


def _tape(circuit: Circuit, operations: list[Wire], latches: Mapping[Wire, Wire]) -> list[int]:
    last_user: dict[Wire, Wire | None] = {arg: wire for wire in operations for arg in wire.args}
    last_user |= dict.fromkeys(latches.values())
    places = {wire: circuit.keep(wire).offset for wire in last_user if not wire.args}
    spare: defaultdict[int, list[int]] = defaultdict(list)  # reused, to stay in the cache
    steps: list[tuple[Shape, list[int]]] = []
    for wire in operations:
        for arg in dict.fromkeys(wire.args):
            if last_user[arg] is wire and arg.offset < 0:
                spare[arg.bits].append(places[arg])
        if wire.offset >= 0:
            places[wire] = wire.offset
        else:
            free = spare[wire.bits]
            places[wire] = free.pop() if free else circuit.reserve(wire.bits)
        shape = (wire.op, wire.bits, wire.args[-1].bits)
        steps.append((shape, [places[wire], *[places[arg] for arg in wire.args]]))
    for column, new in latches.items():
        steps.append((("or", new.bits, new.bits), [column.offset, places[new], places[new]]))
    _add_kernels({_END, *(shape for shape, _ in steps)})
    return [word for shape, at in steps for word in (_kernels[shape][0], *at, 0, 0)[:5]]


def _ending() -> list[int]:
    _add_kernels({_END})
    return [_kernels[_END][0]]


def _add_kernels(shapes: set[Shape]) -> None:
    with _adding_kernels:
        names = {shape: "{}.{}.{}".format(*shape) for shape in shapes - _kernels.keys()}
        if names:
            code = Code("\n".join(_kernel(name, shape) for shape, name in names.items()))
            _kernels.update({shape: (code.address(name), code) for shape, name in names.items()})


def _kernel(name: str, shape: Shape) -> str:
    if shape == _END:
        return f"define i64 @{name}(ptr %frame, ptr %step) nounwind {{ ret i64 0 }}"
    op, bits, operand_bits = shape
    lanes = max(512 // max(bits, operand_bits), 8)
    if operand_bits == 1:  # logic on conditions works just as well on whole words of them
        bits, operand_bits, lanes = 64, 64, LANES // 64
    widths = {"select": [1, bits, bits], **dict.fromkeys(_CASTS, (operand_bits,))}
    args = tuple(Wire("column", b) for b in widths.get(op, [operand_bits] * 2))
    result = Wire(op, bits, args)
    offsets = [
        f"%word{n} = getelementptr i64, ptr %step, i64 {n + 1}\n"
        f"%offset{n} = load i64, ptr %word{n}\n"
        f"%column{n} = getelementptr i8, ptr %frame, i64 %offset{n}"
        for n in range(1 + len(args))
    ]
    body = _Body(lanes)
    for n, arg in enumerate(args, 1):
        body.load(arg, f"%column{n}")
    body.compute(result)
    body.store(result, "%column0")
    rounds = 1 if shape[2] == 1 else LANES // lanes
    return _function(name, "\n".join(offsets), body, rounds)


def _function(name: str, offsets: str, body: "_Body", rounds: int) -> str:
    return _KERNEL.format(name=name, offsets=offsets, body=body, rounds=rounds, next_step=NEXT_STEP)


def _fused(operations: Sequence[Wire], latches: Mapping[Wire, Wire]) -> str:
    narrowest = min((wire.bits for wire in operations if wire.bits > 1), default=8)
    lanes = min(max(256 // narrowest, 8), _FUSED_LANES)
    body = _Body(lanes)

    def column(wire: Wire) -> str:
        return body.emit(f"getelementptr i8, ptr %frame, i64 {wire.offset}")

    for wire in operations:
        for arg in wire.args:
            if arg.op == "column" and arg not in body.names:
                body.load(arg, column(arg))
        body.compute(wire)
        if wire.offset >= 0:
            body.store(wire, column(wire))
    for latch, new in latches.items():
        body.store(new, column(latch))
    return _function("fused", "", body, LANES // lanes)


_CASTS = ("sext", "zext", "trunc")


class _Body:
    """LLVM's text for round `%i` of a loop that takes `lanes` lanes a round."""

    def __init__(self, lanes: int) -> None:
        self.names: dict[Wire, str] = {}
        self._lanes = lanes
        self._lines: list[str] = []

    def __str__(self) -> str:
        return "\n".join(self._lines)

    def emit(self, instruction: str) -> str:
        name = f"%v{len(self._lines)}"
        self._lines.append(f"{name} = {instruction}")
        return name

    def load(self, wire: Wire, column: str) -> None:
        stored, place = self._place(wire, column)
        name = self.emit(f"load {stored}, ptr {place}, align 1")
        if wire.bits == 1:
            name = self.emit(f"bitcast {stored} {name} to {self._type(wire)}")
        self.names[wire] = name

    def store(self, wire: Wire, column: str) -> None:
        stored, place = self._place(wire, column)
        name = self._name(wire)
        if wire.bits == 1:
            name = self.emit(f"bitcast {self._typed(wire)} to {stored}")
        self._lines.append(f"store {stored} {name}, ptr {place}, align 1")

    def compute(self, wire: Wire) -> None:
        op, args = wire.op, wire.args
        if op == "select":
            text = f"select {', '.join(map(self._typed, args))}"
        elif op in _CASTS:
            text = f"{op} {self._typed(args[0])} to {self._type(wire)}"
        elif op == "smax":
            larger = self.emit(f"icmp sgt {self._typed(args[0])}, {self._name(args[1])}")
            text = f"select <{self._lanes} x i1> {larger}, {', '.join(map(self._typed, args))}"
        elif op == "sdiv" and wire.bits <= 32:  # only floats have a vector division; it is exact
            real = f"<{self._lanes} x {'float' if wire.bits <= 16 else 'double'}>"
            a, b = (self.emit(f"sitofp {self._typed(arg)} to {real}") for arg in args)
            text = f"fptosi {real} {self.emit(f'fdiv {real} {a}, {b}')} to {self._type(wire)}"
        else:
            verb = f"icmp {op}" if op in ("eq", "ne", "slt") else op
            text = f"{verb} {self._typed(args[0])}, {self._name(args[1])}"
        self.names[wire] = self.emit(text)

    def _place(self, wire: Wire, column: str) -> tuple[str, str]:
        stored = f"i{self._lanes}" if wire.bits == 1 else self._type(wire)
        size = self._lanes * wire.bits // 8
        return stored, self.emit(f"getelementptr [{size} x i8], ptr {column}, i64 %i")

    def _type(self, wire: Wire) -> str:
        return f"<{self._lanes} x i{wire.bits}>"

    def _name(self, wire: Wire) -> str:
        return f"splat (i{wire.bits} {wire.value})" if wire.op == "const" else self.names[wire]

    def _typed(self, wire: Wire) -> str:
        return f"{self._type(wire)} {self._name(wire)}"
