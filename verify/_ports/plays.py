"""A test of a port: a deal, and the moves to try."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rulespec import FaultError, RulespecError, State, System, Trace, load, start
from rulespec._core.deals import Dealt
from rulespec._core.system import Move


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
        state = start(game, deal=self.deal)
        if not is_sound(state):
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


@lru_cache(maxsize=16_384)  # choosing, testing and shrinking go over the same ground
def after(state: State, move: str) -> State | None:
    """The position after a legal move, unless the spec has a fault there."""
    try:
        following = state.apply(move)
    except FaultError:
        return None
    return following if is_sound(following) else None


def is_sound(state: State) -> bool:
    return not state._evaluate(state.game.faulty)[0]


def named_moves(game: System) -> Sequence[Move]:
    """Even those that can never be legal, such as a slide across the whole board."""
    return [move for rule in game.about.rules for move in rule.moves]


@lru_cache(maxsize=16)
def rivals(game: System) -> dict[str, System]:
    """The game under each single other reading, by `ambiguity=reading`."""
    found = {}
    for ambiguity in game.ambiguities:
        for reading in ambiguity.readings:
            if reading != ambiguity.chosen:
                try:
                    rival = load(game, readings={ambiguity.name: reading})
                except RulespecError:  # it does not go with the other settings
                    continue
                found[f"{ambiguity.name}={reading}"] = rival
    return found
