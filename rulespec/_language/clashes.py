"""Where a `must` demands what another sentence forbids, whatever order they are declared in."""

from collections.abc import Sequence
from itertools import combinations

from rulespec._core.about import Clash
from rulespec._core.nodes import FALSE, Node, and_, implies, not_, or_
from rulespec._core.system import Move
from .draft import Restriction


def clashes(
    moves: Sequence[Move], restrictions: Sequence[Restriction], choosing: Node
) -> tuple[Clash, ...]:
    """The players' moves have their own guards only. `choosing` says that a player is to move."""
    if len(restrictions) < 2 or all(r._kind == "never" for r in restrictions):
        return ()
    open_ = [move for move in moves if move.guard is not FALSE]
    nevers = [_Alone(r, open_, ()) for r in restrictions if r._kind == "never"]
    musts = [_Alone(r, open_, nevers) for r in restrictions if r._kind == "must"]
    sentences = musts + nevers
    nothing_left = and_(*(implies(m.guard, or_(*(s.forbids[m] for s in sentences))) for m in open_))
    found = (
        Clash(a.about, b.about, and_(choosing, nothing_left, or_(a.thwarts(b), b.thwarts(a))))
        for a, b in combinations(sentences, 2)
    )
    return tuple(clash for clash in found if clash.condition is not FALSE)


class _Alone:
    """What a sentence would demand and forbid if there were no other `must`."""

    def __init__(self, given: Restriction, moves: Sequence[Move], nevers: Sequence["_Alone"]):
        self.about = given._about
        meant = {move: given._means(move.name)._node for move in moves}
        excused = {move: given._excuses(move.name)._node for move in moves}
        self.demands: dict[Move, Node] = {}
        if given._kind == "never":
            self.forbids = {move: and_(meant[move], not_(excused[move])) for move in moves}
            return
        applies = given._when._node
        for move in moves:
            unable = or_(*(never.forbids[move] for never in nevers)) if given._if_able else FALSE
            self.demands[move] = and_(applies, move.guard, meant[move], not_(unable))
        applies = or_(*self.demands.values()) if given._if_able else applies
        self.forbids = {
            move: and_(applies, not_(or_(meant[move], excused[move]))) for move in moves
        }

    def thwarts(self, other: "_Alone") -> Node:
        return or_(*(and_(demanded, self.forbids[m]) for m, demanded in other.demands.items()))
