"""What a seat that follows a policy remembers and chooses."""

from collections import Counter
from fractions import Fraction

from tests.generated.recipe import bound
from .values import value


class Follower:
    def __init__(self, policy, seat):
        self.policy, self.seat = bound(policy, seat=seat), seat
        self.wishes = [
            {f"{rule}({k})": bound(where, k=k) for k in range(2)}
            for rule, where in self.policy.prefer
        ]

    def responses(self, node, memory, new_turn):
        """The chance of each new memory, together with the moves that the seat would then make."""
        view = node.views[self.seat]
        seen = node.at | {("view",): view, ("new_turn",): new_turn}
        seen["secret",] = view.get("secret", 0)
        found = Counter()
        for lucky, picked, chance in self._throws(seen):
            at = seen | {("lucky",): lucky, ("picked",): picked, ("memory",): memory}
            for _, test, (_, _, new) in self.policy.remember:
                if value(test, at):
                    at["memory",] = value(new, at)
            found[at["memory",], self._wanted(node, at) if node.mover == self.seat else ()] += (
                chance
            )
        return found

    def _throws(self, at):
        luck = self.policy.luck or 0
        holding = [n for n, test in enumerate(self.policy.options or ()) if value(test, at)]
        return [
            (lucky, picked, chance * Fraction(1, len(holding) or 1))
            for lucky, chance in ((True, luck), (False, 1 - luck))
            for picked in holding or [None]
            if chance
        ]

    def _wanted(self, node, at):
        for wishes in self.wishes:
            if wanted := tuple(m for m in node.steps if m in wishes and value(wishes[m], at)):
                return wanted
        return tuple(node.steps)
