"""A game played by hand, against other people or against policies."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import TYPE_CHECKING, Any

from rulespec import (
    FaultError,
    IllegalMoveError,
    RulespecError,
    State,
    System,
    Trace,
    load,
    random_deal,
    start,
)
from rulespec._base.errors import require, unknown
from rulespec._core.deals import Dealt
from rulespec._core.nodes import FALSE, TRUE
from rulespec._display.steps import Step, standing, step
from rulespec._interpreter.secrecy import known
from rulespec._interpreter.state import Clock
from rulespec._language.policy import BEST, UNIFORM, require_policies, search_strength
from rulespec._loading import GameRef
from verify._engines.bots import Bots, pick
from verify._results.encoding import Displayed, heading
from verify._runtime.budget import Progress

if TYPE_CHECKING:
    from verify._engines.player.seats import Player

MOST_MOVES_IN_A_ROW = 5000
"""After this many moves by policies and chance alone, a match stops."""


@dataclass(frozen=True)
class _Table:
    """What stays the same throughout a match."""

    deal: Dealt
    seed: int
    policies: Mapping[int, str]
    bots: Bots
    best: Callable[[State], Sequence[str]] | None
    searchers: Mapping[int | None, Player]


@dataclass(frozen=True, eq=False, repr=False)
class Match(Displayed):
    """The result of :func:`play`. It waits for a person's move, and is immutable like a state."""

    state: State
    """The position, hidden things and all."""
    _table: _Table
    _before: Match | None = None
    _move: str = ""
    _made: int = 0
    _clock: Clock = field(default_factory=Clock)
    _memory: tuple[int, ...] | None = None
    _fault: str = ""  # that the last move has

    @property
    def game(self) -> System:
        """The game being played."""
        return self.state.game

    @property
    def people(self) -> tuple[int, ...]:
        """The seats that no policy plays."""
        return tuple(s for s in range(self.game.players) if s not in self._table.policies)

    @property
    def mover(self) -> int | None:
        """The person to move. None if the match has stopped: :attr:`outcome` says why."""
        return self.state.mover if self._open and self.state.mover in self.people else None

    @property
    def legal_moves(self) -> tuple[str, ...]:
        """The moves open to that person."""
        return () if self.mover is None else self.state.legal_moves

    @property
    def outcome(self) -> str:
        """How the match stands, in a sentence."""
        if self._open and self.mover is None:
            return f"Stopped: no person had a move in {MOST_MOVES_IN_A_ROW:,} moves."
        return self._fault or standing(self.state)[1]

    @property
    def trace(self) -> Trace:
        """The play so far, to save or replay."""
        moves = [match._move for match in self._history()][-2::-1]
        return Trace(self.game, moves, self._table.deal)

    def apply(self, move: str) -> Match:
        """Make a move, then let chance and the policies move until a person is to."""
        if move not in self.legal_moves:
            raise IllegalMoveError(self.why(move))
        return self._after(move)._played_on()

    def undo(self) -> Match:
        """The match as it was before the last move that a person made."""
        for match in self._history():
            if match is not self and match.mover is not None:
                return match
        raise RulespecError("There is no move to take back.")

    def why(self, move: str) -> str:
        """Why a move is legal or not, in the rulebook's words, without telling anything hidden."""
        if self.mover is None:
            return self.outcome
        found = self.game.named.get(move)
        if found is None:
            return unknown("move", move, self.legal_moves)
        if found.chance:
            return f"{move} is for chance to decide."
        if move in self.legal_moves:
            return f"{move} is legal.{self._phrase(self.game.about.cites_of(found.rule))}"
        visible = known(self.state, [self.mover], [c.node for c in found.conditions])
        tests = list(zip(found.conditions, visible, strict=True))
        cites = self.game.about.cites_of(found.rule)
        if failed := [c for c, seen in tests if seen is FALSE]:
            reason, forbidding = failed[0].failure, failed[0].restriction
            cites = forbidding.cites if forbidding else cites
        else:  # to say which of several fails would give a hidden thing away
            open_to_doubt = " and ".join(f"`{c.text}`" for c, seen in tests if seen is not TRUE)
            reason = f"it needs {open_to_doubt}"
        return f"{move} is not legal: {reason}.{self._phrase(cites)}"

    def steps(self, seats: Sequence[int], since: int = 0) -> list[Step]:
        """The moves after the first `since`, told with only what all these seats see."""
        told = []
        for match in self._history():
            if (before := match._before) is None or match._made <= since:
                break
            told.append(
                step(match._made, before._clock.turn, before.state, match._move, match.state, seats)
            )
        return told[::-1]

    _omitted = ("state",)

    def _added(self) -> dict[str, Any]:
        now = {"mover": self.mover, "legal_moves": self.legal_moves, "outcome": self.outcome}
        return heading(self.game) | now

    def __repr__(self) -> str:
        return f"<match of {self.game.name}: {self.outcome}>"

    @property
    def _open(self) -> bool:
        return not self._fault and standing(self.state)[0] == "open"

    def _history(self) -> Iterator[Match]:
        match: Match | None = self
        while match:
            yield match
            match = match._before

    def _phrase(self, cites: Sequence[str]) -> str:
        about = self.game.about
        return f" {about.spec.says}: {' '.join(about.quoting(cites))}" if cites else ""

    def _consider(self) -> tuple[State, Random]:
        # Each move has its own stream, so that taking a move back does not throw the dice anew.
        random = Random(f"{self._table.seed}/{self._made}")
        return self._table.bots.consider(self.state, self._memory, random), random

    def _after(self, move: str) -> Match:
        made = replace(self, _before=self, _move=move, _made=self._made + 1)
        try:
            state, ended = self.state._step(move)
        except FaultError:
            fault = self.state._first([*self.game.faults, *self.game.named[move].faults])
            return replace(made, _fault=f"Fault at {fault}.")
        memory = self._table.bots.remember(self._consider()[0], move)
        return replace(made, state=state, _clock=self._clock.after(state, ended), _memory=memory)

    def _played_on(self) -> Match:
        match, table = self, self._table
        for _ in range(MOST_MOVES_IN_A_ROW):
            if not match._open or match.mover is not None:
                break
            considered, random = match._consider()
            seat = match.state.mover
            if searcher := table.searchers.get(seat):
                past = list(match._history())[::-1]
                states, moves = [m.state for m in past], [m._move for m in past[1:]]
                match = match._after(searcher.choose(states, moves))
            elif table.best and seat is not None and table.policies[seat] == BEST:
                match = match._after(random.choice(table.best(match.state)))
            else:
                match = match._after(pick(considered, random))
        return match


def play(
    game: GameRef | Trace,
    *,
    policies: Mapping[int, str] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Match:
    """Begin a match, or go on from a trace. `policies` plays some seats; people play the rest."""
    if isinstance(game, Trace):
        trace = game
    else:
        system = load(game)
        trace = Trace(system, (), random_deal(system, seed))
    system, policies = trace.game, dict(policies or {})
    seats = range(system.players)
    require("seat", policies, seats)
    require_policies(policies.values(), system)
    if len(policies) == system.players:
        raise RulespecError("Leave a seat for a person. To watch policies play, use `simulate`.")
    searchers = _searchers(system, policies, seed)
    declared = {
        s: policy for s, policy in policies.items() if policy != BEST and s not in searchers
    }
    bots = Bots(system, [declared.get(seat, UNIFORM) for seat in seats])
    best = None
    if BEST in policies.values():
        from verify._analyses.odds.best import best_play  # start-up counts

        best = best_play(system, progress=progress).moves
    table = _Table(trace.deal, seed, policies, bots, best, searchers)
    match = Match(start(system, deal=trace.deal), table)
    for move in trace.moves:
        match = match._after(move)
    return match._played_on()


def _searchers(game: System, policies: Mapping[int, str], seed: int) -> dict[int | None, Player]:
    strengths = {s: n for s, policy in policies.items() if (n := search_strength(policy, game))}
    if not strengths:
        return {}
    from verify._engines.player.seats import Player, Players  # start-up counts

    players = Players(game)
    return {seat: Player(players, seat, n, f"{seed:x}") for seat, n in strengths.items()}
