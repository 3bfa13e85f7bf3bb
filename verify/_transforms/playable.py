"""A system with the Markov chains of its policies, and of play that mixes them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import TRUE, Node, const
from rulespec._core.system import Deal, Domain, Variable
from rulespec._language.draft import Draft
from rulespec._language.policy import UNIFORM
from rulespec._loading import with_policies

_KEENNESS = (1, 1, 32)  # one is dealt to each rule, for each game
_OBEDIENCE = (1, 16, 4096)


@dataclass(frozen=True)
class Playable:
    """A system with the Markov chain of each of its policies. Workers need no spec to use it."""

    system: System
    chains: Mapping[str, System]

    @classmethod
    def of(cls, system: System, draft: Draft | None = None) -> "Playable":
        chains = {UNIFORM: system}
        for name in system.about.policies:
            chains[name], draft = with_policies(system, name, draft), None
        return cls(system, chains)

    def changed(self, change: Callable[[System], System]) -> "Playable":
        system = change(self.system)
        chains = {p: system if c is self.system else change(c) for p, c in self.chains.items()}
        return Playable(system, chains)

    def mixed(self) -> System:
        """Play that varies from game to game, to reach what no one policy would.

        Each game favours some rules over others, and heeds the last policy more or less.
        """
        chain = list(self.chains.values())[-1]
        rules = dict.fromkeys(move.rule for move in self.system.moves if not move.chance)
        habits = {rule: _habit(f"habit.rule.{rule}", _KEENNESS) for rule in rules}
        heed = _habit("habit.heed", _OBEDIENCE)
        moves = []
        for free, advised in zip(self.system.moves, chain.moves, strict=True):
            weight = free.weight
            if not free.chance:
                advice = TRUE if advised is free else nodes.ite(advised.guard, heed.weight, TRUE)
                weight = nodes.mul(habits[free.rule].weight, advice)
            moves.append(replace(advised, guard=free.guard, weight=weight))
        added = [*habits.values(), heed]
        return replace(
            chain,
            moves=tuple(moves),
            variables=(*chain.variables, *(habit.variable for habit in added)),
            deals=(*chain.deals, *(habit.deal for habit in added)),
        )


@dataclass(frozen=True)
class _Habit:
    deal: Deal
    variable: Variable
    weight: Node


def _habit(name: str, weights: Sequence[int]) -> _Habit:
    domain = Domain("int", 0, len(weights) - 1)
    slot, node = (nodes.own(f"{end}{name}", domain.low, domain.high) for end in ("dealt.", ""))
    deal = Deal(f"={name}", tuple(range(len(weights))), (slot,), domain, TRUE)
    return _Habit(deal, Variable(node, domain, slot), nodes.pick(node, *map(const, weights)))
