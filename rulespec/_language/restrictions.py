"""Sentences that cut across the rules: must, never and may. They become conditions of moves."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from rulespec._core.about import RestrictionInfo
from rulespec._core.nodes import FALSE, and_, not_, or_
from rulespec._core.system import Condition, Move
from .draft import Cites, Restriction
from .effects import Rule
from .expr import Expr, Hazards, condition, lift, merge, only_if
from .mistakes import here, mistake
from .rules import Rules

RuleRef = Callable[..., Rule] | str
Where = Callable[..., Expr | bool] | Expr | bool


class Restrictions(Rules):
    def never(
        self, rules: RuleRef | Sequence[RuleRef], where: Where = True, *, cites: Cites = ()
    ) -> Restriction:
        """Forbid these rules' moves `where` a condition holds, or a function of the parameters."""
        about, moves = self._sentence("never", rules, where, cites)
        self._draft.restrictions.append(Restriction("never", moves, lift(True), False, about, []))
        return self._draft.restrictions[-1]

    def must(
        self,
        rules: RuleRef | Sequence[RuleRef],
        where: Where = True,
        *,
        when: Expr | bool = True,
        if_able: bool = False,
        cites: Cites = (),
    ) -> Restriction:
        """`when` a condition holds, forbid every move but these rules' `where` another does.

        With `if_able`, it applies only if one of those moves is left by the rules, by every `never`
        and by each earlier `must`.
        """
        about, moves = self._sentence("must", rules, where, cites)
        self._draft.restrictions.append(
            Restriction("must", moves, condition(when), if_able, about, [])
        )
        return self._draft.restrictions[-1]

    def may(
        self,
        rules: RuleRef | Sequence[RuleRef],
        where: Where = True,
        *,
        despite: Restriction | Sequence[Restriction],
        cites: Cites = (),
    ) -> None:
        """Make an exception to what :meth:`must` or :meth:`never` returned, for these moves."""
        overridden = list(despite) if isinstance(despite, Sequence) else [despite]
        if not (overridden and all(isinstance(other, Restriction) for other in overridden)):
            raise mistake(
                "`despite` needs the sentences that this one overrides.",
                "Keep what they return: ban = game.never(...), and then despite=ban.",
            )
        about, moves = self._sentence("may", rules, where, cites)
        for other in overridden:
            if other._kind == "never" and set(about.rules).isdisjoint(other._about.rules):
                raise mistake(
                    f"`{other._about.name}` forbids none of these moves.",
                    "Name a rule that it is about.",
                )
            other._exceptions.append(moves)

    def _sentence(
        self, kind: Any, rules: RuleRef | Sequence[RuleRef], where: Where, cites: Cites
    ) -> tuple[RestrictionInfo, dict[str, Expr]]:
        draft = self._draft
        given = rules if isinstance(rules, list | tuple) else [rules]
        declared = [draft.players_rule(rule, f"game.{kind}") for rule in given]
        moves = {move: test for rule in declared for move, test in rule.where(where).items()}
        names = tuple(rule.name for rule in declared)
        draft.sentences.append(
            RestrictionInfo(kind, names, draft.cite(cites, "restriction", kind), here())
        )
        return draft.sentences[-1], moves


def restricted(
    moves: Sequence[Move], restrictions: Sequence[Restriction]
) -> tuple[list[Move], Hazards]:
    """The players' moves with the restrictions among their conditions, and the hazards in those."""
    named = {move.name: move for move in moves}
    hazards = []
    for restriction in sorted(restrictions, key=lambda r: r._kind == "must"):
        open_ = [move for move in named.values() if move.guard is not FALSE]
        applies = restriction._when._node
        hazards.append(restriction._when._hazards)
        if restriction._if_able:
            where = restriction._where
            able = (and_(m.guard, where[m.name]._node) for m in open_ if m.name in where)
            applies = and_(applies, or_(*able))
        for move in open_:
            meant, excused = restriction._means(move.name), restriction._excuses(move.name)
            tested = and_(move.guard, restriction._when._node)
            if restriction._kind == "never":
                banned = ~excused & meant
                forbidden, risks = banned._node, banned._hazards
            else:
                allowed = meant | excused
                forbidden, risks = and_(applies, not_(allowed._node)), allowed._hazards
            hazards.append(only_if(tested, risks))
            if forbidden is not FALSE:
                conditions = (
                    *move.conditions,
                    Condition(not_(forbidden), restriction=restriction._about),
                )
                named[move.name] = replace(
                    move, guard=and_(move.guard, not_(forbidden)), conditions=conditions
                )
    return list(named.values()), merge(*hazards)
