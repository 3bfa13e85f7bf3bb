"""What comes first when several things are due: shuffles, draws and throws, steps, then chance."""

from collections.abc import Sequence

from rulespec._core.nodes import FALSE, Node, and_, not_, or_
from rulespec._core.system import Move
from .draft import Draft, RuleKind
from .shuffles import Shuffles


class Precedence:
    """The moves have their own guards only."""

    def __init__(self, draft: Draft, moves: Sequence[Move], shuffles: Shuffles) -> None:
        kinds = {rule.name: rule.kind for rule in draft.rules}

        def due(*of: RuleKind) -> Node:
            return or_(*(move.guard for move in moves if kinds[move.rule] in of))

        turns, under_way = dict(shuffles.turn), shuffles.under_way
        for rules, is_due in draft.under_way.items():
            turns |= dict.fromkeys(rules, not_(under_way))
            under_way = or_(under_way, is_due)
        self.unsettled = or_(under_way, due("step"))
        rolling = due("die") if due("step") is not FALSE else FALSE  # it lands before any step
        self.chances_turn = and_(not_(under_way), or_(rolling, not_(due("step"))))
        self.players_turn = not_(or_(self.unsettled, due("die", "chance")))

        self.asked: dict[str, Node] = {}
        """For each step's move, that nothing has come before its condition is looked at."""
        self.turn: dict[str, Node] = {}
        """For each move, that nothing comes before it."""
        earlier = under_way
        for move in moves:
            if kinds[move.rule] == "step":
                self.asked[move.name] = not_(earlier)
                self.turn[move.name] = and_(not_(earlier), not_(rolling))
                earlier = or_(earlier, move.guard)
            else:
                usual = self.chances_turn if move.chance else self.players_turn
                self.turn[move.name] = turns.get(move.rule, usual)
