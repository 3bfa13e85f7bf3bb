"""What best play is after, and what it would have to see."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rulespec import System
from rulespec._core.nodes import (
    FALSE,
    TRUE,
    Node,
    add,
    const,
    ite,
    mul,
    ne,
    or_,
    pick,
    sub,
    support,
)
from rulespec._core.sides import Side, side_of, sides_among
from rulespec._core.system import Ending
from verify._transforms.slicing import sliced

PAYOFF, TURNS = AIMS = "payoff", "turns"


@dataclass(frozen=True)
class Aim:
    """What best play is after. The value shown is `(base + payoff) / unit`."""

    side: Node  # 1 where the mover maximises the payoff, -1 where it minimises, else 0
    payoff: Node  # 0 unless the game has finished
    stake: Node  # must be the same in all finished games: it is the base
    unit: int
    counting: Sequence[Node] = ()  # what it takes to count turns, if they are the aim

    @property
    def nodes(self) -> list[Node]:
        return [self.side, self.payoff, self.stake, *self.counting]


def aim_of(system: System, seats: Sequence[int], aim: str = PAYOFF) -> Aim:
    sides, me = system.sides, side_of(system.sides, seats[0])
    rivals = len(sides_among(sides, seats)) > 1
    signs = [const((1 if n in sides[me] else -1) * (n in seats)) for n in range(system.players)]
    side = ite(system.chance_to_move, FALSE, pick(system.mover, *signs))

    if aim == TURNS:  # all who choose are after the same
        return Aim(ne(side, FALSE), FALSE, FALSE, 1, system.turn_counting)

    def at_end(*amounts: Node) -> Node:
        pairs = zip(system.endings, amounts, strict=True)
        return add(*(ite(ending.condition, amount, FALSE) for ending, amount in pairs))

    def lead(ending: Ending) -> Node:
        won = [or_(*(ending.winners[seat] for seat in each)) for each in sides]
        if system.team:
            return add(won[me], won[me], const(ending.draw))
        return sub(won[me], or_(*won[:me], *won[me + 1 :]))

    if system.about.spec.payoff == "win":
        return Aim(side, at_end(*map(lead, system.endings)), const(not system.team), 2)

    # A side's score is the mean of its seats'. In these parts, it is a whole number.
    parts = math.lcm(*map(len, sides)) if rivals else len(sides[me])

    def score(of: Side) -> Node:
        points = [system.scores[seat] for seat in of if system.scores]
        return mul(add(*points), const(parts // len(of)))

    if not rivals:
        return Aim(side, score(sides[me]), FALSE, parts)
    ours, theirs = score(sides[me]), score(sides[1 - me])
    return Aim(side, sub(ours, theirs), add(ours, theirs), 2 * parts)


def has_best_play(system: System) -> bool:
    """Whether the players are one side or two, and nothing that matters is hidden."""
    seats = range(system.players)
    return len(system.sides) <= 2 and not hidden(system, seats)


def hidden(system: System, seats: Sequence[int], aim: str = PAYOFF) -> list[str]:
    """The variables that bear on the result and that one of these seats may not see."""
    matters = set(sliced(system, aim_of(system, seats, aim).nodes).nodes)
    return [
        sight.name
        for sight in system.sights
        if sight.value in matters
        and sight.name == sight.value.name
        and any(sight.seen[seat] is not TRUE for seat in seats)
    ]


def secrets(chain: System) -> set[Node]:
    """The policies' dice, and the memories that depend on them. No other player knows those."""
    secret = set(chain.noise)
    updates = {update for move in chain.moves for update in move.updates} if secret else set()
    while fresh := {
        old for old, new in updates if old not in secret and secret & set(support([new]))
    }:
        secret |= fresh
    return secret
