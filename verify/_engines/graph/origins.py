"""The states that a search begins with."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from rulespec import LimitError, System, Trace
from rulespec._core.deals import decode, every_deal, set_up
from rulespec._core.nodes import Node
from rulespec._core.system import Values
from verify._results.witness import Witness, confirm
from .found import Found

MOST_DEALS = 200_000
"""A search that starts from every deal lists no more than this many."""


class TooManyDeals(LimitError):
    pass


@dataclass(frozen=True)
class Origin:
    system: System
    deals: Mapping[Values, list[tuple[Values, Fraction]]]  # for each state, those that give it
    opening: Trace | None = None  # if there is one state: the play that leads to it

    @classmethod
    def set_up(cls, system: System) -> "Origin":
        """Every deal."""
        listed = every_deal(system, MOST_DEALS)
        if listed is None:
            raise TooManyDeals(
                f"{system.name} can be dealt in more than {MOST_DEALS:,} ways, too many to explore."
                " Start from one position, or use `check` or `simulate`."
            )
        deals: dict[Values, list[tuple[Values, Fraction]]] = {}
        for deal, chance in listed:
            deals.setdefault(set_up(system, deal), []).append((deal, chance))
        return cls(system, deals)

    @classmethod
    def after(cls, opening: Trace) -> "Origin":
        return cls(opening.game, {opening.final._values: []}, opening)

    @classmethod
    def at(cls, system: System, states: Iterable[Values]) -> "Origin":
        """Positions with no play that leads to them."""
        return cls(system, {state: [] for state in states})

    @property
    def is_set_up(self) -> bool:
        """Whether every play of the game begins here."""
        return not (self.opening and (self.opening.moves or self.system.deals))

    @property
    def chances(self) -> dict[int, Fraction]:
        """Of each start, by its number."""
        return {
            number: sum((chance for _, chance in deals), Fraction(0))
            for number, deals in enumerate(self.deals.values())
        }

    def trace(self, found: Found, index: int) -> Trace:
        start, moves = found.path(index)
        if self.opening:
            return Trace(self.system, [*self.opening.moves, *moves], self.opening.deal)
        deal, _ = self.deals[found.values(start)][0]
        return Trace(self.system, moves, decode(self.system, deal))

    def witness(self, found: Found, index: int, goal: Node) -> Witness:
        return confirm(self.trace(found, index), goal, "moves" if self.is_set_up else None)
