"""One play that can be made in two specs, and ends differently in them.

A comparison that ignores names may set a throw of 4 beside a throw of 2. That is sound, but hard to
learn from. So where a student has kept the names of the moves, both specs play the very same moves.
"""

from rulespec import FaultError, RulespecError, State, System, Trace, start
from rulespec._core import deals
from rulespec._display.steps import standing
from verify._engines.likeness.charts import result_of
from verify._runtime.budget import Budget

_MOST = 5000  # deals, and pairs of positions


def same_play(answer: System, solution: System, budget: Budget) -> tuple[Trace, Trace] | None:
    """A shortest one, or None if the two are written too differently."""
    if not answer.named.keys() <= solution.named.keys():
        return None
    dealt = [deals.decode(answer, slots) for slots, _ in deals.every_deal(answer, _MOST) or ()]
    try:
        starts = {(start(answer, deal=deal), start(solution, deal=deal)): deal for deal in dealt}
    except RulespecError:  # they deal in other ways
        return None
    plays = [(pair, deal, list[str]()) for pair, deal in starts.items()]
    seen = set(starts)
    for (ours, theirs), deal, moves in plays:
        budget.keep_going()
        if len(seen) > _MOST or _only_one_waits_for_chance(ours, theirs):
            return None
        if _prospect(ours) != _prospect(theirs):
            return Trace(answer, moves, deal), Trace(solution, moves, deal)
        for move in ours.legal_moves:
            try:
                pair = ours.apply(move), theirs.apply(move)
            except FaultError:
                return Trace(answer, [*moves, move], deal), Trace(solution, [*moves, move], deal)
            if pair not in seen:
                seen.add(pair)
                plays.append((pair, deal, [*moves, move]))
    return None


def _only_one_waits_for_chance(ours: State, theirs: State) -> bool:
    """That need be no mistake: what one does in a step, the other may do in the move before."""
    both_go_on = standing(ours)[0] == standing(theirs)[0] == "open"
    return both_go_on and (ours.mover is None) != (theirs.mover is None)


def _prospect(state: State) -> object:
    """What can happen next, or how the play has ended."""
    kind, _ = standing(state)
    if kind == "open":
        return state.mover, set(state.legal_moves), state.chances
    if kind == "over" and (result := state.result):
        return result_of(state.game, result.ending, result.winners, result.scores)
    return kind
