"""Whether two specs are one game whatever their names, by writing out what can follow."""

from collections import Counter
from fractions import Fraction
from itertools import count, product

FAULT, STUCK, ENDLESS = (("end", word) for word in ("fault", "stuck", "endless"))
WAYS = "as played", "new", "old"


def soonest_difference(first, second):
    """After how many turns they differ, or None. Also whether a choice can circle within a turn."""
    books = [[Book(graph, way) for way in WAYS] for graph in (first, second)]
    depths = [_parting(a, b) for a, b in product(*books)]
    circles = any(book.circling() for side in books for book in side)
    return None if None in depths else 1 + max(depths), circles


def result_of(node):
    """None if play goes on."""
    if node is None or node.is_faulty:
        return FAULT
    if not node.result:
        return None if node.steps else STUCK
    ending, winners, scores = node.result
    recipe = node.recipe
    sides = sum(bool(set(side) & set(winners)) for side in recipe.sides)
    is_tie = (recipe.is_draw(ending) or len(recipe.sides) > 1) and sides != 1
    return "end", winners, is_tie, any(scores) and scores


class Book:
    """Each place's ways on. `way` says for which turn the chance after a turn's end counts."""

    def __init__(self, graph, way):
        self._way = way
        self.chances = {"start": Counter()}
        for node, chance in graph.starts.items():
            self.chances["start"][self._place(node, False)] += chance
        self.choices, self.turns = {}, {}
        waiting, seen = list(self.chances["start"]), set()
        while waiting:
            place = waiting.pop()
            if place not in seen and place[0] != "end":
                seen.add(place)
                waiting += self._enter(place)
        self.settle()

    def _enter(self, place):
        kind, node, *has_ended = place
        if kind == "turn":
            self.turns[place] = ("at", node, False)
            return [self.turns[place]]
        steps = node.steps.values()
        targets = [self._place(step.to, has_ended[0] or step.ends_turn) for step in steps]
        if node.mover is not None and len(targets) > 1:
            self.choices[place] = targets
        else:
            self.chances[place] = Counter()
            for step, target in zip(steps, targets, strict=True):
                self.chances[place][target] += step.chance or Fraction(1)
        return targets

    def _place(self, node, has_ended):
        if result_of(node):
            return result_of(node)
        waits = node.is_settling and (self._way != "new" or _is_decided(node))
        if self._way == "old" and node.mover is None:
            waits = waits or not any(step.ends_turn for step in node.steps.values())
        return ("turn", node) if has_ended and not waits else ("at", node, has_ended)

    def settle(self):
        """Solves for where chance stops, by Gauss and Jordan."""
        rows = self.stops = {place: Counter(row) for place, row in self.chances.items()}
        for place, row in rows.items():
            staying = row.pop(place, 0)
            if staying == 1:
                row[ENDLESS], staying = Fraction(1), 0
            for target in row:
                row[target] /= 1 - staying
            for other in rows.values():
                share = other.pop(place, 0)
                other.update({target: share * chance for target, chance in row.items() if share})

    def stop(self, place):
        return self.stops.get(place, {place: Fraction(1)})

    def circling(self):
        """The choices from which there is no bound on the choices that follow in the turn."""
        left = set(self.choices)
        while last := {
            place
            for place in left
            if not any(left & self.stop(target).keys() for target in self.choices[place])
        }:
            left -= last
        return left


def _is_decided(node):
    nodes = [node]
    for known in nodes:
        if not result_of(known) and known.is_settling:
            nodes += [step.to for step in known.steps.values() if step.to not in nodes]
    results = {result_of(n) for n in nodes if result_of(n) or not n.is_settling}
    return None not in results and len(results) <= 1


def _parting(*books):
    """The least depth at which the starts differ, or None."""
    while True:
        futures, starts, sizes = Futures(books), [], []
        for depth in count():
            starts.append({futures.of(book, "start", depth) for book in books})
            sizes.append(len({futures.of(*stop, depth) for stop in futures.stops}))
            if sizes[-2:] == [sizes[-1]] * 2:
                break
        idle = [
            (book, place)
            for book, place in futures.stops
            if len({futures.of(book, to, depth) for to in book.choices.get(place, ())}) == 1
        ]
        if not idle:
            return next((depth for depth, found in enumerate(starts) if len(found) > 1), None)
        for book, place in idle:
            book.chances[place] = Counter({book.choices.pop(place)[0]: Fraction(1)})
        for book in books:
            book.settle()


class Futures:
    """All that can follow a place until so many more turns, or circling choices, have come."""

    def __init__(self, books):
        self.stops = {(book, p) for book in books for p in (*book.turns, *book.circling())}
        self._known, self._numbers = {}, {}

    def of(self, book, place, depth):
        key = book, place, depth
        if key not in self._known:
            chances = Counter()
            for stop, chance in book.stop(place).items():
                for what, share in self._of_stop(book, stop, depth):
                    chances[what] += chance * share
            self._known[key] = frozenset(chances.items())
        return self._known[key]

    def _of_stop(self, book, place, depth):
        if place[0] == "end":
            return self._surely(place)
        if place in book.turns:
            return self._surely("turn", depth and self.of(book, book.turns[place], depth - 1))
        seat, targets = place[1].mover, book.choices[place]
        if (book, place) in self.stops:
            options = depth and frozenset(self.of(book, to, depth - 1) for to in targets)
            return self._surely("circling", seat, options)
        options = frozenset(self.of(book, to, depth) for to in targets)
        return next(iter(options)) if len(options) == 1 else self._surely("choice", seat, options)

    def _surely(self, *what):
        return [(self._numbers.setdefault(what, len(self._numbers)), 1)]
