"""Random terms, over whatever state a recipe has so far."""

A, FLAG, MOVER = ("at", "a"), ("at", "flag"), ("at", "mover")
K, SEAT, PLAYERS, NEXT = ("k",), ("seat",), ("players",), ("next",)

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_ARITHMETIC = ["+", "+", "-", "*", "//", "%", "neg", "abs", "max", "min", "if", "map", "1"]


class Terms:
    """`numbers` and `conditions` make the leaves, which never fault. `risk` invites faults."""

    def __init__(self, random, risk, numbers, conditions):
        self.random, self.pick, self.risk = random, random.choice, risk
        self.numbers, self.conditions = numbers, conditions
        self.hazards = []  # they make numbers that may fault

    def safe(self):
        return Terms(self.random, 0, self.numbers, self.conditions)

    def often(self, share):
        return self.random.random() < share

    def risky(self):
        return self.often(self.risk)

    def number(self, depth):
        pick = self.pick
        if depth == 0 or self.often(0.2):
            if self.hazards and self.risky():
                return pick(self.hazards)()
            return pick(range(-3, 5)) if self.often(0.15) else pick(self.numbers)()
        x, y = self.number(depth - 1), self.number(depth - 1)
        match op := pick(_ARITHMETIC):
            case "//" | "%":
                return op, x, y if self.risky() else pick([-3, -2, 2, 3, ("+", ("abs", y), 1)])
            case "neg" | "abs" | "map":
                return op, x
            case "if":
                return op, self.condition(depth - 1), x, y
            case "1":
                return op, self.condition(depth - 1)
        return op, x, y

    def condition(self, depth):
        if depth == 0:
            return self.pick(self.conditions)()
        op = self.pick([*MIRRORED, "and", "or", "or", "xor", "not", "implies", "every", "some"])
        if op in MIRRORED:
            return op, self.number(depth), self.number(depth - 1)
        operands = {"not": 1, "every": 3, "some": 3}.get(op, 2)
        return op, *(self.condition(depth - 1) for _ in range(operands))

    def choice(self):
        """A number that mostly depends on the move chosen."""
        return self.pick([K, ("+", K, 1), ("+", K, self.number(0)), self.number(1)])

    def within(self, number, values):
        if self.risky():
            return "1", number
        return "+", ("%", number, len(values)), values[0]

    def seat(self):
        if self.risky():
            return A
        return self.pick([MOVER, MOVER, NEXT, ("%", ("+", MOVER, A), PLAYERS)])
