"""Numbers as one condition for each binary digit, so that a narrow number costs few gates."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from rulespec._core.nodes import Node, add, const, walk
from .circuit import Circuit, Wire
from .gates import ONE, ZERO, Bit, Gates

Number = tuple[Bit, ...]
"""In two's complement, from the lowest digit up. The last is the sign, and stands for all after."""

Register = tuple[Wire, ...]
"""A number's place in the frame: a column for each digit, side by side."""

_LARGEST_TABLE = 64


def width_for(low: int, high: int) -> int:
    return max(high, ~low, 0).bit_length() + 1


def register(circuit: Circuit, low: int, high: int) -> Register:
    return tuple(circuit.column(1) for _ in range(width_for(low, high)))


def constant(value: int) -> Number:
    return tuple(value >> digit & 1 for digit in range(width_for(value, value)))


def resized(number: Number, width: int) -> Number:
    return number[:width] + number[-1:] * (width - len(number))


def fitted(number: Number, low: int, high: int) -> Number:
    """The same number, given that it lies in this interval."""
    width = width_for(low, high)
    return resized(number, width) if low < 0 else (*resized(number, width - 1), ZERO)


class Arithmetic:
    def __init__(self, gates: Gates) -> None:
        self.gates = gates
        self._matches: dict[tuple[Number, int], Bit] = {}

    def read(self, digits: Iterable[Wire], low: int, high: int) -> Number:
        return fitted(tuple(map(self.gates.read, digits)), low, high)

    def select(self, condition: Bit, then: Number, otherwise: Number) -> Number:
        if then == otherwise:
            return then
        select, pairs = self.gates.select, _side_by_side(then, otherwise)
        return tuple([select(condition, a, b) for a, b in pairs])

    def total(self, terms: Iterable[tuple[Number, int]], low: int, high: int) -> Number:
        """The sum of numbers, each times a factor, given that it lies in this interval."""
        width = width_for(low, high) - (low >= 0)
        columns: list[list[Bit]] = [[] for _ in range(width + 1)]
        fixed = 0
        for number, factor in terms:
            for digit, bit in enumerate(number[:width]):
                weight = (-factor if digit == len(number) - 1 else factor) << digit
                if bit <= ONE:
                    fixed += weight * bit
                    continue
                if weight < 0:
                    fixed, bit, weight = fixed + weight, bit ^ 1, -weight
                for place in range(digit, min(weight.bit_length(), width)):
                    if weight >> place & 1:
                        columns[place].append(bit)
        gates, digits = self.gates, []
        for place, column in enumerate(columns[:width]):
            column += [ONE] * (fixed >> place & 1)
            column += [ZERO] * (1 - len(column) % 2)
            for first in range(0, 3 * (len(column) // 2), 3):  # each adder takes 3 and puts back 1
                a, b, c = sorted(column[first : first + 3])
                if place + 1 == width:
                    column.append(gates.xor(a, b, c))
                    continue
                differ = gates.xor(a, b)
                column.append(gates.xor(differ, c))
                columns[place + 1].append(gates.select(differ, c, a))
            digits.append(column[-1])
        return tuple(digits) if low < 0 else (*digits, ZERO)

    def product(self, a: Number, b: Number, low: int, high: int) -> Number:
        weights = [1 << digit for digit in range(len(b) - 1)] + [-1 << len(b) - 1]
        rows = [tuple(self.gates.and_(bit, digit) for digit in a) for bit in b]
        return self.total(zip(rows, weights, strict=True), low, high)

    def less(self, a: Number, b: Number) -> Bit:
        gates, less = self.gates, ZERO
        *digits, signs = _side_by_side(a, b)
        for x, y in (*digits, signs[::-1]):
            less = gates.select(gates.xor(x, y), x ^ 1 if x <= ONE else y, less)
        return less

    def equal(self, a: Number, b: Number) -> Bit:
        same = ONE
        for x, y in _side_by_side(a, b):
            same = self.gates.flip(same, same, x, y)
        return same

    def matches(self, digits: Number, value: int) -> Bit:
        """Whether the value's lowest digits are these. Tests of one number share their halves."""
        if len(digits) == 1:
            return digits[0] ^ ~value & 1
        key = digits, value & (1 << len(digits)) - 1
        if key not in self._matches:
            half = len(digits) // 2
            self._matches[key] = self.gates.and_(
                self.matches(digits[:half], value), self.matches(digits[half:], value >> half)
            )
        return self._matches[key]

    def pick(self, index: Number, low: int, high: int, options: Sequence[Number]) -> Number:
        """The option with an index from `low` to `high`, or the last if there is no such."""

        def among(first: int, digits: int) -> Number:
            if first < 0 or first >= len(options) - 1:
                return options[-1]
            if not digits:
                return options[first]
            middle = first + (1 << digits - 1)
            if middle > high or middle <= low:
                return among(first if middle > high else middle, digits - 1)
            upper, lower = among(middle, digits - 1), among(first, digits - 1)
            return self.select(index[digits - 1], upper, lower)

        digits = min(len(index) - 1, len(options).bit_length())
        return self.select(self.gates.any(index[digits:]), options[-1], among(0, digits))

    def divide(self, a: Number, b: Number) -> tuple[Number, Number]:
        """As Python's `divmod`, but by 0 both are 0."""
        gates, turned = self.gates, b[-1]
        a, b = self._negated(a, turned), self._negated(b, turned)
        below = a[-1]  # then a // b is ~(~a // b), and a % b is b + ~(~a % b)
        most = (1 << len(b) - 1) - 1
        rest: Number = (ZERO,)
        quotient: Number = (below,)
        for digit in reversed(a[:-1]):
            rest = (gates.xor(digit, below), *rest)
            less = self.total([(rest, 1), (b, -1)], -most - 1, most)
            rest = fitted(self.select(less[-1], rest, less), 0, most)
            quotient = (gates.xor(less[-1] ^ 1, below), *quotient)
        if below != ZERO:
            rest = self.select(below, self.total([(b, 1), (rest, -1), ((ONE,), 1)], 0, most), rest)
        by_zero = gates.any(b) ^ 1
        rest = self._negated(rest, turned)
        return self.select(by_zero, (ZERO,), quotient), self.select(by_zero, (ZERO,), rest)

    def _negated(self, number: Number, condition: Bit) -> Number:
        if condition == ZERO:
            return number
        most = 1 << len(number) - 1
        return self.select(condition, self.total([(number, -1)], -most, most), number)


def _side_by_side(a: Number, b: Number) -> Iterable[tuple[Bit, Bit]]:
    return zip(a + a[-1:] * (len(b) - len(a)), b + b[-1:] * (len(a) - len(b)), strict=True)


class Slices(Arithmetic):
    """Core expressions as gates, given where the values of their variables are."""

    def __init__(self, circuit: Circuit, variables: Mapping[Node, Iterable[Wire]]) -> None:
        super().__init__(Gates(circuit))
        self.known = {node: self.read(at, node.low, node.high) for node, at in variables.items()}
        self._uses: Counter[Bit] = Counter()

    def number(self, node: Node) -> Number:
        if node not in self.known:
            for new in walk([node], self.known):
                self.known[new] = self._lower(new)
        return self.known[node]

    def condition(self, node: Node) -> Bit:
        return self.gates.any(self.number(node))

    def value_for(self, variable: Node, node: Node) -> Number:
        """The node's value, which means nothing where the variable cannot hold it."""
        if node.op == "add" and node not in self.known:
            return self._sum(node.args, variable.low, variable.high)
        return fitted(self.number(node), variable.low, variable.high)

    def _lower(self, node: Node) -> Number:
        args, low, high = node.args, node.low, node.high
        values = [self.known[arg] for arg in args]
        match node.op:
            case "const":
                return constant(low)
            case "and":
                return self._all([value[0] for value in values]), ZERO
            case "or":
                return self._all([value[0] ^ 1 for value in values]) ^ 1, ZERO
            case "not":
                return values[0][0] ^ 1, ZERO
            case "eq" if args[1].op == "const":
                return self.matches(
                    values[0][: -1 if args[0].low >= 0 else None], args[1].low
                ), ZERO
            case "eq":
                return self.equal(*values), ZERO
            case "lt":
                return self.less(*values), ZERO
            case "ite":
                return fitted(self.select(values[0][0], values[1], values[2]), low, high)
            case "pick":
                return fitted(self._pick(args[0], values[1:]), low, high)
            case "add":
                return self._sum(args, low, high)
            case "mul" if args[1].op == "const":
                return self._sum([node], low, high)
            case "mul":
                return self.product(values[0], values[1], low, high)
            case "div" | "mod":
                return fitted(self._divide(node), low, high)
        raise AssertionError(f"{node!r} is not a variable of this system.")

    def _pick(self, index: Node, options: Sequence[Number]) -> Number:
        """An index from a table, like that of `cells[mover, 3]`, leaves only a few options."""
        if index.op in ("ite", "pick") and all(arg.op == "const" for arg in index.args[1:]):
            keys = [arg.low if 0 <= arg.low < len(options) else -1 for arg in index.args[1:]]
            options = [options[key] for key in (keys if index.op == "pick" else keys[::-1])]
            index = index.args[0]
        return self.pick(self.number(index), index.low, index.high, options)

    def _divide(self, node: Node) -> Number:
        """Where the dividend has few values and the divisor one, a table takes fewer gates."""
        (dividend, divisor), part = node.args, int(node.op == "mod")
        has_offset = dividend.op == "add" and dividend.args[-1].op == "const"
        offset = dividend.args[-1].low if has_offset else 0
        index = add(dividend, const(-offset))
        if divisor.low == divisor.high != 0 and index.low >= 0 and index.high < _LARGEST_TABLE:
            table = [constant(divmod(n + offset, divisor.low)[part]) for n in range(index.high + 1)]
            return self.pick(self.number(index), index.low, index.high, table)
        return self.divide(self.number(dividend), self.number(divisor))[part]

    def _sum(self, terms: Iterable[Node], low: int, high: int) -> Number:
        scaled = (
            (self.number(term.args[0]), term.args[1].low)
            if term.op == "mul" and term.args[1].op == "const"
            else (self.number(term), 1)
            for term in terms
        )
        return self.total(scaled, low, high)

    def _all(self, bits: list[Bit]) -> Bit:
        """Those that have been used most come first, so that guards share their beginnings."""
        if len(bits) > 2:
            bits.sort(key=self._uses.__getitem__, reverse=True)
            self._uses.update(bits)
        return self.gates.all(bits)
