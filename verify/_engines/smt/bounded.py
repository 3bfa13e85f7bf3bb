"""Bounded search: every deal and every play up to some length, at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rulespec import System, Trace
from rulespec._core import deals, nodes
from rulespec._core.nodes import FALSE, Node, const
from verify._runtime.budget import Budget
from verify._transforms.slicing import sliced
from .booleans import Booleans
from .obligations import dealt_fairly
from .solver import Allowance, Solver
from .unrolling import Unrolling, work_of_a_step

WORK = 20_000_000
_ASK_IF_OVER_EVERY = 5  # finding a play that goes on is as dear as the search itself


@dataclass(frozen=True)
class Search:
    """What a search found. Only plays within its limit on turns count, here and below."""

    trace: Trace | None
    """A play to the goal with the fewest moves. It has not been replayed yet."""
    depth: int
    """No play of this many moves or fewer reaches the goal. -1 if not even that is known of 0."""
    exhausted: bool = False
    """No play of any length reaches the goal."""


def search(
    system: System,
    goal: Node,
    budget: Budget,
    *,
    lemmas: Sequence[Node] = (),
    max_moves: int,
    max_turns: int | None = None,
    effort: int = 1,
    in_all: float = math.inf,
) -> Search:
    """Look for a play that ends where `goal` holds. `lemmas` must be proved invariants.

    `effort` multiplies the limit on the work at each depth, and `in_all` limits their total.
    """
    turn_ends = [] if max_turns is None else system.turn_counting
    small = sliced(system, [goal, *turn_ends])
    kept = set(small.nodes)
    lemmas = [lemma for lemma in lemmas if kept.issuperset(nodes.support([lemma]))]
    play = Unrolling(small, from_start=True)
    solver = Solver(Booleans(), budget, Allowance(in_all))
    solver.add(*dealt_fairly(system))
    limit = WORK * effort
    turns_over = FALSE
    for depth in range(max_moves + 1):
        budget.report(f"searching all plays of {depth} moves")
        reached, *known = play.now([goal, *lemmas])
        solver.add(*known)
        found = solver.check(assuming=[reached], limit=limit)
        if found is None:
            return Search(None, depth - 1)
        if found:
            moves = [system.moves[number].name for number in solver.values(play.choices)]
            deal = deals.decode(system, solver.values(system.slots))
            return Search(Trace(system, moves, deal), depth - 1)
        if in_all < work_of_a_step(small):
            return Search(None, depth)
        [settling] = play.now([FALSE if max_turns is None else system.settling])
        facts, ends_turn = play.step()
        solver.add(nodes.not_(reached), *facts)
        if max_turns is not None:
            solver.add(nodes.or_(settling, nodes.lt(turns_over, const(max_turns))))
            count = nodes.add(turns_over, ends_turn)
            turns_over = nodes.own(f"turns#{depth}", 0, min(count.high, max(max_turns, 1)) or 1)
            solver.add(nodes.eq(turns_over, count))
        is_due = depth % _ASK_IF_OVER_EVERY == 0 or depth == max_moves
        if is_due and solver.check(limit=limit) is False:
            return Search(None, depth, exhausted=True)
    return Search(None, max_moves)
