"""Best play and best replies, and whether a player who sees only the game can play so."""

from collections import defaultdict

from tests.generated.model.graph import Unfit
from .odds import visits_from

# With a discount, improving a strategy one move at a time cannot miss playing on for ever.
_DISCOUNT = 1 - 1e-9
_BETTER = 1e-13
TOLERANCE = 1e-5
_MOST_BELIEFS = 2000


class Best:
    """`values` are by situation, for the first seat that plays best. None if not zero-sum."""

    def __init__(self, recipe, play):
        self.play = play
        self.seats = [seat for seat, name in enumerate(play.policies) if name == "best"]
        are_rivals = len(self.seats) > 1 and not recipe.team
        self.signs = [-1 if are_rivals and node and node.mover else 1 for node in play.nodes]
        results = [node and node.result for node in play.nodes]
        unfinished = 0 if recipe.team or recipe.payoff == "score" else 1 / 2
        if are_rivals and recipe.payoff == "score":
            sums = {sum(result[2]) for result in results if result}
            if len(sums) > 1:
                self.values = None
                return
            unfinished = sum(sums) / 2
        gains = [_worth(recipe, r, self.seats[0]) - unfinished if r else 0 for r in results]
        self.values = self._solve(gains) + unfinished

    def _solve(self, gains):
        """The second side replies as well as it can, then the first improves, until neither can."""
        options = self.play.options
        rows = [own[0] if own else [] for own in options]
        margin = _BETTER * max(1, *map(abs, gains))
        for _ in range(200):
            values = visits_from(rows, _DISCOUNT) @ gains
            better = {1: {}, -1: {}}
            for number, (own, sign) in enumerate(zip(options, self.signs, strict=True)):
                if len(own) > 1:
                    best = max(own, key=lambda ways, s=sign: s * _mean(ways, values))
                    if sign * (_mean(best, values) - _mean(rows[number], values)) > margin:
                        better[sign][number] = best
            if not (changes := better[-1] or better[1]):
                return values
            rows = [changes.get(number, row) for number, row in enumerate(rows)]
        raise Unfit

    def move_values(self, number):
        return {ways[0].move: _mean(ways, self.values) for ways in self.play.options[number]}

    def _keeping(self, number):
        """The options that keep the value."""
        own, value = self.play.options[number], self.values[number]
        return [ways for ways in own if abs(_mean(ways, self.values) - value) < TOLERANCE]

    def is_attainable(self, seat):
        """Whether some move always keeps the value in all that the seat cannot tell apart."""
        starts = self._told_apart(seat, [("", start) for start in self.play.starts])
        beliefs, choices = list(starts), {}
        for belief in beliefs:
            if len(choices) > _MOST_BELIEFS:
                raise Unfit
            if belief not in choices:
                choices[belief] = list(self._choices(seat, belief))
                beliefs += [after for choice in choices[belief] for after in choice]
        kept = set(choices)
        while lost := {b for b in kept if not any(map(kept.issuperset, choices[b]))}:
            kept -= lost
        return kept.issuperset(starts)

    def _choices(self, seat, belief):
        """For each move that is best in all of these situations, what the seat may believe next."""
        kept = [self._keeping(number) for number in belief]
        ways = [way for options in kept for option in options for way in option]
        choices = [ways]
        if self.play.nodes[min(belief)].mover == seat:
            common = set.intersection(*({option[0].move for option in own} for own in kept))
            choices = [[way for way in ways if way.move == move] for move in common]
        # The steps of a shuffle would give away the order.
        return [
            self._told_apart(seat, [(w.move * ("," not in w.move), w.to) for w in c])
            for c in choices
        ]

    def _told_apart(self, seat, arrivals):
        groups = defaultdict(set)
        for move, number in arrivals:
            if self.play.options[number]:
                node = self.play.nodes[number]
                groups[move, node.mover, frozenset(node.views[seat].items())].add(number)
        return [frozenset(group) for group in groups.values()]


def _mean(ways, values):
    return sum(way.chance * values[way.to] for way in ways)


def _worth(recipe, result, seat):
    ending, winners, scores = result
    [side] = [side for side in recipe.sides if seat in side]
    if recipe.payoff == "score":
        return sum(scores[member] for member in side) / len(side) if scores else 0
    if recipe.team:
        return 1 / 2 if recipe.is_draw(ending) else bool(winners)
    if winners and seat not in winners:
        return 0
    return 1 if winners == side else 1 / 2
