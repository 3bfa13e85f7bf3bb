"""A test of a port: a deal, and the moves to try."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from rulespec import FaultError, RulespecError, State, System, Trace, load, start
from rulespec._core.about import Choice
from rulespec._core.deals import Dealt
from rulespec._core.nodes import FALSE
from verify._engines.bots import pick_evenly, play_on


@dataclass(frozen=True)
class Play:
    """Attempts that the rules forbid must be refused, so a play fits any reading of them."""

    deal: Dealt
    attempts: tuple[str, ...]
    purpose: str = ""

    def steps(self, game: System) -> Iterator[tuple[str | None, bool, State]]:
        """Each attempt, whether it is legal, and the position then. The set-up's attempt is None.

        A fault in the spec ends the play, as the rules then have no right answer.
        """
        state = _known(start(game, deal=self.deal))
        if not state:
            return
        yield None, True, state
        for move in self.attempts:
            if move not in state.legal_moves:
                yield move, False, state
            elif following := after(state, move):
                state = following
                yield move, True, state
            else:
                return

    def trace(self, game: System) -> Trace:
        return Trace(game, [m for m, legal, _ in self.steps(game) if m and legal], self.deal)


# Choosing, testing and shrinking go over the same ground.
_REMEMBERED = 20_000


@lru_cache(maxsize=_REMEMBERED)
def after(state: State, move: str) -> State | None:
    """The position after a legal move, unless the spec has a fault there."""
    try:
        return _known(state.apply(move))
    except FaultError:
        return None


@lru_cache(maxsize=_REMEMBERED)
def _known(state: State) -> State | None:
    """The first object for this position, which has worked out its legal moves already."""
    return state if is_sound(state) else None


def wander(state: State, random: Random, most: int) -> list[str]:
    """Up to so many random moves, short of any fault."""
    if not is_sound(state):
        return []
    played = play_on(state, pick_evenly, random, most, until=FALSE, step=_step)
    return [step.move for step in played if step.after]


def _step(state: State, move: str) -> tuple[State, bool]:
    if following := after(state, move):
        return following, False  # no turns are counted here
    raise FaultError(move)


def is_sound(state: State) -> bool:
    return not state._own_fault


@lru_cache(maxsize=16)
def rivals(game: System) -> dict[Choice, System]:
    """The game under each single other reading."""
    found = {}
    for ambiguity in game.ambiguities:
        for reading in ambiguity.readings:
            if reading != ambiguity.chosen:
                try:
                    rival = load(game, readings={ambiguity.name: reading})
                except RulespecError:  # it does not go with the other settings
                    continue
                found[Choice(ambiguity.name, reading)] = rival
    return found
