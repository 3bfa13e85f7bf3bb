"""Making a witness short: by cutting moves out, and then by bounded search."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rulespec import RulespecError, State, Trace
from rulespec._core.nodes import Node
from verify._results.witness import Witness, confirm
from verify._runtime.budget import Budget

_STEPS_PER_EFFORT = 2000
_SEARCHED_MOVES = 24


def shorten(
    trace: Trace, goal: Node, lemmas: Callable[[], Sequence[Node]], effort: int, budget: Budget
) -> Witness:
    """A witness of the goal that is no longer than this play."""
    trace = cut_down(trace, goal, effort)
    deepest = _SEARCHED_MOVES * min(effort, 2)
    if not trace.moves:
        return confirm(trace, goal, "moves")
    if len(trace.moves) > 2 * deepest or budget.expired:
        return confirm(trace, goal)
    from verify._engines.smt.bounded import search

    look = partial(search, trace.game, goal, budget, lemmas=lemmas(), effort=effort)
    while trace.turns > 1:
        found = look(max_moves=min(len(trace.moves) + 2, deepest), max_turns=trace.turns - 1)
        if found.exhausted:
            return confirm(trace, goal, "turns")
        if found.trace:
            trace = found.trace
        elif found.depth < len(trace.moves):
            return confirm(trace, goal)
        else:  # a turn can be any length, so fewer turns cannot be ruled out; fewer moves can
            found = look(max_moves=len(trace.moves) - 1)
            settled = found.trace or found.exhausted or found.depth == len(trace.moves) - 1
            return confirm(found.trace or trace, goal, "moves" if settled else None)
    at_once = look(max_moves=0)  # with another deal, it might show before the first turn
    settled = at_once.trace or at_once.depth == 0
    return confirm(at_once.trace or trace, goal, "turns" if settled else None)


def cut_down(trace: Trace, goal: Node, effort: int) -> Trace:
    """Leave out runs of moves for as long as the rest is still a legal play to the goal."""
    moves, states = list(trace.moves), list(trace.states())
    moves, states = _without_loops(moves, states)
    steps = effort * _STEPS_PER_EFFORT
    for at, size in runs_to_cut(moves.__len__, len(moves) // 2):
        if steps <= 0:
            break
        reached, met = _play_until(states[at], moves[at + size :], goal)
        steps -= len(reached) + 1
        if met:
            moves[at:] = moves[at + size :][: len(reached)]
            states[at + 1 :] = reached
    shorter = Trace(trace.game, moves, trace.deal)
    return shorter if shorter.turns <= trace.turns else trace


def runs_to_cut(length: Callable[[], int], size: int) -> Iterator[tuple[int, int]]:
    """The place and size of each run to try without, long ones first, as a play gets shorter."""
    while size > 0:
        at = length() - size
        while at >= 0:
            yield at, size
            at = min(at - max(size // 4, 1), length() - size)
        size = size // 2 if size > 16 else size - 1


def _without_loops(moves: list[str], states: list[State]) -> tuple[list[str], list[State]]:
    last_visit = {state: i for i, state in enumerate(states)}
    kept = [last_visit[states[0]]]
    while kept[-1] < len(moves):
        kept.append(last_visit[states[kept[-1] + 1]])
    return [moves[i] for i in kept[:-1]], [states[i] for i in kept]


def _play_until(state: State, moves: Sequence[str], goal: Node) -> tuple[list[State], bool]:
    reached: list[State] = []
    try:
        for move in moves:
            if move not in state.legal_moves:
                break
            state = state.apply(move)
            reached.append(state)
            if state._holds(goal):
                return reached, True
    except RulespecError:  # a fault that the original play did not have
        pass
    return reached, False
