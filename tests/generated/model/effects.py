"""What a move's effects do. Unless they are in order, all read the position before the move."""

from itertools import count

from .values import Fault, place, places, require, seat_after, value


class Move:
    """Performs effects. `after` is None if one of them faults."""

    def __init__(self, recipe, before, effects, lands=False):
        self.recipe, self.before = recipe, before
        self.after = before | {("die",): False} if lands else dict(before)
        self.written, self.shuffled, self.words = set(), {}, set()
        self.ends_turn = self.draws_all = is_faulty = False
        self.lookers = set()
        for effect in effects:
            try:
                self.do(effect)
            except Fault:
                is_faulty = True
        for name, where in self.shuffled.items():
            left = len(self.after[where[0]] if self.is_a(where[0], "pile") else where) - 1
            self.after["shuffling", name] = (where, left) if left > 0 else None
        if self.draws_all and not is_faulty:
            owed = sum(n for where, n in self.after.items() if where[0] == "owed")
            is_faulty = owed > value(("available",), self.after)
        for seat in range(recipe.players):
            remains = before["looked", seat] and (("tile",), ()) not in self.written
            self.after["looked", seat] = remains or seat in self.lookers
        if is_faulty:
            self.after = None

    def do(self, effect):
        self.words.add(effect[0])
        getattr(self, f"_{effect[0]}")(*effect[1:])

    def is_a(self, where, kind):
        return self.recipe.parts[where[0]].kind == kind

    def read(self, term):
        return value(term, self.before)

    def write(self, where, contents, *kind):
        """A hand is written kind by kind, and anything else as a whole."""
        require((where, kind) not in self.written)
        self.written.add((where, kind))
        self.after[where] = contents

    def _both(self, *effects):
        for effect in effects:
            self.do(effect)

    def one_by_one(self, effects):
        """The next effect is asked for only when the one before it has been done."""
        outside, written = (self.before, self.after, self.written), set()
        try:
            for effect in effects:
                self.after, self.written = dict(self.before), set()
                self.do(effect)
                self.before, written = self.after, written | self.written
            last = self.before
        finally:
            self.before, self.after, self.written = outside
        for where, kind in written:
            self.write(where, last[where], *kind)

    def _in_order(self, *effects):
        self.one_by_one(effects)

    def _repeat(self, effect, times, most):
        require(self.read(times) <= most)
        self.one_by_one([effect] * self.read(times))

    def _until(self, effect, test, most):
        def rounds():
            for made in count():
                if self.read(test):
                    return
                require(made < most)
                yield effect

        self.one_by_one(rounds())

    def _when(self, test, then, otherwise=("both",)):
        self.do(then if self.read(test) else otherwise)

    def _set(self, cell, new):
        where, new = place(cell, self.before), self.read(new)
        of = range(self.recipe.players) if where == ("mover",) else self.recipe.parts[where[0]].of
        require(of is bool or new in of)
        self.write(where, new)

    def _add(self, cell, amount):
        self._set(cell, ("+", cell, amount))

    def _swap(self, one, other):
        if self.read(one) != self.read(other):
            self._set(one, other)
            self._set(other, one)

    def _put(self, holder, item):
        where, item = place(holder, self.before), self.read(item)
        part, held = self.recipe.parts[where[0]], self.before[where]
        if part.kind == "pile":
            require(item is not None and len(held) < part.size)
            self.write(where, (item, *held))
        elif part.kind == "hand":
            require(held.count(item) < part.size)
            self.write(where, tuple(sorted((*self.after[where], item))), item)
            if where == ("heap",):
                self.write(("heap.top",), item)
        else:
            require(held is None)
            self.write(where, item)

    def _give(self, cell, to):
        self._put(to, cell)
        self._set(cell, None)

    def _remove(self, pile, depth):
        where, depth = place(pile, self.before), self.read(depth)
        held = self.before[where]
        require(0 <= depth < len(held))
        self.write(where, held[:depth] + held[depth + 1 :])

    def _give_top(self, pile, to):
        self._remove(pile, 0)
        self._put(to, ("top", pile))

    def _discard(self, hand, item):
        where, item = place(hand, self.before), self.read(item)
        require(item in self.before[where])
        rest = list(self.after[where])
        rest.remove(item)
        self.write(where, tuple(rest), item)

    def _pass(self, hand, item, to):
        self._discard(hand, item)
        self._put(to, item)

    def _give_all(self, hand, to):
        source, target = place(hand, self.before), place(to, self.before)
        self.write(target, tuple(sorted(self.before[target] + self.before[source])))
        self.write(source, ())

    def _draw(self, number, to, or_fewer):
        self.draws_all |= not or_fewer
        for where in places(to, self.before):
            wanted = self.before["owed", where] + max(self.read(number), 0)
            require(or_fewer or wanted <= len(self.recipe.parts["deck"].start))
            self.write(("owed", where), min(wanted, len(self.recipe.parts["deck"].start)))

    def _gather(self):
        for where in (*places(("all", "drawn"), self.before), ("heap",)):
            self.write(where, ())
        self.write(("heap.top",), None)
        self.write(("deck",), tuple(self.recipe.parts["deck"].start))

    def _throw(self):
        self._throw_but(0)

    def _throw_but(self, face):
        for where in places(("all", "pool"), self.before):
            if self.before[where] != face:
                self.write(where, None)

    def _look(self, _, seat):
        require(self.read(seat) in range(self.recipe.players))
        self.lookers.add(self.read(seat))

    def _skip(self):
        self._turn_to(seat_after(self.read(("next",)), self.before))

    def _reverse(self):
        self.write(("reversed",), not self.before["reversed",])

    def _go_again(self):
        self.ends_turn = True

    def _turn_to(self, seat):
        self._go_again()
        self._set(("at", "mover"), seat)

    def _end_turn(self):
        self._turn_to(("next",))

    def _roll(self):
        self.write(("die",), True)

    def _shuffle(self, name):
        self.shuffled[name] = tuple(places(self.recipe.shuffles[name], self.before))

    def _commit(self, choice):
        self._put(("at", "choice", ("at", "mover")), choice)
        self._set(("at", "mover"), ("next",))

    def _clear(self):
        for where in places(("all", "choice"), self.before):
            self.write(where, None)
