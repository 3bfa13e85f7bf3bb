"""Where two games part, as plays that the interpreter has confirmed and in each one's names."""

from collections.abc import Hashable, Sequence
from itertools import zip_longest

from rulespec import FaultError, Trace
from rulespec._base.errors import listing
from rulespec._core.system import spell
from verify._analyses.compare.differences import result_in_words
from verify._engines.likeness.charts import FAULT, STUCK, Positions, Sort, result_of
from verify._results.findings import Difference
from verify._results.likeness import Counterparts
from verify._results.witness import disagreement
from .parting import Parting, Share
from .routes import Route

_SHOWN = 6


class Side:
    """One game's play up to the parting."""

    def __init__(self, positions: Positions, route: Route, share: Share | None) -> None:
        self._positions, self._route, self._share = positions, route, share
        self.trace = self._replayed(route, share.routes[0] if share and share.routes else route)

    @property
    def turns(self) -> list[tuple[str, ...]]:
        turns: list[tuple[str, ...]] = [()]
        for step in self._route.since():
            if step.before and step.before.end.sort is Sort.TURN:
                turns.append(())
            turns[-1] += tuple(move.name for move in step.moves(step.before))
        return turns

    @property
    def dealt(self) -> tuple[str, ...]:
        return _dealt(self.trace)

    @property
    def has_fault(self) -> bool:
        return self._route.end.label == FAULT

    def tell(self, aspect: str) -> str:
        if self._share:
            return self._chances(self._share)
        try:
            state = self.trace.final
            result, mover = state.result, state.mover
        except FaultError as fault:
            return str(fault)
        if aspect == "fault":
            return "none"
        if aspect == "result":
            is_stuck = not (result or state.legal_moves)
            return "not over, and no move is legal" if is_stuck else result_in_words(state)
        if aspect == "turn":
            has_ended = self._route.end.sort is Sort.TURN
            return "the turn is over" if has_ended else f"seat {mover} is still to choose"
        who = "chance" if mover is None else f"seat {mover}"
        return who if aspect == "mover" else f"{who} has {listing(state.legal_moves, _SHOWN)}"

    def _chances(self, share: Share) -> str:
        if not share.routes:
            return f"{share.chance} that the turn never ends" if share.chance else "0 for the like"
        ways = [self._way(route) for route in share.routes[:_SHOWN]]
        return f"{share.chance} for {', '.join(ways)}, with all that comes to the same"

    def _way(self, route: Route) -> str:
        """The deal and the moves that lead on from the parting."""
        trace = self._replayed(route, route)
        dealt = () if self._route.before else _dealt(trace)
        return " then ".join([*dealt, *trace.moves[len(self.trace.moves) :]]) or "this position"

    def _replayed(self, route: Route, dealing: Route) -> Trace:
        deal = self._positions.deal(dealing.since()[0].way if dealing.before else 0)
        trace = Trace(self._positions.game, [move.name for move in route.moves()], deal)
        spot = route.end.after[0] if route.end.sort is Sort.TURN else route.end
        expected = spot.label if spot.sort is Sort.END else {move.name for move in spot.moves}
        if route.before and _found(trace) != expected:
            raise disagreement(trace)
        if spot.sort is Sort.CHOICE and trace.final.mover != spot.label:
            raise disagreement(trace)
        return trace


def _found(trace: Trace) -> Hashable | set[str]:
    """The result at the end of a play, or else the legal moves."""
    try:
        result = trace.final.result
    except FaultError:
        return FAULT
    if result:
        return result_of(trace.game, result.ending, result.winners, result.scores)
    return set(trace.final.legal_moves) or STUCK


def _dealt(trace: Trace) -> tuple[str, ...]:
    return tuple(f"{name}: {' '.join(map(spell, cards))}" for name, cards in trace.deal.items())


def sides_of(games: Sequence[Positions], parting: Parting) -> list[Side]:
    return list(map(Side, games, parting.routes, parting.shares or (None, None)))


def difference(first: Side, second: Side, parting: Parting) -> Difference:
    is_fault = parting.aspect == "result" and (first.has_fault or second.has_fault)
    aspect = "fault" if is_fault else parting.aspect
    return Difference(aspect, first.tell(aspect), second.tell(aspect))


def side_by_side(first: Side, second: Side) -> tuple[Counterparts, ...]:
    turns = zip_longest(first.turns, second.turns, fillvalue=())
    rows = [
        Counterparts("deal", first.dealt, second.dealt),
        *(Counterparts("turn", *t) for t in turns),
    ]
    return tuple(row for row in rows if row.first or row.second)
